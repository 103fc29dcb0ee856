// Reports the tests and their set-up step by step, and puts each failure down to the step that is running.
"use strict";
// The tests may replace any global, so these are taken before the tests run.
const { Error, Map, Object, Promise, String } = globalThis;
const assert = require("node:assert");
const { request, emit } = require("./report.cjs");
const { seen } = require("./watch.cjs");

const [names, SKIPPED, MISSING] = [new Map(), Symbol(), Symbol()];
let current;

function errorName(error) {
  const missing = /^(\S+) is not defined|^Cannot find module '(.*)'/.exec(error?.message);
  return error instanceof Error ? String(error.name) + (missing ? `: ${missing[1] ?? missing[2]}` : "") : "Error";
}

function fail(error) {
  if (current?.outcome !== "passed") return;
  Object.assign(
    current,
    error === SKIPPED
      ? { outcome: "skipped" }
      : { outcome: "failed", error: errorName(error), missing: error?.[MISSING] },
  );
}

/** Ends the step before, and begins one if it has a label. */
async function step(label, isTest) {
  if (current) {
    // A promise that nobody waited for rejects within its own step.
    await turn();
    checkTally();
    const { outcome, error, missing } = current;
    // What a step of set-up did is put down to the test after it.
    const isReported = current.isTest || seen.checks.size > 0 || outcome !== "passed";
    const lists = isReported ? Object.entries(seen).map(([key, set]) => [key, [...set]]) : undefined;
    if (lists) for (const set of Object.values(seen)) set.clear();
    emit({ end: { outcome, error, missing, isTest: current.isTest, seen: lists && Object.fromEntries(lists) } });
    current = undefined;
  }
  if (label === undefined) return false;
  names.set(label, (names.get(label) ?? 0) + 1);
  const name = names.get(label) === 1 ? label : `${label} #${names.get(label)}`;
  if (request.skip?.includes(name)) return false;
  current = { outcome: "passed", isTest };
  emit({ begin: name });
  return true;
}

/** How often the running test has called `expect`, and whether that is the number that it announced. */
const tally = { made: 0 };

function checkTally() {
  const { made, isRight } = tally;
  Object.assign(tally, { made: 0, isRight: undefined });
  if (isRight && !isRight(made)) fail(new assert.AssertionError({ message: "another number of assertions" }));
}

/** Lets every promise run, and no timer. Node reports a rejection that nobody handles at just that point. */
const TURN = Symbol();
const turn = () => new Promise((resume) => void Promise.reject({ [TURN]: resume }));

/** A callback that throws never tells its test that it is done. */
const waiting = [];
function uncaught(error) {
  if (error?.[TURN]) return error[TURN]();
  fail(error);
  for (const resume of waiting.splice(0)) resume();
}

module.exports = { SKIPPED, MISSING, errorName, fail, step, tally, waiting, uncaught };
