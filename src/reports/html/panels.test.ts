import assert from "node:assert/strict";
import { test } from "node:test";
import { reportOf, resultOf } from "../../e2e/support/sample-pages.js";
import { rowsOf } from "../rows.js";
import { outputPanel } from "./outputs.js";
import { sourcePanel } from "./source.js";

const numbered = (word, length) => Array.from({ length }, (_, n) => `${word}${n}`).join("\n");

for (const [name, before, after, note, ...parts] of [
  [
    "a changed word",
    "a\ntotal: 58",
    "a\ntotal: 54",
    "1 differing line",
    "<del>total: <mark>58</mark></del><ins>total: <mark>54</mark></ins>",
  ],
  ["an added line", "a\nc", "a\nb\nc", "1 differing line", '<span class="none"></span><ins>b</ins>'],
  ["other line ends", "same\r\nb", "same\nb", "1 differing line", "<del>same<mark>⟨U+000D⟩</mark></del>"],
  ["emoji with the same first half", "face 😀", "face 😁", "1 differing line", "<mark>😁</mark>"],
  ["an old output that was empty", "", "a", "1 differing line", "<del></del><ins>a</ins>"],
  ["no old output", undefined, "a\r\nb", "no earlier one is known", "a\nb"],
  ["no new output", "a", undefined, "there is no new one", "a"],
  ["an empty output", "", "", "unchanged", "The output is empty."],
  [
    "a long shared start",
    `${numbered("a", 50)}\nx`,
    `${numbered("a", 50)}\ny`,
    "1 differing line",
    "38 unchanged lines",
    "a25",
  ],
  [
    "nothing shared",
    numbered("a", 5000),
    numbered("b", 5000),
    "5,000 differing lines, compared by position",
    "<del>a999</del>",
    "<span>a1000\n",
    "b4999",
  ],
]) {
  test(`outputs: ${name}`, () => {
    const panel = outputPanel({ before, after });
    assert.equal(panel.note, note);
    for (const part of parts) assert.ok(panel.body.markup.includes(part), part);
  });
}

const source = { suite: "s", case: "c", file: "a.js", text: "one\r\ntwo\r\nthree\r\n", uncovered: [3] };

test("a source has its own findings under their lines, and loses none that has no line", () => {
  const findings = [
    { id: "1", file: "a.js", line: 2, message: "here" },
    { id: "2", file: "a.js", line: 99, message: "beyond" },
    { id: "3", file: "a.test.js", line: 1, message: "elsewhere" },
  ];
  const rows = rowsOf(reportOf([resultOf({ assertion: "mutation-score", status: "fail", findings })]));
  const { note, body } = sourcePanel(source, rows);
  assert.equal(note, "2 surviving mutants, 1 line not run");
  const texts = body.markup.split("<li").map((part) => part.replace(/^[^<]*?>|<[^>]*>/g, ""));
  assert.deepEqual(texts, ["▲ Mutant new beyond", "one", "two▲ Mutant new here", "not runthree"]);
});

test("a source that was not measured does not read as clean", () => {
  const noteFor = (fields) => sourcePanel({ ...source, uncovered: [] }, rowsOf(reportOf([resultOf(fields)]))).note;
  assert.equal(noteFor({}), "nothing marked");
  assert.equal(noteFor({ status: "unevaluable", cause: "stale" }), "not everything was measured");
});
