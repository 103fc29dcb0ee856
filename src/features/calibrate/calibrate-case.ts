// Asks the judge about one case: undamaged, undamaged again, and with each damage.
import { checksOf, type Placed, scoreRulesOf } from "../../core/assertion.js";
import type { Play } from "../../core/call.js";
import { evaluate } from "../../core/evaluate.js";
import { accept, diffResults } from "../../core/gate/diff.js";
import { blocks } from "../../core/gate/gate.js";
import type { Result } from "../../core/result.js";
import { type Decided, EPSILON, isUnevaluable, unevaluable, type Verdict } from "../../core/verdict.js";
import type { Trial } from "../../reports/features/calibrate.js";
import type { Judged, Specimen, Variant } from "./specimen.js";

/** `blocked` leaves waivers and `advisory` aside. */
export interface Outcome extends Judged {
  trial: Omit<Trial, "case" | "excused">;
}

const isUsable = ({ evidence }: Variant): boolean => evidence !== undefined && !isUnevaluable(evidence);

/** A criterion that no damage reaches in this case is not asked at all. */
const askedIn = ({ variants }: Specimen): Judged[] => [
  ...new Set(variants.filter(isUsable).flatMap(({ criteria }) => criteria)),
];

/** `play` must be new for each round, since a player performs a slot only once. */
async function round(
  { scope }: Specimen,
  evidence: object,
  criteria: readonly Judged[],
  play: Play,
): Promise<Map<Judged, Verdict>> {
  const ask = async (each: Judged) => [each, await evaluate(each.check, { evidence }, { ...scope, play })] as const;
  return new Map(await Promise.all(criteria.map(ask)));
}

/** Goes through the assertions themselves, so that it knows of runs and panels. */
export async function countCalls(specimen: Specimen, repeats: number): Promise<number> {
  let calls = 0;
  const counting: Play = async () => {
    calls++;
    return unevaluable("missing", "only counted");
  };
  await round(specimen, specimen.subject.evidence, askedIn(specimen), counting);
  calls *= 1 + repeats;
  for (const { evidence, criteria } of specimen.variants.filter(isUsable))
    await round(specimen, evidence as object, criteria, counting);
  return calls;
}

function combined(placed: Placed<object>, verdictOf: (path: string) => Verdict): Verdict {
  const { assertion, parts = [], path } = placed;
  return "parts" in assertion ? assertion.combine(parts.map((part) => combined(part, verdictOf))) : verdictOf(path);
}

/** By the gate's own diff, with the undamaged verdicts as the baseline and only this check's verdict changed. */
function wouldBlock({ check, top }: Judged, now: Verdict, undamaged: ReadonlyMap<string, Verdict>): boolean {
  const { kind } = top.assertion;
  const before = (path: string): Verdict => undamaged.get(path) ?? unevaluable("no-evidence", "it was not asked");
  const [was, is] = [before, (path: string) => (path === check.path ? now : before(path))].map(
    (verdictOf): Result => ({
      ...{ suite: "", case: "", assertion: top.path, kind, hash: "" },
      ...scoreRulesOf(top.assertion),
      ...combined(top, verdictOf),
    }),
  ) as [Result, Result];
  const accepted = accept(was);
  return accepted !== undefined && diffResults([accepted], [is]).some((entry) => blocks(entry, {}));
}

/** `now` need not be there where one of `before` is unevaluable. */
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

/** One round follows another, so that calls with the same material are adjacent for a server's prefix cache. */
export async function calibrateCase(specimen: Specimen, repeats: number, newPlay: () => Play): Promise<Outcome[]> {
  const { subject, scope, variants } = specimen;
  const outcomes: Outcome[] = [];
  const asked = askedIn(specimen);
  const rounds: Map<Judged, Verdict>[] = [];
  for (let turn = 0; turn <= repeats; turn++) rounds.push(await round(specimen, subject.evidence, asked, newPlay()));
  const undamagedOf = (judged: Judged): Verdict[] => rounds.map((each) => each.get(judged) as Verdict);

  const undamaged = new Map(asked.map((each) => [each.check.path, undamagedOf(each)[0] as Verdict]));
  // The other parts of a combination, from the recordings.
  for (const part of asked.flatMap(({ top }) => checksOf(top)))
    if (!undamaged.has(part.path)) undamaged.set(part.path, await evaluate(part, subject, scope));

  function compare(judged: Judged, damage: string, before: readonly Verdict[], now: Verdict | undefined): void {
    outcomes.push({ ...judged, trial: { damage, ...changeOf(judged, before, now as Verdict, undamaged) } });
  }

  for (const judged of asked) {
    const [first, ...again] = undamagedOf(judged);
    for (const verdict of again) compare(judged, "none", [first as Verdict], verdict);
  }
  for (const { damage, evidence, criteria } of variants) {
    if (evidence === undefined) {
      for (const judged of criteria) outcomes.push({ ...judged, trial: { damage, outcome: "skipped" } });
    } else if (isUnevaluable(evidence)) {
      for (const judged of criteria) compare(judged, damage, [], evidence);
    } else {
      // With nothing to compare it with, an answer would be paid for in vain.
      const comparable = criteria.filter((judged) => !undamagedOf(judged).some(isUnevaluable));
      const verdicts = await round(specimen, evidence, comparable, newPlay());
      for (const judged of criteria) compare(judged, damage, undamagedOf(judged), verdicts.get(judged));
    }
  }
  return outcomes;
}
