// Reads the TAP of node:test as it arrives, and names single tests for `--test-name-pattern`.
import { escapeRegex } from "../../../core/basics/text.js";

export interface TapPoint {
  /** The names of the suites and tests around it, and then its own. They are escaped as TAP has them. */
  path: string[];
  passed: boolean;
  isSuite: boolean;
}

/** Gives a function that takes the output in pieces. A point is told at once, and learns `isSuite` just afterwards. */
export function tapReader(onPoint: (point: TapPoint) => void): (text: string) => void {
  const names: string[] = [];
  let [rest, endOfDetails] = ["", ""];
  let last: TapPoint | undefined;

  function read(line: string): void {
    if (endOfDetails !== "") {
      if (last && line === endOfDetails.replace("...", "type: 'suite'")) last.isSuite = true;
      if (line === endOfDetails) endOfDetails = "";
      return;
    }
    if (/^ {2}(?: {4})*---$/.test(line)) endOfDetails = line.replace("---", "...");
    const [, indent = "", start, name = ""] = /^((?: {4})*)(# Subtest:|(?:not )?ok \d+(?: -)?) ?(.*)/s.exec(line) ?? [];
    if (start === undefined) return;
    const depth = indent.length / 4;
    last = undefined;
    if (start.startsWith("#")) names.splice(depth, names.length, name);
    else if (!/ # (?:SKIP|TODO)/.test(name)) {
      last = { path: [...names.slice(0, depth), name], passed: start.startsWith("ok"), isSuite: false };
      onPoint(last);
    }
  }

  return (text) => {
    const lines = (rest + text).split(/\r?\n/);
    rest = lines.pop() as string;
    lines.forEach(read);
  };
}

export const idOf = (path: readonly string[]): string => path.join("\n");

/** A subtest cannot run without the test around it, so the outermost test stands for it. A suite gives nothing. */
export function testAround(path: readonly string[], suites: ReadonlySet<string>): string | undefined {
  return path.map((_, index) => idOf(path.slice(0, index + 1))).find((id) => !suites.has(id));
}

export const nameOf = (id: string): string => id.replaceAll("\n", " ").replace(/\\([\\#])/g, "$1");

/** An escape may stand for itself or for a control character, so it matches either. */
export function patternOf(id: string): string {
  const parts = (id.split("\n").at(-1) as string).split(/\\+.?|\p{Cc}/su);
  return `^${parts.map(escapeRegex).join("[^]+?")}$`;
}
