// Finds the tool calls that an app made, by joining those in its recorded requests with those in its output. An output
// may repeat some or all of the loop's calls, as a provider's last response does, and may list calls that the app parsed
// from text by itself.
import { canonical, isRecord, type Json } from "../../core/basics/json.js";
import { count } from "../../core/basics/text.js";
import { type Finding, pass, unevaluable, type Verdict } from "../../core/verdict.js";
import type { ModelActivity } from "../../formats/model-apis/activity.js";
import { objects } from "../../formats/model-apis/exact-json.js";
import { walking } from "../../formats/nesting.js";
import { lossesIn } from "../../formats/responses/lost-calls.js";
import { langChainMessage } from "../../formats/responses/messages.js";
import { withParallel } from "../../formats/responses/steps.js";
import { hidesCalls, readToolCalls, type ToolCall } from "../../formats/responses/tool-calls.js";
import { distinct, verdictFrom } from "../findings.js";
import { unlessRounded } from "../long-integers.js";
import { differences } from "../output/equals.js";
import { type Output, onJson, outputOf } from "../output/output.js";

export interface CallsMade {
  calls: ToolCall[];
  /** The model tried a call that could not be read, or the output has calls in a shape that is not known. */
  hasLostCall: boolean;
  /** This call may lack some of its arguments. */
  cut: ToolCall | undefined;
}

/** What the recorded requests show of the calls. */
type Requested = Pick<ModelActivity, "toolCalls" | "hasLostCall">;

const includes = (whole: Json | undefined, part: Json | undefined): boolean =>
  part === undefined || differences(whole, part, { subset: true }).next().done === true;

/** An SDK may add default arguments or drop unknown ones, so the same call can have more of them on one side. */
const LIKENESSES = [
  (a: ToolCall, b: ToolCall) => includes(a.args, b.args) && includes(b.args, a.args),
  (a: ToolCall, b: ToolCall) => includes(a.args, b.args) || includes(b.args, a.args),
];

/** A call that only the output has goes before the next one that both have, or else at the end. */
function merge(requested: readonly ToolCall[], listed: readonly ToolCall[]): ToolCall[] {
  const twins = new Map<ToolCall, ToolCall>();
  const free = new Set(requested);
  for (const isLike of LIKENESSES) {
    for (const own of listed.filter((each) => !twins.has(each))) {
      const twin = [...free].find((call) => call.name === own.name && isLike(call, own));
      if (twin && free.delete(twin)) twins.set(own, twin);
    }
  }
  const replacements = new Map<ToolCall, ToolCall[]>();
  let pending: ToolCall[] = [];
  for (const own of listed) {
    const twin = twins.get(own);
    if (!twin) pending.push(own);
    else {
      // Arguments that the model garbled stay unreadable, whatever the app has made of them.
      const fuller = twin.args === undefined || includes(twin.args, own.args) ? twin : own;
      // The requests show what the model saw, whatever order the output gives.
      const calls = [...pending, fuller];
      for (const call of twin.isParallel ? calls : [fuller]) call.isParallel = twin.isParallel;
      replacements.set(twin, calls);
      pending = [];
    }
  }
  return [...requested.flatMap((call) => replacements.get(call) ?? call), ...pending];
}

const formsOf = (output: Output): Json[] =>
  [...new Set([output.unparsed(), output.json()?.value])].filter(
    (value): value is Json => isRecord(value) || Array.isArray(value),
  );

const messagesIn = (form: Json): Json | undefined => (isRecord(form) ? form.messages : form);

/** An app may return all of a conversation's messages in each turn. Those that it returned last time are not this turn's. */
function withoutEarlier(form: Json, previous: Output): Json {
  const messages = messagesIn(form);
  if (!Array.isArray(messages)) return form;
  const isRepeated = (list: Json | undefined): list is Json[] =>
    objects(list).some((each) => (langChainMessage(each) ?? each).role === "user" || each.type === "human") &&
    canonical(messages.slice(0, (list as Json[]).length)) === canonical(list);
  const own = messages.slice(formsOf(previous).map(messagesIn).find(isRepeated)?.length ?? 0);
  return isRecord(form) ? { ...form, messages: own } : own;
}

/** Gives the forms of the output that may tell of the loop: before `parse`, and after it. */
export function sourcesOf(output: Output): Json[] {
  const previous = output.earlier?.at(-1);
  return formsOf(output).map((form) => (previous ? withoutEarlier(form, previous) : form));
}

export function callsOfLoop(output: Output, { toolCalls, hasLostCall }: Requested): CallsMade {
  let calls = toolCalls.map(({ name, args, isParallel }): ToolCall => ({ name, args, isParallel, item: {} }));
  const sources = output.isLoopComplete ? [] : sourcesOf(output);
  let isLost = hasLostCall === true;
  let cut: ToolCall | undefined;
  for (const source of sources) {
    const read = readToolCalls(source);
    if (read) {
      const listed = withParallel(source, read);
      calls = merge(calls, listed);
      const losses = lossesIn(source, calls.length > 0);
      isLost ||= losses.hasLostCall;
      if (losses.isCut) cut = listed.at(-1);
    }
  }
  isLost ||= sources.some((source) => !readToolCalls(source) && hidesCalls(source, calls));
  return { calls, hasLostCall: isLost, cut };
}

function callsOfResponse(response: Json | undefined): CallsMade | undefined {
  const read = response === undefined ? undefined : readToolCalls(response);
  if (response === undefined || !read) return undefined;
  const calls = withParallel(response, read);
  const { hasLostCall, isCut } = lossesIn(response, calls.length > 0);
  return { calls, hasLostCall, cut: isCut ? calls.at(-1) : undefined };
}

/** Says whether `parse` has changed an output whose calls can be read, as when it takes the text out of a response. */
function hasCallsBeforeParse(output: Output): boolean {
  const raw = output.unparsed();
  return raw !== undefined && raw !== output.json()?.value && walking(raw, () => readToolCalls(raw)) !== undefined;
}

function callsOfTurn(turn: Output): CallsMade | undefined {
  if (turn.loop || hasCallsBeforeParse(turn)) return callsOfLoop(turn, turn.loop ?? { toolCalls: [] });
  return callsOfResponse(sourcesOf(turn).at(-1));
}

/** Gives the calls of these outputs one after another, unless those of one cannot be known. */
function callsOfTurns(turns: readonly Output[]): CallsMade | undefined {
  const each = turns.flatMap((turn) => callsOfTurn(turn) ?? []);
  if (each.length < turns.length) return undefined;
  // Only one call can be marked as cut, so one in an earlier turn counts as lost.
  const hasLostCall = each.some((made) => made.hasLostCall || (made.cut !== undefined && made !== each.at(-1)));
  return { calls: each.flatMap(({ calls }) => calls), hasLostCall, cut: each.at(-1)?.cut };
}

/** Groups calls by the step in which the model made them. */
export function bySteps(calls: readonly ToolCall[]): ToolCall[][] {
  const steps: ToolCall[][] = [];
  for (const call of calls) {
    const last = steps.at(-1);
    if (last && call.isParallel) last.push(call);
    else steps.push([call]);
  }
  return steps;
}

const MAY_BE_FORBIDDEN = "a call's arguments are not JSON or were cut off, so they may be the forbidden ones";
const LOST_CALL = "the model tried a tool call that is malformed or was cut off, so it may be any call";
const UNKNOWN_SHAPE = "the output is in no known shape for tool calls. Return the provider's whole response or message";

/**
 * Gives the members of an assertion that checks the calls. `find` gives `undefined` for a broken ban that it cannot rule
 * out. `expected` holds the arguments that it compares with.
 */
export function onCalls(
  expected: unknown,
  find: (made: CallsMade) => (Finding | undefined)[],
): { readsCalls: true; check(output: Output): Verdict } {
  function ofCalls(made: CallsMade): Verdict {
    const { calls, hasLostCall } = made;
    const found = find(made);
    const certain = found.filter((finding) => finding !== undefined);
    // OpenAI's models sometimes put their calls inside the arguments of this made-up tool.
    const isWrapped = calls.some(({ name }) => name === "multi_tool_use.parallel");
    const doubt = hasLostCall || isWrapped ? LOST_CALL : certain.length < found.length ? MAY_BE_FORBIDDEN : undefined;
    // The doubt is a finding too, or a known failure of another rule would hide it.
    const doubts = doubt === undefined ? [] : [{ id: "unreadable", message: doubt }];
    if (certain.length > 0) return verdictFrom(distinct([...certain, ...doubts]), undefined, 4);
    if (doubt !== undefined) return unevaluable("malformed", doubt);
    return { ...pass(), message: count(calls.length, "tool call") };
  }

  function ofJoined(made: CallsMade | undefined): Verdict {
    if (!made) return unevaluable("no-evidence", UNKNOWN_SHAPE);
    return unlessRounded(expected, () => ofCalls(made))(outputOf(made.calls.map(({ args }) => args ?? null)));
  }

  const ofResponse = unlessRounded(
    expected,
    onJson((response) => {
      const made = callsOfResponse(response);
      return made ? ofCalls(made) : unevaluable("no-evidence", UNKNOWN_SHAPE);
    }),
  );

  function check(output: Output): Verdict {
    if (!(output.loop ?? output.turns ?? output.earlier ?? hasCallsBeforeParse(output))) return ofResponse(output);
    return walking(output.json()?.value ?? null, () => ofJoined(callsOfTurns(output.turns ?? [output])));
  }

  return { readsCalls: true, check };
}
