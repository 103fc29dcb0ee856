import assert from "node:assert/strict";
import { test } from "node:test";
import { diffReports, formatPretty, runSuite, suiteFromSpec } from "../index.js";
import { formatJunit } from "./junit.js";

const assertions = [{ type: "is-json" }, { type: "has-fields", paths: ["vendor"] }];

async function replay(outputs, more = {}) {
  const cases = Object.entries(outputs).map(([id, output]) => ({ id, output }));
  return (await runSuite(suiteFromSpec({ name: "bills", assertions, cases, ...more }), { mode: "replay" })).report;
}

const GOOD = '{"vendor":"Acme"}';

test("the pretty report leads with what changed, folds the passes, and ends with the next command", async () => {
  const before = await replay({ a: GOOD, b: GOOD, c: "{}", d: GOOD });
  const after = await replay({ a: "{}", b: "sorry", c: "{}", d: GOOD });
  const expected = `Changes that block
  bills › a
    ✗ has-fields(vendor) [structural]  regressed: pass → fail
        missing required field(s): vendor
  bills › b
    ✗ is-json [structural]  regressed: pass → fail
        the output is not JSON

Could not be evaluated
  bills › b
    ? has-fields(vendor) [structural]  regressed: pass → unevaluable (malformed)
        the output is not JSON

Known failures
  bills › c
    ✗ has-fields(vendor) [structural]  known: fail
        missing required field(s): vendor

Passed
  ✓ bills: 4 assertions in 3 cases [4 structural]

BLOCKED: 2 regressions (4 pass, 3 fail, 1 unevaluable; exit 1)
Next: fix what is listed above or, if it is intended, accept it: replaygate run --update-baseline
`;
  assert.equal(formatPretty(after, diffReports(before, after)), expected);
});

test("a long list is cut short and says so, unless verbose", async () => {
  const report = await replay(Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`c${n}`, "{}"])));
  assert.match(formatPretty(report), /and 5 more cases \(--verbose/);
  assert.equal(formatPretty(report, undefined, { verbose: true }).match(/✗/g).length, 30);
});

test("an advisory regression is not called nothing", async () => {
  const [before, after] = [await replay({ a: GOOD }), await replay({ a: "{}" }, { advisory: ["structural"] })];
  assert.match(
    formatPretty(after, diffReports(before, after)),
    /PASSED, with 1 advisory or waived regression let through/,
  );
});

test("advisory results that are no news are folded, and a new advisory failure is not", async () => {
  const advisory = { advisory: ["structural"] };
  const [before, after] = [
    await replay({ a: "sorry", b: GOOD }, advisory),
    await replay({ a: "sorry", b: "{}" }, advisory),
  ];
  const expected = `Advisory
  bills › a
    ✗ is-json [structural]  known: fail
    ? has-fields(vendor) [structural]  unevaluable (malformed)
  bills › b
    ✗ has-fields(vendor) [structural]  regressed, advisory: pass → fail
        missing required field(s): vendor`;
  assert.equal(formatPretty(after, diffReports(before, after)).split("\n\n")[0], expected);
});

test("a waiver is listed even while its assertion passes", async () => {
  const report = await replay({ a: GOOD }, { waive: [{ case: "a", assertion: "is-json", reason: "old model" }] });
  assert.match(formatPretty(report), /waived: old model/);
});

test("users' text cannot drive a terminal or a CI log", async () => {
  const text = formatPretty(await replay({ "\u001b[2Ja\n::error::b ##[c": "{}" }, { name: "::stop-commands::x" }));
  assert.doesNotMatch(text, /^\s*::|##\[/m);
  assert.equal(text.includes("\u001b"), false);
});

test("JUnit has unique names, errors for unevaluable results, and totals that match", async () => {
  const xml = formatJunit(await replay({ a: GOOD, '<b & "c">\u001b\ud800\n': "sorry" }));
  const names = [...xml.matchAll(/<testcase [^>]* name="([^"]*)"/g)].map(([, name]) => name);
  assert.equal(new Set(names).size, 4);
  assert.equal(names[0], "bills › &lt;b &amp; &quot;c&quot;&gt;\\u001b\\ud800&#10; › is-json");
  assert.match(xml, /<testsuites name="replaygate" tests="4" failures="1" errors="1"/);
  assert.deepEqual(xml.match(/<(?:failure|error|skipped)/g), ["<failure", "<error"]);
});

test("JUnit fails for a removed assertion, which has no result", async () => {
  const after = await replay({ a: GOOD });
  const xml = formatJunit({ ...after, diff: diffReports(await replay({ a: GOOD, b: GOOD }), after) });
  assert.match(xml, /tests="4" failures="2".*type="removed"/s);
});
