// What a judge of outputs is shown of the question that the output answers.
import { canonical, comparableJson, toJson } from "../../core/basics/json.js";
import type { Output } from "../output/output.js";
import { toldIn } from "../output/told.js";

/** Bytes, such as an image, would reach the judge as a long list of numbers. */
export function isPlainData(input: unknown): boolean {
  try {
    toJson(input);
    return true;
  } catch {
    return false;
  }
}

const inputText = (input: unknown): string => (typeof input === "string" ? input : canonical(comparableJson(input)));

/** Gives the case's input as text, or the conversation up to the user's last message. */
export function askedIn(output: Output): string | undefined {
  const { input, earlier = [] } = output.turns?.at(-1) ?? output;
  if (input === undefined) return undefined;
  if (earlier.length === 0) return inputText(input);
  const before = earlier.map((turn) => `User: ${inputText(turn.input)}\nAssistant: ${toldIn(turn)}\n`);
  return `${before.join("")}User: ${inputText(input)}`;
}
