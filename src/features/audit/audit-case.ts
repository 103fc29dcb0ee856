// Audits one case: it damages the output in each way, and sees whether the gate would stay green.

import { templateOf } from "../../assertions/from-output.js";
import { unaimed } from "../../assertions/output/at.js";
import { type Assertion, type Output, outputOf } from "../../assertions/output/output.js";
import { hasSnapshot } from "../../assertions/snapshot.js";
import { leafChecks, type NamedAssertion } from "../../core/assertion.js";
import { canonical, comparableJson, type Json, parseJson } from "../../core/basics/json.js";
import { isUnevaluable, type Unevaluable, type Verdict } from "../../core/verdict.js";
import { readToolCalls } from "../../formats/responses/tool-calls.js";
import { joinTurns } from "../../suites/output/conversation/evidence.js";
import type { GatheredOutput } from "../../suites/sorts.js";
import { loopDamages } from "../damage/loop-damages.js";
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
  damage: Omit<Trial, "isNoticed"> & Partial<Damage>;
  evidence: Output | Unevaluable;
  /** It is present where the damage tests one assertion, whatever the others notice. */
  asked?: NamedAssertion<Output>[];
}

/** Finds a case's answer and context, also where only its assertions' placeholders say which field the context is. */
function retrievalOf({ named }: AuditedCase, evidence: Output): Retrieval | undefined {
  const declared = named.flatMap(leafChecks).flatMap(({ assertion }) => {
    const { context = "" } = (unaimed(assertion).params ?? {}) as { context?: Json };
    return templateOf(context, "").paths.map(({ text }) => text.replace(/^\$\.?|\[\*\].*/g, ""));
  });
  const json = evidence.json();
  return json && retrievalIn(json.value, declared);
}

/** Lists the assertions that look for a text in the whole output, and would find it in this context alone. */
async function metByContext(
  { named, evaluate, evidence: { turns } }: AuditedCase,
  target: Target,
  { context }: Retrieval,
): Promise<NamedAssertion<Output>[]> {
  const searches = named.filter(({ assertion }) => (assertion as Assertion).findsText);
  const passingOn = async (output: Output): Promise<NamedAssertion<Output>[]> => {
    const verdicts = await Promise.all(searches.map((each) => evaluate(each, { evidence: target.put(output) })));
    return searches.filter((_, index) => verdicts[index]?.status === "pass");
  };
  const metElsewhere = turns ? await passingOn(outputOf("")) : [];
  return (await passingOn(outputOf(context.value))).filter((each) => !metElsewhere.includes(each));
}

/** One answer that is damaged by itself: a case's output, or a turn of its conversation. */
interface Target {
  evidence: Output;
  /** The output before `parse`. */
  recorded: Json;
  /** Gives the case's evidence with this in the place of `recorded`. */
  parse(output: Json): Promise<Output | Unevaluable>;
  /** Gives the case's evidence with this in the place of `evidence`. */
  put(evidence: Output): Output | Unevaluable;
}

function targetsOf({ evidence, raw }: AuditedCase): Target[] {
  const [recorded, { turns }] = [comparableJson(raw.output), evidence];
  if (!turns) return [{ evidence, recorded, parse: raw.parse, put: (damaged) => damaged }];
  const { turns: outputs } = recorded as { turns: Json[] };
  return turns.map((turn, index) => ({
    evidence: turn,
    recorded: outputs[index] as Json,
    parse: (output) => raw.parse({ turns: outputs.with(index, output) }),
    put: (damaged) => joinTurns(turns.with(index, damaged), { ...evidence, usage: undefined }),
  }));
}

/** Gives one answer with each damage. Damage goes in before `parse` where it can, since the parser may catch or fix it. */
async function damagesOf(audited: AuditedCase, target: Target, other: Target | undefined): Promise<DamagedOutput[]> {
  const { evidence, recorded } = target;
  const json = evidence.json()?.value;
  const rawJson = typeof recorded === "string" ? parseJson(recorded)?.value : recorded;
  const inFormOf = (model: unknown, damage: Damage): Json =>
    typeof model === "string" ? canonical(damage.output) : damage.output;
  const beforeParse = async (damage: Damage, output = damage.output): Promise<DamagedOutput> => ({
    damage,
    evidence: await target.parse(output),
  });
  // All else stays as it was, or an assertion that lacked its `expected` or its tool calls would seem to notice.
  const origin = { ...evidence, usage: evidence.usage(), activity: evidence.loop, raw: recorded };
  const afterParse = async (damage: Damage, output = damage.output): Promise<DamagedOutput> => ({
    damage,
    evidence: target.put(outputOf(output, origin)),
  });

  // Where the parser takes text out of a response, that text is what the model wrote.
  const isEnvelope =
    typeof evidence.value === "string" && typeof rawJson === "object" && canonical(rawJson) !== canonical(json ?? null);
  const ofAnswer = json === undefined ? [] : sdkAnswerDamages(json);
  const whole = ofAnswer.length > 0 ? [] : wholeDamages(isEnvelope ? evidence.text() : recorded, json !== undefined);
  const retrieval = retrievalOf(audited, evidence);
  const ofLoop = loopDamages(evidence);
  const parts = [
    ...ofAnswer,
    ...(json === undefined || (ofLoop.length > 0 && readToolCalls(json)) ? [] : partDamages(json)),
    ...(retrieval ? retrievalDamages(retrieval, other && retrievalOf(audited, other.evidence)) : []),
  ];
  const isSameData = rawJson !== undefined && json !== undefined && canonical(rawJson) === canonical(json);
  const toPart = (damage: Damage): Promise<DamagedOutput> =>
    isSameData ? beforeParse(damage, inFormOf(recorded, damage)) : afterParse(damage, inFormOf(evidence.value, damage));
  const contextOnly = (retrieval ? await metByContext(audited, target, retrieval) : []).flatMap((each) => {
    const damage = contextOnlyDamage(retrieval as Retrieval, each.path);
    return damage ? [toPart(damage).then((damaged) => ({ ...damaged, asked: [each] }))] : [];
  });
  const ofOutput = await Promise.all([
    ...whole.map((damage) => (isEnvelope ? afterParse(damage) : beforeParse(damage))),
    ...contextOnly,
    ...parts.map(toPart),
    ...(other ? [beforeParse(swapDamage(other.recorded))] : []),
  ]);
  const content = contentOf(audited.evidence);
  return [
    // What the parser mends is no damage.
    ...ofOutput.filter((damaged) => isUnevaluable(damaged.evidence) || contentOf(damaged.evidence) !== content),
    ...ofLoop.map(({ evidence: damaged, ...damage }) => ({ damage, evidence: target.put(damaged) })),
  ];
}

/** Each turn of a conversation is damaged while the others stay whole, so a check of one turn covers no other. */
async function damagedOutputs(audited: AuditedCase, other: AuditedCase | undefined): Promise<DamagedOutput[]> {
  const lent = other ? targetsOf(other) : [];
  const each = targetsOf(audited).map(async (target, index) => {
    const damages = await damagesOf(audited, target, lent[index] ?? lent.at(-1));
    if (!audited.evidence.turns) return damages;
    const inTurn = (field = ""): string => `turns[${index}]${/^[^[]/.test(field) ? "." : ""}${field}`;
    return damages.map((one) => ({ ...one, damage: { ...one.damage, field: inTurn(one.damage.field) } }));
  });
  return (await Promise.all(each)).flat();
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
  const asked = [...undamaged.keys()];
  const rounds = (await damagedOutputs(audited, other)).map((damaged) => ({
    ...damaged,
    asked: damaged.asked?.filter((each) => undamaged.has(each)) ?? asked,
  }));
  return (await tryDamages(audited, rounds)).map(({ damage: { output: _output, ...damage }, verdicts }) => ({
    ...damage,
    isNoticed: [...verdicts].some(([each, verdict]) => !isNoWorse(undamaged.get(each) as Verdict, verdict)),
  }));
}
