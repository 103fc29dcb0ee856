// Compiles the sources and runs one script of src/bench, with any further arguments.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { compile } from "./compile.mjs";
import { withoutProviders } from "./environment.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const [name, ...args] = process.argv.slice(2);
const names = readdirSync("src/bench").flatMap((file) => /^(.*)\.ts$/.exec(file)?.[1] ?? []);
if (!names.includes(name)) throw new Error(`Name one of: ${names.join(", ")}`);

compile();
const options = { stdio: "inherit", env: withoutProviders(process.env) };
process.exitCode = spawnSync(process.execPath, [`.build/bench/${name}.js`, ...args], options).status ?? 1;
