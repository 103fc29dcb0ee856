// What the commands that read suites have in common.

import { realpathSync } from "node:fs";
import { advisorCommand } from "../../assertions/judge/settings.js";
import { shellWord } from "../../core/basics/text.js";
import { oneOf, optional } from "../../core/basics/validate.js";
import type { Policy } from "../../core/gate/gate.js";
import { CAUSES, KINDS } from "../../core/verdict.js";
import { pathFrom } from "../../host/disk.js";
import { locate } from "../../host/project-root.js";
import type { Project, ProjectOptions } from "../../project/open.js";
import { openProject } from "../../project/open.js";
import type { Console, Flag, Given } from "../command.js";
import { progressOn } from "../terminal/progress.js";
import { wholeOf, wordsOf } from "./arguments.js";

export const FILTER_FLAGS = {
  suite: { value: "GLOB", repeats: true, help: "only suites with a matching name" },
  case: { value: "GLOB", repeats: true, help: "only cases with a matching id" },
  tag: { value: "TAG", repeats: true, help: "only cases with this tag" },
  variant: { value: "GLOB", repeats: true, help: "only variants with a matching name" },
} satisfies Record<string, Flag>;

export const SHARD_FLAG = {
  shard: { value: "I/N", help: "only the I-th of N parts of the selection" },
} satisfies Record<string, Flag>;

export const CALL_FLAGS = {
  concurrency: { value: "N", help: "calls to the app, and to the judge, at once (default 4)" },
  "advisor-command": { value: "CMD", help: "a program whose facts about each pair ground the judge" },
  "no-install": { help: "never install a missing tool into the per-user cache" },
} satisfies Record<string, Flag>;

/** For the commands that call no app. */
export const JUDGE_CONCURRENCY = { value: "N", help: "calls to the judge at once (default 4)" } satisfies Flag;

export function policyOf(given: Given): Policy {
  const allowed = wordsOf(given, "allow-unevaluable", [...KINDS, ...CAUSES]);
  return { strict: given.has("strict"), ...(allowed && { allowUnevaluable: allowed.length === 0 || allowed }) };
}

export function projectOptions(given: Given, console: Console, progress = progressOn(console)): ProjectOptions {
  return {
    suite: given.get("suite"),
    case: given.get("case"),
    tag: given.get("tag"),
    variant: given.get("variant"),
    shard: given.get("shard")?.[0],
    concurrency: wholeOf(given, "concurrency", 1),
    advisorCommand: optional(advisorCommand)(given.get("advisor-command")?.[0], "--advisor-command"),
    install: !given.has("no-install"),
    onCall: progress.onCall,
    onProgress: progress.onProgress,
    onNotice: console.tell,
  };
}

export function enterProject(path: string, given: Given, console: Console) {
  const location = locate(path);
  console.protect(location.root);
  const filters = Object.keys(FILTER_FLAGS).flatMap((flag) =>
    (given.get(flag) ?? []).map((value) => `--${flag}=${shellWord(value)}`),
  );
  const away = pathFrom(realpathSync("."), location.root);
  const shownRoot = away.startsWith("../../") ? location.root : away;
  return {
    root: location.root,
    /** The path and filters as they would be typed at the root. They read the same from any working folder. */
    selection: console.redact([...(location.path ? [shellWord(location.path)] : []), ...filters].join(" ")),
    /** Says where to type the next command, if not here. */
    remind(): void {
      if (away) console.tell(`Type that in the project's root: cd ${shellWord(shownRoot)}`);
    },
  };
}

export const LISTING_FLAGS = { format: { value: "FORMAT", help: "pretty or json (default: pretty)" } satisfies Flag };

export const wantsJson = (given: Given): boolean =>
  oneOf(["pretty", "json"])(given.get("format")?.[0] ?? "pretty", "--format") === "json";

/** For the commands that only read. */
export async function openSelection(path: string, given: Given, console: Console): Promise<Project> {
  enterProject(path, given, console);
  return openProject(path, projectOptions(given, console), { mayMerge: false, takesSkipped: true, ...console.host });
}
