// Puts a proxy in place of `process.env`, which asks the surroundings' `variables` what the app finds there. A child
// process gets the same, since Node copies `process.env` for it. Writes go to the real environment.
import { directCaller } from "./callers.js";
import type { Entry } from "./intercept.js";
import { current, outside } from "./surroundings.js";

type Environment = NodeJS.ProcessEnv;

/** The names of the latest listing that have not been read yet. A copy reads them at once, and in this order. */
let unread: string[] = [];

/** `entry` is given where the caller gets the value, or may have asked for the variable by name. */
function find(real: Environment, name: string, entry?: Entry): string | undefined {
  const { variables } = current();
  const value = real[name];
  // The environment inherits methods such as `hasOwnProperty`.
  if (!variables || (value !== undefined && typeof value !== "string")) return value;
  const isNextListed = entry !== undefined && unread[0] === name && unread.shift() === name;
  const caller = entry && !isNextListed ? directCaller(entry) : undefined;
  if (caller === "loader") return value;
  return outside(() => variables.get(name, value, caller === "other" ? undefined : entry ? "values" : "names"));
}

function get(real: Environment, name: string | symbol): unknown {
  return typeof name === "string" ? find(real, name, get) : Reflect.get(real, name);
}

function has(real: Environment, name: string | symbol): boolean {
  return typeof name === "string" && current().variables ? find(real, name, has) !== undefined : name in real;
}

function ownKeys(real: Environment): (string | symbol)[] {
  const { variables } = current();
  if (!variables) return Reflect.ownKeys(real);
  const all = new Set([...Object.keys(real), ...outside(() => variables.added())]);
  const names = [...all].filter((name) => find(real, name) !== undefined);
  unread = [...names];
  queueMicrotask(() => {
    unread = [];
  });
  return names;
}

function getOwnPropertyDescriptor(real: Environment, name: string | symbol): PropertyDescriptor | undefined {
  if (typeof name !== "string" || !current().variables) return Reflect.getOwnPropertyDescriptor(real, name);
  const value = find(real, name);
  return typeof value === "string" ? { value, writable: true, enumerable: true, configurable: true } : undefined;
}

export function hookVariables(): void {
  const set = (real: Environment, name: string | symbol, value: unknown): boolean => Reflect.set(real, name, value);
  const hook = new Proxy(process.env, { get, has, ownKeys, getOwnPropertyDescriptor, set });
  process.env = hook;
  // The real environment can be cloned, and a proxy cannot.
  globalThis.structuredClone = new Proxy(structuredClone, {
    apply: (clone, self, args) => (args[0] === hook ? { ...hook } : Reflect.apply(clone, self, args)),
  });
}
