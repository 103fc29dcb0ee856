import assert from "node:assert/strict";
import { test } from "node:test";
import { keyText } from "../result.js";
import { weakeningsBetween } from "./weakening.js";

const SUBJECT = { suite: "s", case: "c", assertion: "a", kind: "exact" };
const pass = (more = {}) => ({ ...SUBJECT, status: "pass", hash: "h", ...more });
const fail = (more = {}) => pass({ status: "fail", ...more });
const spent = (value, limit, more = {}) => pass({ metric: { value, direction: "lower", limit }, ...more });
const DOUBTED = { findings: ["x"], uncertain: ["x"] };
const TOLERANT = { tolerance: 0.02 };
const regressed = (message, more = {}) => ({ change: "regressed", message, ...more });
const lowered = (message) => ({ change: "lowered", message, minor: true });
const CHANGED = { change: "changed", message: "its parameters differ from those at the base, or it has fewer trials" };
const REMOVED = { change: "removed", message: "the base's baseline has it, and today's does not" };
const RULE = { name: "spend", measure: "m", direction: "lower", against: "last", tolerance: 2, history: [] };

for (const [name, before, after, today, expected] of [
  ["the same pass", pass(), pass(), TOLERANT],
  ["a known failure", fail(), fail()],
  ["a fix", fail(), pass()],
  ["a finding that stays uncertain", fail(DOUBTED), fail(DOUBTED)],
  [
    "one that has become certain",
    fail(DOUBTED),
    fail({ findings: ["x"] }),
    undefined,
    regressed("1 new finding", { findings: [{ id: "x", message: "a finding that only the baseline has (x)" }] }),
  ],
  ["a new pass", undefined, pass()],
  ["a new failure", undefined, fail(), undefined, { change: "added", message: "a new failure was accepted" }],
  ["an accepted failure", pass(), fail(), undefined, regressed("it passed at the base")],
  ["other parameters", pass(), pass({ hash: "i" }), undefined, CHANGED],
  ["fewer trials", pass({ trials: "PPP" }), pass({ trials: "PP" }), undefined, CHANGED],
  ["a pass that is gone", pass(), undefined, undefined, REMOVED],
  ["a failure that is gone", fail(), undefined, undefined, REMOVED],
  ["a higher score", pass({ score: 0.8 }), pass({ score: 0.9 }), TOLERANT],
  ["the same score", pass({ score: 0.9 }), pass({ score: 0.9 }), TOLERANT],
  ["a drop by a rounding error", pass({ score: 1e-9 }), pass({ score: 0 }), TOLERANT],
  ["nothing left to score", pass({ score: 0.9 }), pass(), TOLERANT],
  ["a first score", pass(), pass({ score: 0.5 }), TOLERANT],
  ["a drop with no tolerance", pass({ score: 0.9 }), pass({ score: 0.5 }), {}],
  [
    "a drop within the tolerance",
    pass({ score: 0.9 }),
    pass({ score: 0.88 }),
    TOLERANT,
    lowered("score 90% → 88%, within the tolerance"),
  ],
  [
    "a larger drop, under a new tool version",
    pass({ score: 0.9, basis: "v1" }),
    pass({ score: 0.87, basis: "v2" }),
    TOLERANT,
    regressed("score 90% → 87%, past the tolerance of 2%"),
  ],
  [
    "new findings, in today's words where there are any",
    fail({ findings: ["x"] }),
    fail({ findings: ["x", "y", "z"] }),
    { findings: [{ id: "y", line: 3, message: "today's" }] },
    regressed("2 new findings", {
      findings: [
        { id: "y", line: 3, message: "today's" },
        { id: "z", message: "a finding that only the baseline has (z)" },
      ],
    }),
  ],
  [
    "a flip under the statistical gate",
    pass({ trials: "PP", recorded: "a b" }),
    fail({ trials: "PF", recorded: "c d" }),
    { gate: "statistical" },
    { change: "flipped", message: "2 of 2 → 1 of 2 trials; after a new recording", minor: true },
  ],
  ["the same metric", spent(5, 6), spent(5, 6)],
  ["a better metric", spent(5, 6), spent(4, 5)],
  ["a metric within the base's limit", spent(5, 6), spent(6, 7), undefined, lowered("5 → 6, within the tolerance")],
  ["a metric past the base's limit", spent(5, 6), spent(7, 8), undefined, regressed("5 → 7")],
  ["a metric with a looser limit", spent(5, 6), spent(5, 7), undefined, lowered("its limit moved: 6 → 7")],
  ["a metric that lost its limit", spent(5, 6), spent(5, undefined), undefined, lowered("it has no limit")],
  ["a metric with other parameters", spent(5, 6), spent(6, 7, { hash: "i" }), undefined, CHANGED],
  ["a new metric", undefined, spent(5, 6)],
  ["an entry that gained a metric", pass(), spent(5, 6)],
  ["an entry that lost its metric", spent(5, 6), pass()],
  [
    "a metric that had no limit, within today's tolerance",
    spent(5, undefined),
    spent(7, 9),
    { metric: RULE },
    lowered("5 → 7, within the tolerance"),
  ],
  [
    "a metric that had no limit, and has no result today",
    spent(5, undefined),
    spent(7, 9),
    undefined,
    regressed("5 → 7"),
  ],
]) {
  test(`${name}: ${expected?.change ?? "no weakening"}`, () => {
    const states = { ...(before && { from: before.status }), ...(after && { to: after.status }) };
    const results = new Map(today ? [[keyText(SUBJECT), pass(today)]] : []);
    assert.deepEqual(
      weakeningsBetween(before ? [before] : [], after ? [after] : [], results),
      expected ? [{ ...SUBJECT, ...states, findings: [], ...expected }] : [],
    );
  });
}

const items = (functions, more) => pass({ assertion: "coverage(lines)", functions, ...more });
const LOST = "1 line that the baseline covered went uncovered";
const OF_F = { id: "x", function: "f", message: "x" };
const TODAY = items({ f: "1 +a !b", g: "2 +c" }, { findings: [OF_F], threshold: 0.8, score: 0.5, tolerance: 0.02 });
const WHOLE = items(undefined, { score: 0.9, basis: "old" });

for (const [name, before, after, today, expected] of [
  ["a lost line", items({ f: "1 +a +b" }), items(TODAY.functions), TODAY, [["regressed", LOST, OF_F]]],
  [
    "one in a function that has changed since",
    items({ f: "0 +a +b" }),
    items({ f: "0 !a +b" }),
    TODAY,
    [["regressed", LOST]],
  ],
  ["one with no result today", items({ f: "1 +a +b" }), items({ f: "1 +a !b" }), undefined, [["regressed", LOST]]],
  [
    "a tolerated one",
    items({ f: "1 +a +b" }),
    items(TODAY.functions),
    { ...TODAY, mayLose: 0.5 },
    [["lowered", `${LOST}, within the tolerance`]],
  ],
  [
    "weak new code",
    items({ f: "0 +a" }),
    items({ f: "1 +a !b" }),
    TODAY,
    [["regressed", "the changed code has 0 of 1 line covered (0%), minimum 80%", OF_F]],
  ],
  [
    "deleted code",
    items({ f: "1 +a !b", h: "3 +d" }, { score: 0.9 }),
    items({ f: "1 +a !b" }, { score: 0.5 }),
    TODAY,
    [],
  ],
  [
    "lines that another tool adds",
    items({ f: "1 +a" }, { basis: "old" }),
    items({ f: "1 +a !b" }, { basis: "new" }),
    TODAY,
    [],
  ],
  [
    "a fall from a score",
    WHOLE,
    items(TODAY.functions, { basis: "new" }),
    TODAY,
    [["regressed", "score 90% → 50%, past the tolerance of 2%"]],
  ],
  ["a score that today's tool did not give", WHOLE, items({ f: "1 +a !b", g: "9" }, { score: 0.1 }), TODAY, []],
  ["a combined score that only fell", pass(), fail(), pass({ combinesFunctions: true }), []],
  [
    "an entry that went with its file",
    pass({ fitted: { isObsolete: true } }),
    fail({ fitted: { isObsolete: true } }),
    undefined,
    [],
  ],
  [
    "an entry that only a placeholder stands for",
    pass(),
    pass({ fitted: { isPlaceholder: true } }),
    undefined,
    [["removed", REMOVED.message]],
  ],
]) {
  test(`by function, ${name}`, () => {
    const found = weakeningsBetween([before], [after], new Map(today ? [[keyText(today), today]] : []));
    assert.deepEqual(
      found.map(({ change, message, findings }) => [change, message, ...findings]),
      expected,
    );
  });
}
