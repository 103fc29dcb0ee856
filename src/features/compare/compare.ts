// Does the work of `compare`: it replays the working tree or some commits, and ranks what they hold.
import { InputError, within } from "../../core/basics/errors.js";
import { listSome } from "../../core/basics/text.js";
import { optional, reject, shape, someOf, text, type Validator } from "../../core/basics/validate.js";
import { type Comparison, rankRuns } from "../../core/gate/ranking.js";
import { describeError } from "../../core/redaction/describe-error.js";
import { createRedactor } from "../../core/redaction/redact.js";
import type { Filters } from "../../core/selection.js";
import { findCommit } from "../../host/git/git.js";
import { nodePorts, variablesOf } from "../../host/node-ports.js";
import { type Location, locate } from "../../host/project-root.js";
import { replaySelectionAt } from "../../project/base/replay-at.js";
import { FILTER_RULES } from "../../project/library/project-options.js";
import { suiteFiles } from "../../project/load.js";
import { checkFilters, type Host } from "../../project/open.js";
import { type Replayed, replaySelection } from "../../project/replay-selection.js";

export interface CompareOptions extends Filters {
  /** Git refs to rank. `"."` is the working tree, which a lone ref is compared with. */
  ref?: readonly string[] | undefined;
}

export const compareOptions = shape({ ...FILTER_RULES, ref: optional(someOf(text)) }) as Validator<CompareOptions>;

/** These name the working tree, in the flag and in the report. Git allows neither as the name of a ref. */
const [HERE, WORKING_TREE] = [".", "working tree"];

function refsOf(root: string, given: readonly string[]): NonNullable<Comparison["refs"]> {
  const twice = given.find((ref, at) => given.indexOf(ref) < at);
  if (twice !== undefined) reject(`--ref ${twice}`, "is given twice. Name each ref once.");
  if (given.every((ref) => ref === HERE)) reject("--ref .", "is the working tree. Add a ref to compare it with.");
  return (given.length === 1 ? [...given, HERE] : given).map((ref) =>
    ref === HERE ? { ref: WORKING_TREE } : { ref, commit: within("--ref", () => findCommit(root, ref)) },
  );
}

async function replayRef({ root, path }: Location, ref: string, commit: string, filters: Filters): Promise<Replayed> {
  const replayed = await replaySelectionAt(root, commit, { path, filters });
  if (!("problem" in replayed)) return replayed;
  const problem = describeError(replayed.problem, nodePorts(root), createRedactor(variablesOf(root)));
  throw new InputError(`the suites do not load at ${ref}: ${problem}`);
}

function whyNothing({ skipped, refs }: Comparison, path: string, hasSuites: boolean): string {
  if (!hasSuites) return `no ref has a suite in ${path}.`;
  if (skipped.length === 0) return "no case matches all of the filters together.";
  const reasons = listSome(skipped.map(({ suite, message }) => `${suite} (${message})`));
  return refs ? `${reasons}.` : `${reasons}. Give a suite variants, or run: replaygate compare --ref main`;
}

export async function compareSuites(path: string, options: CompareOptions, host: Host = {}): Promise<Comparison> {
  const { ref: given, ...filters } = options;
  const location = locate(path);
  const refs = given && refsOf(location.root, given);
  const atCommits = new Map<string, Replayed>();
  // The commits come first: today's suites may change the environment that their processes would inherit.
  for (const { ref, commit } of refs ?? []) {
    if (commit !== undefined) atCommits.set(ref, await replayRef(location, ref, commit, filters));
  }
  const sides: Replayed[] = [];
  if (!refs) sides.push(await replaySelection(path, filters, host));
  else {
    const files = [...suiteFiles(location), ...[...atCommits.values()].flatMap((side) => side.files)];
    host.onLoad?.({ root: location.root, suites: [], files });
    for (const { ref } of refs)
      sides.push({ ...(atCommits.get(ref) ?? (await replaySelection(path, filters, host))), ref });
  }
  const outlines = sides.flatMap((side) => side.outlines);
  checkFilters(filters, outlines, []);
  const { rankings, skipped, ...head } = rankRuns(sides);
  const comparison = { ...head, ...(refs && { refs }), rankings, skipped };
  if (rankings.length > 0) return comparison;
  throw new InputError(`there is nothing to compare: ${whyNothing(comparison, path, outlines.length > 0)}`);
}
