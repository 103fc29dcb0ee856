// Waits for what the tests left running, since an assertion may stand in it.
"use strict";
// The tests may replace any global, so these are taken before the tests run.
const { Promise, Set, process, clearTimeout, setImmediate, setTimeout } = globalThis;
const { apply } = Reflect;
const sourceOf = Function.prototype.toString;
const { fail } = require("./steps.cjs");

const timers = new Set();
require("node:async_hooks")
  .createHook({ init: (_id, type, _cause, timer) => void (type === "Timeout" && timers.add(timer)) })
  .enable();

/** Milliseconds, for all steps together: code may keep a timer running for good. */
let room = 2000;

/** Until nothing is left to run, or for that long. A longer timer is not waited for, nor one that later code may clear. */
async function settle(isForLater, most = room) {
  const started = process.uptime();
  await new Promise(setImmediate);
  for (const timer of timers) if (timer._destroyed) timers.delete(timer);
  const longer = [...timers].filter((timer) => timer.hasRef() && (timer._idleTimeout > most || isForLater(timer)));
  for (const timer of longer) timer.unref();
  let limit;
  await new Promise((resume) => {
    limit = setTimeout(resume, most).unref();
    process.removeAllListeners("beforeExit").once("beforeExit", resume);
  });
  clearTimeout(limit);
  for (const timer of longer) timer.ref();
  room = Math.max(0, room - (process.uptime() - started) * 1000);
}

const asserts = ({ _destroyed, _onTimeout }) => !_destroyed && apply(sourceOf, _onTimeout, []).includes('.check("');

/** A timer that is too long to wait for may still assert through a helper or a promise, so it is fired early. */
async function settleForGood() {
  await settle(
    () => false,
    [...timers].filter(asserts).reduce((most, timer) => Math.max(most, timer._idleTimeout), 1000),
  );
  const dueAt = (timer) => timer._idleStart + timer._idleTimeout;
  for (let fired = 0; fired < 100; fired++) {
    const [next] = [...timers]
      .filter((timer) => !timer._destroyed && timer.hasRef())
      .sort((a, b) => dueAt(a) - dueAt(b));
    if (!next) return;
    const { _onTimeout: callback, _timerArgs: args } = next;
    clearTimeout(next);
    try {
      apply(callback, next, args ?? []);
    } catch (error) {
      fail(error);
    }
    await new Promise(setImmediate);
  }
}

module.exports = { timers, settle, asserts, settleForGood };
