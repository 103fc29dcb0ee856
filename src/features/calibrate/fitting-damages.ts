// Says which damages each criterion ought to notice. No other damage counts for it.
import type { Criterion } from "../../assertions/pair/built-in-criteria.js";
import { ownValue } from "../../core/basics/json.js";

export const TEST_DAMAGES = [
  "strip-assertions",
  "weaken-matchers",
  "chain-tests",
  "drop-tests",
  "middle-values",
  "drop-error-tests",
  "add-flakiness",
  "blank-titles",
  "gut-tests",
] as const;
export const OUTPUT_DAMAGES = ["empty", "cut-off", "refusal", "swap", "add-claim"] as const;

export type TestDamage = (typeof TEST_DAMAGES)[number];
export type OutputDamage = (typeof OUTPUT_DAMAGES)[number];
export type DamageName = TestDamage | OutputDamage;

const BY_CRITERION: Record<string, readonly TestDamage[]> = {
  "assertion-strength": ["strip-assertions", "weaken-matchers"],
  "structure-and-independence": ["chain-tests"],
  "behaviour-coverage": ["drop-tests"],
  boundaries: ["middle-values"],
  "failure-paths": ["drop-error-tests"],
  determinism: ["add-flakiness"],
  readability: ["blank-titles"],
};

const BY_RUBRIC: Record<string, readonly OutputDamage[]> = {
  "matches-reference": ["empty", "cut-off", "swap"],
  // An empty output makes no claim, and so is faithful.
  "is-faithful": ["add-claim", "swap"],
  "is-relevant": ["empty", "swap"],
  "context-recall": ["swap"],
  "context-relevance": ["swap"],
};

/** The damages that `--damage` names. Without the flag there is no list, and every damage is wanted. */
export type Wanted = readonly DamageName[] | undefined;

const among = <D extends DamageName>(damages: readonly D[], wanted: Wanted): D[] =>
  damages.filter((damage) => wanted?.includes(damage) ?? true);

/**
 * Gives the damages for a criterion of a test suite. Only the user knows what their own criterion is about, so unless
 * they name damages it gets the one that empties the tests.
 */
export function fittingTestDamages({ name, revision, ratesSource }: Criterion, wanted: Wanted): TestDamage[] {
  if (revision !== undefined) return among(ownValue(BY_CRITERION, name) ?? [], wanted);
  return ratesSource ? [] : among(TEST_DAMAGES, wanted ?? ["gut-tests"]);
}

/** Gives the damages for a judge of outputs. `type` is the assertion's id without its brackets. */
export function fittingOutputDamages(type: string, wanted: Wanted): OutputDamage[] {
  const ready = ownValue(BY_RUBRIC, type);
  return ready ? among(ready, wanted) : among(OUTPUT_DAMAGES, wanted ?? ["empty", "swap"]);
}
