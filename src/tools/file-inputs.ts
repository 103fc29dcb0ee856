// The inputs that name one file, which the tracers of all languages share. An input's name is `SCHEME:SUBJECT`:
//   file:PATH, import:PATH               the file's content
//   executable:PATH, unexecutable:PATH   whether a script that the tests name can be started
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Files } from "../core/ports.js";
import { pathFrom, statOf } from "../host/disk.js";

export const FILE_INPUT = /^(?:file|import):/;
export const MODE_INPUT = /^(?:un)?executable:/;

export function parseInputName(name: string): { scheme: string; subject: string } {
  const [, scheme = "", subject = ""] = /^(\w+):(.*)/s.exec(name) ?? [];
  return { scheme, subject };
}

/** Windows has no such bit, so it neither records nor checks one. */
const HAS_MODES = process.platform !== "win32";

const isExecutable = (file: string): boolean => ((statOf(file)?.mode ?? 0) & 0o100) !== 0;

/** The input names for those of the files that begin with `#!`. */
export function modeInputs(root: string, files: readonly string[]): string[] {
  const scripts = HAS_MODES ? files.filter((file) => readFileSync(file).toString("latin1", 0, 2) === "#!") : [];
  return scripts.map((file) => `${isExecutable(file) ? "" : "un"}executable:${pathFrom(root, file)}`);
}

/** Gives today's hash of an input that names one file, and nothing for an input of another scheme. */
export function rehashFile(root: string, files: Files, name: string): string | undefined {
  const { scheme, subject } = parseInputName(name);
  if (FILE_INPUT.test(name)) return files.hash(subject);
  if (!MODE_INPUT.test(name)) return undefined;
  return !HAS_MODES || isExecutable(resolve(root, subject)) === (scheme === "executable") ? "yes" : "no";
}
