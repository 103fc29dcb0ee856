// From a plan to the cases that are calibrated. Outputs are replayed, so nothing is called here.
import type { Output } from "../../assertions/output/output.js";
import type { Pair } from "../../assertions/pair/pair.js";
import { nameGlob } from "../../core/basics/glob.js";
import { listSome } from "../../core/basics/text.js";
import { verdictOfError } from "../../core/evaluate.js";
import type { Plan, PlannedCase } from "../../core/plan.js";
import type { Ports, TestJudgeSettings } from "../../core/ports.js";
import { type OpenCase, openCase } from "../../core/run.js";
import { createSession } from "../../core/session.js";
import { isUnevaluable, type Unevaluable } from "../../core/verdict.js";
import { refuseTooDeep } from "../../formats/nesting.js";
import type { CalibrationReport } from "../../reports/features/calibrate.js";
import { partnersOf } from "../audit/audit-case.js";
import type { DamageName } from "./fitting.js";
import { type Judged, judgedIn, type Specimen } from "./specimen.js";
import { outputVariants, pairVariants } from "./variants.js";

export interface Choice {
  /** For each suite. */
  maxCases: number;
  /** Globs for the ids of assertions. */
  criteria?: readonly string[] | undefined;
  damages?: readonly DamageName[] | undefined;
}

export interface Sample extends Pick<CalibrationReport, "unevaluable" | "notes"> {
  plan: Plan;
  specimens: Specimen[];
}

/** `boundaries` stands for `judge(boundaries)` too. */
export function isCriterion(glob: string): (id: string) => boolean {
  const matches = nameGlob(glob);
  return (id) => matches(id) || matches(id.replace(/^judge\((.*)\)$/s, "$1"));
}

/** Evenly spaced, since neighbours are often alike, and the same each time. */
function spread<T>(items: readonly T[], most: number): T[] {
  if (items.length <= most) return [...items];
  return Array.from({ length: most }, (_, index) => items[Math.floor((index * items.length) / most)] as T);
}

function withReadableOutput(opened: OpenCase): OpenCase {
  const { evidence } = opened.subject;
  try {
    if (isUnevaluable(evidence)) return opened;
    (evidence as Output).text();
    refuseTooDeep((evidence as Output).json()?.value);
    return opened;
  } catch (error) {
    return { ...opened, subject: { evidence: verdictOfError(error, "the output", opened.scope) } };
  }
}

export async function sampleOf(plan: Plan, ports: Ports, { maxCases, criteria, damages }: Choice): Promise<Sample> {
  const wanted = (criteria ?? ["*"]).map(isCriterion);
  const judged = new Map(
    plan.cases.map((planned) => [
      planned,
      judgedIn(plan, planned).filter(({ check }) => wanted.some((matches) => matches(check.path))),
    ]),
  );
  const criteriaOf = (planned: PlannedCase): Judged[] => judged.get(planned)?.filter((each) => !each.isNegated) ?? [];
  const eligible = plan.cases.filter((planned) => criteriaOf(planned).length > 0);
  const chosen = new Set(spread(eligible, maxCases));

  const session = createSession(ports, { mode: "replay" });
  const sample: Sample = { plan, specimens: [], unevaluable: [], notes: [] };
  function giveUp({ id }: PlannedCase, { cause, message }: Unevaluable): void {
    sample.unevaluable.push({ suite: plan.name, case: id, cause, message: plan.redactor.text(message) });
  }
  const open: (OpenCase & { planned: PlannedCase; evidence: Output })[] = [];
  // A case that is not chosen can still lend its output to a swap.
  for (const planned of plan.sort === "output" && chosen.size > 0 ? plan.cases : chosen) {
    const gathered = await openCase(plan, planned, session);
    const opened = plan.sort === "output" ? withReadableOutput(gathered) : gathered;
    const { evidence } = opened.subject;
    if (!isUnevaluable(evidence)) open.push({ ...opened, planned, evidence: evidence as Output });
    else if (chosen.has(planned)) giveUp(planned, evidence);
  }
  const partners = plan.sort === "output" ? partnersOf(open) : [];
  for (const [index, opened] of open.entries()) {
    const { planned, subject } = opened;
    if (!chosen.has(planned)) continue;
    const variants =
      plan.sort === "output"
        ? outputVariants(opened, partners[index], criteriaOf(planned), damages)
        : pairVariants(subject.evidence as Pair, criteriaOf(planned), damages);
    sample.specimens.push({ ...opened, id: planned.id, variants });
    const obstacle = variants.flatMap(({ evidence }) => evidence ?? []).find(isUnevaluable);
    if (obstacle) giveUp(planned, obstacle);
  }

  const idsOf = (some: readonly Judged[]): string[] => [...new Set(some.map(({ check }) => check.path))];
  const reached = idsOf(sample.specimens.flatMap(({ variants }) => variants.flatMap((variant) => variant.criteria)));
  const unreached = idsOf(
    open.filter(({ planned }) => chosen.has(planned)).flatMap(({ planned }) => criteriaOf(planned)),
  ).filter((id) => !reached.includes(id));
  const negated = idsOf([...judged.values()].flat().filter(({ isNegated }) => isNegated));
  const { advisor }: TestJudgeSettings = plan.judge ?? {};
  const notes = [
    chosen.size < eligible.length && `${chosen.size} of ${eligible.length} cases were chosen. --max-cases takes more`,
    unreached.length > 0 && `not calibrated, since no damage fits: ${listSome(unreached, 10)}`,
    negated.length > 0 && `not calibrated, since it stands under not(): ${listSome(negated, 10)}`,
    advisor && chosen.size > 0 && "the advisor reads the files on disk, so its facts are those of the undamaged tests",
  ];
  return { ...sample, notes: notes.flatMap((note) => (note ? [`${plan.name}: ${note}`] : [])) };
}
