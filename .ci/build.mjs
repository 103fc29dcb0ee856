// Builds dist/, installing the development dependencies first where they are missing.
import { execFileSync, execSync } from "node:child_process";
import { appendFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { packChunks } from "./pack-chunks.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
// Standard output stays empty: `npm pack` prints the tarball's name there.
const stdio = ["ignore", 2, 2];
const tsup = "node_modules/tsup/dist/cli-default.js";

if (!existsSync(tsup))
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --no-dry-run --no-global", { stdio });
rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, [tsup, ...(process.argv.includes("--no-types") ? ["--no-dts"] : [])], { stdio });

packChunks("dist", {
  "pack-portable.cjs": ["index"],
  "pack-library.cjs": ["index.node"],
  "pack-run.cjs": ["bin", "watch", "run", "loader"],
  "pack-tests.cjs": ["suite"],
});

for (const entry of ["index", "index.node", "node"])
  appendFileSync(`dist/${entry}.cjs`, 'Object.defineProperty(module.exports,"__esModule",{value:true});\n');

// Node's `import` gets the code that the command has loaded already.
for (const [entry, code] of Object.entries({ "node.js": "node.cjs", "index.node.mjs": "index.node.cjs" })) {
  const names = Object.keys(createRequire(import.meta.url)(`../dist/${code}`));
  writeFileSync(`dist/${entry}`, `export { ${names.join(", ")} } from "./${code}";\n`);
}
writeFileSync("dist/bin.js", '#!/usr/bin/env node\nimport "./bin.cjs";\n', { mode: 0o755 });
