// Which files there are.
import { isRecord } from "../../core/basics/json.js";
import { count, listSome } from "../../core/basics/text.js";
import { oneOrSome, optional, reject, shape, text, type Validator, wholeFrom } from "../../core/basics/validate.js";
import { fail, pass, type Unevaluable, type Verdict } from "../../core/verdict.js";
import { asForbidden, idOf, verdictFrom } from "../findings.js";
import { checkRange, outside } from "../output/fields.js";
import { type AgentCheck, innerGlob, labelled } from "./run.js";

const bound = optional(wholeFrom(0));
export const COUNT_MEMBERS = { min: bound, max: bound, equals: bound };

export interface Range {
  min: number;
  max?: number | undefined;
}

export function rangeOf(given: Partial<Range> & { equals?: number | undefined }, where: string): Range | undefined {
  const { equals, min = equals, max = equals } = given;
  if (equals !== undefined && (min !== equals || max !== equals))
    reject(where, "has equals beside min or max. Give one.");
  checkRange(where, min, max);
  if (min === 0 && max === undefined)
    reject(where, "asks for 0 or more, so it cannot fail. Give a max, or a higher min.");
  return (min ?? max) === undefined ? undefined : { min: min ?? 0, max };
}

/** With a `gap` there may be more than were found, which decides only some ranges. */
export function counted(found: number, { min, max }: Range, what: string, gap?: Unevaluable): Verdict {
  const isOpen = max === undefined ? found < min : found <= max;
  if (gap && isOpen) return gap;
  const breach = outside(found, min, max);
  return breach ? verdictFrom([{ id: breach.way, message: `${what}, ${breach.how}` }]) : pass();
}

function filesCheck(name: string, pattern: string, params: object, check: AgentCheck["check"]): AgentCheck {
  return { id: `${name}(${pattern})`, kind: "structural", params: { pattern, ...params }, restsOn: () => [], check };
}

export const fileExists = (pattern: string): AgentCheck =>
  filesCheck("file-exists", pattern, {}, ({ files }) => {
    const { paths, gap } = files.match(pattern);
    return paths.length > 0 ? pass() : (gap ?? fail("no file matches"));
  });

export const fileAbsent = (pattern: string): AgentCheck =>
  filesCheck("file-absent", pattern, {}, ({ files }) => {
    // A ban on a folder holds however its name is written.
    const [itself, below] = [files.match(pattern), files.match(`${pattern}/**`)];
    const { paths, gap } = itself.paths.length > 0 || below.paths.length === 0 ? itself : below;
    const findings = paths.map((path) => asForbidden({ id: idOf("found", path), message: `found ${path}` }));
    return paths.length > 0 ? verdictFrom(findings, `found ${listSome(paths)}`) : (gap ?? pass());
  });

/** Each glob is an assertion of its own, so that a known failure of one does not hide the next. */
export function forEachPath(glob: Validator<string>, make: (pattern: string) => AgentCheck): Validator<AgentCheck[]> {
  const globs = optional(oneOrSome(glob));
  const keys = shape({ path: globs, paths: globs, name: optional(text) });
  return (value, where) => {
    if (!isRecord(value)) return [make(glob(value, where))];
    const { path = [], paths = [], name } = keys(value, where);
    if (path.length + paths.length === 0) reject(where, "names no file. Give path or paths.");
    return [...path, ...paths].map((pattern) => labelled(name, make(pattern)));
  };
}

const globCountKeys = shape({ pattern: optional(innerGlob), ...COUNT_MEMBERS, name: optional(text) });

export const globCount: Validator<AgentCheck> = (value, where) => {
  const { pattern = "**/*", name, ...bounds } = globCountKeys(value, where);
  const range = rangeOf(bounds, where) ?? reject(where, "has no limit. Give min, max or equals.");
  const check = filesCheck("glob-count", pattern, range, ({ files }) => {
    const { paths, gap } = files.match(pattern);
    return counted(paths.length, range, count(paths.length, "file"), gap);
  });
  return labelled(name, check);
};
