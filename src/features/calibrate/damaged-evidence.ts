// Damages a case's evidence, in memory only, in the ways that its criteria ought to notice.
import { type Output, outputOf } from "../../assertions/output/output.js";
import type { Pair } from "../../assertions/pair/pair.js";
import type { CriterionCheck } from "../../assertions/pair/test-criteria.js";
import { type AssertionOn, leafChecks } from "../../core/assertion.js";
import { canonical, comparableJson, type Json } from "../../core/basics/json.js";
import type { Unevaluable } from "../../core/verdict.js";
import { wholeDamages } from "../damage/output-damages.js";
import { contentOf, type Specimen } from "../damage/specimens.js";
import type { Judged } from "./criteria.js";
import {
  type DamageName,
  fittingOutputDamages,
  fittingTestDamages,
  OUTPUT_DAMAGES,
  type OutputDamage,
  TEST_DAMAGES,
  type TestDamage,
  type Wanted,
} from "./fitting-damages.js";
import { damageTests } from "./test-damage.js";

export interface Damaged {
  damage: DamageName;
  /** The damaged evidence. It is absent where the damage has nothing to act on. */
  evidence: object | Unevaluable | undefined;
  /** The criteria that ought to mark it down. */
  criteria: Judged[];
}

function damagedPair(pair: Pair, damage: TestDamage): Pair | Unevaluable | undefined {
  const texts = new Map<string, string>();
  for (const path of pair.judgedTests ?? pair.tests) {
    const text = pair.read(path);
    const damaged = damageTests(damage, text, path);
    if (typeof damaged !== "string") return damaged;
    if (damaged !== text) texts.set(path, damaged);
  }
  return texts.size === 0 ? undefined : { ...pair, read: (path) => texts.get(path) ?? pair.read(path) };
}

export function damagedPairs(pair: Pair, judged: readonly Judged[], wanted: Wanted): Damaged[] {
  return TEST_DAMAGES.flatMap((damage) => {
    const criteria = judged.filter(({ check }) =>
      fittingTestDamages((check.assertion as CriterionCheck).criterion, wanted).includes(damage),
    );
    return criteria.length === 0 ? [] : [{ damage, criteria, evidence: damagedPair(pair, damage) }];
  });
}

const INVENTED = "This was confirmed in 1987 by a panel of 412 inspectors in Reykjavik.";

const typeOf = ({ id }: AssertionOn<object>): string => id.replace(/\(.*/s, "");

/** Gives what an answer is held against. Where two cases have the same, a good answer to one is good for the other. */
function standardOf(assertion: AssertionOn<object>, { input }: Output): string {
  const { threshold: _threshold, ...params } = assertion.params as Record<string, unknown>;
  const type = typeOf(assertion);
  const asksInput = ["is-relevant", "context-relevance"].includes(type) && params.question === undefined;
  return canonical(
    comparableJson({ type, params, id: type === "semantic" && assertion.id, input: asksInput && input }),
  );
}

function damagedValue(value: Json, damage: OutputDamage, other: Json | undefined): Json | undefined {
  if (damage === "swap") return other;
  if (damage === "add-claim") return typeof value === "string" ? `${value} ${INVENTED}` : undefined;
  return wholeDamages(value, false).find((each) => each.damage === damage)?.output;
}

/** The damage is to what the judge reads, after `parse`: what a parser catches says nothing about the judge. */
export function damagedOutputs(
  { scope, evidence }: Specimen<Output>,
  partner: Specimen<Output> | undefined,
  judged: readonly Judged[],
  wanted: Wanted,
): Damaged[] {
  // The outputs are redacted first, since a secret that is cut in two is no longer found.
  const [value = null, other] = [evidence, partner?.evidence].map((each) => each && scope.redactor.json(each.data()));
  const origin = { input: evidence.input, metadata: evidence.metadata };
  const shared = partner?.named
    .flatMap(leafChecks)
    .filter(({ assertion }) => assertion.kind === "semantic")
    .map(({ assertion }) => standardOf(assertion, partner.evidence));
  return OUTPUT_DAMAGES.flatMap((damage): Damaged[] => {
    const fitting = judged.filter(({ check }) =>
      fittingOutputDamages(typeOf(check.assertion), wanted).includes(damage),
    );
    const spared = fitting.filter(
      ({ check }) => damage === "swap" && shared?.includes(standardOf(check.assertion, evidence)),
    );
    const damaged = damagedValue(value, damage, other);
    const output = damaged === undefined ? undefined : outputOf(damaged, origin);
    const isChanged = output && contentOf(output) !== contentOf(outputOf(value));
    return [
      { damage, criteria: fitting.filter((each) => !spared.includes(each)), evidence: isChanged ? output : undefined },
      { damage, criteria: spared, evidence: undefined },
    ].filter(({ criteria }) => criteria.length > 0);
  });
}
