// What `record --since` reads from git, and how `--max-minutes` stops a record.
import assert from "node:assert/strict";
import { test } from "node:test";
import { findBase, readerAt } from "../../host/git/git.js";
import { gitIn, gitProject, withGit } from "../support/git-project.js";
import { smallLibrary } from "../support/small-library.js";

test("the texts are those at the merge base, by their paths from a project in a subfolder", (t) => {
  const p = gitProject(t, { "app/src/é 1.js": "base", "app/b.py": "python", "top.js": "outside" });
  p.commit();
  p.git("branch change");
  p.write({ "app/src/é 1.js": "merged by others" });
  p.commit();
  p.git("checkout --quiet change");
  p.write({ "app/src/é 1.js": "edited", "app/new.js": "new" });
  p.commit();
  const textOf = readerAt(p.path("app"), findBase(p.path("app"), "main"));
  assert.deepEqual(["src/é 1.js", "b.py", "new.js", "top.js"].map(textOf), ["base", "python", undefined, undefined]);
});

test("--since refuses a ref that it cannot compare with, before any call", async (t) => {
  const p = smallLibrary(t);
  assert.match((await p.expect(2, "record --since main")).stderr, /not a git repository/);
  withGit(p).commit();
  assert.match((await p.expect(2, "record --since mian")).stderr, /"mian" names no commit here/);
  assert.match((await p.expect(2, "record --since main --force")).stderr, /Give one of them/);
  p.commit();
  gitIn(p.path(".."))(["clone", "--quiet", "--depth=1", `file://${p.root}`, "shallow"]);
  assert.match((await p.expect(2, "record ../shallow --since HEAD~1")).stderr, /shallow clone.*git fetch --unshallow/);
  assert.equal(p.git("status --porcelain"), "");
});

test("--max-minutes is exit 3 only where it leaves a call without a fresh recording", async (t) => {
  const p = smallLibrary(t);
  const { stdout } = await p.expect(3, "record --max-minutes 0");
  assert.match(
    stdout,
    /Recorded 0 calls.*--max-minutes 0 is reached.*Next: replaygate record --stale --max-minutes=0/s,
  );
  await p.expect(0, "record --max-minutes 60");
  assert.match((await p.expect(0, "record --force --max-minutes 0")).stdout, /Recorded 0 calls.*not made/);
  await p.expect(3, "record --force --max-calls 0");
});
