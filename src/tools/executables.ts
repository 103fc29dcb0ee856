// Whether the scripts that tests may start can be started. A recording holds `executable:PATH` or `unexecutable:PATH`.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathFrom, statOf } from "../host/disk.js";

export const MODE_INPUT = /^(un)?executable:(.*)/s;

/** Windows has no such bit, so it neither records nor checks one. */
const HAS_MODES = process.platform !== "win32";

const isExecutable = (file: string): boolean => ((statOf(file)?.mode ?? 0) & 0o100) !== 0;

/** The input names for those of the files that begin with `#!`. */
export function modeInputs(root: string, files: readonly string[]): string[] {
  const scripts = HAS_MODES ? files.filter((file) => readFileSync(file).toString("latin1", 0, 2) === "#!") : [];
  return scripts.map((file) => `${isExecutable(file) ? "" : "un"}executable:${pathFrom(root, file)}`);
}

export function rehashMode(root: string, name: string): string {
  const [, un, path = ""] = MODE_INPUT.exec(name) ?? [];
  return !HAS_MODES || isExecutable(resolve(root, path)) === (un === undefined) ? "yes" : "no";
}
