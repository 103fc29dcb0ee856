import type { AssertionOn } from "../../core/assertion.js";
import { CallError, errorMessage } from "../../core/basics/errors.js";
import { canonical, comparableJson, isRecord, type Json, parseJson, toJson } from "../../core/basics/json.js";
import { once } from "../../core/basics/memo.js";
import type { Bill } from "../../core/cost/usage.js";
import type { RawVerdicts } from "../../core/redaction/raw-verdicts.js";
import { type Finding, type Unevaluable, unevaluable, type Verdict } from "../../core/verdict.js";
import { unfence } from "../../formats/markdown.js";
import type { ModelActivity } from "../../formats/model-apis/activity.js";
import { walking } from "../../formats/nesting.js";
import { type Answer, answerIn } from "../../formats/responses/answer.js";
import { asData, withoutTransport, withoutWrapper } from "../../formats/responses/transport.js";
import { usageIn } from "../../formats/responses/usage.js";
import { writtenIn } from "../../formats/responses/written.js";
import type { Path } from "../json-path.js";

/** What a case was asked, and what it expects. */
export interface CaseFacts {
  input?: unknown;
  metadata?: unknown;
  expected?: unknown;
}

/**
 * The evidence of an output suite. Each view is worked out once, when an assertion first asks. One that the value
 * does not have, such as the text of null, throws, which makes the verdict `malformed`.
 */
export interface Output extends CaseFacts {
  /** After `parse`. */
  value: unknown;
  /** It comes from a recording, so its secrets are markers already. */
  isRedacted: boolean;
  /** What its recording knows about the values behind those markers. See `shared-markers.ts`. */
  compared: RawVerdicts["compared"];
  /** For comparing and hashing. */
  data(): Json;
  /** A string as it is, and any other value as key-sorted JSON. */
  asText(): string;
  /** Says whether it is an SDK's whole result, which holds more than the model's answer. */
  isSdkResult(): boolean;
  /**
   * The model's answer in an SDK's whole result, as an output of its own. For a reply that only calls tools, it is those
   * calls, which a judge or a person can read. Any other output is its own answer.
   */
  answer(): Output;
  /** What the answer says, as text. A reply that only calls tools says nothing, so its text is empty. */
  text(): string;
  /** Everywhere that a search should look: the text, without JSON's escapes too, and composed (NFC). */
  texts(): string[];
  /** Everywhere that a prohibition should look: `texts`, and all else that the model wrote in an SDK's result. */
  written(): string[];
  /** The check that reads it is under `not`, so what it looks for is prohibited. */
  isNegated?: boolean | undefined;
  json(): { value: Json } | undefined;
  /** The output as JSON data before `parse`, which may drop the tool calls in it. */
  unparsed(): Json | undefined;
  usage(): Bill;
  /** It is present where the app's requests to models were watched. */
  loop?: ModelActivity | undefined;
  /** `audit` has put all of the calls in `loop`, so a call that only the value has does not count. */
  isLoopComplete?: true;
  /** A conversation has an output for each of its turns. */
  turns?: Output[] | undefined;
  /** A turn of a conversation, and any part of it, has the turns that came before. */
  earlier?: Output[] | undefined;
  /** It is present on a part that `at` gives an assertion. See `wholeOf`. */
  whole?: Output | undefined;
}

/** Gives the case's whole output, also to an assertion that is aimed at a part of it. */
export const wholeOf = (output: Output): Output => output.whole ?? output;

/** A labelled check on an output. */
export type Assertion = AssertionOn<Output> & {
  /** The ways in which an output passes, where `not` should list them as its findings. */
  waysMet?(output: Output): Finding[];
  /** It passes where it finds a text, so under `not` it is a prohibition. */
  findsText?: true;
  /** It is a user's function that takes the case's `expected`. */
  readsExpected?: boolean;
  /** It reads only the tool calls. */
  readsCalls?: true;
  /** It runs a user's program, whose files `--forbid-weakening` compares. */
  program?: { command: string | readonly string[]; dependsOn: readonly string[] };
  /** `at` made it from this path and assertion. */
  aimed?: { path: Path; assertion: Assertion };
  /** Its pass holds the hash of the output for the baseline, so it cannot be a part of a combination. */
  isSnapshot?: true;
};

export function stringsIn(value: Json, found: string[] = []): string[] {
  if (typeof value === "string") found.push(value);
  else if (Array.isArray(value)) for (const item of value) stringsIn(item, found);
  else if (isRecord(value)) for (const entry of Object.entries(value)) stringsIn(entry, found);
  return found;
}

function asJson(value: unknown): { value: Json } | undefined {
  try {
    return value === null ? undefined : { value: toJson(asData(value)) };
  } catch {
    return undefined;
  }
}

/** Lists the texts in a case's input, which an SDK's result may repeat. */
export const inputTexts = ({ input }: CaseFacts): string[] => stringsIn(asJson(input)?.value ?? null);

const jsonOf = (value: unknown): { value: Json } | undefined =>
  typeof value === "string" ? parseJson(value) : asJson(value);

/** A part has the type that it has in the whole, so "5" is a string. Only an object or a list is read from text. */
function jsonOfPart(value: unknown): { value: Json } {
  const isJsonText = typeof value === "string" && /^\s*[[{]/.test(value);
  return (isJsonText && parseJson(value)) || { value: value as Json };
}

function dataOf(value: unknown): Json {
  try {
    return comparableJson(asData(value));
  } catch (error) {
    throw new CallError(`the output cannot be read: ${errorMessage(error)}`, "malformed");
  }
}

function textOf(value: unknown, write: () => string): string {
  if (typeof value === "string") return value;
  // Providers send null content with a refusal or a tool call. As the text "null" it would pass for an answer.
  if (value === null) throw new CallError("the output is null, so it has no text", "malformed");
  if (ArrayBuffer.isView(value)) throw new CallError("the output is bytes. Decode it first", "malformed");
  return write();
}

/** JSON text as it reads. Python writes every letter outside ASCII as an escape. */
function unescaped(text: string): string[] {
  if (!text.includes("\\") || !parseJson(unfence(text))) return [];
  return [text.replace(/\\(?:u[0-9a-fA-F]{4}|.)/g, (sequence) => JSON.parse(`"${sequence}"`) as string)];
}

function searchable(texts: readonly string[]): string[] {
  const found: string[] = [];
  for (const given of texts) {
    for (const text of [given, ...unescaped(given)]) {
      const composed = text.normalize();
      found.push(text);
      if (composed !== text) found.push(composed);
    }
  }
  return found;
}

export interface Origin extends CaseFacts, Pick<Output, "earlier" | "isNegated"> {
  /** What the models did on the way to the output, where the app's requests were watched. */
  activity?: ModelActivity | undefined;
  /** The figures that `run` reported. They come before those in the response. */
  usage?: Bill | undefined;
  /** The output before `parse`. */
  raw?: unknown;
  isRedacted?: boolean;
  compared?: RawVerdicts["compared"];
  /** The output that this is a part of. */
  whole?: Output | undefined;
  /** Writes a value that is no string as text, where key-sorted JSON of it would lose digits. */
  write?(): string;
  /** The value is never taken for an SDK's result, as a file's text or an answer is not. */
  isLiteral?: true;
}

/** An output as the provider's response that it may be. */
export const responseOf = (raw: unknown): unknown =>
  typeof raw === "string" ? /usage/i.test(raw) && parseJson(raw)?.value : withoutWrapper(raw);

/** What was reported comes before what the response says. */
export const usageOf = (response: unknown, reported: Bill | undefined): Bill =>
  Object.assign(usageIn(response), reported);

/** A command or an endpoint gives an SDK's result as JSON text. */
function sdkAnswer({ value, json, data }: Output): Answer | undefined {
  const isData = typeof value === "object" && !ArrayBuffer.isView(value);
  const result = isData ? data() : typeof value === "string" && /^\s*[[{]/.test(value) ? json()?.value : undefined;
  return result ? walking(result, () => answerIn(result)) : undefined;
}

export function outputOf(value: unknown, origin: Origin = {}): Output {
  const { input, metadata, raw = value, isRedacted = false, whole } = origin;
  const isText = typeof value === "string";
  const data = once(() => dataOf(value));
  const asText = once(() => textOf(value, origin.write ?? (() => canonical(data()))));
  const json = once(() => (whole ? jsonOfPart(value) : jsonOf(value)));
  const found = once(() => (origin.isLiteral ? undefined : sdkAnswer(output)));
  const answer = once(() => {
    const said = found();
    if (said && "absent" in said) throw new CallError(said.absent, "malformed");
    return said ? outputOf(said.text, { ...origin, raw, whole: undefined, isLiteral: true }) : output;
  });
  const ownTexts = (): string[] => searchable(isText ? [value] : stringsIn(data(), [asText()]));
  const isSilent = (): boolean => "areCalls" in (found() ?? {});
  const texts = once(() => (!found() ? ownTexts() : isSilent() ? [""] : answer().texts()));
  const written = once(() => {
    if (!found()) return texts();
    const result = withoutWrapper(withoutTransport(json()?.value ?? data())) as Json;
    return [...texts(), ...searchable(walking(result, () => writtenIn(result, inputTexts(origin))))];
  });
  const output: Output = {
    value,
    input,
    metadata,
    expected: origin.expected,
    earlier: origin.earlier,
    isNegated: origin.isNegated,
    isRedacted,
    compared: origin.compared,
    data,
    asText,
    isSdkResult: () => found() !== undefined,
    answer,
    text: () => (isSilent() ? "" : answer().asText()),
    texts,
    written,
    json,
    whole,
    unparsed: once(() => (raw === value ? json() : jsonOf(raw))?.value),
    loop: origin.activity,
    usage: () => usageOf(responseOf(raw), origin.usage),
  };
  return output;
}

export const NOT_JSON: Unevaluable = unevaluable("malformed", "the output is not JSON");

/** A check on the output as JSON data. Text that is not JSON has no fields to be right or wrong. */
export function onJson(check: (value: Json) => Verdict): (output: Output) => Verdict {
  return (output) => {
    const json = output.json();
    return json ? walking(json.value, () => check(json.value)) : NOT_JSON;
  };
}
