import assert from "node:assert/strict";
import { test } from "node:test";
import { many, reportOf, result, weakening } from "../e2e/support/sample-reports.js";
import { formatMarkdown } from "./markdown.js";
import { code, diffBlock, prose } from "./markdown-text.js";

test("the verdict and the changes come first, and passes are folded", () => {
  const findings = [{ id: "m", file: "a.js", line: 7, message: "survived", diff: ["- a", "+ b"] }];
  const stale = ["one", "two"].map((assertion) => result("c", "unevaluable", { assertion, message: "it is stale" }));
  const report = reportOf([result("a", "fail", { findings }), result("b"), ...stale], {
    before: [result("a"), result("b")],
  });
  const expected = `## ❌ BLOCKED: 1 regression

replaygate: 1 pass, 1 fail, 2 unevaluable; exit 1

### Changes that block (1)

**\`unit › a\`**

- ❌ \`check\` (exact) **regressed: pass → fail**\\
  1 new finding
  - \`a.js:7\` survived
    \`\`\`diff
    - a
    + b
    \`\`\`

### Could not be evaluated (2)

**\`unit › c\`**

- ⚠️ \`one\` (exact), \`two\` (exact) **added: unevaluable (stale)**\\
  it is stale

<details><summary>Passed (1)</summary>

- ✅ \`unit\`: 1 assertion in 1 case (1 exact)

</details>

**Next:** fix what is listed above or, if it is intended, accept it: \`replaygate run --tag=a --update-baseline\`
`;
  assert.equal(formatMarkdown(report, { selection: "--tag=a" }), expected);
});

for (const [text, written] of [
  ["15 of 16 mutants (93.7%), field(s): größe → 日本", "15 of 16 mutants (93.7%), field(s): größe → 日本"],
  ["ask @octocat, see #12 or GH-3 or 1a2b3c4", "ask `@octocat`, see `#12` or `GH-3` or `1a2b3c4`"],
  ["www.example.test and :smile: and $x$", "`www.example.test` and `:smile`: and `$x$`"],
  ["![a](b) <b>", "`![a](b) <b>`"],
  ["1. one\n# two", "`1`. one `#` two"],
  ["survived: `a >= b` → `a > b`", "survived: `a >= b` → `a > b`"],
  ["a `b", "a `` `b ``"],
  [
    "stale (a.js changed). Run: replaygate record --case a",
    "stale (`a.js` changed). Run: `replaygate record --case a`",
  ],
]) {
  test(`prose: ${JSON.stringify(text)}`, () => assert.equal(prose(text), written));
}

test("code cannot be closed from inside", () => {
  assert.equal(code("` ``\n"), "``` ` ``  ```");
  assert.deepEqual(diffBlock(["````", "a\n```"]), ["`````diff", "````", "a ```", "`````"]);
});

const LONG = "語".repeat(300);
const failures = many(400, (n) => result(`f${n}`, "fail", { message: LONG, findings: [{ id: n, message: LONG }] }));
const waived = (length) => many(length, (n) => result(`w${n}`, "fail", { waived: "for now" }));

test("a size limit is kept in bytes and said, and cuts everything else before weakenings and waivers", () => {
  const report = reportOf([...failures, ...waived(120)], { weakenings: many(120, (n) => weakening(`x${n}`)) });
  for (const [options, most] of [
    [{}, 65_536],
    [{ verbose: true }, 65_536],
    [{ verbose: true, mostBytes: 500_000 }, 500_000],
  ]) {
    const text = formatMarkdown(report, options);
    const size = Buffer.byteLength(text);
    assert.ok(size <= most && size > most * 0.9, `${size} of ${most}`);
    assert.deepEqual([text.match(/› w\d/g).length, text.match(/› x\d/g).length], [120, 120]);
    assert.match(text, /was cut to fit.*not shown: 1 finding/s);
    assert.equal(text.match(/› f\d/g).length + Number(/\*(\d+) more not shown/.exec(text)?.[1] ?? 0), 400);
  }
});

test("where the waivers alone are too many, the rest are counted and a blocker still shows", () => {
  const text = formatMarkdown(reportOf([...failures, ...waived(3000)]));
  assert.ok(Buffer.byteLength(text) <= 65_536);
  assert.match(text, /› f00000.*\*397 more not shown.*### Waived \(3000\).*\*\d+ more not shown/s);
});

test("a long list is counted, unless verbose", () => {
  const report = reportOf(many(60, (n) => result(n, "fail")));
  assert.match(formatMarkdown(report), /\*10 more not shown/);
  assert.doesNotMatch(formatMarkdown(report, { verbose: true }), /not shown/);
});
