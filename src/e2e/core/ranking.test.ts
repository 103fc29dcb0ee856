import assert from "node:assert/strict";
import { test } from "node:test";
import { rankRuns } from "../../core/gate/ranking.js";
import { resultOf } from "../support/sample-pages.js";

const STATUSES = { P: "pass", F: "fail" };
const resultsOf = (variants) =>
  Object.entries(variants).flatMap(([variant, letters]) =>
    letters.map((letter, at) => resultOf({ case: `c${at}`, status: STATUSES[letter], variant })),
  );
const entriesOf = (results) => rankRuns([{ results }]).rankings[0].entries;

test("of 1,000 suites with six equal variants, at most 5% tell any apart", () => {
  let state = 7;
  const letter = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647 < 0.5 ? "P" : "F";
  };
  const suite = () => Object.fromEntries([..."abcdef"].map((name) => [name, Array.from({ length: 40 }, letter)]));
  const alarms = Array.from({ length: 1000 }, suite).filter((variants) =>
    entriesOf(resultsOf(variants)).some(({ standing }) => standing === "behind"),
  );
  assert.ok(alarms.length > 0 && alarms.length <= 50, `${alarms.length} did`);
});
