// Finds the ways in which today's suite asks less than the base's did: new excuses, a looser gate, and changed terms.
import { join } from "node:path";
import { shortHash } from "../../core/basics/hash.js";
import { listSome } from "../../core/basics/text.js";
import { excuseFinder } from "../../core/gate/excuses.js";
import type { Leniency } from "../../core/gate/since-base.js";
import type { Excuses, Plan } from "../../core/plan.js";
import { resultsOf } from "../../core/report.js";
import { type Accepted, isExcused, keyText, type Result } from "../../core/result.js";
import type { LoadedSuite } from "../../core/selection.js";
import { isStatistical } from "../../core/trials.js";
import { isFile } from "../../host/disk.js";
import type { CodeReader } from "../../host/user-code.js";
import type { Project } from "../open.js";
import { termsSinceBase } from "../terms/since-base-terms.js";
import { termsOf } from "../terms/suite-terms.js";
import type { ReplayedSuite } from "./replay-at.js";

export type LenienciesOf = (result: Result) => Leniency[];

/** Compares the excuses, the gate and `dependsOn`. `accepted` is the base's baseline, and `earlier` is its suite. */
function excuseLeniencies(
  { root }: Project,
  accepted: readonly Accepted[],
  plan: Plan,
  earlier: Excuses,
): LenienciesOf {
  const [excuseOf, excuseToday] = [excuseFinder({ ...earlier, redactor: plan.redactor }), excuseFinder(plan)];
  const entries = new Map(accepted.map((entry) => [keyText(entry), entry]));
  const pinned = new Set(plan.dependsOn);
  const dropped = (earlier.dependsOn ?? []).filter(
    (file) => !pinned.has(file) && (pinned.size === 0 || isFile(join(root, file))),
  );
  return (result) => {
    const entry = entries.get(keyText(result));
    const wasExcused = excuseOf(entry?.movedFrom ?? result.case, result.assertion, result.kind);
    // The base's suite is read by today's replaygate, so what is advice by default is advice on both sides.
    const earlierAdvice = earlier.advice?.[result.assertion];
    const excuse = excuseToday(result.case, result.assertion, result.kind);
    const sort = excuse?.advisory ? "advisory" : "waived";
    if (excuse)
      return wasExcused || earlierAdvice === "all" ? [] : [{ sort, message: `it was not ${sort} at the base` }];
    const found: Leniency[] = [];
    if (plan.advice?.[result.assertion] && earlier.advice && !earlierAdvice && !wasExcused)
      found.push({ sort: "advisory", message: "blockOn named it at the base, and does not today" });
    if (isExcused(result)) return found;
    if (result.gate && !(entry ? isStatistical(earlier.gate, entry.trials?.length ?? 1) : earlier.gate))
      found.push({ sort: "statistical", message: "its gate was not statistical at the base" });
    if (dropped.length > 0)
      found.push({ sort: "dependsOn", message: plan.redactor.text(`dependsOn no longer has ${listSome(dropped)}`) });
    return found;
  };
}

/** Says for each result how its suite asks less than the base's did, or that the two cannot be compared. */
export function suiteLeniencies(
  project: Project,
  accepted: readonly Accepted[],
  suite: LoadedSuite,
  { problem, excuses = { advisory: [], waive: [] }, terms, runs, isBorrowed }: ReplayedSuite,
  today: { results: Result[]; code: CodeReader },
): LenienciesOf {
  const { root, ports } = project;
  const { plan } = suite;
  if (problem !== undefined)
    return () => [{ sort: "terms", message: "the base's suite does not load, so it cannot be compared with today's" }];
  const dependsOn = excuses.dependsOn?.filter((file) => !isBorrowed || !ports.files.isSkipped?.(file));
  const ofExcuses = excuseLeniencies(project, accepted, plan, { ...excuses, dependsOn });
  if (!terms) return ofExcuses;
  const ofTerms = termsSinceBase(
    root,
    { terms, results: resultsOf(runs), isBorrowed },
    { terms: termsOf(suite, { root, ports, code: today.code }), results: today.results },
    accepted.filter((entry) => entry.suite === plan.name),
  );
  const excuseOf = excuseFinder(plan);
  const canBlock = ({ case: id, assertion, kind }: Result): boolean =>
    !excuseOf(id, assertion, kind) && plan.advice?.[assertion] !== "all";
  return (result) => [
    ...ofExcuses(result),
    ...(canBlock(result) ? ofTerms(result) : []).map(({ name, hash, message }) => ({
      sort: "terms" as const,
      state: shortHash(ports, `${name} ${hash}`),
      message: plan.redactor.text(message),
    })),
  ];
}
