import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { execute, project } from "./project.js";
import { REPO } from "./shared-data.js";

export async function npm(cwd, ...args) {
  const result = await execute("npm", [...args, "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"], {
    cwd,
  });
  assert.equal(result.code, 0, result.stderr);
  return result;
}

/** Packs a copy, so that no build replaces dist/ under the other tests. Gives the tarball's path. */
export async function packed(t) {
  const copy = project(t, {}, { linked: false });
  for (const name of ["package.json", "dist", "docs", "README.md", "LICENSE"])
    cpSync(join(REPO, name), copy.path(name), { recursive: true });
  copy.write({ "package.json": { ...JSON.parse(copy.read("package.json")), scripts: {} } });
  return copy.path((await npm(copy.root, "pack")).stdout.trim());
}

/** A project with its own dependencies, and replaygate from the tarball. */
export async function installed(t, files, { fixture = undefined, packages = [] } = {}) {
  const p = project(t, files, { fixture, linked: false });
  await npm(p.root, "install", "--save-dev", await packed(t), ...packages);
  return p;
}
