// Paths into JSON data: `total`, `items[0].sku`, `items[*].price`, `rates.*`, `["odd.key"]`, and `$` for the whole.
import { isRecord, type Json, ownValue, parseJson } from "../core/basics/json.js";
import { refine, reject, text } from "../core/basics/validate.js";
import { withoutLastBreak } from "./last-break.js";

const ANY = Symbol("any");
export type Step = string | number;

export interface Path {
  text: string;
  steps: (Step | typeof ANY)[];
}

export const path = refine(text, (written, where): Path => {
  const given = withoutLastBreak(written);
  const body = /^\$(?:$|[.[])/.test(given) ? given.slice(1) : given.startsWith("[") ? given : `.${given}`;
  const step = /\.([^.[\]]+)|\[(-?\d+|\*)\]|\[("(?:[^"\\]|\\.)*")\]/y;
  const steps: Path["steps"] = [];
  while (step.lastIndex < body.length) {
    const [, name, index, quoted] = step.exec(body) ?? [];
    const next = name ?? index ?? (parseJson(quoted ?? "")?.value as string | undefined);
    if (next === undefined) reject(where, `"${given}" is not a path. Write it like a.b, items[0].sku or items[*].sku.`);
    steps.push(next === "*" && quoted === undefined ? ANY : index === undefined ? next : Number(index));
  }
  return { text: written, steps };
});

export const hasWildcard = ({ steps }: Path): boolean => steps.includes(ANY);

export function stepInto(place: string, step: Step): string {
  if (typeof step === "number") return `${place}[${step}]`;
  if (!/^[^.[\]*"\s]+$/.test(step)) return `${place}[${JSON.stringify(step)}]`;
  return place === "" ? step : `${place}.${step}`;
}

export interface Reached {
  /** The path with each wildcard filled in. */
  place: string;
  /** `undefined` where nothing is there. */
  value: Json | undefined;
}

export function childrenOf(value: Json | undefined): [Step, Json][] | undefined {
  if (Array.isArray(value)) return [...value.entries()];
  return isRecord(value) ? Object.entries(value) : undefined;
}

/** Gives a copy of some data in which each text, at any depth, is replaced. Keys stay as they are. */
export function mapTexts(value: Json, change: (text: string) => Json): Json;
export function mapTexts(value: unknown, change: (text: string) => unknown): unknown;
export function mapTexts(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)]));
}

function child(value: Json | undefined, step: Step): Json | undefined {
  if (Array.isArray(value)) return /^-?\d+$/.test(String(step)) ? value.at(Number(step)) : undefined;
  return isRecord(value) ? ownValue(value, String(step)) : undefined;
}

/**
 * A wildcard over an empty list reaches a missing value, unless `allowEmpty`: checking nothing is no pass. `open` reads
 * a string that the path goes on from.
 */
export function reach(
  root: Json,
  { steps }: Path,
  allowEmpty = false,
  open?: (text: string) => Json | undefined,
): Reached[] {
  let reached: Reached[] = [{ place: "", value: root }];
  for (const step of steps) {
    reached = reached.flatMap(({ place, value: given }): Reached[] => {
      const value = typeof given === "string" ? open?.(given) : given;
      if (step !== ANY) return [{ place: stepInto(place, step), value: child(value, step) }];
      const children = childrenOf(value);
      if (!children || (children.length === 0 && !allowEmpty)) return [{ place: `${place}[*]`, value: undefined }];
      return children.map(([key, item]) => ({ place: stepInto(place, key), value: item }));
    });
  }
  return steps.length === 0 ? [{ place: "$", value: root }] : reached;
}

/** Gives the least data that has a value at a path. A wildcard becomes a list of one item. */
export function holdingAt({ steps }: Path, value: Json): Json {
  return steps.reduceRight((inner: Json, step) => (step === ANY ? [inner] : { [step]: inner }), value);
}

/** Whether a path names exactly this position. */
export function isAt({ steps }: Path, position: readonly Step[]): boolean {
  return steps.length === position.length && steps.every((step, i) => step === ANY || `${step}` === `${position[i]}`);
}
