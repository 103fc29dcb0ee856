import assert from "node:assert/strict";
import { test } from "node:test";
import { asOfToday, baselineRenamer, withSafeTags, withTodaysExcuses, withTodaysNames } from "./former-names.js";

const ports = { sha256: () => "h" };
const redactor = { name: (id) => id.replace(/secret\d?/, "[x]"), formerName: String };
const caseOf = (id, assertions, recordedAs) => ({
  id,
  recordedAs,
  assertions: assertions.map((each) => ({ id: each })),
});
const CASES = [caseOf("new", ["a"], "old"), caseOf("same", ["a", "has secret"]), caseOf("plain", ["a"])];
const PLAN = { name: "s", cases: CASES, redactor };
const baselineOf = (...keys) => ({
  suite: "s",
  tags: new Map(keys.map(([id]) => [id, []])),
  entries: keys.map(([id, assertion]) => ({ case: id, assertion })),
});

test("a tag is redacted like an id", () => {
  assert.deepEqual(withSafeTags({ id: "a", tags: ["secret", "b"] }, redactor, ports), {
    id: "a",
    tags: ["[x]~h", "b"],
  });
  const { tags } = withTodaysNames(ports, PLAN, { tags: new Map([["old", ["secret", "b"]]]), entries: [] });
  assert.deepEqual([...tags], [["new", ["[x]~h", "b"]]]);
});

const OLD = baselineOf(["old", "a"], ["same", "a"], ["same", "has secret"], ["same", "gone"], ["plain", "has secret"]);
const NEW = baselineOf(["new", "a"], ["same", "a"], ["same", "has [x]"], ["same", "gone"], ["plain", "has secret"]);

test("a baseline's former ids become today's, and today's stay", () => {
  assert.deepEqual(
    [OLD, NEW].map((baseline) => withTodaysNames(ports, PLAN, baseline)),
    [NEW, NEW],
  );
});

test("a former id stays where the baseline has today's too", () => {
  const both = baselineOf(["old", "a"], ["new", "a"]);
  assert.deepEqual(withTodaysNames(ports, PLAN, both), both);
});

test("a file that has moved is not renamed here, since its move is reported", () => {
  const plan = { cases: [{ ...CASES[0], identity: () => "i" }], redactor };
  assert.deepEqual(withTodaysNames(ports, plan, OLD), OLD);
});

test("paths that shift are renamed once only", () => {
  const plan = { cases: [caseOf("c", ["secret", "[x]"])], redactor };
  const [old, today] = [
    ["secret", "[x]"],
    ["[x]", "[x]#2"],
  ].map((paths) => baselineOf(...paths.map((path) => ["c", path])));
  assert.deepEqual(
    [old, today].map((baseline) => withTodaysNames(ports, plan, baseline)),
    [today, today],
  );
});

test("findings whose ids are the user's text are redacted", () => {
  const entries = [{ kind: "custom" }, { assertion: "tests-pass" }, {}].flatMap((entry) => [
    { ...entry, findings: ["secret"] },
    entry,
  ]);
  const renamed = withTodaysNames(ports, PLAN, { tags: new Map(), entries }).entries;
  assert.deepEqual(
    renamed.map(({ findings }) => findings),
    [["[x]~h"], undefined, ["[x]"], undefined, ["secret"], undefined],
  );
});

test("a project renames the baselines of the suites that it has", () => {
  const renamed = baselineRenamer({ ports, loaded: [{ plan: { name: "other" } }, { plan: PLAN }] });
  const stray = { ...OLD, suite: "gone" };
  assert.deepEqual([renamed(OLD), renamed(stray)], [NEW, stray]);
});

for (const [pattern, expected] of [
  ["has secret", ["has [x]"]],
  ["has *", ["has *"]],
  ["{a,has secret}", ["{a,has secret}", "has [x]"]],
  ["heuristic", ["heuristic"]],
])
  test(`the excuse ${pattern} reads as ${expected}`, () =>
    assert.deepEqual(withTodaysExcuses({ advisory: [pattern] }, CASES, redactor), { advisory: expected, waive: [] }));

test("a waiver follows its case and its assertion", () => {
  const waive = [
    { case: "old", assertion: "a", reason: "r" },
    { case: "same", assertion: "has secret", reason: "r" },
  ];
  assert.deepEqual(withTodaysExcuses({ waive }, CASES, redactor).waive, [
    { ...waive[0], case: "new" },
    { ...waive[1], assertion: "has [x]" },
  ]);
  assert.deepEqual(withTodaysExcuses({}, undefined, redactor), { advisory: [], waive: [] });
});

test("a plan fits a baseline once it has today's names, also for an update", () => {
  const plan = { ...PLAN, fitBaseline: (baseline, commit) => ({ ...baseline, commit }) };
  assert.deepEqual(asOfToday(ports, PLAN, OLD), NEW);
  assert.deepEqual(asOfToday(ports, plan, OLD, "abc"), { ...NEW, commit: "abc" });
  assert.deepEqual(baselineRenamer({ ports, loaded: [{ plan }] })(OLD), { ...NEW, commit: undefined });
});
