// Asks the judge about one case: undamaged, undamaged again, and with each damage.
import { leafChecks, type NamedAssertion, scoreRulesOf } from "../../core/assertion.js";
import type { Play } from "../../core/call.js";
import { diffResults } from "../../core/gate/diff.js";
import { blocks } from "../../core/gate/gate.js";
import type { Result } from "../../core/result.js";
import { baselineEntry } from "../../core/store/baseline-entry.js";
import { type Decided, EPSILON, isUnevaluable, unevaluable, type Verdict } from "../../core/verdict.js";
import type { Trial } from "../../reports/features/calibrate.js";
import type { Specimen } from "../damage/specimens.js";
import { type Round, tryDamages } from "../damage/try-damages.js";
import type { Judged } from "./criteria.js";
import type { Damaged } from "./damaged-evidence.js";

/** What one round did to one criterion. Its `blocked` leaves waivers and `advisory` aside. */
export interface Outcome extends Judged {
  trial: Omit<Trial, "case" | "excused">;
}

/** A case that was chosen for calibration, with each damage to its evidence. */
export interface CalibratedCase extends Specimen {
  damaged: Damaged[];
}

const isUsable = (damaged: Damaged): damaged is Damaged & { evidence: object } =>
  damaged.evidence !== undefined && !isUnevaluable(damaged.evidence);

/** Gives the criteria that some damage reaches in this case. The others are not asked at all. */
const askedIn = ({ damaged }: CalibratedCase): Judged[] => [
  ...new Set(damaged.filter(isUsable).flatMap(({ criteria }) => criteria)),
];

const roundOf = (evidence: object, criteria: readonly Judged[]): Round => ({
  evidence,
  asked: criteria.map(({ check }) => check),
});

const undamagedRounds = (chosen: CalibratedCase, repeats: number): Round[] =>
  Array.from({ length: 1 + repeats }, () => roundOf(chosen.evidence, askedIn(chosen)));

/** Counts the calls that a case needs. It goes through the assertions themselves, so that it knows of runs and panels. */
export async function countCalls(chosen: CalibratedCase, repeats: number): Promise<number> {
  let calls = 0;
  const counting: Play = async () => {
    calls++;
    return unevaluable("missing", "only counted");
  };
  await tryDamages(chosen, undamagedRounds(chosen, 0), () => counting);
  calls *= 1 + repeats;
  const rounds = chosen.damaged.filter(isUsable).map(({ evidence, criteria }) => roundOf(evidence, criteria));
  await tryDamages(chosen, rounds, () => counting);
  return calls;
}

function combined(named: NamedAssertion<object>, verdictOf: (path: string) => Verdict): Verdict {
  const { assertion, parts = [], path } = named;
  return "parts" in assertion ? assertion.combine(parts.map((part) => combined(part, verdictOf))) : verdictOf(path);
}

/** Asks the gate's own diff, with the undamaged verdicts as the baseline and only this check's verdict changed. */
function wouldBlock({ check, top }: Judged, now: Verdict, undamaged: ReadonlyMap<string, Verdict>): boolean {
  const { kind } = top.assertion;
  const before = (path: string): Verdict => undamaged.get(path) ?? unevaluable("no-evidence", "it was not asked");
  const resultOf = (verdictOf: (path: string) => Verdict): Result => ({
    ...{ suite: "", case: "", assertion: top.path, kind, hash: "" },
    ...scoreRulesOf(top.assertion),
    ...combined(top, verdictOf),
  });
  const changed = resultOf((path) => (path === check.path ? now : before(path)));
  const accepted = baselineEntry(resultOf(before));
  return accepted !== undefined && diffResults([accepted], [changed]).some((entry) => blocks(entry, {}));
}

/** Compares a score with the lowest undamaged one. `now` need not be there where one of `before` is unevaluable. */
function changeOf(
  judged: Judged,
  before: readonly Verdict[],
  now: Verdict,
  undamaged: ReadonlyMap<string, Verdict>,
): Omit<Outcome["trial"], "damage"> {
  const problem = [...before, now].find(isUnevaluable);
  if (problem) return { outcome: "failed", cause: problem.cause, message: problem.message };
  const { score: to, reason } = now as Required<Decided>;
  const from = Math.min(...before.map((verdict) => (verdict as Required<Decided>).score));
  const outcome = to < from - EPSILON ? "lower" : to > from + EPSILON ? "higher" : "same";
  return { outcome, from, to, blocked: wouldBlock(judged, now, undamaged), ...(reason && { reason }) };
}

/** `newPlay` must give a new `Play` each time, since one makes the call of a slot only once. */
export async function calibrateCase(chosen: CalibratedCase, repeats: number, newPlay: () => Play): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const asked = askedIn(chosen);
  const controls = await tryDamages(chosen, undamagedRounds(chosen, repeats), newPlay);
  const undamagedOf = ({ check }: Judged): Verdict[] => controls.flatMap(({ verdicts }) => verdicts.get(check) ?? []);

  const undamaged = new Map(asked.map((each) => [each.check.path, undamagedOf(each)[0] as Verdict]));
  // The verdicts of the other parts of a combination come from the recordings.
  for (const part of asked.flatMap(({ top }) => leafChecks(top)))
    if (!undamaged.has(part.path)) undamaged.set(part.path, await chosen.evaluate(part, chosen.gathered));

  function compare(judged: Judged, damage: string, before: readonly Verdict[], now: Verdict | undefined): void {
    outcomes.push({ ...judged, trial: { damage, ...changeOf(judged, before, now as Verdict, undamaged) } });
  }

  for (const judged of asked) {
    const [first, ...again] = undamagedOf(judged);
    for (const verdict of again) compare(judged, "none", [first as Verdict], verdict);
  }
  // With no undamaged verdict to compare it with, an answer would be paid for in vain.
  const isComparable = (judged: Judged): boolean => !undamagedOf(judged).some(isUnevaluable);
  const rounds = chosen.damaged.map((each) => ({
    ...(isUsable(each) ? roundOf(each.evidence, each.criteria.filter(isComparable)) : roundOf(chosen.evidence, [])),
    damaged: each,
  }));
  for (const { damaged, verdicts } of await tryDamages(chosen, rounds, newPlay)) {
    const { damage, evidence, criteria } = damaged;
    for (const judged of criteria) {
      if (evidence === undefined) outcomes.push({ ...judged, trial: { damage, outcome: "skipped" } });
      else if (isUnevaluable(evidence)) compare(judged, damage, [], evidence);
      else compare(judged, damage, undamagedOf(judged), verdicts.get(judged.check));
    }
  }
  return outcomes;
}
