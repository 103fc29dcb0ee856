// What a judge of outputs is shown of the question that the output answers.
import { canonical, comparableJson, toJson } from "../../core/basics/json.js";
import type { Output } from "../output/output.js";

/** A rubric with one of these words speaks of what the app was asked. */
const ABOUT_INPUT =
  /\b(?:input|question|quer(?:y|ies)|prompt|request|instruction|task|user|customer|ask|relevant|original|source)(?:s|ed)?\b/i;

/** Bytes, such as an image, would reach the judge as a long list of numbers. */
function isPlainData(input: unknown): boolean {
  try {
    toJson(input);
    return true;
  } catch {
    return false;
  }
}

/** Says whether the judge gets the input where the assertion does not say. A conversation makes no sense without it. */
export const needsInput = (rubric: string, { input, turns, earlier }: Output): boolean =>
  ((turns ?? earlier) !== undefined || ABOUT_INPUT.test(rubric)) && isPlainData(input);

const inputText = (input: unknown): string => (typeof input === "string" ? input : canonical(comparableJson(input)));

/** Gives the case's input as text, or the conversation up to the user's last message. */
export function askedIn(output: Output): string | undefined {
  const { input, earlier = [] } = output.turns?.at(-1) ?? output;
  if (input === undefined) return undefined;
  if (earlier.length === 0) return inputText(input);
  const before = earlier.map((turn) => `User: ${inputText(turn.input)}\nAssistant: ${turn.text()}\n`);
  return `${before.join("")}User: ${inputText(input)}`;
}
