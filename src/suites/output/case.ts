// Gives a case of an output suite its evidence: the output that the suite stores, or that of the `output` call, which
// runs the user's app.
//
// A recording holds only the redacted output. Where redaction changed it, the recording also has `hidden`, the verdicts
// on the raw output; see `core/redaction/raw-verdicts.ts`. This file imports nothing from Node.

import { comparedIn } from "../../assertions/judge/shared-markers.js";
import { usageValidator } from "../../assertions/output/budget.js";
import { type Origin, type Output, outputOf, responseOf, usageOf } from "../../assertions/output/output.js";
import { guardAgainstHang, type NamedAssertion, type Scope, withinTimeout } from "../../core/assertion.js";
import { isThenable } from "../../core/basics/concurrency.js";
import { CallError } from "../../core/basics/errors.js";
import { shortHash, shortValueHash } from "../../core/basics/hash.js";
import { canonical, isRecord, type Json, jsonType, toJson } from "../../core/basics/json.js";
import type { Call, Hashes, Tracer } from "../../core/call.js";
import { billOf } from "../../core/cost/prices.js";
import type { ModelUsage, Usage } from "../../core/cost/usage.js";
import { verdictOfError } from "../../core/error-verdict.js";
import { hashesAcrossCleaning, withEarlierDigest } from "../../core/redaction/cleaning.js";
import { compareWithRaw, type RawVerdicts, restoreVerdict, withoutEdited } from "../../core/redaction/raw-verdicts.js";
import { MARKER } from "../../core/redaction/redact.js";
import { isUnevaluable, type Unevaluable, unevaluable, type Verdict } from "../../core/verdict.js";
import { isTooDeep } from "../../formats/nesting.js";
import { storableOutput, withoutTransport } from "../../formats/responses/transport.js";
import { hasStaleVerdict, showOutput } from "../gathering.js";
import type { GatheredOutput } from "../sorts.js";
import type { Variant } from "../variants.js";
import { askedModel, type Reported, summarizeReports, sumUsage, usageByModel } from "./usage.js";

/** The second argument of a suite's `run`. */
export interface RunContext {
  /** The signal aborts when the suite's `timeout` has passed. */
  signal: AbortSignal;
  /** The trial's number counts from 0. */
  trial: number;
  /** The variant to run, in a suite that has variants. */
  variant: Variant | undefined;
  id: string;
  metadata: unknown;
  /** Records what the call used, for prices and the budget assertions. Several reports add up. */
  report(usage: ModelUsage): void;
}

export interface OutputSource extends Origin, Pick<Reported, "byModel"> {
  id: string;
  parse: ((raw: unknown) => unknown) | undefined;
}

export interface AppCall extends OutputSource {
  run(input: unknown, context: RunContext): unknown;
  inputs: Hashes;
  tracer?: Tracer;
  variant: Variant | undefined;
  unpinned: boolean;
  recordLatency: boolean;
}

interface RecordedOutput extends Reported {
  output: Json;
  hidden?: RawVerdicts;
}

/** An output has a limit, since its recording is committed and is read on every run. */
export const LARGEST_OUTPUT = 16 * 1024 * 1024;
export const TOO_LONG = "the output is longer than 16 MiB. Return only the part that the assertions need";

/** Runs the suite's `parse`, if it has one. A parser that throws or returns nothing counts against the model. */
async function parseOutput(raw: unknown, source: OutputSource, scope: Scope): Promise<Output | Unevaluable> {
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
const copyOutput = (output: Json): Json => (typeof output === "object" ? toJson(output) : output);

/** Parses and prices an output that is at hand, whether from the suite itself or from a recording. */
export async function gatherOutput(output: unknown, source: OutputSource, scope: Scope): Promise<GatheredOutput> {
  // The usage is read first, since `parse` may change its argument.
  const used = usageByModel(output, source, scope.prices);
  const { cost, unpriced } = billOf(used, scope.prices, scope.redactor);
  const counted = used.length > 1 ? { ...source.usage, ...sumUsage(used) } : source.usage;
  const priced = { ...source, usage: Object.assign({}, counted, { cost, unpriced }) };
  const parse = (raw: unknown): Promise<Output | Unevaluable> => parseOutput(raw, priced, scope);
  const show = showOutput(output, "output", scope);
  const usage = (): Usage => usageOf(responseOf(output), counted);
  return { evidence: await parse(output), raw: { output, parse }, show, usage, used: () => used };
}

function skeleton(value: Json): Json {
  if (Array.isArray(value)) return value.map(skeleton);
  if (Number.isInteger(value)) return "integer";
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, skeleton(item)]))
    : jsonType(value);
}

/** Describes the keys and types of the evidence, so that we can tell whether redaction changed them. */
function describeShape(evidence: Output | Unevaluable): string {
  const json = isUnevaluable(evidence) ? undefined : evidence.json();
  if (json && isTooDeep(json.value)) return "too deep";
  return json ? canonical(skeleton(json.value)) : isUnevaluable(evidence) ? evidence.cause : "text";
}

/**
 * Gives a hash of which redacted values come through the parser. After redaction one address looks like the next, so
 * each marker gets a number before the output is parsed again. Another hash later means that `parse` was edited.
 */
async function hashParsedMarkers(redacted: Json, app: AppCall, scope: Scope): Promise<string> {
  let markers = 0;
  const numbered = JSON.parse(canonical(redacted).replace(MARKER, () => `[redacted:part-${++markers}]`)) as Json;
  const evidence = await parseOutput(numbered, app, scope);
  const json = isUnevaluable(evidence) ? undefined : evidence.json()?.value;
  const text = isUnevaluable(evidence)
    ? ""
    : JSON.stringify(isTooDeep(json) ? evidence.value : (json ?? String(evidence.value)));
  const numbers = Array.from(text.matchAll(/redacted:part-(\d+)/gi), (match) => Number(match[1]));
  return shortHash(scope.ports, [...new Set(numbers)].sort((a, b) => a - b).join());
}

async function callApp(app: AppCall, scope: Scope, reports: ModelUsage[]): Promise<RecordedOutput> {
  const { ports, trialKey } = scope;
  const abort = new AbortController();
  function report(figures: ModelUsage): void {
    reports.push(usageValidator(figures, "report"));
  }
  const { id, metadata, variant } = app;
  const context = { signal: abort.signal, trial: trialKey?.trial ?? 0, variant, id, metadata, report };
  const started = ports.now();
  const returned = await withinTimeout("run()", scope, Promise.resolve(app.run(app.input, context)), () =>
    abort.abort(),
  );
  if (app.recordLatency && reports.every(({ latency }) => latency === undefined))
    reports.push({ latency: Math.round(ports.now() - started) });
  if (returned === undefined) throw new CallError("run() returned undefined");
  const output = storableOutput(returned);
  if ((typeof output === "string" ? output : canonical(output)).length > LARGEST_OUTPUT) {
    throw new CallError(TOO_LONG);
  }
  return { output, ...summarizeReports(reports) };
}

async function gatherRecorded(
  { output, usage, byModel, hidden }: RecordedOutput,
  app: AppCall,
  scope: Scope,
  assertions: readonly NamedAssertion<Output>[],
): Promise<GatheredOutput> {
  const stored = await gatherOutput(
    copyOutput(output),
    { ...app, usage, byModel, isRedacted: true, compared: hidden?.compared },
    scope,
  );
  const gathered = { ...stored, digest: shortValueHash(scope.ports, output) };
  if (!hidden) return gathered;
  const reached = await hashParsedMarkers(output, app, scope);
  const known = await withoutEdited(hidden, assertions, scope);
  return { ...gathered, settle: (check, verdict): Verdict => restoreVerdict(known, reached, check, verdict, scope) };
}

function outputCall(app: AppCall, scope: Scope, assertions: readonly NamedAssertion<Output>[]): Call<RecordedOutput> {
  /** Gives the redacted output, or `undefined` where there is nothing to hide. */
  function redactIfNeeded(output: Json): Json | undefined {
    const safe = scope.redactor.json(output);
    return canonical(safe) === canonical(output) ? undefined : safe;
  }
  /**
   * Works out a recording's `hidden` while the raw output is at hand. `stored` is given where that output comes from an
   * older recording which is being cleaned.
   */
  async function rawVerdicts(
    { output, hidden: earlier }: RecordedOutput,
    safe: Json,
    stored?: GatheredOutput,
  ): Promise<RawVerdicts> {
    const raw = await parseOutput(copyOutput(output), { ...app, compared: earlier?.compared }, scope);
    const redacted = await parseOutput(copyOutput(safe), { ...app, isRedacted: true }, scope);
    const sameShape = earlier?.sameShape !== false && describeShape(raw) === describeShape(redacted);
    const sides = { raw, redacted, stored, sameShape, reached: await hashParsedMarkers(safe, app, scope) };
    return { ...(await compareWithRaw(assertions, sides, scope)), compared: comparedIn(assertions, raw, scope) };
  }
  const recordedUsage = ({ output, usage, byModel }: RecordedOutput): ModelUsage[] =>
    usageByModel(output, { ...app, usage, byModel }, scope.prices);
  return {
    kind: "output",
    slot: "output",
    inputs: app.inputs,
    freshness: {
      tracer: app.tracer,
      unpinned: app.unpinned,
      async outdated(recorded) {
        if (app.recordLatency && recorded.usage?.latency === undefined) return "the recording has no latency";
        if (!recorded.hidden) return undefined;
        const gathered = await gatherRecorded(recorded, app, scope, assertions);
        if (recorded.hidden.compared && !comparedIn(assertions, gathered.evidence, scope))
          return "a judge's reference has not been compared with the output before redaction";
        const isStale = await hasStaleVerdict(assertions, gathered, scope);
        return isStale ? "an assertion has not seen the output before redaction" : undefined;
      },
    },
    stored: {
      isResult: (result) => isRecord(result) && result.output !== undefined,
      redact: (result, redactor) => ({
        ...result,
        output: redactor.json(result.output),
        byModel: result.byModel?.map((each) => ({ ...each, model: each.model && redactor.text(each.model) })),
      }),
      async clean(stored) {
        const safe = scope.redactor.json(withoutTransport(stored.output));
        if (canonical(safe) === canonical(stored.output)) return undefined;
        const before = await gatherRecorded(stored, app, scope, assertions);
        const result = { ...stored, output: safe, hidden: await rawVerdicts(stored, safe, before) };
        const after = await gatherRecorded(result, app, scope, assertions);
        return { result, pairs: await hashesAcrossCleaning(assertions, { before, after }, scope) };
      },
    },
    billing: { model: askedModel(app), usage: recordedUsage },
    async perform({ spend }) {
      const reports: ModelUsage[] = [];
      const result = await callApp(app, scope, reports).finally(() => {
        if (reports.length > 0)
          for (const used of recordedUsage({ output: null, ...summarizeReports(reports) })) spend(used);
      });
      scope.redactor.refresh();
      const safe = redactIfNeeded(result.output);
      return { result: safe === undefined ? result : { ...result, hidden: await rawVerdicts(result, safe) } };
    },
  };
}

/** Records or replays the app's output. */
export async function playOutput(
  app: AppCall,
  scope: Scope,
  assertions: readonly NamedAssertion<Output>[],
): Promise<GatheredOutput> {
  const outcome = await scope.play(outputCall(app, scope, assertions));
  return isUnevaluable(outcome)
    ? { evidence: outcome }
    : withEarlierDigest(await gatherRecorded(outcome.result, app, scope, assertions), outcome);
}
