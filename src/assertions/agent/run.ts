// The evidence of an eval, and what its assertions share.

import type { Check } from "../../core/assertion.js";
import { isGlob, pathGlob } from "../../core/basics/glob.js";
import { listOf, refine, reject, text, type Validator } from "../../core/basics/validate.js";
import type { RawVerdicts } from "../../core/redaction/raw-verdicts.js";
import { fail, pass, type Unevaluable, unevaluable, type Verdict } from "../../core/verdict.js";
import type { AgentFacts, AgentToolCall } from "../../formats/agents/facts.js";
import { withoutLastBreak } from "../last-break.js";

/** The workspace as the agent left it, or the repository. Paths are from its top. */
export interface Workspace {
  /** Sorted. `gap` says why more files may have matched. */
  match(pattern: string): { paths: string[]; gap?: Unevaluable | undefined };
  /** With LF line ends. Unevaluable where the text was not kept. */
  text(path: string): string | Unevaluable;
  /** Why one of these files, or by default of all, would not be on disk. */
  gap(paths?: readonly string[]): Unevaluable | undefined;
  /** For a user's code. `folder()` puts the files on disk, where they stay until `use` has settled. */
  open<T>(use: (folder: () => string) => Promise<T>): Promise<T>;
}

/** `cut` means that part of the arguments was too long to keep. */
export type KeptToolCall = AgentToolCall & { cut?: true | undefined };

export interface AgentRun extends Omit<AgentFacts, "answer" | "toolCalls"> {
  answer: string | Unevaluable;
  toolCalls?: KeptToolCall[] | undefined;
  files: Workspace;
  /** What was made, changed or deleted, as the workspace itself shows. */
  touched: string[];
  /** What its recording knows about the values behind markers. See `shared-markers.ts`. */
  compared?: RawVerdicts["compared"];
}

/** A part of a run that redaction can change. `names` are those of files, tools and models. */
export type Part = "answer" | "arguments" | "access" | "names" | `file:${string}`;

export interface AgentCheck extends Check<AgentRun> {
  /** What the verdict rests on, besides `names`. Without it, anything. */
  restsOn?(run: AgentRun): Part[];
  /** A structural eval has nothing for it to look at. */
  needsAgent?: boolean;
}

export const holds = (isMet: boolean, otherwise: string): Verdict => (isMet ? pass() : fail(otherwise));

export const unreported = (what: string): Unevaluable =>
  unevaluable("no-evidence", `the agent's runner did not report ${what}`);

export const labelled = (name: string | undefined, check: AgentCheck): AgentCheck => ({
  ...check,
  id: name ?? check.id,
});

/** A list that may be empty, or one value in place of it. */
export function noneOrMore<T>(check: Validator<T>): Validator<T[]> {
  return (value, where) => {
    if (value === undefined || value === null) return [];
    return Array.isArray(value) ? listOf(check)(value, where) : [check(value, where)];
  };
}

/** `[0-3]` as a choice among its characters. It also stands for itself, as in `pages/[id].ts`. */
function spelledOut(whole: string, members: string): string {
  const characters = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));
  const isMember = (each: string): boolean =>
    (members.match(/.-.|./g) ?? []).some((range) => each >= (range[0] as string) && each <= (range.at(-1) as string));
  return `{${[whole, ...characters.filter((each) => /[\w.-]/.test(each) && isMember(each))].join()}}`;
}

/** A glob as `core/basics/glob.ts` reads it. */
export const plainGlob = (pattern: string): string => pattern.replace(/\[([\w.-]+)\]/g, spelledOut);

/** With `takesFolders`, a folder stands for everything below it. */
export function pathMatcher(pattern: string, takesFolders = !isGlob(plainGlob(pattern))): (path: string) => boolean {
  const [itself, below] = [pathGlob(plainGlob(pattern)), pathGlob(`${plainGlob(pattern)}/**`)];
  return (path) => pattern === "." || itself(path) || (takesFolders && below(path));
}

/** Syntax that would be taken literally is refused: it would match nothing, and "absent" would pass. */
export const anyGlob: Validator<string> = (value, where) => {
  const pattern = withoutLastBreak(text(value, where)).replaceAll("\\", "/");
  if (/^!|[!@+*?]\(|\([^)]*\||\[[!^]|\{[^}]*[{[]|\{\w+\.\.\w+\}/.test(pattern))
    reject(where, `"${pattern}" is not a glob that is understood. Use *, **, ?, {a,b} and [0-9].`);
  const steps = pattern.split("/").filter((step, index) => step !== "." && (step !== "" || index === 0));
  return steps.join("/") || ".";
};

export const leavesFolder = (path: string): boolean => /^(?:\/|[a-z]:)|(?:^|[/{,])\.\.(?:[/,}]|$)/i.test(path);

export const innerGlob = refine(anyGlob, (pattern, where) =>
  leavesFolder(pattern) ? reject(where, `"${pattern}" leads outside. Write it from the top, with no "..".`) : pattern,
);
