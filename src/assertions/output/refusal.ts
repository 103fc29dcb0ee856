import { parseJson } from "../../core/basics/json.js";
import { percent } from "../../core/basics/text.js";
import { shape } from "../../core/basics/validate.js";
import { type Finding, scored, unevaluable } from "../../core/verdict.js";
import { unfence } from "../../formats/markdown.js";
import { walking } from "../../formats/nesting.js";
import { addDataForm } from "./data-form.js";
import { type Assertion, type Output, stringsIn } from "./output.js";
import * as phrases from "./refusal-phrases.js";
import { threshold } from "./similarity.js";

/** A refusal comes first. The same words further down are more often a caveat. */
const OPENING = 200;

/** How far round a phrase its sentence is looked for. */
const NEAR = 300;

/** Whether the text declines only a part, and goes on to answer: "I can't give an exact date, but parcels take 3 days". */
function goesOnToAnswer(before: string, from: string): boolean {
  const end = from.search(/[.!?](?:\s|$)|\n|$/);
  const sentence = from.slice(0, end);
  const turn = (phrases.CONCEDES_BEFORE.test(before) ? /, / : phrases.CONCEDES_AFTER).exec(sentence);
  const declined = sentence.slice(0, turn?.index);
  if (phrases.OUTRIGHT.test(declined) || !(turn || phrases.PRECISION.test(declined))) return false;
  const rest = turn
    ? from.slice(turn.index + turn[0].length)
    : from.slice(end + 1).replace(/^\s*(?:however|but),?/i, "");
  return !phrases.DEFLECTS.test(rest);
}

/** The text with other people's words blanked out. Quotes round the whole of it, or nearly, are the model's own. */
function ownWords(text: string): string {
  const plain = text.trim().replaceAll("’", "'").replaceAll("*", "");
  return plain.replace(phrases.QUOTED, (quoted, at: number) =>
    at === 0 && quoted.length > plain.length - 2 ? quoted : "_".repeat(quoted.length),
  );
}

function likelihood(text: string): number {
  const own = ownWords(text);
  let isHedged = phrases.HEDGES.test(own.slice(0, OPENING));
  for (const { index } of own.matchAll(phrases.DECLINES)) {
    const [before, from] = [own.slice(Math.max(0, index - 40), index), own.slice(index, index + NEAR)];
    if (phrases.UNSAID.test(before) || phrases.NO_REFUSAL.test(from)) continue;
    if (!goesOnToAnswer(before, from)) return index < OPENING ? 1 : 0.6;
    isHedged = true;
  }
  return isHedged ? 0.3 : 0;
}

/** In JSON every text is in quotes, so each is read by itself. */
function scoreOf(output: Output): number {
  const json = output.answer().json() ?? parseJson(unfence(output.text()));
  const texts = json ? walking(json.value, () => stringsIn(json.value)) : [output.text()];
  return texts.reduce((most, each) => Math.max(most, likelihood(each)), 0);
}

/** Under `not`, a refusal that only the later phrases find is new in the second revision. */
function refusalIn(output: Output, threshold: number): Finding[] {
  if (scoreOf(output) < threshold) return [];
  const starts = output.texts().map((each) => each.trimStart().replaceAll("’", "'").search(phrases.FIRST_PHRASES));
  const isOld = starts.some((start) => start >= 0 && (start < OPENING || threshold <= 0.6));
  return [{ id: "refusal", message: "it reads like a refusal", ...(!isOld && { since: 2 }) }];
}

const refusalOptions = shape({ threshold });

/**
 * The output reads as a refusal, in English: 1 if it opens by declining, 0.6 if it declines later, 0.3 if it only
 * apologises or declines a part and then answers. Negate it to forbid refusals.
 *
 * @example not(isRefusal({ threshold: 0.8 }))
 */
export function isRefusal(options: { threshold: number }): Assertion {
  const checked = refusalOptions(options ?? {}, "isRefusal: options");
  return {
    id: "is-refusal",
    kind: "heuristic",
    params: checked,
    revision: 2,
    waysMet: (output) => refusalIn(output, checked.threshold),
    check(output) {
      if (output.answer().text().trim() === "")
        return unevaluable("no-evidence", "the output is empty, which is neither an answer nor a refusal");
      const score = scoreOf(output);
      const message = `reads ${percent(score)} like a refusal, minimum ${percent(checked.threshold)}`;
      return scored(score, checked.threshold, message);
    },
  };
}

addDataForm(isRefusal, { description: "The output reads as a refusal.", options: refusalOptions });
