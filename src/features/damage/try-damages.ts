// The damage loop of `audit` and `calibrate`. Both put damaged evidence in the place of a case's own, and see which
// verdicts change. `audit` asks the offline assertions, and `calibrate` asks the judges. This file imports nothing from Node.
import type { NamedAssertion } from "../../core/assertion.js";
import type { Play } from "../../core/call.js";
import type { Unevaluable, Verdict } from "../../core/verdict.js";
import type { OpenCase } from "../../project/engine.js";

/** One version of a case's evidence, and the assertions that are to see it. */
export interface Round {
  evidence: object | Unevaluable;
  asked: readonly NamedAssertion<object>[];
}

/**
 * Gives each round the verdict of each assertion that it asks. One round follows another, so that a judge's server sees
 * calls with the same material side by side and can use its prefix cache. `newPlay` makes the calls of one round.
 */
export async function tryDamages<R extends Round>(
  { evaluate }: OpenCase,
  rounds: readonly R[],
  newPlay?: () => Play,
): Promise<(R & { verdicts: Map<NamedAssertion<object>, Verdict> })[]> {
  const tried = [];
  for (const round of rounds) {
    const { evidence, asked } = round;
    const play = newPlay?.();
    const verdicts = asked.map(async (named) => [named, await evaluate(named, { evidence }, play)] as const);
    tried.push({ ...round, verdicts: new Map(await Promise.all(verdicts)) });
  }
  return tried;
}
