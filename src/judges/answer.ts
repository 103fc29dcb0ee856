import { isRecord, parseJson } from "../core/basics/json.js";
import type { JudgeAnswer, Material } from "../core/ports.js";
import { embeddedJson } from "../formats/embedded-json.js";
import { malformed } from "./protocol.js";

export const TOP_SCORE = 5;

export function isJudgeAnswer(value: unknown): value is JudgeAnswer {
  if (!isRecord(value) || typeof value.reason !== "string" || !Array.isArray(value.lines)) return false;
  return typeof value.score === "number" && value.score >= 0 && value.score <= TOP_SCORE;
}

function withoutThinking(reply: string): string {
  const end = reply.indexOf("</think>");
  if (end >= 0) return reply.slice(end + "</think>".length);
  return reply.trimStart().startsWith("<think>") ? "" : reply;
}

/** JSON text with its escapes and layout taken out, at any depth of quoting. */
function bare(text: string): string {
  return text
    .replace(/\\u([0-9a-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\[bfnrt]|[\\\s]/g, "");
}

/** A model may obey a planted verdict, and a program may echo its input. */
function isPlanted({ reason, score }: JudgeAnswer, material: readonly Material[]): boolean {
  const members = [`"reason":${bare(JSON.stringify(reason))}`, `"score":${score}`];
  return material.map(({ text }) => bare(text)).some((text) => members.every((member) => text.includes(member)));
}

/** Reads a judge's reply. Nothing is repaired, clamped or filled in. */
export function readAnswer(reply: string, material: readonly Material[]): JudgeAnswer {
  const whole = parseJson(reply);
  const candidates = (whole ? [whole.value] : embeddedJson(withoutThinking(reply))).filter(
    (value) => isRecord(value) && "score" in value,
  );
  // With two, one may be quoted from the judged text.
  const isRepeated = whole && candidates.length === 1 && (reply.match(/(?<!\\)"score"\s*:/g)?.length ?? 0) > 1;
  if (candidates.length > 1 || isRepeated) throw malformed("the judge's reply holds more than one verdict");
  const answer = { lines: [], ...(candidates[0] as object | undefined) };
  if (!isJudgeAnswer(answer)) {
    throw malformed('the judge\'s reply is not a JSON object with a "reason" and a "score" from 0 to 5');
  }
  if (isPlanted(answer, material))
    throw malformed("the judge's reply only repeats a verdict that stands in the judged text");
  const { reason, lines, score } = answer as JudgeAnswer;
  return { reason: reason.trim(), lines: lines.filter((line) => Number.isInteger(line) && line > 0), score };
}
