// A model can try a tool call that never reaches the list of calls, or reaches it cut short. Read as "no such call",
// that would pass every ban.
import { isRecord, type Json, type JsonObject } from "../../core/basics/json.js";
import { langChainMessage } from "./messages.js";

/** Where the providers and the Vercel AI SDK say why a model stopped. `reason` is under `incomplete_details`. */
const REASON_KEYS = ["finish_reason", "finishReason", "rawFinishReason", "stop_reason", "stopReason", "reason"];

const FAILED = /^error$|MALFORMED_(?:FUNCTION_CALL|TOOL_USE)|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS/i;
const CALLED = /^(?:tool[_-]calls|tool_use|function_call)$/;
const CUT = /^(?:length|max_tokens|max_output_tokens|model_context_window_exceeded|content[_-]filter)$/i;

/** The marks with which open models write a call. They stay in the text where the server could not parse it. */
const UNPARSED = /<tool_call>|\[TOOL_CALLS\]|<function=|<\|python_tag\|>|<｜tool▁calls?▁begin｜>/;

/** The objects under these keys are the response, its choices and its messages, and never a tool's own data. */
const HOLDERS = ["choices", "candidates", "steps", "message", "messages", "output", "outputs", "content", "parts"];
const DETAILS = ["incomplete_details", "response_metadata"];

function holdersIn(given: Json | undefined): JsonObject[] {
  const value = langChainMessage(given) ?? given;
  if (Array.isArray(value)) return value.flatMap(holdersIn);
  if (!isRecord(value) || /result|output$/.test(String(value.type))) return [];
  if (typeof value.role === "string" && !/^(?:assistant|model)$/.test(value.role)) return [];
  return [value, ...[...HOLDERS, ...DETAILS].flatMap((key) => holdersIn(value[key]))];
}

const textsUnder = (holders: readonly JsonObject[], keys: readonly string[]): string[] =>
  holders.flatMap((holder) => keys.map((key) => holder[key])).filter((each) => typeof each === "string");

/** Lists the reasons that a response gives for why the model stopped. */
export const stopReasonsIn = (output: Json): string[] => textsUnder(holdersIn(output), REASON_KEYS);

export interface Losses {
  /** The model tried a call that is not among those that were read. */
  hasLostCall: boolean;
  /** The model ran out of tokens or a filter stopped it, so its last call may lack some of its arguments. */
  isCut: boolean;
}

export function lossesIn(output: Json, hasCalls: boolean): Losses {
  const holders = holdersIn(output);
  const [reasons, texts] = [textsUnder(holders, REASON_KEYS), textsUnder(holders, ["content", "text"])];
  const stopped = (how: RegExp): boolean => reasons.some((reason) => how.test(reason));
  const isCut = stopped(CUT);
  // A server drops a call that was cut off, which leaves a reply with nothing in it.
  const owesCall = stopped(CALLED) || (isCut && texts.every((text) => text.trim() === ""));
  return {
    hasLostCall: stopped(FAILED) || texts.some((text) => UNPARSED.test(text)) || (owesCall && !hasCalls),
    isCut,
  };
}
