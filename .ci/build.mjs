// Builds dist/, installing the development dependencies first where they are missing.
import { execFileSync, execSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
// Standard output stays empty: `npm pack` prints the tarball's name there.
const stdio = ["ignore", 2, 2];
const tsup = "node_modules/tsup/dist/cli-default.js";

if (!existsSync(tsup))
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --no-dry-run --no-global", { stdio });
rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, [tsup, ...(process.argv.includes("--no-types") ? ["--no-dts"] : [])], { stdio });
