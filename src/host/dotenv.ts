// The project's `.env` files.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { within } from "../core/basics/errors.js";
import type { Variables } from "../core/ports.js";
import { isFile, isFolder, readUserText } from "./disk.js";

/** Every placeholder for a variable holds this, so that none is taken for the real value or sent in a live request. */
export const PLACEHOLDER = "replaygate-placeholder";

/** The environment before any suite ran. The ports import this file, so it is loaded first. */
const AT_START = { ...process.env };

/** The variables in the root's `.env`, or in another such file, as `node --env-file` reads them. */
export function dotenvOf(root: string, name = ".env"): Variables {
  const file = join(root, name);
  const text = isFile(file) ? within(name, () => readUserText(file)) : "";
  return Object.entries(parseEnv(text) as Record<string, string>);
}

/** `.env.local`, `.env.production` and the like. A template holds no secrets, only values that a text may well use. */
const isOtherDotenv = (name: string): boolean =>
  name.startsWith(".env.") && !/\.(?:example|sample|template|dist|vault|enc|gpg|swp)$/.test(name);

export const otherDotenvsOf = (root: string): Variables =>
  (isFolder(root) ? readdirSync(root) : []).filter(isOtherDotenv).flatMap((name) => dotenvOf(root, name));

/** This process's environment, less what a suite or its app has loaded into it from the root's `.env` files. */
export function withoutLoaded(root: string): NodeJS.ProcessEnv {
  const loaded = [...dotenvOf(root), ...otherDotenvsOf(root)].filter(([name, value]) => process.env[name] === value);
  const restored = { ...process.env, ...Object.fromEntries(loaded.map(([name]) => [name, AT_START[name]])) };
  return Object.fromEntries(Object.entries(restored).filter(([, value]) => value !== undefined));
}

const lent = new Map<string, string>();
let borrowers = 0;

/** Puts a value from `.env` into this process's environment, unless the variable is set. */
export function lendVariable(name: string, value: string): void {
  if (process.env[name] !== undefined) return;
  process.env[name] = value;
  lent.set(name, value);
}

/**
 * Runs one of the library's functions, and then takes back what was lent. The environment wins over `.env`, so the
 * program's next project would otherwise get this one's key and address.
 */
export async function takingBackVariables<T>(action: () => Promise<T>): Promise<T> {
  borrowers++;
  try {
    return await action();
  } finally {
    if (--borrowers === 0) {
      for (const [name, value] of lent) if (process.env[name] === value) delete process.env[name];
      lent.clear();
    }
  }
}
