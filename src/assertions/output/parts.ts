// Finds the parts of an output that a path names, and makes each of them an output of its own.
import { canonical, type Json, parseJson } from "../../core/basics/json.js";
import { type Unevaluable, unevaluable } from "../../core/verdict.js";
import { readExact, withRawNumbers } from "../../formats/model-apis/exact-json.js";
import { type Path, type Reached, reach } from "../json-path.js";
import { type Output, outputOf, wholeOf } from "./output.js";

export interface Part {
  /** The path with each wildcard filled in. */
  place: string;
  /** The part as an output, or the reason why there is none. */
  evidence: Output | Unevaluable;
}

type Parser = (text: string) => { value: Json } | undefined;

/** Follows a path, also into the JSON text that a string on the way may hold. */
function follow({ value, data }: Output, path: Path, parse: Parser, allowEmpty = false): Reached[] {
  const open = (text: string): Json | undefined => parse(text)?.value;
  return reach(typeof value === "string" ? value : data(), path, allowEmpty, open);
}

function whyAbsent(output: Output, path: Path, place: string): string {
  if (typeof output.value === "string" && !output.json()) return `the output is not JSON, so it has no ${place}`;
  const isEmpty = !follow(output, path, parseJson, true).some((each) => each.place === place);
  return isEmpty ? `${place} goes over an empty list, so nothing was checked` : `the output has no ${place}`;
}

/** Reading JSON text rounds a long integer, so the text of a part that has one takes its digits from the source. */
function writePart(output: Output, path: Path, index: number, value: Json): string {
  const plain = canonical(value);
  const exact = /\d{16}/.test(plain) ? follow(output, path, readExact)[index]?.value : undefined;
  return exact === undefined ? plain : withRawNumbers(canonical(exact));
}

/** A turn is an output of its own, with its own input, tool calls and usage, and the rest of the path starts there. */
function partsOfTurns({ turns = [], isNegated }: Output, { text, steps }: Path): Part[] {
  return reach({ turns: [...turns.keys()] }, { text, steps: steps.slice(0, 2) }).flatMap(({ place, value: index }) => {
    const found = turns[index as number];
    if (!found) return [{ place, evidence: unevaluable("no-evidence", `the conversation has no ${place}`) }];
    const turn = { ...found, isNegated };
    if (steps.length === 2) return [{ place, evidence: turn }];
    const parts = partsAt(turn, { text, steps: steps.slice(2) });
    return parts.map((part) => ({ ...part, place: `${place}${part.place.startsWith("[") ? "" : "."}${part.place}` }));
  });
}

/** Gives at least one entry: a path that reaches nothing, such as a wildcard over an empty list, gives the reason. */
export function partsAt(output: Output, path: Path): Part[] {
  if (path.steps.length === 0) return [{ place: "$", evidence: output }];
  const [key, turn] = path.steps;
  if (output.turns && key === "turns" && turn !== undefined) return partsOfTurns(output, path);
  return follow(output, path, parseJson).map(({ place, value }, index): Part => {
    if (value === undefined)
      return { place, evidence: { ...unevaluable("malformed", whyAbsent(output, path, place)), isModelsFault: true } };
    // A part keeps the facts of its case. The tool calls and the usage of the whole are not its own.
    const write = (): string => writePart(output, path, index, value);
    return { place, evidence: outputOf(value, { ...output, usage: undefined, whole: wholeOf(output), write }) };
  });
}
