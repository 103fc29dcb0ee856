import { type Output, outputOf } from "../../assertions/output/output.js";
import { checksOf, type Placed, type Scope } from "../../core/assertion.js";
import { canonical, fingerprint, type Json, parseJson } from "../../core/basics/json.js";
import { evaluate } from "../../core/evaluate.js";
import { isUnevaluable, type Unevaluable, type Verdict } from "../../core/verdict.js";
import type { OutputSubject } from "../../suites/output/case.js";
import { type Damage, partDamages, swapDamage, wholeDamages } from "./damage.js";

/** A case with an output to damage. */
export interface Specimen {
  id: string;
  scope: Scope;
  /** Without those that are advisory or waived. */
  placed: readonly Placed<Output>[];
  subject: OutputSubject;
  evidence: Output;
  raw: NonNullable<OutputSubject["raw"]>;
}

export interface Trial extends Omit<Damage, "output"> {
  isNoticed: boolean;
}

/** Judges would need a call for each damaged output, and budgets do not look at the output. */
export const isOffline = (placed: Placed<Output>): boolean =>
  checksOf(placed).every(({ assertion }) => assertion.reads !== "stored");

interface Attempt {
  damage: Damage;
  evidence: Output | Unevaluable;
}

/** Damage goes in before `parse` where it can, since the parser may catch or mend it. */
async function attemptsOn({ evidence, raw }: Specimen, other: Specimen | undefined): Promise<Attempt[]> {
  const recorded = fingerprint(raw.output);
  const json = evidence.json()?.value;
  const rawJson = typeof recorded === "string" ? parseJson(recorded)?.value : recorded;
  const inKindOf = (model: unknown, damage: Damage): Json =>
    typeof model === "string" ? canonical(damage.output) : damage.output;
  const before = async (damage: Damage, output = damage.output): Promise<Attempt> => ({
    damage,
    evidence: await raw.parse(output),
  });
  const after = async (damage: Damage, output = damage.output): Promise<Attempt> => ({
    damage,
    evidence: outputOf(output, { input: evidence.input, metadata: evidence.metadata }),
  });

  // Where the parser takes text out of a response, that text is what the model wrote.
  const isEnvelope =
    typeof evidence.value === "string" && typeof rawJson === "object" && canonical(rawJson) !== canonical(json ?? null);
  const whole = wholeDamages(isEnvelope ? evidence.text() : recorded, json !== undefined);
  const parts = json === undefined ? [] : partDamages(json);
  const isSameData = rawJson !== undefined && json !== undefined && canonical(rawJson) === canonical(json);
  return Promise.all([
    ...whole.map((damage) => (isEnvelope ? after(damage) : before(damage))),
    ...parts.map((damage) =>
      isSameData ? before(damage, inKindOf(recorded, damage)) : after(damage, inKindOf(evidence.value, damage)),
    ),
    ...(other ? [before(swapDamage(fingerprint(other.raw.output)))] : []),
  ]);
}

/** The same for outputs that differ only in JSON's layout. */
export function contentOf(output: Output): string {
  const json = output.json();
  return json ? canonical(json.value) : `text ${String(output.value)}`;
}

/** For each specimen, the next one with another output. */
export function partnersOf<S extends { evidence: Output }>(specimens: readonly S[]): (S | undefined)[] {
  const contents = specimens.map(({ evidence }) => contentOf(evidence));
  const partners = new Array<S | undefined>(specimens.length);
  // Twice round, backwards: a specimen with the same output as the next one shares its partner.
  for (let turn = specimens.length * 2 - 1; turn >= 0; turn--) {
    const [at, next] = [turn % specimens.length, (turn + 1) % specimens.length];
    partners[at] = contents[at] === contents[next] ? partners[next] : specimens[next];
  }
  return partners;
}

const findingIds = (verdict: Verdict): string[] =>
  isUnevaluable(verdict) ? [] : (verdict.findings ?? []).map(({ id }) => id);

/** Whether the gate would stay green for an assertion: it passes, or it fails only in ways that it already did. */
const isNoWorse = (today: Verdict, then: Verdict): boolean =>
  then.status === "pass" ||
  (then.status === "fail" && today.status === "fail" && findingIds(then).every((id) => findingIds(today).includes(id)));

/** Damage is noticed when the gate would not stay green. */
export async function auditCase(specimen: Specimen, other: Specimen | undefined): Promise<Trial[]> {
  const { scope, subject, evidence } = specimen;
  const watchers: { placed: Placed<Output>; today: Verdict }[] = [];
  for (const placed of specimen.placed.filter(isOffline)) {
    const today = await evaluate(placed, subject, scope);
    // One that passes only on the text before redaction would seem to notice everything.
    if (!isUnevaluable(today) && isNoWorse(today, await evaluate(placed, { evidence }, scope)))
      watchers.push({ placed, today });
  }
  const trials: Trial[] = [];
  const content = contentOf(evidence);
  for (const attempt of await attemptsOn(specimen, other)) {
    // What the parser mends is no damage.
    if (!isUnevaluable(attempt.evidence) && contentOf(attempt.evidence) === content) continue;
    const verdicts = await Promise.all(
      watchers.map(async ({ placed, today }) =>
        isNoWorse(today, await evaluate(placed, { evidence: attempt.evidence }, scope)),
      ),
    );
    const { output: _output, ...damage } = attempt.damage;
    trials.push({ ...damage, isNoticed: verdicts.includes(false) });
  }
  return trials;
}
