import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { baselinePath, formatBaseline, parseBaseline, readBaselines, withoutKey } from "./baseline.js";

const PATH = "baselines/s.json";
const PASS = { kind: "exact", status: "pass", hash: "h" };
const HEAD = { formatVersion: 1, suite: "s", file: "s.suite.json" };
const entry = (more = {}) => ({ suite: "s", case: "c", assertion: "a", ...PASS, ...more });
const baselineOf = (entries, tags = { c: [] }, more = {}) => ({
  suite: "s",
  file: "s.suite.json",
  tags: new Map(Object.entries(tags)),
  entries,
  ...more,
});
const casesOf = (baseline) => JSON.parse(formatBaseline(baseline)).cases;
const conflict = (ours, theirs) =>
  `<<<<<<< ours\n${formatBaseline(ours)}=======\n${formatBaseline(theirs)}>>>>>>> theirs\n`;
const refusal = (problem, path = PATH) => ({ code: "REPLAYGATE_INPUT", message: `.m2aitestkit/${path} ${problem}` });

test("a file has no totals, and no empty tags or variants", () => {
  assert.equal(
    formatBaseline(baselineOf([entry()], {})),
    `{
  "cases": {
    "c": {
      "assertions": {
        "a": { "hash": "h", "kind": "exact", "status": "pass" }
      }
    }
  },
  "file": "s.suite.json",
  "formatVersion": 1,
  "suite": "s"
}
`,
  );
});

test("variants lie under their case, tags are sorted, and a case with no entries is dropped", () => {
  const entries = [entry(), entry({ variant: "v" }), entry({ case: "d", variant: "v", recorded: "r" })];
  assert.deepEqual(casesOf(baselineOf(entries, { c: ["smoke", "fast"], gone: ["smoke"] })), {
    c: { assertions: { a: PASS }, variants: { v: { assertions: { a: PASS } } }, tags: ["fast", "smoke"] },
    d: { assertions: {}, variants: { v: { assertions: { a: PASS }, recorded: "r" } } },
  });
});

test("every part of an entry reads back as it was written", () => {
  const entries = [
    entry({
      status: "fail",
      score: 0.5,
      basis: "v1",
      findings: ["x"],
      uncertain: ["x"],
      cleared: ["y"],
      trials: "PFP",
      recorded: "r",
    }),
    entry({ assertion: "b", metric: { value: 2, direction: "lower", limit: 3 } }),
    entry({ variant: "v", recorded: "r" }),
    entry({ case: "d" }),
  ];
  const baseline = baselineOf(entries, { c: ["smoke"], d: [] });
  assert.deepEqual(parseBaseline(formatBaseline(baseline), PATH, false), baseline);
});

test("an entry is stored without its key or its former id", () =>
  assert.deepEqual(withoutKey(entry({ variant: "v", movedFrom: "old", score: 1 })), { ...PASS, score: 1 }));

for (const [name, recorded, common, own] of [
  ["the commonest recording is written once", ["a", "b", "b"], "b", ["a", undefined, undefined]],
  ["it need not come last", ["b", "b", "a"], "b", [undefined, undefined, "a"]],
  ["of equally common recordings the least is written once", ["b", "a", "c"], "a", ["b", undefined, "c"]],
  ["none is shared where an entry has none", ["a", "a", undefined], undefined, ["a", "a", undefined]],
]) {
  test(name, () => {
    const baseline = baselineOf(
      recorded.map((hash, at) => entry({ assertion: `a${at}`, ...(hash && { recorded: hash }) })),
    );
    const { c: stored } = casesOf(baseline);
    assert.deepEqual([stored.recorded, Object.values(stored.assertions).map((each) => each.recorded)], [common, own]);
    assert.deepEqual(parseBaseline(formatBaseline(baseline), PATH, false), baseline);
  });
}

const withEntry = (more) => JSON.stringify({ ...HEAD, cases: { c: { assertions: { a: { ...PASS, ...more } } } } });
const LETTERS = "cases.c.assertions.a.trials must be letters P and F.";

for (const [name, content, problem] of [
  ["broken JSON", "{", "it is not JSON with a formatVersion."],
  ["a file with no cases", JSON.stringify(HEAD), "cases is missing. Give an object."],
  ["another status", withEntry({ status: 1 }), 'cases.c.assertions.a.status must be one of "pass", "fail".'],
  ["a score above 1", withEntry({ score: 1.1 }), "cases.c.assertions.a.score must be a number from 0 to 1."],
  ["an empty hash", withEntry({ hash: "" }), "cases.c.assertions.a.hash must be text that is not empty."],
  ["a hash that is a number", withEntry({ hash: 1 }), "cases.c.assertions.a.hash must be text that is not empty."],
  ["another kind", withEntry({ kind: "exakt" }), 'cases.c.assertions.a.kind cannot be "exakt". Did you mean "exact"?'],
  [
    "a variant's entry that is null",
    JSON.stringify({ ...HEAD, cases: { c: { assertions: {}, variants: { v: { assertions: { a: null } } } } } }),
    "cases.c.variants.v.assertions.a must be an object.",
  ],
  ["a case that is a list", JSON.stringify({ ...HEAD, cases: { c: [] } }), "cases.c must be an object."],
  ["an unevaluable first trial", withEntry({ trials: "?P" }), LETTERS],
  ["an unevaluable last trial", withEntry({ trials: "P?" }), LETTERS],
]) {
  test(`${name} is no readable baseline`, () => {
    const fix = "Restore it from git, or delete it and run: replaygate run --update-baseline";
    assert.throws(() => parseBaseline(content, PATH, true), refusal(`is not a readable baseline: ${problem} ${fix}`));
  });
}

test("a conflict is refused where it may not be merged", () => {
  assert.throws(
    () => parseBaseline(conflict(baselineOf([]), baselineOf([])), PATH, false),
    refusal("has a merge conflict. Run: replaygate run --update-baseline"),
  );
});

test("a merge keeps the cases of both sides, with our file and our tags first", () => {
  const ours = baselineOf([entry()], { c: ["ours"] });
  const theirs = baselineOf([entry(), entry({ case: "d" })], { c: ["theirs"], d: ["theirs"] }, { file: "other" });
  assert.deepEqual(
    parseBaseline(conflict(ours, theirs), PATH, true),
    baselineOf([entry(), entry({ case: "d" })], { c: ["ours"], d: ["theirs"] }),
  );
});

const capped = (limit, more = {}) => ({ metric: { value: 1, direction: "lower", limit }, ...more });
const merged = (ours, theirs) =>
  parseBaseline(conflict(baselineOf([entry(ours)]), baselineOf([entry(theirs)])), PATH, true).entries;

for (const [name, more, less] of [
  ["a pass over a failure", {}, { status: "fail", score: 1 }],
  ["the higher score", { score: 0.9 }, { score: 0.5 }],
  ["the stricter limit", capped(2), capped(3)],
  ["a limit over none", capped(2), {}],
  ["a pass over a stricter limit that fails", capped(3), capped(2, { status: "fail" })],
]) {
  test(`a merge keeps ${name}, from either side`, () =>
    assert.deepEqual([merged(more, less), merged(less, more)], [[entry(more)], [entry(more)]]));
}

test("of two entries that ask the same, ours stays", () =>
  assert.deepEqual(merged({ hash: "ours" }, { hash: "theirs" }), [entry({ hash: "ours" })]));

test("the store's baselines are read by suite", () => {
  const ports = memoryPorts();
  const [one, other] = [baselineOf([entry()]), baselineOf([], {}, { suite: "t" })];
  ports.stored.set(PATH, conflict(one, one)).set("baselines/t.json", formatBaseline(other)).set("reasons/a.json", "");
  assert.equal(baselinePath(ports, "s"), PATH);
  assert.deepEqual(Object.fromEntries(readBaselines(ports, true)), { s: one, t: other });
  assert.throws(() => readBaselines(ports, false), /has a merge conflict/);
});

test("a baseline under another suite's name is refused", () => {
  const ports = memoryPorts();
  ports.stored.set("baselines/copy.json", formatBaseline(baselineOf([])));
  const problem = `holds the baseline of suite "s". Delete it if it is a copy, or rename it to ${PATH}.`;
  assert.throws(() => readBaselines(ports, false), refusal(problem, "baselines/copy.json"));
});

test("the figures of an entry's trials are numbers with spaces between them", () => {
  const read = (scores) =>
    parseBaseline(formatBaseline(baselineOf([entry({ scores })])), PATH, false).entries[0].scores;
  for (const scores of ["1 0", "0.25 0.5 1e-7"]) assert.equal(read(scores), scores);
  for (const scores of ["1", "x1 0", "1 0x", "a b"])
    assert.throws(() => read(scores), /must be a number for each trial/);
});

test("each function stands between lines of its own, and the score is derived on reading", () => {
  const functions = { f: "1 +a -b", constructor: "2 deferred" };
  const text = formatBaseline(
    baselineOf([entry({ functions, score: 0.7, testFiles: ["t.js"], fitted: { isEdited: true } })]),
  );
  const stored = { ...PASS, functions: { f: ["1 +a -b"], constructor: ["2 deferred"] }, testFiles: ["t.js"] };
  assert.deepEqual(JSON.parse(text).cases.c.assertions.a, stored);
  assert.match(text, /"f": \[\n +"1 \+a -b"\n/);
  assert.deepEqual(parseBaseline(text, PATH, false).entries, [entry({ functions, score: 0.5, testFiles: ["t.js"] })]);
});

for (const f of ["1 +a", [], ["1 +a", "2"], [1], ["1 a"]]) {
  test(`${JSON.stringify(f)} is no function of a baseline`, () => {
    const text = JSON.stringify({ ...HEAD, cases: { c: { assertions: { a: { ...PASS, functions: { f } } } } } });
    assert.throws(() => parseBaseline(text, PATH, false), /functions\.f.* must be a list with one text/);
  });
}

test("a conflict keeps the functions of both sides", () => {
  const merged = (ours, theirs) =>
    parseBaseline(conflict(baselineOf([entry(ours)]), baselineOf([entry(theirs)])), PATH, true).entries;
  const [ours, theirs] = [{ functions: { f: "1 +a" } }, { functions: { g: "2 -b" }, status: "fail" }];
  assert.deepEqual(merged(ours, theirs), [entry({ functions: { f: "1 +a", g: "2 -b" }, score: 0.5 })]);
  assert.deepEqual(merged({ score: 0.5 }, theirs), [entry({ score: 0.5 })]);
  assert.deepEqual(merged(theirs, { score: 0.5 }), [entry({ score: 0.5 })]);
});
