// What a schema compiles to. A value is first run with no trace, which builds no paths and stops at the first
// failure. Only a value that fails is run again to say why.
import type { Json, JsonObject } from "../../core/basics/json.js";
import { type Step, stepInto } from "../json-path.js";

export interface Failure {
  place: string;
  keyword: string;
  /** Made of the schema alone, never of the output's values. */
  problem: string;
}

export interface Trace {
  place: string;
  failures: Failure[];
  /** Looking stops at this many failures. */
  most: number;
}

/** The keys or indexes of a value that have been evaluated. Kept only under an `unevaluated*` keyword. */
export type Seen = Set<Step>;

export type Validate<T = Json> = (value: T, trace?: Trace, seen?: Seen) => boolean;

/** `validate` is read at each call, since a recursive schema is referred to before it is compiled. */
export interface Compiled {
  validate: Validate;
}

/** What the keywords of one schema object are compiled with. */
export interface Site {
  keywords: JsonObject;
  place: string;
  /** `undefined` checks those that are known, and takes a redacted text for valid. */
  checksFormats: boolean | undefined;
  /** In 2020-12, the items that `contains` matched count as evaluated. */
  containsEvaluates: boolean;
  /** A subschema for a part of the value. */
  below(keyword: string, step?: Step): Compiled;
  /** A subschema for the same value. */
  beside(keyword: string, step?: Step): Compiled;
}

export function failed(trace: Trace | undefined, keyword: string, problem: string): false {
  trace?.failures.push({ place: trace.place, keyword, problem });
  return false;
}

export function into(trace: Trace | undefined, step: Step): Trace | undefined {
  return trace && { ...trace, place: stepInto(trace.place, step) };
}

/** After a failure, whether to look no further. */
export const hasEnough = (trace: Trace | undefined): boolean => !trace || trace.failures.length >= trace.most;

export const accept: Validate<unknown> = () => true;

export function every<T>(checks: readonly (Validate<T> | undefined)[]): Validate<T> {
  const given = checks.filter((check) => check !== undefined && check !== accept) as Validate<T>[];
  if (given.length <= 1) return given[0] ?? accept;
  return (value, trace, seen) => {
    let isValid = true;
    for (const check of given) {
      if (check(value, trace, seen)) continue;
      if (hasEnough(trace)) return false;
      isValid = false;
    }
    return isValid;
  };
}

/** Keywords for one type say nothing about the others. */
export function onlyFor<T extends Json>(
  applies: (value: Json) => boolean,
  checks: readonly (Validate<T> | undefined)[],
): Validate {
  const check = every(checks);
  return check === accept ? accept : (value, trace, seen) => !applies(value) || check(value as T, trace, seen);
}

/** A keyword whose value is a number: its name, its test, and how a value misses it. */
export type Limit<T> = [string, (value: T, bound: number) => boolean, (bound: number) => string];

export function limits<T>({ keywords }: Site, table: readonly Limit<T>[]): Validate<T>[] {
  return table.flatMap(([keyword, holds, describe]): Validate<T>[] => {
    const bound = keywords[keyword];
    if (typeof bound !== "number") return [];
    const problem = describe(bound);
    return [(value, trace) => holds(value, bound) || failed(trace, keyword, problem)];
  });
}

/** Runs a subschema on each item or member that `applies` picks, which then counts as evaluated. */
export function eachPart<S extends Step>(inner: Compiled, applies: (step: S, seen?: Seen) => boolean): Validate {
  return (whole, trace, seen) => {
    let isValid = true;
    for (const step of (Array.isArray(whole) ? whole.keys() : Object.keys(whole as JsonObject)) as Iterable<S>) {
      if (!applies(step, seen)) continue;
      seen?.add(step);
      if (inner.validate((whole as Record<S, Json>)[step], into(trace, step))) continue;
      if (hasEnough(trace)) return false;
      isValid = false;
    }
    return isValid;
  };
}
