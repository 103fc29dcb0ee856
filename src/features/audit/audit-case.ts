// Audits one case: it damages the output in each way, and sees whether the gate would stay green.

import { templateOf } from "../../assertions/from-output.js";
import { unaimed } from "../../assertions/output/at.js";
import { type Assertion, type Output, outputOf } from "../../assertions/output/output.js";
import { hasSnapshot } from "../../assertions/snapshot.js";
import { leafChecks, type NamedAssertion } from "../../core/assertion.js";
import { canonical, comparableJson, type Json, parseJson } from "../../core/basics/json.js";
import { isUnevaluable, type Unevaluable, type Verdict } from "../../core/verdict.js";
import type { GatheredOutput } from "../../suites/sorts.js";
import { type Damage, partDamages, sdkAnswerDamages, swapDamage, wholeDamages } from "../damage/output-damages.js";
import { contextOnlyDamage, type Retrieval, retrievalDamages, retrievalIn } from "../damage/retrieval-damages.js";
import { contentOf, type Specimen } from "../damage/specimens.js";
import { tryDamages } from "../damage/try-damages.js";

export interface AuditedCase extends Specimen<Output, GatheredOutput> {
  raw: NonNullable<GatheredOutput["raw"]>;
}

export interface Trial extends Omit<Damage, "output"> {
  isNoticed: boolean;
}

/**
 * Says whether an assertion can be audited. A judge would need a call for each damaged output, and a budget does not
 * look at the output.
 */
export const isOffline = (named: NamedAssertion<Output>): boolean =>
  leafChecks(named).every(({ assertion }) => assertion.reads !== "stored");

interface DamagedOutput {
  damage: Damage;
  evidence: Output | Unevaluable;
  /** It is present where the damage tests one assertion, whatever the others notice. */
  asked?: NamedAssertion<Output>[];
}

/** Finds a case's answer and context, also where only its assertions' placeholders say which field the context is. */
function retrievalOf({ evidence, named }: AuditedCase): Retrieval | undefined {
  const declared = named.flatMap(leafChecks).flatMap(({ assertion }) => {
    const { context = "" } = (unaimed(assertion).params ?? {}) as { context?: Json };
    return templateOf(context, "").paths.map(({ text }) => text.replace(/^\$\.?|\[\*\].*/g, ""));
  });
  const json = evidence.json();
  return json && retrievalIn(json.value, declared);
}

/** Lists the assertions that look for a text in the whole output, and would find it in the context alone. */
async function metByContext(
  { named, evaluate }: AuditedCase,
  { context }: Retrieval,
): Promise<NamedAssertion<Output>[]> {
  const searches = named.filter(({ assertion }) => (assertion as Assertion).findsText);
  const evidence = outputOf(context.value);
  const verdicts = await Promise.all(searches.map((each) => evaluate(each, { evidence })));
  return searches.filter((_, index) => verdicts[index]?.status === "pass");
}

/**
 * Gives the case's output with each damage. Damage goes in before `parse` where it can, since the parser may catch or
 * fix it.
 */
async function damagedOutputs(audited: AuditedCase, other: AuditedCase | undefined): Promise<DamagedOutput[]> {
  const { evidence, raw } = audited;
  const recorded = comparableJson(raw.output);
  const json = evidence.json()?.value;
  const rawJson = typeof recorded === "string" ? parseJson(recorded)?.value : recorded;
  const inFormOf = (model: unknown, damage: Damage): Json =>
    typeof model === "string" ? canonical(damage.output) : damage.output;
  const beforeParse = async (damage: Damage, output = damage.output): Promise<DamagedOutput> => ({
    damage,
    evidence: await raw.parse(output),
  });
  const afterParse = async (damage: Damage, output = damage.output): Promise<DamagedOutput> => ({
    damage,
    evidence: outputOf(output, { input: evidence.input, metadata: evidence.metadata, activity: evidence.loop }),
  });

  // Where the parser takes text out of a response, that text is what the model wrote.
  const isEnvelope =
    typeof evidence.value === "string" && typeof rawJson === "object" && canonical(rawJson) !== canonical(json ?? null);
  const ofAnswer = json === undefined ? [] : sdkAnswerDamages(json);
  const whole = ofAnswer.length > 0 ? [] : wholeDamages(isEnvelope ? evidence.text() : recorded, json !== undefined);
  const retrieval = retrievalOf(audited);
  const parts = [
    ...ofAnswer,
    ...(json === undefined ? [] : partDamages(json)),
    ...(retrieval ? retrievalDamages(retrieval, other && retrievalOf(other)) : []),
  ];
  const isSameData = rawJson !== undefined && json !== undefined && canonical(rawJson) === canonical(json);
  const toPart = (damage: Damage): Promise<DamagedOutput> =>
    isSameData ? beforeParse(damage, inFormOf(recorded, damage)) : afterParse(damage, inFormOf(evidence.value, damage));
  const contextOnly = (retrieval ? await metByContext(audited, retrieval) : []).flatMap((each) => {
    const damage = contextOnlyDamage(retrieval as Retrieval, each.path);
    return damage ? [toPart(damage).then((damaged) => ({ ...damaged, asked: [each] }))] : [];
  });
  return Promise.all([
    ...whole.map((damage) => (isEnvelope ? afterParse(damage) : beforeParse(damage))),
    ...contextOnly,
    ...parts.map(toPart),
    ...(other ? [beforeParse(swapDamage(comparableJson(other.raw.output)))] : []),
  ]);
}

const findingIds = (verdict: Verdict): string[] =>
  isUnevaluable(verdict) ? [] : (verdict.findings ?? []).map(({ id }) => id);

/**
 * Says whether the gate would stay green for an assertion: it passes, or it fails only in ways that it already did. A
 * snapshot passes on any output, and blocks by its new finding.
 */
function isNoWorse(today: Verdict, then: Verdict): boolean {
  const isKnown = findingIds(then).every((id) => findingIds(today).includes(id));
  if (then.status === "pass") return isKnown || !hasSnapshot(then);
  return then.status === "fail" && today.status === "fail" && isKnown;
}

/** Damage is noticed when the gate would not stay green. `other` lends its output for a swap. */
export async function auditCase(audited: AuditedCase, other: AuditedCase | undefined): Promise<Trial[]> {
  const { named, gathered, evidence, evaluate } = audited;
  const undamaged = new Map<NamedAssertion<object>, Verdict>();
  for (const each of named.filter(isOffline)) {
    const today = await evaluate(each, gathered);
    // An assertion that passes only on the text before redaction would seem to notice everything.
    if (!isUnevaluable(today) && isNoWorse(today, await evaluate(each, { evidence }))) undamaged.set(each, today);
  }
  const [content, asked] = [contentOf(evidence), [...undamaged.keys()]];
  const rounds = (await damagedOutputs(audited, other))
    // What the parser mends is no damage.
    .filter((damaged) => isUnevaluable(damaged.evidence) || contentOf(damaged.evidence) !== content)
    .map((damaged) => ({ ...damaged, asked: damaged.asked?.filter((each) => undamaged.has(each)) ?? asked }));
  return (await tryDamages(audited, rounds)).map(({ damage: { output: _output, ...damage }, verdicts }) => ({
    ...damage,
    isNoticed: [...verdicts].some(([each, verdict]) => !isNoWorse(undamaged.get(each) as Verdict, verdict)),
  }));
}
