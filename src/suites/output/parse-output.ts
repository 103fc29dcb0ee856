// Turns an output into the evidence that assertions read, by the suite's `parse`, and tells what redaction changed in
// that evidence. This file imports nothing from Node.

import { type Output, outputOf, responseOf, usageOf } from "../../assertions/output/output.js";
import { guardAgainstHang, type Scope, withinTimeout } from "../../core/assertion.js";
import { isThenable } from "../../core/basics/concurrency.js";
import { shortHash } from "../../core/basics/hash.js";
import { canonical, isRecord, type Json, jsonType, toJson } from "../../core/basics/json.js";
import { billOf } from "../../core/cost/prices.js";
import { totalUsage, type Usage } from "../../core/cost/usage.js";
import { verdictOfError } from "../../core/error-verdict.js";
import { MARKER } from "../../core/redaction/redact.js";
import { isUnevaluable, type Unevaluable, unevaluable } from "../../core/verdict.js";
import { isTooDeep } from "../../formats/nesting.js";
import type { GatheredOutput } from "../sorts.js";
import { joinTurns, splitTurns, type TurnsSource } from "./conversation/evidence.js";
import type { App, RunScope } from "./run-app.js";
import { sumUsage, usageByModel } from "./usage.js";

export type OutputSource = TurnsSource & Pick<App, "id" | "parse">;

/** Runs the suite's `parse`, if it has one. A parser that throws or returns nothing counts against the model. */
export async function parseOutput(raw: unknown, source: OutputSource, scope: RunScope): Promise<Output | Unevaluable> {
  const turns = splitTurns(raw, source);
  if (turns) return joinTurns(await Promise.all(turns.map((turn) => parseOutput(...turn, scope))), source);
  if (!source.parse) return outputOf(raw, source);
  try {
    const parsing = guardAgainstHang("parse()", scope, () => source.parse?.(raw));
    const value = isThenable(parsing) ? await withinTimeout("parse()", scope, parsing) : parsing;
    return value === undefined
      ? { ...unevaluable("malformed", "parse() returned undefined"), isModelsFault: true }
      : outputOf(value, { ...source, raw });
  } catch (error) {
    const verdict = verdictOfError(error, "parse()", scope);
    return verdict.cause === "timeout" ? verdict : { ...verdict, isModelsFault: true };
  }
}

/** The parser gets a copy, so that it cannot change what is stored. */
export const copyOutput = (output: Json): Json => (typeof output === "object" ? toJson(output) : output);

/** Parses and prices an output that is at hand, whether from the suite itself or from a recording. */
export async function gatherOutput(output: unknown, source: OutputSource, scope: Scope): Promise<GatheredOutput> {
  const turns = splitTurns(output, source);
  if (turns) return gatherConversation(output, turns, source, scope);
  // The usage is read first, since `parse` may change its argument.
  const used = usageByModel(output, source, scope.prices);
  const { cost, unpriced } = billOf(used, scope.prices, scope.redactor);
  const counted = used.length > 1 ? { ...source.usage, ...sumUsage(used) } : source.usage;
  const priced = { ...source, usage: Object.assign({}, counted, { cost, unpriced }) };
  const parse = (raw: unknown): Promise<Output | Unevaluable> => parseOutput(raw, priced, scope);
  const shown = { slot: "output", value: output, input: source.input, parse };
  const usage = (): Usage => usageOf(responseOf(output), counted);
  return { evidence: await parse(output), raw: { output, parse }, output: shown, usage, used: () => used };
}

async function gatherConversation(
  output: unknown,
  turns: [unknown, OutputSource][],
  source: OutputSource,
  scope: Scope,
): Promise<GatheredOutput> {
  const parse = (raw: unknown): Promise<Output | Unevaluable> => parseOutput(raw, source, scope);
  const each = await Promise.all(turns.map((turn) => gatherOutput(...turn, scope)));
  return {
    evidence: joinTurns(
      each.map(({ evidence }) => evidence),
      source,
    ),
    raw: { output, parse },
    output: { slot: "output", value: output, input: source.input, parse },
    usage: () => totalUsage(each.map((turn) => turn.usage?.() ?? {})),
    used: () => each.flatMap((turn) => turn.used?.() ?? []),
  };
}

function skeleton(value: Json): Json {
  if (Array.isArray(value)) return value.map(skeleton);
  if (Number.isInteger(value)) return "integer";
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, skeleton(item)]))
    : jsonType(value);
}

/** Describes the keys and types of the evidence, so that we can tell whether redaction changed them. */
export function describeShape(evidence: Output | Unevaluable): string {
  const json = isUnevaluable(evidence) ? undefined : evidence.json();
  if (json && isTooDeep(json.value)) return "too deep";
  return json ? canonical(skeleton(json.value)) : isUnevaluable(evidence) ? evidence.cause : "text";
}

/**
 * Gives a hash of which redacted values come through the parser. After redaction one address looks like the next, so
 * each marker gets a number before the output is parsed again. Another hash later means that `parse` was edited.
 */
export async function hashParsedMarkers(redacted: Json, source: OutputSource, scope: Scope): Promise<string> {
  let markers = 0;
  const numbered = JSON.parse(canonical(redacted).replace(MARKER, () => `[redacted:part-${++markers}]`)) as Json;
  const evidence = await parseOutput(numbered, source, scope);
  const json = isUnevaluable(evidence) ? undefined : evidence.json()?.value;
  const text = isUnevaluable(evidence)
    ? ""
    : JSON.stringify(isTooDeep(json) ? evidence.value : (json ?? String(evidence.value)));
  const numbers = Array.from(text.matchAll(/redacted:part-(\d+)/gi), (match) => Number(match[1]));
  return shortHash(scope.ports, [...new Set(numbers)].sort((a, b) => a - b).join());
}
