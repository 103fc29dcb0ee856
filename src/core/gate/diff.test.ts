import assert from "node:assert/strict";
import { test } from "node:test";
import { baselineEntry } from "../store/baseline-entry.js";
import { diffResults } from "./diff.js";

const KEY = { suite: "s", case: "c", assertion: "a", kind: "exact" };
const result = (status, more = {}) => ({ ...KEY, hash: "h", status, ...more });
const scored = (score, more = {}) => result("pass", { score, tolerance: 0.02, ...more });
const found = (...ids) => ids.map((id) => ({ id, message: id }));
const CHANGED = "its parameters differ from the baseline's";

const LEAK = { id: "card", message: "a card", forbidden: true, inMessage: true };
const PHONE = { ...LEAK, id: "phone", since: 2 };
const REVEALED = "this version of replaygate finds more than the one that wrote the baseline";
const judged = (status, score, more) => result(status, { score, tolerance: 0.2, toleratesFlip: true, ...more });

const WIDER = "this version of replaygate measures more than the one that wrote the baseline";
const widened = (status, narrower, more) =>
  scored(0.2, { status, basis: "wide", narrower: { status: "pass", score: 0.9, ...narrower }, ...more });

const TABLE = [
  ["a failure that only a wider measure shows", scored(0.9), widened("fail"), { change: "known", message: WIDER }],
  ["a lower pass by a wider measure", scored(0.9), widened("pass"), { change: "incomparable", message: WIDER }],
  ["a fix that both measures show", scored(0.9, { status: "fail" }), widened("pass"), { change: "fixed" }],
  [
    "a drop by the baseline's own measure",
    scored(0.9),
    widened("pass", { score: 0.8 }),
    { change: "regressed", message: "score 90% → 80%, past the tolerance of 2%" },
  ],
  [
    "a tolerated flip by the baseline's own measure",
    scored(0.9),
    widened("fail", { status: "fail", score: 0.89 }, { toleratesFlip: true }),
    { change: "flipped", message: "score 90% → 89%, within the tolerance of 2%" },
  ],
  [
    "new parameters and a wider measure",
    scored(0.9),
    widened("pass", {}, { hash: "i" }),
    { change: "changed", message: CHANGED },
  ],
  [
    "a known failure whose score falls by more than 20 points",
    result("fail", { score: 0.6 }),
    result("fail", { score: 0.39 }),
    { change: "regressed", message: "score 60% → 39%, past the tolerance of 20%" },
  ],
  [
    "a known failure that falls by just that",
    result("fail", { score: 0.6 }),
    result("fail", { score: 0.4 }),
    { change: "known" },
  ],
  [
    "a flip whose score has no tolerance",
    result("pass", { score: 0.9 }),
    result("fail", { score: 0 }),
    { change: "regressed" },
  ],
  [
    "a tolerated flip",
    judged("pass", 0.6),
    judged("fail", 0.4),
    { change: "flipped", message: "score 60% → 40%, within the tolerance of 20%" },
  ],
  [
    "a flip past that tolerance",
    judged("pass", 0.6),
    judged("fail", 0.2),
    { change: "regressed", message: "score 60% → 20%, past the tolerance of 20%" },
  ],
  [
    "a flip that is not tolerated",
    judged("pass", 0.6),
    judged("fail", 0.4, { toleratesFlip: undefined }),
    { change: "regressed" },
  ],
  ["a flip under another judge", judged("pass", 0.6), judged("fail", 0.4, { basis: "other" }), { change: "regressed" }],
  ["a flip with no earlier score", result("pass"), judged("fail", 0.4), { change: "regressed" }],
  [
    "a flip under another threshold",
    judged("pass", 0.6),
    judged("fail", 0.6, { hash: "i" }),
    { change: "regressed", message: "its parameters changed too" },
  ],
  [
    "a failure that only a later revision finds",
    result("pass"),
    result("fail", { findings: [PHONE] }),
    { change: "known", message: REVEALED },
  ],
  [
    "such a failure beside one that any revision finds",
    result("pass"),
    result("fail", { findings: [PHONE, LEAK] }),
    { change: "regressed", findings: [LEAK] },
  ],
  [
    "a flip with a finding that its message does not tell",
    result("pass"),
    result("fail", { findings: [LEAK, ...found("x")] }),
    { change: "regressed", message: "2 new findings", findings: [LEAK, ...found("x")] },
  ],
  [
    "a new finding that is only advice, under a failure that blocks",
    result("fail", { findings: found("x") }),
    result("fail", { findings: [...found("x"), { id: "y", advisory: true }] }),
    { change: "known" },
  ],
  [
    "a new finding under a failure that is all advice",
    result("fail"),
    result("fail", { advisory: true, findings: [{ id: "y", advisory: true }] }),
    { change: "regressed", message: "1 new finding", advisory: true, findings: [{ id: "y", advisory: true }] },
  ],
  ["the same pass", result("pass"), result("pass"), undefined],
  ["a new pass", undefined, result("pass", { findings: found("x") }), { change: "added" }],
  ["a new failure", undefined, result("fail", { findings: found("x") }), { change: "added", findings: found("x") }],
  ["a new failure with no findings", undefined, result("fail"), { change: "added" }],
  ["pass to fail", result("pass"), result("fail"), { change: "regressed" }],
  ["fail to fail", result("fail"), result("fail"), { change: "known" }],
  ["fail to pass", result("fail", { findings: found("x") }), result("pass"), { change: "fixed" }],
  ["gone", result("pass"), undefined, { change: "removed" }],
  ["pass to unevaluable", result("pass"), result("unevaluable"), { change: "regressed" }],
  ["fail to unevaluable", result("fail"), result("unevaluable"), undefined],
  ["other parameters", result("fail"), result("pass", { hash: "i" }), { change: "changed", message: CHANGED }],
  [
    "other parameters, unevaluable",
    result("pass"),
    result("unevaluable", { hash: "i" }),
    { change: "changed", message: CHANGED },
  ],
  [
    "other parameters, failing",
    result("pass"),
    result("fail", { hash: "i" }),
    { change: "regressed", message: "its parameters changed too" },
  ],
  ["the same score", scored(0.9), scored(0.9), undefined],
  ["a drop of just the tolerance", scored(0.9), scored(0.88), undefined],
  [
    "a larger drop",
    scored(0.9),
    scored(0.87),
    { change: "regressed", message: "score 90% → 87%, past the tolerance of 2%" },
  ],
  ["a drop with no tolerance set", result("pass", { score: 0.9 }), result("pass", { score: 0.1 }), undefined],
  ["a rise", scored(0.9), scored(0.91), { change: "improved", message: "score 90% → 91%" }],
  ["a score where there was none", result("pass"), scored(0.5, { basis: "v1" }), undefined],
  ["nothing left to score", scored(0.5, { basis: "v1" }), result("pass", { tolerance: 0.02 }), undefined],
  [
    "a drop under another tool",
    scored(0.9, { basis: "v1" }),
    scored(0.7, { basis: "v2" }),
    { change: "incomparable", message: "score 90% → 70%; v1 → v2" },
  ],
  [
    "a detected mutant survives at the same score",
    scored(0.5, { findings: found("x", "z"), cleared: ["y"] }),
    scored(0.5, { findings: found("y", "z"), cleared: ["x"] }),
    { change: "regressed", message: "1 mutant that the baseline detected went undetected", findings: found("y") },
  ],
  [
    "the first survivor of a file",
    scored(1, { cleared: ["y"] }),
    scored(0.99, { findings: found("y") }),
    { change: "regressed", message: "1 mutant that the baseline detected went undetected", findings: found("y") },
  ],
  ["a survivor in new code under a pass", scored(0.9), scored(0.9, { findings: found("x") }), undefined],
  [
    "a mended finding",
    result("pass", { findings: found("x") }),
    result("pass", { cleared: ["x"] }),
    { change: "improved", message: "1 finding mended" },
  ],
  [
    "the same finding under a failure",
    result("fail", { findings: found("x") }),
    result("fail", { findings: found("x") }),
    { change: "known" },
  ],
  [
    "a new finding under a failure, and other parameters",
    result("fail", { findings: found("x") }),
    result("fail", { findings: found("x", "y"), hash: "i" }),
    { change: "regressed", message: "1 new finding; its parameters changed too", findings: found("y") },
  ],
  ["an advisory one that is gone", result("pass", { advisory: true }), undefined, { change: "removed" }],
  [
    "an advisory regression",
    result("pass"),
    result("fail", { advisory: true }),
    { change: "regressed", advisory: true },
  ],
  ["a waived regression", result("pass"), result("fail", { waived: "why" }), { change: "regressed", waived: "why" }],
];

for (const [name, before, now, expected] of TABLE) {
  test(`${name}: ${expected?.change ?? "no change"}`, () => {
    const entry = {
      ...KEY,
      ...(before && { from: before.status }),
      ...(now && { to: now.status }),
      findings: [],
      ...expected,
    };
    assert.deepEqual(diffResults(before ? [baselineEntry(before)] : [], now ? [now] : []), expected ? [entry] : []);
  });
}

test("entries are in order of suite and case, removed ones too", () => {
  const diff = diffResults([baselineEntry(result("pass", { case: "a" }))], [result("pass", { case: "b" })]);
  assert.deepEqual(
    diff.map((entry) => entry.case),
    ["a", "b"],
  );
});

test("the baseline keeps sorted ids and no prose, and nothing unevaluable", () => {
  const full = scored(0.5, { basis: "v1", message: "m", findings: found("y", "x"), cleared: ["b", "a"] });
  assert.deepEqual(
    baselineEntry(full),
    result("pass", { score: 0.5, basis: "v1", findings: ["x", "y"], cleared: ["a", "b"] }),
  );
  assert.deepEqual(baselineEntry(result("fail", { findings: [], cleared: [] })), result("fail", { findings: [] }));
  assert.deepEqual(baselineEntry(result("pass", { findings: [] })), result("pass"));
  assert.deepEqual(
    baselineEntry(result("pass", { revision: 2, trials: { outcomes: "PF", scores: "1 0", found: "0 2" } })),
    result("pass", { revision: 2, findings: [], trials: "PF", scores: "1 0", found: "0 2" }),
  );
  assert.deepEqual(
    baselineEntry(
      result("fail", { findings: [{ id: "z", uncertain: true }, { id: "y" }, { id: "x", uncertain: true }] }),
    ),
    result("fail", { findings: ["x", "y", "z"], uncertain: ["x", "z"] }),
  );
  assert.equal(baselineEntry(result("unevaluable")), undefined);
});

test("a moved case is `moved` unless something else happened to it, and says where from", () => {
  const before = { ...baselineEntry(result("pass")), movedFrom: "old" };
  const changes = ["pass", "fail"].flatMap((status) => diffResults([before], [result(status)]));
  assert.deepEqual(
    changes.map(({ change, movedFrom }) => `${change} ${movedFrom}`),
    ["moved old", "regressed old"],
  );
});

/** `hashes` has a letter for each trial's recording. */
function tried(outcomes, hashes, more = {}) {
  const trials = outcomes.length > 1 && { trials: { outcomes } };
  return result(outcomes.includes("F") ? "fail" : "pass", { ...trials, recorded: [...hashes].join(" "), ...more });
}
const GATED = { gate: "statistical" };
const LENIENT = { status: "pass" };
const HINT = "(may be noise)";
const NEW = "after a new recording";

for (const [before, now, expected] of [
  [tried("P", "a"), tried("F", "b"), `regressed ${HINT}`],
  [tried("P", "a"), tried("F", "a"), "regressed"],
  [tried("P", "a"), tried("F", "b", { hash: "i" }), "regressed: its parameters changed too"],
  [tried("P", "a"), tried("F", "b", GATED), `flipped: ${NEW}`],
  [tried("P", "a"), tried("F", "a", GATED), "regressed: 1 flip with no new recording"],
  [
    result("pass"),
    tried("F", "b", GATED),
    "regressed: 1 flip against a baseline that is too old to show a new recording",
  ],
  [tried("P", "a"), tried("P", "b", GATED), undefined],
  [tried("F", "a"), tried("P", "b", GATED), "fixed"],
  [tried("PP", "ab"), tried("PF", "cd", GATED), `flipped: 2 of 2 → 1 of 2 trials; ${NEW}`],
  [tried("PP", "ab"), tried("PF", "cb", GATED), "regressed: 2 of 2 → 1 of 2 trials; 1 flip with no new recording"],
  [
    tried("PP", "ab"),
    tried("PF", "cd", { ...GATED, hash: "i" }),
    "regressed: its parameters changed too; 2 of 2 → 1 of 2 trials",
  ],
  [tried("PP", "ab"), tried("PF", "cd"), `regressed: 2 of 2 → 1 of 2 trials ${HINT}`],
  [tried("PP", "ab"), tried("PF", "cd", LENIENT), undefined],
  [tried("PP", "ab"), tried("PF", "cd", { ...GATED, ...LENIENT }), `flipped: 2 of 2 → 1 of 2 trials; ${NEW}`],
  [tried("PF", "ab"), tried("FP", "cd", GATED), "known"],
  [tried("PF", "ab"), tried("FF", "cd"), `regressed: 1 of 2 → 0 of 2 trials ${HINT}`],
  [tried("FF", "ab"), tried("FP", "cd"), "known"],
  [tried("PF", "ab", LENIENT), tried("PP", "cd"), "improved: 1 of 2 → 2 of 2 trials"],
  [tried("PF", "ab", LENIENT), tried("PFPF", "abcd", { ...GATED, ...LENIENT }), undefined],
  [tried("PP", "ab"), tried("PPF", "abc", { ...GATED, ...LENIENT }), `flipped: 2 of 2 → 2 of 3 trials; ${NEW}`],
  [tried("PF", "ab"), tried("FFPP", "cdef", GATED), "known"],
  [tried("P", "a"), tried("PF", "ab"), `regressed: 1 of 1 → 1 of 2 trials ${HINT}`],
  [tried("PP", "ab"), tried("P", "a"), "changed: it has fewer trials than the baseline's 2"],
  [tried("PP", "ab"), tried("F", "c", GATED), "regressed: 2 of 2 → 0 of 1 trial"],
  [
    tried("P", "a", { score: 0.9 }),
    tried("P", "b", { ...GATED, score: 0.8, tolerance: 0.02 }),
    `flipped: score 90% → 80%, past the tolerance of 2%; ${NEW}`,
  ],
  [tried("F", "a"), tried("F", "b", { ...GATED, findings: found("x") }), `flipped: 1 new finding; ${NEW}`],
  [tried("P", "a"), tried("F", "b", { findings: [LEAK] }), "regressed"],
  [tried("PP", "ab"), tried("PF", "cd", { ...GATED, findings: [LEAK] }), "regressed: 2 of 2 → 1 of 2 trials"],
  [
    tried("PP", "ab"),
    tried("PF", "cd", { ...GATED, ...LENIENT, findings: [LEAK] }),
    "regressed: 1 new finding; 2 of 2 → 1 of 2 trials",
  ],
  [
    tried("PF", "ab", { findings: found("x") }),
    tried("FF", "cd", { ...GATED, findings: [...found("x"), LEAK] }),
    "regressed: 1 new finding; 1 of 2 → 0 of 2 trials",
  ],
  [
    tried("PF", "ab", { findings: [LEAK] }),
    tried("FF", "cd", { ...GATED, findings: [LEAK] }),
    `flipped: 1 of 2 → 0 of 2 trials; ${NEW}`,
  ],
  [tried("PP", "ab"), tried("FP", "ab", { ...GATED, findings: [PHONE] }), `known: ${REVEALED}`],
  [
    tried("PPP", "abc"),
    tried("FP", "ab", { ...GATED, findings: [PHONE] }),
    "regressed: 3 of 3 → 1 of 2 trials; 1 flip with no new recording",
  ],
  [
    tried("PP", "ab", { score: 1 }),
    tried("PP", "cd", { ...GATED, score: 0.9, tolerance: 0.15, trials: { outcomes: "PP", scores: "1 0.8" } }),
    undefined,
  ],
  [tried("PF", "ab", { score: 0.5 }), tried("FF", "cd", { score: 0 }), `regressed: 1 of 2 → 0 of 2 trials ${HINT}`],
]) {
  const name = ({ trials, status, recorded, gate }) =>
    [trials?.outcomes, status, recorded, gate].filter(Boolean).join(" ");
  test(`${name(before)}, then ${name(now)}: ${expected}`, () => {
    const entries = diffResults([baselineEntry(before)], [now]);
    assert.deepEqual(
      entries.map(({ change, message, mayBeNoise }) => {
        const told = message === undefined ? change : `${change}: ${message}`;
        return mayBeNoise ? `${told} ${HINT}` : told;
      }),
      expected ? [expected] : [],
    );
  });
}

test("a baseline that lists no findings holds only a leak in a new recording against a failure", () => {
  const changes = ["a", "b"].flatMap((hash) =>
    diffResults([tried("F", "a")], [tried("F", hash, { findings: [LEAK] })]),
  );
  assert.deepEqual(
    changes.map(({ change, message }) => [change, message]),
    [
      ["known", undefined],
      ["regressed", "the recording is new, and the baseline is too old to say what was found before"],
    ],
  );
});

const RULE = { name: "spend", measure: "m", direction: "lower", against: "last", tolerance: 1, history: [] };
const spent = (status, value, limit, more = {}) => result(status, { metric: { ...RULE, value, limit }, ...more });
const LOOSER = "changed: its history asks less than when the baseline was written";

for (const [name, before, now, expected] of [
  ["the same value", spent("pass", 5, 6), spent("pass", 5, 6), undefined],
  ["a value at the baseline's limit", spent("pass", 5, 8), spent("pass", 8, 8), undefined],
  ["a better value", spent("pass", 5, 6), spent("pass", 4, 6), "improved: 5 → 4"],
  ["a value past today's limit", spent("pass", 5, 8), spent("fail", 7, 6), "regressed: 5 → 7"],
  ["a value past the baseline's limit alone", spent("pass", 5, 6), spent("pass", 7, 9), "regressed: 5 → 7"],
  ["a looser limit", spent("pass", 5, 6), spent("pass", 5, 7), LOOSER],
  ["other parameters", spent("pass", 5, 6), spent("pass", 9, 10, { hash: "i" }), `changed: ${CHANGED}`],
  ["a failure within the tolerance of the accepted one", spent("fail", 5, 2), spent("fail", 6, 2), "known"],
  ["a failure past that tolerance", spent("fail", 5, 2), spent("fail", 6.5, 2), "regressed: 5 → 6.5"],
  ["a failure that is mended", spent("fail", 5, 2), spent("pass", 2, 2), "fixed"],
  ["no earlier limit, and a value within the tolerance", spent("pass", 5), spent("pass", 6), undefined],
  ["no earlier limit, and a value past the tolerance", spent("pass", 5), spent("pass", 7), "regressed: 5 → 7"],
  ["no value", spent("pass", 5, 6), spent("unevaluable", undefined, 6), "regressed"],
  ["a limit from before noise was allowed", spent("pass", 5, 5), spent("pass", 6, 6, { revision: 2 }), undefined],
  ["a value past even that", spent("pass", 5, 5), spent("pass", 7, 7, { revision: 2 }), "regressed: 5 → 7"],
  [
    "a limit that allows for it already",
    spent("pass", 5, 6, { revision: 2 }),
    spent("pass", 5, 7, { revision: 2 }),
    LOOSER,
  ],
  [
    "no limit from before noise was allowed",
    spent("pass", 5),
    spent("pass", 7, 9, { revision: 2 }),
    "regressed: 5 → 7",
  ],
  ["no earlier value", result("pass"), spent("pass", 5, 6), undefined],
  ["a result that is no metric any more", spent("pass", 5, 6), result("pass"), undefined],
]) {
  test(`a metric with ${name}: ${expected ?? "no change"}`, () => {
    const [change, message] = expected?.split(": ") ?? [];
    const entry = { ...KEY, change, from: before.status, to: now.status, ...(message && { message }), findings: [] };
    assert.deepEqual(diffResults([baselineEntry(before)], [now]), expected ? [entry] : []);
  });
}

test("the baseline keeps of a metric its value, direction and limit", () =>
  assert.deepEqual(
    baselineEntry(spent("pass", 5, 6)),
    result("pass", { metric: { value: 5, direction: "lower", limit: 6 } }),
  ));

const NOTHING_LOST = "it is below the threshold, but nothing that was tested has been lost";
const MEASURE = { assertion: "coverage(lines)", threshold: 0.8 };
const lines = (status, f, more) => result(status, { ...MEASURE, functions: { f }, ...more });
const stored = (each, fitted) => ({ ...baselineEntry(each), fitted });
const PLACEHOLDER = { isPlaceholder: true };
const NEW_SOURCE = stored(result("pass", { ...MEASURE, hash: "", functions: {} }), PLACEHOLDER);
const wholeLines = (score, more) => stored(scored(score, { ...MEASURE, ...more }));
const LOST = "1 line that the baseline covered went uncovered";
const TOLERATED = `${LOST}, within the tolerance`;
const FOLLOWED = { followed: { findings: ["x", "y"], uncertain: ["y"] } };
const failing = (...ids) => result("fail", { findings: found(...ids) });
const brief = ({ change, from, message, changedCode, obsolete }) =>
  [change, from, changedCode && `${changedCode.sound}/${changedCode.total}`, obsolete && "obsolete", message]
    .filter(Boolean)
    .join(" | ");

for (const [name, before, now, expected] of [
  ["the same items", stored(lines("pass", "1 +a")), lines("pass", "1 +a"), ""],
  ["a lost item", stored(lines("pass", "1 +a +b")), lines("fail", "1 +a !b"), `regressed | pass | ${LOST}`],
  [
    "a lost item and weak new code",
    stored(lines("pass", "1 +a +b")),
    lines("pass", "2 +a !b !c"),
    `regressed | pass | 0/1 | ${LOST}; the changed code has 0 of 1 line covered (0%), minimum 80%`,
  ],
  ["a tolerated loss", stored(lines("pass", "1 +a +b !c")), lines("pass", "1 +a !b +c", { mayLose: 1 }), ""],
  [
    "one that fails",
    stored(lines("pass", "1 +a +b")),
    lines("fail", "1 +a !b", { mayLose: 1 }),
    `known | pass | ${TOLERATED}`,
  ],
  [
    "one beside new code",
    stored(lines("pass", "1 +a +b")),
    lines("pass", "2 +a !b +c", { mayLose: 1 }),
    `edited | pass | 1/1 | ${TOLERATED}`,
  ],
  [
    "a ratio that fell",
    stored(lines("pass", "1 +a !b +c", { score: 1 })),
    lines("fail", "2 +a !b", { score: 0.5 }),
    `known | pass | ${NOTHING_LOST}`,
  ],
  ["a known failure", stored(lines("fail", "1 !a")), lines("fail", "1 !a"), "known | fail"],
  ["a fix", stored(lines("fail", "1 !a")), lines("pass", "1 +a"), "fixed | fail"],
  ["a covered line", stored(lines("pass", "1 !a")), lines("pass", "1 +a"), "improved | pass | 1 finding mended"],
  [
    "another threshold",
    stored(lines("pass", "1 +a")),
    lines("pass", "1 +a", { hash: "i" }),
    `changed | pass | ${CHANGED}`,
  ],
  ["a new source", NEW_SOURCE, lines("pass", "1 +a"), "added | 1/1"],
  ["an untested one", NEW_SOURCE, lines("fail", "1 !a"), "added | 0/1 | no test executes the new code in f"],
  [
    "a passing one with an untested function",
    NEW_SOURCE,
    lines("pass", "1 !a"),
    "regressed | 0/1 | no test executes the new code in f",
  ],
  ["an unevaluable one", NEW_SOURCE, result("unevaluable", MEASURE), "added"],
  ["one that is measured as a whole", NEW_SOURCE, result("fail", MEASURE), "added"],
  ["a placeholder with no result", NEW_SOURCE, undefined, ""],
  ["an obsolete entry", stored(result("pass"), { isObsolete: true }), undefined, "removed | pass | obsolete"],
  [
    "an old source that is measured only now",
    stored(lines("pass", "1 deferred"), { ...PLACEHOLDER, isNewlyMeasured: true }),
    lines("fail", "1 !a"),
    `known | ${WIDER}`,
  ],
  [
    "an old test file that fails",
    stored(result("pass"), { ...PLACEHOLDER, isNewlyMeasured: true }),
    failing("x"),
    `known | ${WIDER}`,
  ],
  ["one that passes", stored(result("pass"), { ...PLACEHOLDER, isNewlyMeasured: true }), result("pass"), "added"],
  [
    "a finding that has followed its file",
    stored(result("pass", { hash: "" }), { ...PLACEHOLDER, ...FOLLOWED }),
    failing("x"),
    "known",
  ],
  [
    "one that was uncertain",
    stored(result("pass"), { ...PLACEHOLDER, ...FOLLOWED }),
    failing("y"),
    "added | 1 new finding",
  ],
  ["one that joins others", stored(failing("z"), FOLLOWED), failing("x", "z"), "known | fail"],
  [
    "one beside a case's own that is certain now",
    { ...stored(failing("z"), FOLLOWED), uncertain: ["z"] },
    failing("z"),
    "regressed | fail | 1 new finding",
  ],
  [
    "one under other parameters",
    stored(result("pass", { hash: "i" }), FOLLOWED),
    failing("x"),
    `changed | pass | ${CHANGED}`,
  ],
  ["one that is fixed on the way", stored(result("pass"), FOLLOWED), result("pass"), ""],
  [
    "lines that fell from a score",
    wholeLines(0.9),
    lines("pass", "1 +a", { score: 0.8, tolerance: 0.02 }),
    "regressed | pass | score 90% → 80%, past the tolerance of 2%",
  ],
  [
    "lines that fell within its tolerance",
    wholeLines(0.9),
    lines("pass", "1 +a", { score: 0.89, tolerance: 0.02 }),
    "",
  ],
  [
    "the same score of an untested source",
    wholeLines(0.9),
    lines("fail", "1 +a", { score: 0.9 }),
    `known | pass | ${NOTHING_LOST}`,
  ],
  [
    "branches that fell from a score",
    wholeLines(0.9, { assertion: "coverage(branches)" }),
    lines("pass", "1 +a", { assertion: "coverage(branches)", score: 0.1, tolerance: 0.02 }),
    "",
  ],
  [
    "a source that is measured as a whole again",
    stored(lines("pass", "1 +a")),
    result("fail", MEASURE),
    "regressed | pass",
  ],
]) {
  test(`by function, ${name}`, () => {
    assert.equal(
      diffResults([before], now ? [now] : [])
        .map(brief)
        .join(),
      expected,
    );
  });
}

const combined = (status, more) => result(status, { assertion: "combined-score", combinesFunctions: true, ...more });
const opinion = (score) => result("pass", { assertion: "judge", kind: "semantic", score });
const STEADY = lines("pass", "1 +a +b");

for (const [name, before, now, expected] of [
  ["falls by itself", [combined("pass"), STEADY], [combined("fail"), STEADY], `known | pass | ${NOTHING_LOST}`],
  [
    "falls past its tolerance",
    [combined("pass", { score: 1, tolerance: 0 })],
    [combined("pass", { score: 0.5, tolerance: 0 })],
    "",
  ],
  [
    "falls with a lost item",
    [combined("pass"), STEADY],
    [combined("fail"), lines("pass", "1 +a !b")],
    "regressed | pass",
  ],
  [
    "falls while another case loses one",
    [combined("pass"), { ...STEADY, case: "d" }],
    [combined("fail"), lines("pass", "1 +a !b", { case: "d" })],
    `known | pass | ${NOTHING_LOST}`,
  ],
  [
    "falls with the judge's score",
    [combined("pass"), opinion(1)],
    [combined("fail"), opinion(0.8)],
    "regressed | pass",
  ],
  [
    "falls while the judge's stays",
    [combined("pass"), opinion(1)],
    [combined("fail"), opinion(1)],
    `known | pass | ${NOTHING_LOST}`,
  ],
  ["fails with no baseline", [], [combined("fail"), STEADY], "added"],
  ["is new and passes", [STEADY], [combined("pass"), STEADY], "added"],
  ["is new and fails on moved code", [STEADY], [combined("fail"), STEADY], `known | ${NOTHING_LOST}`],
  [
    "has another threshold",
    [combined("pass")],
    [combined("fail", { hash: "i" })],
    "regressed | pass | its parameters changed too",
  ],
]) {
  test(`a combined score of functions that ${name}`, () => {
    const diff = diffResults(before.map(baselineEntry), now);
    assert.equal(
      diff
        .filter(({ assertion }) => assertion === "combined-score")
        .map(brief)
        .join(),
      expected,
    );
  });
}

test("an entry keeps the functions in place of the findings, and no score that combines them", () => {
  const entry = { ...KEY, hash: "h", status: "fail" };
  const more = { functions: { f: "1 !a" }, testFiles: ["t.js"] };
  assert.deepEqual(baselineEntry(result("fail", { ...more, findings: found("x"), cleared: ["y"] })), {
    ...entry,
    ...more,
  });
  assert.deepEqual(baselineEntry(result("pass", { combinesFunctions: true, score: 1, basis: "b" })), {
    ...entry,
    status: "pass",
  });
});
