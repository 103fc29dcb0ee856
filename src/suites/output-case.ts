// How a case of an output suite comes by its output. This file imports nothing from Node.
import { type CaseFacts, type Output, outputOf } from "../assertions/output.js";
import { checksOf, type Placed, type Scope } from "../core/assertion.js";
import type { Call, Hashes } from "../core/call.js";
import { isThenable, withDeadline } from "../core/concurrency.js";
import { CallError } from "../core/errors.js";
import { evaluate, type Subject, verdictOfError } from "../core/evaluate.js";
import { compareWithRaw, type Hidden, restoreVerdict } from "../core/hidden.js";
import { canonical, isRecord, type Json, toJson, typeOf } from "../core/json.js";
import { isUnevaluable, type Unevaluable, unevaluable, type Verdict } from "../core/verdict.js";

/** The second argument of a suite's `run`. */
export interface RunContext {
  /** Aborts when the suite's `timeout` has passed. */
  signal: AbortSignal;
  /** Counts from 0. */
  trial: number;
  variant: undefined;
  id: string;
  metadata: unknown;
}

export interface OutputSource extends CaseFacts {
  id: string;
  parse: ((raw: unknown) => unknown) | undefined;
}

export interface AppCall extends OutputSource {
  run(input: unknown, context: RunContext): unknown;
  inputs: Hashes;
  unpinned: boolean;
}

interface Recorded {
  output: Json;
  hidden?: Hidden;
}

async function evidenceOf(raw: unknown, source: OutputSource, scope: Scope): Promise<Output | Unevaluable> {
  if (!source.parse) return outputOf(raw, source);
  try {
    const parsing = source.parse(raw);
    const limit = { deadline: scope.ports.deadline, seconds: scope.timeout, what: "parse()" };
    const value = isThenable(parsing) ? await withDeadline(parsing, limit) : parsing;
    return value === undefined ? unevaluable("malformed", "parse() returned undefined") : outputOf(value, source);
  } catch (error) {
    return verdictOfError(error, "parse()", scope);
  }
}

/** A copy, so that a parser or a custom assertion that changes its argument cannot change what is stored. */
const copyOf = (output: Json): Json => (typeof output === "object" ? toJson(output) : output);

export async function storedOutput(output: unknown, source: OutputSource, scope: Scope): Promise<Subject<Output>> {
  return { evidence: await evidenceOf(output, source, scope) };
}

function skeleton(value: Json): Json {
  if (Array.isArray(value)) return value.map(skeleton);
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, skeleton(item)]))
    : typeOf(value);
}

/** The keys and types of the evidence, or why it has none. */
function shapeOf(evidence: Output | Unevaluable): string {
  const json = isUnevaluable(evidence) ? undefined : evidence.json();
  return json ? canonical(skeleton(json.value)) : isUnevaluable(evidence) ? evidence.cause : "text";
}

async function callApp(app: AppCall, scope: Scope): Promise<Json> {
  const abort = new AbortController();
  const context = { signal: abort.signal, trial: 0, variant: undefined, id: app.id, metadata: app.metadata };
  const limit = { deadline: scope.ports.deadline, seconds: scope.timeout, what: "run()", onLate: () => abort.abort() };
  const output = await withDeadline(Promise.resolve(app.run(app.input, context)), limit);
  if (output === undefined) throw new CallError("run() returned undefined");
  return toJson(output);
}

async function subjectOf({ output, hidden }: Recorded, app: AppCall, scope: Scope): Promise<Subject<Output>> {
  const evidence = await evidenceOf(copyOf(output), app, scope);
  return { evidence, settle: hidden && ((check, verdict): Verdict => restoreVerdict(hidden, check, verdict, scope)) };
}

function outputCall(app: AppCall, scope: Scope, assertions: readonly Placed<Output>[]): Call<Recorded> {
  const isRedactable = (output: Json): boolean => canonical(scope.redactor.json(output)) !== canonical(output);
  return {
    kind: "output",
    slot: "output",
    inputs: app.inputs,
    unpinned: app.unpinned,
    isResult: (result) => isRecord(result) && result.output !== undefined,
    async perform() {
      const output = await callApp(app, scope);
      if (!isRedactable(output)) return { result: { output } };
      const raw = await evidenceOf(copyOf(output), app, scope);
      const redacted = await evidenceOf(copyOf(scope.redactor.json(output)), app, scope);
      const hidden = await compareWithRaw(
        assertions,
        { raw, redacted, sameShape: shapeOf(raw) === shapeOf(redacted) },
        scope,
      );
      return { result: { output, hidden } };
    },
    async outdated(recorded) {
      if (isRedactable(recorded.output)) return "the recording holds text that is now redacted";
      if (!recorded.hidden) return undefined;
      const subject = await subjectOf(recorded, app, scope);
      const offline = assertions.flatMap(checksOf).filter(({ assertion }) => assertion.reads !== "stored");
      const verdicts = await Promise.all(offline.map((check) => evaluate(check, subject, scope)));
      const isStale = verdicts.some((verdict) => isUnevaluable(verdict) && verdict.cause === "stale");
      return isStale ? "an assertion has not seen the output before redaction" : undefined;
    },
  };
}

export async function playedOutput(
  app: AppCall,
  scope: Scope,
  assertions: readonly Placed<Output>[],
): Promise<Subject<Output>> {
  const played = await scope.play(outputCall(app, scope, assertions));
  return isUnevaluable(played) ? { evidence: played } : subjectOf(played.result, app, scope);
}
