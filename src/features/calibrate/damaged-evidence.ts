// Damages a case's evidence, in memory only, in the ways that its criteria ought to notice.
import { holdingAt, type Path } from "../../assertions/json-path.js";
import { unaimed } from "../../assertions/output/at.js";
import { type Assertion, type Output, outputOf } from "../../assertions/output/output.js";
import { partsAt } from "../../assertions/output/parts.js";
import type { Pair } from "../../assertions/pair/pair.js";
import type { CriterionCheck } from "../../assertions/pair/test-criteria.js";
import { type AssertionOn, leafChecks } from "../../core/assertion.js";
import { isCallError } from "../../core/basics/errors.js";
import { canonical, comparableJson, type Json } from "../../core/basics/json.js";
import { isUnevaluable, type Unevaluable } from "../../core/verdict.js";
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

const typeOf = (assertion: AssertionOn<object>): string => unaimed(assertion).id.replace(/\(.*/s, "");

/** Gives what an answer is held against. Where two cases have the same, a good answer to one is good for the other. */
function standardOf(assertion: AssertionOn<object>, { input }: Output): string {
  const { threshold: _threshold, ...params } = unaimed(assertion).params as Record<string, unknown>;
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

/** Lists the paths that an assertion is aimed with, the outermost first. */
const pathsOf = ({ aimed }: Pick<Assertion, "aimed">): Path[] =>
  aimed ? [aimed.path, ...pathsOf(aimed.assertion)] : [];

/** Gives the part of an output that a check reads. Of the items under a wildcard, it gives the first. */
function readBy(check: AssertionOn<object>, output: Output): Output | undefined {
  let part = output;
  for (const path of pathsOf(check as Assertion)) {
    const found = partsAt(part, path)[0]?.evidence;
    if (!found || isUnevaluable(found)) return undefined;
    part = found;
  }
  try {
    return typeOf(check) === "semantic" ? part : part.answer();
  } catch (error) {
    if (!isCallError(error)) throw error;
    return undefined;
  }
}

/** Gives an output in which a check finds its part damaged, and nothing where the damage has nothing to act on. */
function damagedFor(
  check: AssertionOn<object>,
  damage: OutputDamage,
  { scope, evidence }: Specimen<Output>,
  partner: Specimen<Output> | undefined,
): Output | undefined {
  const [own, others] = [evidence, partner?.evidence].map((each) => each && readBy(check, each));
  if (!own) return undefined;
  // The outputs are redacted first, since a secret that is cut in two is no longer found.
  const [value = null, other] = [own, others].map((each) => each && scope.redactor.json(each.data()));
  const damaged = damagedValue(value, damage, other);
  if (damaged === undefined || contentOf(outputOf(damaged)) === contentOf(outputOf(value))) return undefined;
  const { input, metadata, earlier } = own;
  const placed = pathsOf(check as Assertion).reduceRight((inner, path) => holdingAt(path, inner), damaged);
  // A placeholder such as {{output.context}} still reads the undamaged whole.
  return outputOf(placed, { input, metadata, earlier, whole: own === evidence ? undefined : evidence });
}

/** The damage is to what the judge reads, after `parse`: what a parser catches says nothing about the judge. */
export function damagedOutputs(
  specimen: Specimen<Output>,
  partner: Specimen<Output> | undefined,
  judged: readonly Judged[],
  wanted: Wanted,
): Damaged[] {
  const shared = partner?.named
    .flatMap(leafChecks)
    .filter(({ assertion }) => assertion.kind === "semantic")
    .map(({ assertion }) => standardOf(assertion, partner.evidence));
  return OUTPUT_DAMAGES.flatMap((damage) =>
    judged
      .filter(({ check }) => fittingOutputDamages(typeOf(check.assertion), wanted).includes(damage))
      .map((each): Damaged => {
        const { assertion } = each.check;
        const isSpared = damage === "swap" && shared?.includes(standardOf(assertion, specimen.evidence));
        const evidence = isSpared ? undefined : damagedFor(assertion, damage, specimen, partner);
        return { damage, criteria: [each], evidence };
      }),
  );
}
