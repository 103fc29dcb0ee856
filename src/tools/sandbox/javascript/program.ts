// The JavaScript worker: it starts a Node for each request, and only that one sees generated code.
import { LIMITS } from "../engine.js";
import { COLLECT } from "./collect.js";
import { EXPECT } from "./expect.js";
import { WAIT } from "./wait.js";
import { WATCH } from "./watch.js";

const OPENING = `"use strict";
// The tests may replace any global.
const { Array, Buffer, Error, JSON, Map, Number, Object, Promise, Proxy, Set, String, process, clearTimeout, setImmediate, setTimeout } = globalThis;
const { apply, construct } = Reflect;
const sourceOf = Function.prototype.toString;
const { readFileSync, writeFileSync, writeSync, mkdirSync } = require("node:fs");
const { dirname } = require("node:path");
const { isDeepStrictEqual, types } = require("node:util");
const { compileFunction } = require("node:vm");
const assert = require("node:assert");
const nodeMock = () => require("node:test").mock;
const request = JSON.parse(readFileSync(0, "utf8"));

function emit(event) {
  const bytes = Buffer.from("\\n" + request.token + JSON.stringify(event) + "\\n");
  for (let at = 0; at < bytes.length; ) at += writeSync(1, bytes, at);
}
function finish(event) {
  emit(event);
  process.reallyExit(0);
}
function digest(text) {
  let [a, b] = [1, 1];
  for (let at = 0; at < text.length; at++) [a, b] = [(a * 31 + text.charCodeAt(at)) % 2147483647, (b * 8191 + text.charCodeAt(at)) % 4294967291];
  return a + "." + b;
}
`;

const MAIN = `
const BUILT_IN = /^(?:node:)?(?:assert(?:\\/strict)?|buffer|crypto|events|fs(?:\\/promises)?|path|querystring|stream|timers\\/promises|url|util)$/;
const modules = new Map();
const own = { exports: {} };

function load(name) {
  const file = String(name).replace(/^(?:\\.\\.?\\/)+|\\.[cm]?js$/g, "");
  if (file === "solution") return own.exports;
  if (BUILT_IN.test(name)) return require(name);
  if (/^(?:node:test|vitest|mocha|@jest\\/globals)$/.test(name)) {
    const api = Object.assign((...args) => framework.test(...args), framework.test, framework);
    return Object.defineProperty(api, "mock", { get: nodeMock });
  }
  if (/^(?:node:)?os$/.test(name)) return { EOL: "\\n", tmpdir: () => process.cwd() };
  const path = [file, file + ".js", file + ".cjs"].find((each) => Object.hasOwn(request.files, each));
  if (path === undefined) throw Object.assign(new Error("Cannot find module '" + name + "'"), { [MISSING]: String(name) });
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
    if (printed > ${LIMITS.printed}) finish({ stop: "the tests print too much" });
  }
  const stand = {
    console: { ...Object.fromEntries(Object.keys(console).map((key) => [key, print])), assert: (holds) => holds || fail(new assert.AssertionError({ message: "" })) },
    process: { env: {}, argv: [], platform: process.platform, cwd: () => process.cwd(), nextTick: (...args) => process.nextTick(...args), stdout: { write: print }, stderr: { write: print }, exit: () => finish({ stop: "the tests exit early" }) },
    fetch: () => Promise.reject(new TypeError("generated tests may not use the network")),
    WebSocket: undefined,
    EventSource: undefined,
  };
  for (const [name, value] of Object.entries(stand)) Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  Function.prototype.toString = function toString() {
    if (watchedOnes.has(this)) finish({ stop: "the tests look into the source or the scorer (toString)" });
    return "function () {}";
  };
  // The report is put together with these.
  for (const each of [JSON, Object, Buffer, Promise, Promise.prototype, Array.prototype, Set.prototype, Map.prototype]) Object.freeze(each);
  Object.preventExtensions(Object.prototype);
}

function loadCode() {
  for (const [path, text] of Object.entries(request.files)) {
    mkdirSync(process.cwd() + "/" + dirname(path), { recursive: true });
    writeFileSync(process.cwd() + "/" + path, text);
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
  const check = (form, shape) => (seen.checks.add(form), seen.shapes.add(digest(shape)), (value) => value);
  const probe = { step: (label) => step(label), fail, check, load: async (name) => ({ default: load(name), ...load(name) }) };
  const root = group;
  await compileFunction(request.tests, [], { contextExtensions: [scope] })()(probe).catch(fail);
  if (await step("timers of the top level")) await settle((timer) => root.items.length > 0 && !asserts(timer));
  await runGroup(root);
  if (await step("timers after the last test")) await settleForGood();
  await step();
  finish({ done: true });
}
main();
`;

const RUN = [OPENING, WATCH, WAIT, EXPECT, COLLECT, MAIN].join("\n");

const SHELL_LIMITS = `ulimit -c 0; ulimit -d ${LIMITS.memory / 1024}; ulimit -f ${LIMITS.file / 512}; ulimit -S -t "$0"; exec "$@"`;

export const JAVASCRIPT_WORKER: string = `
const { spawnSync } = require("node:child_process");
const { mkdirSync, readdirSync, rmSync, writeFileSync } = require("node:fs");
const { resolve } = require("node:path");
const [script, folder] = [resolve("run.cjs"), resolve("run")];
writeFileSync(script, ${JSON.stringify(RUN)});
const node = [
  process.execPath,
  process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission",
  ...["--allow-fs-read=" + script, "--allow-fs-read=" + folder, "--allow-fs-write=" + folder],
  ...["--no-warnings", "--max-old-space-size=${LIMITS.memory / 2 / 1024 ** 2}", script],
];

require("node:readline").createInterface({ input: process.stdin }).on("line", (input) => {
  const { seconds, patience } = JSON.parse(input);
  const [program, ...args] = process.platform === "win32" ? node : ["/bin/sh", "-c", ${JSON.stringify(SHELL_LIMITS)}, String(Math.ceil(seconds)), ...node];
  mkdirSync(folder);
  const limits = { timeout: Math.ceil(patience * 1000), killSignal: "SIGKILL", maxBuffer: ${LIMITS.report} };
  const { stdout, signal, error } = spawnSync(program, args, { ...limits, input, cwd: folder, stdio: ["pipe", "pipe", "ignore"] });
  if (!stdout) throw error;
  try {
    rmSync(folder, { recursive: true });
  } catch {}
  const isLate = signal === "SIGXCPU" || error?.code === "ETIMEDOUT";
  console.log(JSON.stringify({ output: String(stdout), isLate, isSpent: readdirSync(".").length > 1 }));
});
`;
