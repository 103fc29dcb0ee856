// `build` writes site/dist, `serve` also serves it, and `test` also tests it. Each installs what it needs first.
import { execFileSync, execSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { withoutProviders } from "../.ci/environment.mjs";
import { serve } from "./build/serve.mjs";
import { SiteError } from "./build/site-error.mjs";

const USAGE = "Usage: node site/main.mjs build | serve [--port N] | test";
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const manifest = (folder) => JSON.parse(readFileSync(here(`${folder}/package.json`), "utf8"));

function install() {
  const isInstalled = ([name, version]) =>
    existsSync(here(`node_modules/${name}/package.json`)) && manifest(`node_modules/${name}`).version === version;
  if (!Object.entries(manifest(".").devDependencies).every(isInstalled))
    execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund", { cwd: here("."), stdio: "inherit" });
  if (!existsSync(here("../dist/bin.js"))) execFileSync(process.execPath, [here("../.ci/build.mjs")]);
}

function test() {
  const files = readdirSync(here("test")).filter((file) => file.endsWith(".test.mjs"));
  const flags = ["--test", "--test-concurrency=2", "--test-reporter=spec"];
  const options = { cwd: here(".."), stdio: "inherit", env: withoutProviders(process.env) };
  return spawnSync(process.execPath, [...flags, ...files.map((file) => `site/test/${file}`)], options).status ?? 1;
}

async function main() {
  const options = { port: { type: "string", default: "4173" } };
  const { positionals, values } = parseArgs({ options, allowPositionals: true });
  const command = positionals.join(" ");
  if (!["build", "serve", "test"].includes(command)) throw new SiteError(USAGE);
  if (!/^\d+$/.test(values.port) || values.port > 65535) throw new SiteError("--port must be from 0 to 65535.");
  install();
  const { buildSite } = await import("./build/site.mjs");
  console.log(`Wrote ${await buildSite(here(".."), here("dist"))} files to site/dist.`);
  if (command === "test") process.exitCode = test();
  if (command === "serve") console.log(`Serving ${(await serve(here("dist"), Number(values.port))).url}`);
}

try {
  await main();
} catch (error) {
  if (!/^(?:REPLAYGATE_SITE|ERR_PARSE_ARGS)/.test(error.code)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
