// How a case of an output suite comes by its output. This file imports nothing from Node.

import { comparedIn } from "../../assertions/judge/shared-markers.js";
import { usageValidator } from "../../assertions/output/budget.js";
import { type Origin, type Output, outputOf, responseOf, usageOf } from "../../assertions/output/output.js";
import { checksOf, inTime, type Placed, type Scope, watched } from "../../core/assertion.js";
import { isThenable } from "../../core/basics/concurrency.js";
import { CallError, messageOf } from "../../core/basics/errors.js";
import { shortHash, shortHashOf } from "../../core/basics/hash.js";
import { canonical, isRecord, type Json, toJson, typeOf } from "../../core/basics/json.js";
import { shorten } from "../../core/basics/text.js";
import type { Call, Hashes, Tracer } from "../../core/call.js";
import { billOf } from "../../core/cost/prices.js";
import type { ModelUsage, Usage } from "../../core/cost/usage.js";
import { evaluate, verdictOfError } from "../../core/evaluate.js";
import { asRecorded, hashesAcross } from "../../core/redaction/cleaning.js";
import { compareWithRaw, type Hidden, restoreVerdict, withoutEdited } from "../../core/redaction/raw-verdicts.js";
import { MARKER, type Redactor } from "../../core/redaction/redact.js";
import { slotIn } from "../../core/trials.js";
import { isUnevaluable, type Unevaluable, unevaluable, type Verdict } from "../../core/verdict.js";
import { isTooDeep } from "../../formats/nesting.js";
import { storableOutput, withoutTransport } from "../../formats/responses/transport.js";
import type { OutputSubject } from "../sorts.js";
import type { Variant } from "../variants.js";
import { added, askedModel, type Reported, reportedIn, usedBy } from "./usage.js";

/** The second argument of a suite's `run`. */
export interface RunContext {
  /** Aborts when the suite's `timeout` has passed. */
  signal: AbortSignal;
  /** Counts from 0. */
  trial: number;
  /** Where the suite has variants. */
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

interface Recorded extends Reported {
  output: Json;
  hidden?: Hidden;
}

/** A recording is committed and read on every run. */
export const LARGEST_OUTPUT = 16 * 1024 * 1024;
export const TOO_LONG = "the output is longer than 16 MiB. Return only the part that the assertions need";

async function evidenceOf(raw: unknown, source: OutputSource, scope: Scope): Promise<Output | Unevaluable> {
  if (!source.parse) return outputOf(raw, source);
  try {
    const parsing = watched("parse()", scope, () => source.parse?.(raw));
    const value = isThenable(parsing) ? await inTime("parse()", scope, parsing) : parsing;
    return value === undefined
      ? { ...unevaluable("malformed", "parse() returned undefined"), isModelsFault: true }
      : outputOf(value, { ...source, raw });
  } catch (error) {
    const verdict = verdictOfError(error, "parse()", scope);
    return verdict.cause === "timeout" ? verdict : { ...verdict, isModelsFault: true };
  }
}

/** A copy, so that a parser that changes its argument cannot change what is stored. */
const copyOf = (output: Json): Json => (typeof output === "object" ? toJson(output) : output);

const LONGEST_SHOWN = 100_000;

/** A stored output can be any value, and one that is no JSON data is only named. */
export function shownOutput(output: unknown, redactor: Redactor): string {
  if (typeof output === "string") return shorten(redactor.text(output), LONGEST_SHOWN);
  try {
    return shorten(JSON.stringify(redactor.json(toJson(output)), null, 2), LONGEST_SHOWN);
  } catch (error) {
    return `(${redactor.text(messageOf(error))})`;
  }
}

export async function storedOutput(output: unknown, source: OutputSource, scope: Scope): Promise<OutputSubject> {
  // Before `parse`, which may change its argument.
  const used = usedBy(output, source, scope.prices);
  const { cost, unpriced } = billOf(used, scope.prices, scope.redactor);
  const counted = used.length > 1 ? { ...source.usage, ...added(used) } : source.usage;
  const priced = { ...source, usage: Object.assign({}, counted, { cost, unpriced }) };
  const parse = (raw: unknown): Promise<Output | Unevaluable> => evidenceOf(raw, priced, scope);
  const show: OutputSubject["show"] = async (wanted) =>
    wanted.includes("outputs")
      ? { output: { slot: slotIn(scope.take ?? { trial: 0 }, "output"), text: shownOutput(output, scope.redactor) } }
      : {};
  const usage = (): Usage => usageOf(responseOf(output), counted);
  return { evidence: await parse(output), raw: { output, parse }, show, usage, used: () => used };
}

function skeleton(value: Json): Json {
  if (Array.isArray(value)) return value.map(skeleton);
  if (Number.isInteger(value)) return "integer";
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, skeleton(item)]))
    : typeOf(value);
}

/** The keys and types of the evidence, or why it has none. */
function shapeOf(evidence: Output | Unevaluable): string {
  const json = isUnevaluable(evidence) ? undefined : evidence.json();
  if (json && isTooDeep(json.value)) return "too deep";
  return json ? canonical(skeleton(json.value)) : isUnevaluable(evidence) ? evidence.cause : "text";
}

/** Numbers the markers and parses again, since after redaction one address looks like the next. */
async function reachedBy(redacted: Json, app: AppCall, scope: Scope): Promise<string> {
  let markers = 0;
  const numbered = JSON.parse(canonical(redacted).replace(MARKER, () => `[redacted:part-${++markers}]`)) as Json;
  const evidence = await evidenceOf(numbered, app, scope);
  const json = isUnevaluable(evidence) ? undefined : evidence.json()?.value;
  const text = isUnevaluable(evidence)
    ? ""
    : JSON.stringify(isTooDeep(json) ? evidence.value : (json ?? String(evidence.value)));
  const numbers = Array.from(text.matchAll(/redacted:part-(\d+)/gi), (match) => Number(match[1]));
  return shortHash(scope.ports, [...new Set(numbers)].sort((a, b) => a - b).join());
}

async function callApp(app: AppCall, scope: Scope, reports: ModelUsage[]): Promise<Recorded> {
  const { ports, take } = scope;
  const abort = new AbortController();
  function report(figures: ModelUsage): void {
    reports.push(usageValidator(figures, "report"));
  }
  const { id, metadata, variant } = app;
  const context = { signal: abort.signal, trial: take?.trial ?? 0, variant, id, metadata, report };
  const started = ports.now();
  const returned = await inTime("run()", scope, Promise.resolve(app.run(app.input, context)), () => abort.abort());
  if (app.recordLatency && reports.every(({ latency }) => latency === undefined))
    reports.push({ latency: Math.round(ports.now() - started) });
  if (returned === undefined) throw new CallError("run() returned undefined");
  const output = storableOutput(returned);
  if ((typeof output === "string" ? output : canonical(output)).length > LARGEST_OUTPUT) {
    throw new CallError(TOO_LONG);
  }
  return { output, ...reportedIn(reports) };
}

async function subjectOf(
  { output, usage, byModel, hidden }: Recorded,
  app: AppCall,
  scope: Scope,
  assertions: readonly Placed<Output>[],
): Promise<OutputSubject> {
  const stored = await storedOutput(
    copyOf(output),
    { ...app, usage, byModel, isRedacted: true, compared: hidden?.compared },
    scope,
  );
  const subject = { ...stored, digest: shortHashOf(scope.ports, output) };
  if (!hidden) return subject;
  const reached = await reachedBy(output, app, scope);
  const known = await withoutEdited(hidden, assertions, scope);
  return { ...subject, settle: (check, verdict): Verdict => restoreVerdict(known, reached, check, verdict, scope) };
}

function outputCall(app: AppCall, scope: Scope, assertions: readonly Placed<Output>[]): Call<Recorded> {
  /** `undefined` where there is nothing to hide. */
  function redactedFrom(output: Json): Json | undefined {
    const safe = scope.redactor.json(output);
    return canonical(safe) === canonical(output) ? undefined : safe;
  }
  /** What must be kept of the raw output. `stored` is given where the output is that of a recording. */
  async function hiddenOf({ output, hidden: earlier }: Recorded, safe: Json, stored?: OutputSubject): Promise<Hidden> {
    const raw = await evidenceOf(copyOf(output), { ...app, compared: earlier?.compared }, scope);
    const redacted = await evidenceOf(copyOf(safe), { ...app, isRedacted: true }, scope);
    const sameShape = earlier?.sameShape !== false && shapeOf(raw) === shapeOf(redacted);
    const sides = { raw, redacted, stored, sameShape, reached: await reachedBy(safe, app, scope) };
    return { ...(await compareWithRaw(assertions, sides, scope)), compared: comparedIn(assertions, raw, scope) };
  }
  const usedFor = ({ output, usage, byModel }: Recorded): ModelUsage[] =>
    usedBy(output, { ...app, usage, byModel }, scope.prices);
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
        const subject = await subjectOf(recorded, app, scope, assertions);
        const offline = assertions.flatMap(checksOf).filter(({ assertion }) => assertion.reads !== "stored");
        const verdicts = await Promise.all(offline.map((check) => evaluate(check, subject, scope)));
        if (recorded.hidden.compared && !comparedIn(assertions, subject.evidence, scope))
          return "a judge's reference has not been compared with the output before redaction";
        const isStale = verdicts.some((verdict) => isUnevaluable(verdict) && verdict.cause === "stale");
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
        const before = await subjectOf(stored, app, scope, assertions);
        const result = { ...stored, output: safe, hidden: await hiddenOf(stored, safe, before) };
        const after = await subjectOf(result, app, scope, assertions);
        return { result, pairs: await hashesAcross(assertions, { before, after }, scope) };
      },
    },
    billing: { model: askedModel(app), usage: usedFor },
    async perform({ spend }) {
      const reports: ModelUsage[] = [];
      const result = await callApp(app, scope, reports).finally(() => {
        if (reports.length > 0) for (const used of usedFor({ output: null, ...reportedIn(reports) })) spend(used);
      });
      scope.redactor.refresh();
      const safe = redactedFrom(result.output);
      return { result: safe === undefined ? result : { ...result, hidden: await hiddenOf(result, safe) } };
    },
  };
}

export async function playedOutput(
  app: AppCall,
  scope: Scope,
  assertions: readonly Placed<Output>[],
): Promise<OutputSubject> {
  const played = await scope.play(outputCall(app, scope, assertions));
  return isUnevaluable(played)
    ? { evidence: played }
    : asRecorded(await subjectOf(played.result, app, scope, assertions), played);
}
