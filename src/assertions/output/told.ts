// What the user was told in one turn of a conversation. The app gets it as history, and so does a judge.
import { isCallError } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import type { Output } from "./output.js";

/** An app that returns its own object usually has the text for the user under one of these. */
const ANSWER_KEYS = ["answer", "reply", "response", "text", "content", "message", "output"];

/** Gives what the user was told, as text. A turn with no answer is for the assertions to report, and is empty here. */
export function toldIn(output: Output): string {
  try {
    const json = output.isSdkResult() ? undefined : output.json()?.value;
    const own = isRecord(json) && ANSWER_KEYS.map((key) => json[key]).find((value) => typeof value === "string");
    return typeof own === "string" ? own : output.answer().text();
  } catch (error) {
    if (isCallError(error)) return "";
    throw error;
  }
}
