import assert from "node:assert/strict";
import { exec, execFileSync, execSync, fork, spawn, spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { test } from "node:test";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { project } from "../../e2e/support/project.js";
import { typeScriptImporter } from "../typescript/loader.js";
import { within } from "./surroundings.js";
import { installWorldHooks } from "./world.js";

installWorldHooks();

for (const [name, act, sort, what] of [
  ["spawn", () => spawn("/bin/echo", ["private"]), "process", "echo"],
  ["exec", () => promisify(exec)("TOKEN='a b' echo private"), "process", "echo"],
  ["execSync", () => execSync("TOKEN=private echo"), "process", "echo"],
  ["execFileSync", () => execFileSync("echo", ["private"]), "process", "echo"],
  ["spawnSync with a shell", () => spawnSync("echo a/private", { shell: true }), "process", "echo"],
  ["fork", () => fork("absent.js"), "process", "node"],
  ["a worker", () => new Worker("'private'", { eval: true }), "worker", "inline code"],
  ["an addon", (p) => createRequire(p.path("a.js"))("db/build/db.node"), "addon", "db"],
]) {
  test(`${name} is named without its arguments, and can be refused`, async (t) => {
    const p = project(t, { "node_modules/db/build/db.node": "" });
    const heard = [];
    const allows = (effect) => heard.push(effect) < 0;
    await assert.rejects(
      within({ allows }, async () => act(p)),
      { code: "EACCES" },
    );
    assert.deepEqual(heard, [{ sort, what }]);
  });
}

test("an effect that is allowed happens", async () => {
  const { stdout } = await within({ allows: () => true }, () => promisify(exec)("echo done"));
  assert.equal(stdout.trim(), "done");
});

test("what the loader does for a lazy import is not the app's doing", async (t) => {
  const p = project(t, {
    "lazy.cts": "export const model: string | undefined = process.env.MODEL;",
    "tsconfig.json": {},
  });
  const load = await typeScriptImporter(p.root);
  const heard = [];
  const loaded = await within(
    {
      allows: (effect) => heard.push(effect) < 0,
      files: (path) => ({ isVisible: heard.push(path) < 0 }),
      variables: {
        added: () => [],
        get: (name, _, isListing) => (isListing || heard.push(name) < 0 ? undefined : "small"),
      },
    },
    () => createRequire(p.path("app.js"))("./lazy.cts"),
  );
  assert.deepEqual([heard, loaded.model], [["MODEL"], "small"]);
  assert.equal(await load(p.path("lazy.cts")), loaded);
});
