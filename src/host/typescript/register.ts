// Entry for `node --import`: runs node:test files that are written in TypeScript where the project names no loader.
import { typeScriptImporter } from "./loader.js";

await typeScriptImporter(process.cwd());
