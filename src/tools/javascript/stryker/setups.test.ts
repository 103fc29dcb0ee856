import assert from "node:assert/strict";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../../../e2e/support/project.js";
import { setupFor } from "./setups.js";

async function nodePathIn(p) {
  const job = { root: p.root, home: p.root, tests: [p.path("a.test.js")], env: { NODE_PATH: "" } };
  return (await setupFor("jest", job as never, {} as never)).env?.NODE_PATH;
}

test("Stryker is shown jest's environment where pnpm hides it, and only there", async (t) => {
  const at = (owner, name = owner) => `node_modules/.pnpm/${owner}/node_modules/${name}`;
  const chain = ["jest", "jest-cli", "jest-config", "jest-environment-node"];
  const p = project(t, Object.fromEntries(chain.map((name) => [`${at(name)}/package.json`, { name }])));
  p.link("jest", p.path(at("jest")));
  for (const [index, name] of chain.slice(1).entries())
    symlinkSync(p.path(at(name)), p.path(at(chain[index], name)), "junction");
  assert.ok(existsSync(join((await nodePathIn(p)) ?? "", "jest-environment-node")));

  p.link("jest-environment-node", p.path(at("jest-environment-node")));
  assert.equal(await nodePathIn(p), undefined);
});
