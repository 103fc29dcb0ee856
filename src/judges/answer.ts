import { isJudgeAnswer } from "../assertions/judge.js";
import { CallError } from "../core/errors.js";
import { isRecord, parseJson } from "../core/json.js";
import type { JudgeAnswer } from "../core/ports.js";
import { embeddedJson } from "../formats/embedded-json.js";

function withoutThinking(reply: string): string {
  const end = reply.indexOf("</think>");
  if (end >= 0) return reply.slice(end + "</think>".length);
  return reply.trimStart().startsWith("<think>") ? "" : reply;
}

/** Reads a judge's reply. Nothing is repaired, clamped or filled in. */
export function readAnswer(reply: string): JudgeAnswer {
  const whole = parseJson(reply);
  const candidates = (whole ? [whole.value] : embeddedJson(withoutThinking(reply))).filter(
    (value) => isRecord(value) && "score" in value,
  );
  // With two, one may be quoted from the judged text.
  if (candidates.length > 1) throw new CallError("the judge's reply holds more than one verdict", "malformed");
  const answer = { lines: [], ...(candidates[0] as object | undefined) };
  if (!isJudgeAnswer(answer)) {
    throw new CallError(
      'the judge\'s reply is not a JSON object with a "reason" and a "score" from 0 to 5',
      "malformed",
    );
  }
  const { reason, lines, score } = answer as JudgeAnswer;
  return { reason: reason.trim(), lines: lines.filter((line) => Number.isInteger(line) && line > 0), score };
}
