// Finds and runs the tests that node:test, jest, vitest and mocha would find.
"use strict";
// The tests may replace any global, so these are taken before the tests run.
const { Array, Object, Promise, Set, String } = globalThis;
const { apply } = Reflect;
const sourceOf = Function.prototype.toString;
const assert = require("node:assert");
const { SKIPPED, fail, step, waiting } = require("./steps.cjs");
const { timers, settle } = require("./wait.cjs");
const { expect, jest } = require("./expect.cjs");

const groupIn = (parent, title) => ({
  path: parent ? [...parent.path, title] : [],
  items: [],
  before: [],
  after: [],
  beforeEach: [...(parent?.beforeEach ?? [])],
  afterEach: [...(parent?.afterEach ?? [])],
});
const root = groupIn();
let group = root;

function declarer(isGroup) {
  function declare(isOff, title, ...rest) {
    const body = [title, ...rest].find((each) => typeof each === "function");
    const item = { title: String(title?.name ?? title), body, isOff: isOff || !body || rest[0]?.skip || rest[0]?.todo };
    group.items.push({ ...item, isGroup });
  }
  const as = (isOff) =>
    Object.assign((...args) => declare(isOff, ...args), {
      each: (rows) => (title, body) => {
        rows.forEach((row) => {
          declare(isOff, title, () => (Array.isArray(row) ? body(...row) : body(row)));
        });
      },
    });
  return Object.assign(as(false), { only: as(false), concurrent: as(false), skip: as(true), todo: as(true) });
}

const nodeMock = () => require("node:test").mock;

/** The one argument is node:test's context, and also the callback of a body that names it "done". */
async function call(body) {
  const later = [];
  let context;
  const called = new Promise((resolve, reject) => {
    context = (error) => (error ? reject(error) : resolve());
  });
  const done = context;
  Object.defineProperty(context, "mock", {
    get() {
      later.push(() => nodeMock().reset());
      return nodeMock();
    },
  });
  Object.assign(context, {
    assert,
    diagnostic() {},
    skip: () => fail(SKIPPED),
    after: (hook) => later.push(hook),
    test: (...args) => call(args.at(-1)).catch(fail),
  });
  const waits = body.length > 1 || /^[^(=]*\(?\s*done\b/.test(apply(sourceOf, body, []));
  try {
    await Promise.race([
      Promise.all([body(context, done), waits && called]),
      new Promise((resume) => waiting.push(resume)),
    ]);
  } finally {
    for (const hook of later) await hook();
  }
}

async function runGroup(own) {
  const hooks = async (sort) => {
    for (const hook of own[sort]) if (await step([...own.path, sort].join(" > "))) await call(hook).catch(fail);
  };
  await hooks("before");
  for (const { title, body, isOff, isGroup } of own.items) {
    group = isGroup ? groupIn(own, title) : own;
    if (!(await step([...own.path, title].join(" > "), !isGroup))) continue;
    const older = new Set(timers);
    if (isOff) fail(SKIPPED);
    else
      for (const each of isGroup ? [() => body()] : [...own.beforeEach, body, ...own.afterEach])
        await call(each).catch(fail);
    await (isGroup ? runGroup(group) : settle((timer) => older.has(timer)));
  }
  await hooks("after");
}

const hook = (sort) => (body) => void group[sort].push(body);
const framework = { expect, jest, vi: jest, test: declarer(false), describe: declarer(true) };
Object.assign(framework, {
  it: framework.test,
  suite: framework.describe,
  beforeAll: hook("before"),
  afterAll: hook("after"),
});
for (const sort of ["before", "after", "beforeEach", "afterEach"]) framework[sort] = hook(sort);

module.exports = { root, nodeMock, runGroup, framework };
