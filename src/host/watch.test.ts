import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { test } from "node:test";
import { project } from "../e2e/support/project.js";
import { pathFrom } from "./disk.js";
import { watchTree } from "./watch.js";

test("the tree's watcher sees new and replaced folders, rename-saves and followed files, and no noise", {
  timeout: 60_000,
}, async (t) => {
  const p = project(t, { "a/b.js": "", "node_modules/x/i.js": "", ".git/HEAD": "", ".hidden/in.txt": "" });
  const seen = new Set();
  let check = () => {};
  const onChange = (path) => check(seen.add(pathFrom(p.root, path)));
  const watcher = watchTree(p.root, onChange, assert.ifError);
  t.after(watcher.close);
  let marks = 0;
  /** Events come in order, so a last change of our own shows that the earlier ones are in. */
  async function changesBy(action) {
    seen.clear();
    action();
    const mark = `mark${marks++}`;
    p.write({ [mark]: "" });
    await new Promise((resume) => {
      check = () => seen.has(mark) && setImmediate(resume);
    });
    return [...seen].filter((path) => !path.startsWith("mark")).sort();
  }
  const writing =
    (...files) =>
    () =>
      p.write(Object.fromEntries(files.map((file) => [file, "text"])));
  const renameSave = (file) => () => {
    p.write({ [`${file}.tmp`]: "new" });
    renameSync(p.path(`${file}.tmp`), p.path(file));
  };

  const noise = ["node_modules/x/i.js", "a/node_modules/y.js", ".git/HEAD", ".hidden/in.txt", "a/.b.js.swp", "a/b.js~"];
  assert.deepEqual(await changesBy(writing(...noise)), []);
  for (const _ of [1, 2]) assert.deepEqual(await changesBy(renameSave("a/b.js")), ["a/b.js"]);
  for (const _ of [1, 2]) {
    const files = [".m2aitestkit/baselines/s.json", "c/d/e.js"];
    assert.deepEqual(await changesBy(writing(...files)), files);
  }
  assert.ok((await changesBy(() => [p.remove("c"), writing("c/d/e.js")()])).includes("c"));
  assert.deepEqual(await changesBy(writing("c/d/e.js")), ["c/d/e.js"]);
  assert.ok((await changesBy(() => renameSync(p.path("c"), p.path("f")))).includes("f/d/e.js"));
  assert.deepEqual(await changesBy(writing("f/d/e.js")), ["f/d/e.js"]);

  writing("../shared/one.txt", "../listed/old.txt")();
  watcher.follow([".hidden/in.txt", "../shared/one.txt", "../listed", "../not/yet.txt"].map(p.path));
  assert.deepEqual(await changesBy(renameSave("../shared/one.txt")), ["../shared/one.txt"]);
  assert.deepEqual(
    await changesBy(writing(".hidden/in.txt", "../shared/two.txt", "../listed/new.txt", "../not/yet.txt")),
    ["../listed/new.txt", "../not", ".hidden/in.txt"],
  );
});
