// Notes what the tests give to the code.
"use strict";
// The tests may replace any global, so these are taken before the tests run.
const { Array, JSON, Number, Object, Promise, Proxy, Set, String } = globalThis;
const { apply, construct } = Reflect;
const { types } = require("node:util");

const seen = { checks: new Set(), shapes: new Set(), edges: new Set(), calls: new Set(), reached: new Set() };
const watchedOnes = new Set();
let depth = 0;

/** The same text for equal plain values. */
function described(value, edges, level = 0) {
  const note = (edge, isSo) => isSo && edges.add(edge);
  note("null", value === null || value === undefined);
  if (typeof value === "number" || typeof value === "bigint") {
    note("zero", Number(value) === 0);
    note("negative", value < 0);
    note("large", !(Math.abs(Number(value)) < 1e6));
  }
  const isText = typeof value === "string";
  if (!isText && (typeof value !== "object" || value === null))
    return typeof value === "function" ? "function" : String(value);
  const isList = isText || Array.isArray(value);
  const items = isList
    ? value
    : types.isMap(value) || types.isSet(value)
      ? [...value]
      : types.isDate(value)
        ? [+value]
        : Object.entries(Object.getOwnPropertyDescriptors(value)).map(([key, each]) => [key, each.value]);
  note("empty", items.length === 0);
  note("single", isList && items.length === 1 && level === 0);
  note("large", items.length >= (isText ? 1000 : 100));
  note("unusual-text", isText && /[^ -~]|^ | $/.test(value));
  if (isText) return JSON.stringify(value.slice(0, 500));
  return `${items.length}(${items.slice(0, level < 3 ? 30 : 0).map((item) => described(item, edges, level + 1))})`;
}

function observed(name, args, action) {
  if (depth > 0 || seen.calls.size >= 200) return action();
  let call = name + args.map((each) => described(each, seen.edges));
  depth++;
  try {
    const result = action();
    call += described(result, new Set());
    if (!types.isPromise(result)) return result;
    return result.catch((error) => {
      seen.edges.add("error");
      return Promise.reject(error);
    });
  } catch (error) {
    seen.edges.add("error");
    throw error;
  } finally {
    depth--;
    seen.calls.add(digest(call));
  }
}

function watched(real, hollow) {
  if (Object(real) !== real || watchedOnes.has(real)) return real;
  for (const owner of [real, real.prototype ?? {}]) {
    for (const [key, each] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      const part = ["value", "get"].find((field) => typeof each[field] === "function");
      if (part && each.configurable && key !== "constructor")
        Object.defineProperty(owner, key, { [part]: watched(each[part], hollow) });
    }
  }
  if (typeof real !== "function") return real;
  const meaningless = () => (hollow === "truthy" ? { [Symbol()]: 0, meaningless: Symbol() } : Number.NaN);
  const proxy = new Proxy(real, {
    apply: (_, self, args) => (hollow ? meaningless() : observed(real.name, args, () => apply(real, self, args))),
    construct: (_, args, target) =>
      hollow ? Object.create(target.prototype) : observed(real.name, args, () => construct(real, args, target)),
  });
  watchedOnes.add(real).add(proxy);
  return proxy;
}

function digest(text) {
  let [a, b] = [1, 1];
  for (let at = 0; at < text.length; at++)
    [a, b] = [(a * 31 + text.charCodeAt(at)) % 2147483647, (b * 8191 + text.charCodeAt(at)) % 4294967291];
  return `${a}.${b}`;
}

module.exports = { seen, watchedOnes, watched, digest };
