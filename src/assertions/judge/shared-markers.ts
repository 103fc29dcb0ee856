// After redaction one address looks like the next. Where the output and the text that it is held against have the same
// marker, a judge would take a wrong value for the right one. So its pass stands only if the raw values were the same.
// `record` compares them while it has the raw output, and stores yes or no: a hash of a number could be guessed.
import { type Check, leafChecks, type NamedAssertion, type Scope } from "../../core/assertion.js";
import { isCallError } from "../../core/basics/errors.js";
import { shortHash } from "../../core/basics/hash.js";
import { ownValue } from "../../core/basics/json.js";
import type { RawVerdicts } from "../../core/redaction/raw-verdicts.js";
import { MARKER, type Redactor } from "../../core/redaction/redact.js";
import { askToRecord, isUnevaluable, type Unevaluable, unevaluable, type Verdict } from "../../core/verdict.js";
import type { Output } from "../output/output.js";
import { type Opinion, verdictOfOpinion } from "./consult.js";
import type { Material } from "./material.js";

/** What a judge holds the output against. */
export interface Truth {
  /** `reference`, `context` or `rubric`. */
  label: string;
  text: string;
  /** Names a text that comes from the output, in a recording. The text itself differs before and after redaction. */
  key?: string | undefined;
}

export function truthOf(label: string, materials: readonly Material[], output: Output): Truth {
  const isFromOutput = materials.some(({ paths }) => paths.length > 0);
  return {
    label,
    text: materials.map(({ read }) => read(output)).join("\n\n"),
    key: isFromOutput ? materials.map(({ written }) => written).join("\n\n") : undefined,
  };
}

type Judged = { text(): string; compared?: RawVerdicts["compared"] };

function sharedMarkers(truth: string, output: string, redact: (text: string) => string): string[] {
  const markersIn = (text: string): string[] => redact(text).match(MARKER) ?? [];
  const known = markersIn(truth);
  return known.length === 0 ? [] : markersIn(output).filter((marker) => known.includes(marker));
}

/** The first marker that a judge would see on both sides today. */
export const blindSpot = (truth: string, output: string, redactor: Redactor): string | undefined =>
  sharedMarkers(truth, output, redactor.text)[0];

/** Addresses are compared in any case, and numbers in any grouping. */
function plainValue(type: string, value: string): string {
  if (type === "email") return value.toLowerCase();
  return ["card", "iban", "phone", "ssn"].includes(type) ? value.replace(/\W/g, "") : value;
}

/** Whether each shared marker hides the same values in the same order. It is unknown where the output is redacted. */
function hasSameValues(truth: string, output: string, redactor: Redactor): boolean | undefined {
  const shared = sharedMarkers(truth, output, redactor.text);
  if (shared.some((marker) => output.includes(marker))) return undefined;
  const valuesIn = (text: string): string => {
    const hidden = redactor.hiddenIn(text).filter(([type]) => shared.includes(`[redacted:${type}]`));
    const values = hidden.sort(([a], [b]) => Number(a > b) - Number(a < b)).map((each) => plainValue(...each));
    return JSON.stringify([...new Set(values)]);
  };
  return valuesIn(truth) === valuesIn(output);
}

function compare(
  { text: truth, key = truth }: Omit<Truth, "label">,
  output: Judged,
  { ports, redactor }: Scope,
): boolean | undefined {
  return ownValue(output.compared, shortHash(ports, key)) ?? hasSameValues(truth, output.text(), redactor);
}

/** What a recording keeps under `compared`. There is nothing where some answer can no longer be known. */
export function comparedIn<E extends Pick<Judged, "compared">>(
  assertions: readonly NamedAssertion<E>[],
  evidence: E | Unevaluable,
  scope: Scope,
): RawVerdicts["compared"] {
  const compared: Record<string, boolean> = {};
  if (isUnevaluable(evidence)) return compared;
  const questions = assertions.flatMap(leafChecks).flatMap(({ assertion }) => assertion.compares?.(evidence) ?? []);
  for (const { truth, text, key } of questions) {
    if (truth === undefined || text === undefined || blindSpot(truth, text, scope.redactor) === undefined) continue;
    const isSame = compare({ text: truth, key }, { text: () => text, compared: evidence.compared }, scope);
    if (isSame === undefined) return undefined;
    // An eval may hold several files against one rubric.
    const hash = shortHash(scope.ports, key ?? truth);
    compared[hash] = isSame && compared[hash] !== false;
  }
  return compared;
}

/** Makes the `compares` of a judge of outputs. Where the output lacks one of the two texts, no judge is asked. */
export function comparing(
  sides: (output: Output) => { truth: Truth | undefined; text: string },
): NonNullable<Check<Output>["compares"]> {
  return (output) => {
    try {
      const { truth, text } = sides(output);
      return { truth: truth?.text, key: truth?.key, text };
    } catch (error) {
      if (!isCallError(error)) throw error;
      return { truth: undefined, text: undefined };
    }
  };
}

/** The judge's verdict, unless it is a pass that rests on values which the judge could not tell apart. */
export function guardedVerdict(
  opinion: Opinion | Unevaluable,
  threshold: number,
  truth: Truth,
  output: Judged,
  scope: Scope,
): Verdict {
  if (isUnevaluable(opinion)) return opinion;
  const noted = opinion.samples.find(({ blind }) => blind)?.blind;
  return guardPass(verdictOfOpinion(opinion, threshold), noted, truth, output, scope);
}

/** Guards any model's verdict in that way. `noted` is the marker that its recording says it saw on both sides. */
export function guardPass(
  verdict: Verdict,
  noted: string | undefined,
  truth: Truth,
  output: Judged,
  scope: Scope,
): Verdict {
  if (verdict.status !== "pass") return verdict;
  // A judge's recording that notes nothing may be from before the note. It then saw what the first revision left.
  const marker = noted ?? sharedMarkers(truth.text, output.text(), scope.redactor.formerText)[0];
  if (marker === undefined) return verdict;
  const isSame = compare(truth, output, scope);
  // The values of such an old recording are lost, and a rubric's pass was accepted without them.
  if (isSame ?? (noted === undefined && truth.label === "rubric")) return verdict;
  const saw = `the judge saw ${marker} in the output and the ${truth.label}`;
  if (isSame === false)
    return unevaluable(
      "no-evidence",
      `${saw}, and the values differ. To let it compare them, list them under redact.allow`,
    );
  if (output.compared)
    return askToRecord(unevaluable("stale", `recording is stale (${saw}, which is new or edited)`), scope.howToRecord);
  const fix = "List the value under redact.allow, or run: replaygate record --force";
  return unevaluable("no-evidence", `${saw}, and the recording does not say whether they are the same. ${fix}`);
}
