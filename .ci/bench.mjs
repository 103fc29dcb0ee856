// Compiles the sources and runs one script of src/bench, with any further arguments.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { withoutProviders } from "./environment.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const [name, ...args] = process.argv.slice(2);
const names = readdirSync("src/bench").map((file) => file.replace(/\.ts$/, ""));
if (!names.includes(name)) throw new Error(`Name one of: ${names.join(", ")}`);

execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.test.json"], { stdio: "inherit" });
const options = { stdio: "inherit", env: withoutProviders(process.env) };
process.exitCode = spawnSync(process.execPath, [`.build/bench/${name}.js`, ...args], options).status ?? 1;
