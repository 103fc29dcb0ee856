import assert from "node:assert/strict";
import { linkSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { project } from "../../e2e/support/project.js";
import { checkTargets, spareProject, targetsOf } from "./report-targets.js";

for (const [format, files, expected] of [
  [undefined, "", "pretty"],
  ["json", "", "json"],
  ["json", "a.xml", "json"],
  [undefined, "a.log", "pretty"],
  [undefined, "a.MD a.sarif a.sarif.json a.json a.csv a.xlsx a -", "markdown sarif sarif json csv xlsx pretty pretty"],
  ["github", "a.xml notes", "junit github"],
  ["junit", "a.xml a.md", "junit markdown"],
  ["json", "- a.json", "json json"],
  ["json", "a.xml a.md", undefined],
  ["json", "a b", undefined],
  ["junit", "a.xml log", undefined],
]) {
  test(`--format ${format} with the outputs "${files}"`, () => {
    const given = new Map([
      ...(format ? [["format", [format]]] : []),
      ...(files ? [["output", files.split(" ")]] : []),
    ]);
    if (expected)
      assert.equal(
        targetsOf(given)
          .map((each) => each.format)
          .join(" "),
        expected,
      );
    else assert.throws(() => targetsOf(given), /does not say which --output/);
  });
}

test("outputs that would spoil something are refused, under any name", (t) => {
  const p = project(t, { ".m2aitestkit/baselines/a.json": "{}", "a.suite.json": "{}", "old.md": "", "kept/a": "" });
  symlinkSync(p.path(".m2aitestkit/baselines"), p.path("folder"));
  symlinkSync(p.path(".m2aitestkit/reasons/new.json"), p.path("dangling"));
  symlinkSync(p.path("kept"), p.path(".m2aitestkit/history"));
  symlinkSync("new.md", p.path("alias.md"));
  linkSync(p.path("old.md"), p.path("hard.md"));
  function check(files) {
    const targets = files.split(" ").map((file) => ({ file: `${p.root}/${file}`, format: "json" }));
    checkTargets(targets);
    spareProject(targets, p.root, ["a.suite.json"]);
  }
  for (const [message, ...refused] of [
    [/given twice/, "a.md ./a.md", "new.md alias.md", "old.md hard.md"],
    [/gate itself/, "a.suite.json", "folder/new.json", "dangling", "kept/a.md", "other/.m2aitestkit"],
    [/gate itself/, ".m2aitestkit/recordings", ".m2aitestkit/Reasons/a/b.md", "other/.m2aitestkit/history/a.md"],
    [/is a folder/, "kept", "new/"],
    [/part of its path is a file/, "old.md/a.md"],
  ])
    for (const files of refused) assert.throws(() => check(files), message, files);
  check(".m2aitestkit/report.md history/a.md old.md new/deep/a.md");
});
