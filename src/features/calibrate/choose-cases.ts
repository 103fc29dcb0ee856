// Chooses the cases of a plan that are calibrated. Outputs are replayed, so nothing is called here.
import type { Output } from "../../assertions/output/output.js";
import { nameGlob } from "../../core/basics/glob.js";
import { listSome } from "../../core/basics/text.js";
import { verdictOfError } from "../../core/error-verdict.js";
import type { Plan, PlannedCase } from "../../core/plan.js";
import type { Ports, TestJudges } from "../../core/ports.js";
import { isUnevaluable, type Unevaluable } from "../../core/verdict.js";
import { refuseTooDeep } from "../../formats/nesting.js";
import type { CalibrationReport } from "../../reports/features/calibrate.js";
import { hasSort } from "../../suites/sorts.js";
import { openSpecimens, partnersOf, type Specimen, type Unfit, unfitCase } from "../damage/specimens.js";
import type { CalibratedCase } from "./calibrate-case.js";
import { type Judged, judgedIn } from "./criteria.js";
import { type Damaged, damagedOutputs, damagedPairs } from "./damaged-evidence.js";
import type { Wanted } from "./fitting-damages.js";

export interface Choice {
  /** The most cases to take of each suite. */
  maxCases: number;
  /** Globs for the ids of assertions. */
  criteria?: readonly string[] | undefined;
  damages?: Wanted;
}

export interface ChosenCases extends Pick<CalibrationReport, "unevaluable" | "notes"> {
  plan: Plan;
  cases: CalibratedCase[];
}

/** Matches the ids of criteria against a glob, in which `boundaries` stands for `judge(boundaries)` too. */
export function isCriterion(glob: string): (id: string) => boolean {
  const matches = nameGlob(glob);
  return (id) => matches(id) || matches(id.replace(/^judge\((.*)\)$/s, "$1"));
}

/** Picks evenly spaced items, since neighbours are often alike. The pick is the same each time. */
function spread<T>(items: readonly T[], most: number): T[] {
  if (items.length <= most) return [...items];
  return Array.from({ length: most }, (_, index) => items[Math.floor((index * items.length) / most)] as T);
}

function whyUnreadable({ evidence, scope }: Specimen<Output>): Unevaluable | undefined {
  try {
    evidence.text();
    refuseTooDeep(evidence.json()?.value);
    return undefined;
  } catch (error) {
    return verdictOfError(error, "the output", scope);
  }
}

/** Replays and damages the chosen cases, which are given with their criteria. Only outputs and pairs have any. */
async function damageChosen(
  plan: Plan,
  ports: Ports,
  chosen: ReadonlyMap<string, Judged[]>,
  wanted: Wanted,
): Promise<{ cases: CalibratedCase[]; unfit: Unfit[] }> {
  const damage = <S extends Specimen>(
    specimens: S[],
    how: (specimen: S, criteria: Judged[], index: number) => Damaged[],
  ) =>
    specimens.flatMap((specimen, index) => {
      const criteria = chosen.get(specimen.planned.id);
      return criteria ? [{ ...specimen, damaged: how(specimen, criteria, index) }] : [];
    });
  if (chosen.size > 0 && hasSort(plan, "output")) {
    // A case that is not chosen can still lend its output to a swap.
    const { specimens, unfit } = await openSpecimens(plan, ports, whyUnreadable);
    const partners = partnersOf(specimens);
    const cases = damage(specimens, (specimen, criteria, index) =>
      damagedOutputs(specimen, partners[index], criteria, wanted),
    );
    return { cases, unfit: unfit.filter((each) => chosen.has(each.case)) };
  }
  if (!hasSort(plan, "test")) return { cases: [], unfit: [] };
  const { specimens, unfit } = await openSpecimens(plan, ports);
  return { cases: damage(specimens, ({ evidence }, criteria) => damagedPairs(evidence, criteria, wanted)), unfit };
}

export async function chooseCases(
  plan: Plan,
  ports: Ports,
  { maxCases, criteria, damages }: Choice,
): Promise<ChosenCases> {
  const wanted = (criteria ?? ["*"]).map(isCriterion);
  const judged = new Map(
    plan.cases.map((planned) => [
      planned,
      judgedIn(plan, planned).filter(({ check }) => wanted.some((matches) => matches(check.path))),
    ]),
  );
  const criteriaOf = (planned: PlannedCase): Judged[] => judged.get(planned)?.filter((each) => !each.isNegated) ?? [];
  const eligible = plan.cases.filter((planned) => criteriaOf(planned).length > 0);
  const chosen = new Map(spread(eligible, maxCases).map((planned) => [planned.id, criteriaOf(planned)]));
  const { cases, unfit } = await damageChosen(plan, ports, chosen, damages);
  for (const { planned, damaged } of cases) {
    const obstacle = damaged.flatMap(({ evidence }) => evidence ?? []).find(isUnevaluable);
    if (obstacle) unfit.push(unfitCase(plan, planned.id, obstacle));
  }

  const idsOf = (some: readonly Judged[]): string[] => [...new Set(some.map(({ check }) => check.path))];
  const reached = idsOf(cases.flatMap(({ damaged }) => damaged.flatMap((each) => each.criteria)));
  const unreached = idsOf(cases.flatMap(({ planned }) => criteriaOf(planned))).filter((id) => !reached.includes(id));
  const negated = idsOf([...judged.values()].flat().filter(({ isNegated }) => isNegated));
  const { advisor }: TestJudges = plan.judge ?? {};
  const notes = [
    chosen.size < eligible.length && `${chosen.size} of ${eligible.length} cases were chosen. --max-cases takes more`,
    unreached.length > 0 && `not calibrated, since no damage fits: ${listSome(unreached, 10)}`,
    negated.length > 0 && `not calibrated, since it stands under not(): ${listSome(negated, 10)}`,
    advisor && chosen.size > 0 && "the advisor reads the files on disk, so its facts are those of the undamaged tests",
  ];
  return { plan, cases, unevaluable: unfit, notes: notes.flatMap((note) => (note ? [`${plan.name}: ${note}`] : [])) };
}
