// Runs the tests on one version of the code, in a Node of its own. Only this process sees generated code.
"use strict";
// The tests may replace any global, so these are taken before the tests run.
const { Array, Buffer, Error, JSON, Map, Object, Promise, Set, String, process } = globalThis;
const assert = require("node:assert");
const { mkdirSync, writeFileSync } = require("node:fs");
const { dirname } = require("node:path");
const { compileFunction } = require("node:vm");
const { request, emit, finish } = require("./report.cjs");
const { seen, watchedOnes, watched, digest } = require("./watch.cjs");
const { MISSING, errorName, fail, step, uncaught } = require("./steps.cjs");
const { settle, asserts, settleForGood } = require("./wait.cjs");
const { root, nodeMock, runGroup, framework } = require("./collect.cjs");

const BUILT_IN =
  /^(?:node:)?(?:assert(?:\/strict)?|buffer|crypto|events|fs(?:\/promises)?|path|querystring|stream|timers\/promises|url|util)$/;
const modules = new Map();
const own = { exports: {} };

function load(name) {
  const file = String(name).replace(/^(?:\.\.?\/)+|\.[cm]?js$/g, "");
  if (file === "solution") return own.exports;
  if (BUILT_IN.test(name)) return require(name);
  if (/^(?:node:test|vitest|mocha|@jest\/globals)$/.test(name)) {
    const api = Object.assign((...args) => framework.test(...args), framework.test, framework);
    return Object.defineProperty(api, "mock", { get: nodeMock });
  }
  if (/^(?:node:)?os$/.test(name)) return { EOL: "\n", tmpdir: () => process.cwd() };
  const path = [file, `${file}.js`, `${file}.cjs`].find((each) => Object.hasOwn(request.files, each));
  if (path === undefined) throw Object.assign(new Error(`Cannot find module '${name}'`), { [MISSING]: String(name) });
  if (path.endsWith(".json")) return JSON.parse(request.files[path]);
  if (!modules.has(path)) {
    const module = { exports: {} };
    modules.set(path, module);
    compileFunction(request.files[path], ["require", "module", "exports"])(load, module, module.exports);
  }
  return modules.get(path).exports;
}

function confine() {
  let [printed, state] = [0, 1];
  function print(...values) {
    printed += values.reduce((size, each) => size + (typeof each === "string" ? each.length : 8), 1);
    if (printed > request.limits.printed) finish({ stop: "the tests print too much" });
  }
  const stand = {
    console: {
      ...Object.fromEntries(Object.keys(console).map((key) => [key, print])),
      assert: (holds) => holds || fail(new assert.AssertionError({ message: "" })),
    },
    process: {
      env: {},
      argv: [],
      platform: process.platform,
      cwd: () => process.cwd(),
      nextTick: (...args) => process.nextTick(...args),
      stdout: { write: print },
      stderr: { write: print },
      exit: () => finish({ stop: "the tests exit early" }),
    },
    fetch: () => Promise.reject(new TypeError("generated tests may not use the network")),
    WebSocket: undefined,
    EventSource: undefined,
  };
  for (const [name, value] of Object.entries(stand))
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  Math.random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  Function.prototype.toString = function toString() {
    if (watchedOnes.has(this)) finish({ stop: "the tests look into the source or the scorer (toString)" });
    return "function () {}";
  };
  // The report is put together with these.
  for (const each of [JSON, Object, Buffer, Promise, Promise.prototype, Array.prototype, Set.prototype, Map.prototype])
    Object.freeze(each);
  Object.preventExtensions(Object.prototype);
}

function loadCode() {
  for (const [path, text] of Object.entries(request.files)) {
    mkdirSync(`${process.cwd()}/${dirname(path)}`, { recursive: true });
    writeFileSync(`${process.cwd()}/${path}`, text);
  }
  const body = compileFunction(request.code, ["require", "module", "exports", "$point"]);
  const [points, declared] = body(load, own, own.exports, (index) => void seen.reached.add(index));
  const proxies = new Map();
  const proxyOf = (value) => proxies.get(value) ?? proxies.set(value, watched(value, request.hollow)).get(value);
  const all = Object.entries({ ...declared, ...own.exports }).map(([name, value]) => [name, proxyOf(value)]);
  const names = Object.fromEntries(all);
  own.exports = typeof own.exports === "function" ? Object.assign(proxyOf(own.exports), names) : names;
  seen.reached.clear();
  emit({ points });
  return names;
}

async function main() {
  confine();
  let names;
  try {
    names = loadCode();
  } catch (error) {
    finish({ broken: errorName(error) });
  }
  process.on("uncaughtException", uncaught).on("unhandledRejection", uncaught);
  const scope = { assert, ...framework, ...names, require: load, module: { exports: {} }, exports: {} };
  load.main = scope.module;
  function check(form, shape) {
    seen.checks.add(form);
    seen.shapes.add(digest(shape));
    return (value) => value;
  }
  const probe = {
    step: (label) => step(label),
    fail,
    check,
    load: async (name) => ({ default: load(name), ...load(name) }),
  };
  await compileFunction(request.tests, [], { contextExtensions: [scope] })()(probe).catch(fail);
  if (await step("timers of the top level")) await settle((timer) => root.items.length > 0 && !asserts(timer));
  await runGroup(root);
  if (await step("timers after the last test")) await settleForGood();
  await step();
  finish({ done: true });
}
main();
