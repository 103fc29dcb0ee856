// The part of jest's and vitest's interface that unit tests use.
"use strict";
// The tests may replace any global, so these are taken before the tests run.
const { Array, Error, Number, Object, Promise, String } = globalThis;
const assert = require("node:assert");
const { isDeepStrictEqual } = require("node:util");
const { tally } = require("./steps.cjs");

const MATCHER = Symbol();
const matcher = (accepts) => ({ [MATCHER]: accepts });

function alike(a, b, isPart) {
  if (b?.[MATCHER]) return b[MATCHER](a);
  const isPlain = (value) =>
    typeof value === "object" && value !== null && /Object|Array]/.test({}.toString.call(value));
  if (!isPlain(a) || !isPlain(b)) return isDeepStrictEqual(a, b);
  if (Array.isArray(a) !== Array.isArray(b) || (Array.isArray(a) && a.length !== b.length)) return false;
  return [...(isPart ? [] : Object.keys(a)), ...Object.keys(b)].every((key) => alike(a[key], b[key], isPart));
}

function isLike(error, wanted) {
  if (typeof wanted === "function") return error instanceof wanted;
  const message = String(error?.message ?? error);
  return wanted instanceof RegExp ? wanted.test(message) : message.includes(wanted?.message ?? wanted ?? "");
}

function toThrow(action, wanted) {
  if (typeof action !== "function") throw new TypeError();
  try {
    action();
    return false;
  } catch (error) {
    return isLike(error, wanted);
  }
}

const MATCHERS = {
  toBe: Object.is,
  toEqual: (a, b) => alike(a, b),
  toStrictEqual: isDeepStrictEqual,
  toMatchObject: (a, b) => alike(a, b, true),
  toBeTruthy: (a) => a,
  toBeFalsy: (a) => !a,
  toBeNull: (a) => a === null,
  toBeUndefined: (a) => a === undefined,
  toBeDefined: (a) => a !== undefined,
  toBeNaN: Number.isNaN,
  toBeGreaterThan: (a, b) => a > b,
  toBeGreaterThanOrEqual: (a, b) => a >= b,
  toBeLessThan: (a, b) => a < b,
  toBeLessThanOrEqual: (a, b) => a <= b,
  toBeCloseTo: (a, b, digits = 2) => a === b || Math.abs(a - b) < 10 ** -digits / 2,
  toBeInstanceOf: (a, b) => a instanceof b,
  toContain: (a, b) => (typeof a === "string" ? a : [...a]).includes(b),
  toContainEqual: (a, b) => [...a].some((each) => alike(each, b)),
  toHaveLength: (a, b) => a.length === b,
  toHaveProperty(a, path, ...value) {
    const found = (Array.isArray(path) ? path : path.split(".")).reduce((at, key) => at?.[key], a);
    return value.length > 0 ? alike(found, value[0]) : found !== undefined;
  },
  toMatch: (a, b) => (typeof b === "string" ? a.includes(b) : a.search(b) >= 0),
  toThrow,
  toThrowError: toThrow,
  toHaveBeenCalled: (a) => a.mock.calls.length > 0,
  toHaveBeenCalledTimes: (a, times) => a.mock.calls.length === times,
  toHaveBeenCalledWith: (a, ...args) => a.mock.calls.some((call) => alike(call, args)),
  toHaveBeenLastCalledWith: (a, ...args) => alike(a.mock.calls.at(-1), args),
  toHaveBeenNthCalledWith: (a, nth, ...args) => alike(a.mock.calls[nth - 1], args),
};

function expect(actual) {
  tally.made++;
  const matchers = (give) => {
    const all = (wanted) =>
      Object.fromEntries(
        Object.entries(MATCHERS).map(([name, accepts]) => [
          name,
          (...args) => give(name, (value) => assert.equal(Boolean(accepts(value, ...args)), wanted)),
        ]),
      );
    return { ...all(true), not: all(false) };
  };
  const thrown = (name, error) =>
    name.startsWith("toThrow") ? () => assert.fail(error instanceof Error ? error : String(error)) : error;
  return {
    ...matchers((_, check) => check(actual)),
    get resolves() {
      return matchers((_, check) => actual.then(check));
    },
    get rejects() {
      const promise = typeof actual === "function" ? actual() : actual;
      return matchers((name, check) =>
        promise.then(
          () => assert.fail(),
          (error) => check(thrown(name, error)),
        ),
      );
    },
  };
}
Object.assign(expect, {
  assertions: (wanted) => {
    tally.isRight = (made) => made === wanted;
  },
  hasAssertions: () => {
    tally.isRight = (made) => made > 0;
  },
  anything: () => matcher((a) => a !== null && a !== undefined),
  any: (type) => matcher((a) => a !== null && a !== undefined && Object(a) instanceof type),
  objectContaining: (b) => matcher((a) => alike(a, b, true)),
  arrayContaining: (b) => matcher((a) => Array.isArray(a) && b.every((each) => MATCHERS.toContainEqual(a, each))),
  stringContaining: (b) => matcher((a) => typeof a === "string" && a.includes(b)),
});

const restorers = [];
function fn(usual) {
  const queue = [];
  function spy(...args) {
    spy.mock.calls.push(args);
    return (queue.shift() ?? usual)?.apply(this, args);
  }
  const makers = {
    Implementation: (body) => body,
    ReturnValue: (value) => () => value,
    ResolvedValue: (value) => async () => value,
    RejectedValue: (error) => () => Promise.reject(error),
  };
  for (const [name, make] of Object.entries(makers)) {
    spy[`mock${name}`] = (given) => {
      usual = make(given);
      return spy;
    };
    spy[`mock${name}Once`] = (given) => {
      queue.push(make(given));
      return spy;
    };
  }
  return Object.assign(spy, {
    mock: { calls: [] },
    mockClear() {
      spy.mock.calls = [];
    },
  });
}
const jest = {
  fn,
  spyOn(owner, key) {
    const real = owner[key];
    restorers.push(() => {
      owner[key] = real;
    });
    const spy = Object.assign(fn(real), { mockRestore: restorers.at(-1) });
    owner[key] = spy;
    return spy;
  },
  restoreAllMocks() {
    for (const restore of restorers.splice(0).reverse()) restore();
  },
};

module.exports = { expect, jest };
