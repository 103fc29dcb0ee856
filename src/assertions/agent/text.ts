// The text of the answer or of a file, held to the assertions that outputs have.

import { comparableJson, isRecord, type Json } from "../../core/basics/json.js";
import { listSome, oneLine } from "../../core/basics/text.js";
import * as v from "../../core/basics/validate.js";
import { type Finding, fail, isUnevaluable, pass, type Unevaluable, type Verdict } from "../../core/verdict.js";
import { sectionsOf } from "../../formats/markdown.js";
import { asForbidden, asPartOf, findingsIn, idAt, verdictFrom } from "../findings.js";
import { childrenOf, path as jsonPath, reach as valuesAt } from "../json-path.js";
import { withoutLastBreak } from "../last-break.js";
import { unlessRounded } from "../long-integers.js";
import { differences } from "../output/equals.js";
import { type Output, onJson, outputOf } from "../output/output.js";
import { finder, isBanningPattern, noHeading, spotter, unmatched } from "../output/text.js";
import { type AgentCheck, type AgentRun, innerGlob, labelled, type Part } from "./run.js";

type Source = { place: string; text: string | Unevaluable };

/**
 * Which of the files that match a check reads. With `any`, one that passes is enough. With `each`, all must pass.
 * `ban` is `each` for a text that must be nowhere, so a file that may be missing from the recording leaves it open.
 */
type Reach = "any" | "each" | "ban";

/** The answer, or the files that match. A gap comes last, where it could matter. */
export function sourcesOf(run: AgentRun, pattern: string | undefined, isBan = false): Source[] {
  if (pattern === undefined) return [{ place: "the answer", text: run.answer }];
  const { paths, gap } = run.files.match(pattern);
  const found = paths.map((place) => ({
    place,
    get text() {
      return run.files.text(place);
    },
  }));
  return gap && (isBan || found.length === 0) ? [...found, { place: pattern, text: gap }] : found;
}

type Label = Pick<AgentCheck, "kind" | "params"> & { name: string; about: string; reach: Reach; readsAll?: boolean };

function onText(label: Label, pattern: string | undefined, judge: (output: Output) => Verdict): AgentCheck {
  const { name, about, kind, params, reach, readsAll = reach === "ban" } = label;
  const isBan = reach === "ban";
  const verdictOn = ({ text }: Source): Verdict =>
    typeof text === "string" ? judge(outputOf(text, { isLiteral: true })) : text;
  /** With `any`, it is the file that passes, or else the first. */
  function deciding(run: AgentRun): Source[] {
    const sources = sourcesOf(run, pattern, isBan);
    if (reach !== "any" || sources.length < 2) return sources;
    return [sources.find((source) => verdictOn(source).status === "pass") ?? (sources[0] as Source)];
  }
  return {
    id: `${name}(${pattern === undefined ? "" : `${pattern}:`}${oneLine(about)})`,
    kind,
    params: { ...(params as object), path: pattern },
    // Revision 1 read only the first file.
    ...(reach === "each" && pattern !== undefined && { revision: 2 }),
    needsAgent: pattern === undefined,
    restsOn(run) {
      if (pattern === undefined) return ["answer"];
      // Redaction of a later file can make a check pass only if it bans a text.
      const sources = sourcesOf(run, pattern, isBan).slice(0, readsAll ? undefined : 1);
      return sources.map(({ place }): Part => `file:${place}`);
    },
    check(run) {
      const findings: Finding[] = [];
      const verdicts = deciding(run).map((source, index) => {
        const { place, text } = source;
        const isLater = reach === "each" && index > 0;
        const found = verdictOn(source);
        const verdict = isLater && isUnevaluable(found) ? fail(found.message) : found;
        // The first file that matches may have any name, except under a ban.
        const part = isBan || isLater ? place : "";
        if (verdict.status !== "pass")
          for (const finding of findingsIn(verdict))
            findings.push(asPartOf(part, `in ${place}`, { ...finding, ...(isLater && { since: 2 }) }));
        return verdict.message && verdict !== text
          ? { ...verdict, message: `in ${place}: ${verdict.message}` }
          : verdict;
      });
      const first = (status: Verdict["status"]): Verdict | undefined => verdicts.find((each) => each.status === status);
      const failures = verdicts.filter(({ status }) => status === "fail").map(({ message }) => message as string);
      if (failures.length > 0) return { ...fail(listSome(failures)), findings };
      return (
        first("unevaluable") ?? first("pass") ?? verdictFrom([{ id: "no-file", message: `no file matches ${pattern}` }])
      );
    },
  };
}

const needles = v.optional(v.oneOrSome(v.text));
const NEEDLE_MEMBERS = {
  text: needles,
  all: needles,
  any: needles,
  ignore_case: v.optional(v.flag),
  name: v.optional(v.text),
};
const SOURCE_MEMBERS = { path: v.optional(innerGlob), file: v.optional(innerGlob) };
const sourceKeys = v.shape({ ...NEEDLE_MEMBERS, ...SOURCE_MEMBERS });
type SearchKeys = Partial<v.Checked<typeof sourceKeys>>;

function patternOf({ path, file }: { path?: string | undefined; file?: string | undefined }, where: string) {
  return path !== undefined && file !== undefined
    ? v.reject(where, "has both path and file. Give one.")
    : (path ?? file);
}

function searchOf(given: SearchKeys, where: string, isBan: boolean, fold = (each: string) => each) {
  const [texts, second] = [given.text, given.all, given.any].filter((each) => each !== undefined);
  if (!texts || second) v.reject(where, "needs exactly one of text, all and any.");
  if (texts.some((each) => fold(each) === "")) v.reject(where, "looks for white space alone, which is passed over.");
  const options = { ...(given.ignore_case && { ignoreCase: true }), ...(given.any && !isBan && { any: true }) };
  const sought = texts.map(withoutLastBreak);
  const [findAll, spot] = [finder(sought.map(fold), options), spotter(sought, options)];
  const isSole = texts.length === 1 && (given.path ?? given.file) === undefined;
  const broken = (finding: Finding): Finding => asForbidden({ ...finding, ...(isSole && { sole: true }) });
  function search(places: readonly string[]): Verdict {
    return isBan ? verdictFrom(spot(places).map(broken)) : findAll(places.map(fold));
  }
  const reach: Reach = isBan ? "ban" : "any";
  return { about: texts.join(), params: { texts, ...options }, reach, search };
}

function containing(name: string, keys: v.Validator<SearchKeys>, fold?: typeof oneLine) {
  const isBan = name.startsWith("not");
  return (value: unknown, where: string): AgentCheck => {
    const given = isRecord(value) ? keys(value, where) : { text: [v.text(value, where)] };
    const { search, ...label } = searchOf(given, where, isBan, fold);
    const check = onText({ name, kind: "rule", ...label }, patternOf(given, where), (output) => search(output.texts()));
    return labelled(given.name, check);
  };
}

export const containsText = containing("contains", sourceKeys);
export const lacksText = containing("not-contains", sourceKeys);
export const containsProse = containing("prose-contains", sourceKeys, oneLine);
export const answerContains = containing("contains", v.shape(NEEDLE_MEMBERS));

const sectionKeys = v.shape({
  section: v.text,
  max_chars: v.optional(v.wholeFrom(1)),
  ...NEEDLE_MEMBERS,
  ...SOURCE_MEMBERS,
});

export function inSection(isBan: boolean): v.Validator<AgentCheck> {
  return (value, where) => {
    const { section, max_chars: longest, ...given } = sectionKeys(value, where);
    const { search, about, params, reach } = searchOf(given, where, isBan);
    const name = isBan ? "section-not-contains" : "section-contains";
    const label = { name, reach, about: `${section}:${about}`, params: { ...params, section, longest } };
    const check = onText({ ...label, kind: "rule" }, patternOf(given, where), (output) => {
      const bodies = sectionsOf(output.text(), section).map((body) => body.trimStart().slice(0, longest).normalize());
      if (bodies.length > 0) return search(bodies);
      return isBan
        ? { ...pass(), message: `there is no heading "${section}"`, caveat: true }
        : noHeading(section, search);
    });
    return labelled(given.name, check);
  };
}

const matchKeys = v.shape({
  pattern: v.text,
  flags: v.optional(v.anyText),
  name: v.optional(v.text),
  ...SOURCE_MEMBERS,
});

export const matchesPattern: v.Validator<AgentCheck> = (value, where) => {
  const given = matchKeys(isRecord(value) ? value : { pattern: v.text(value, where) }, where);
  // The format has no /.../ form, so a pattern may start and end with a slash.
  const compiled = (source: string): RegExp =>
    v.regex({ pattern: source.replace(/^\//, "\\/"), flags: given.flags?.toLowerCase() }, where);
  const [pattern, sought] = [compiled(given.pattern), compiled(withoutLastBreak(given.pattern))];
  const forbids = isBanningPattern(sought);
  const reach = forbids ? "each" : "any";
  const label: Label = { name: "matches", about: given.pattern, kind: "rule", params: { pattern }, reach };
  // Only the text as it is written: a pattern that forbids, as ^(?!...) does, could pass on another spelling of it.
  const judge = (output: Output): Verdict => (sought.test(output.text()) ? pass() : unmatched(forbids));
  return labelled(given.name, onText({ ...label, readsAll: forbids }, patternOf(given, where), judge));
};

const fieldKeys = v.shape({ query: v.optional(jsonPath), name: v.optional(v.text), ...SOURCE_MEMBERS });
const WHOLE = jsonPath("$", "");

function onField(
  label: Pick<Label, "name" | "kind" | "params">,
  given: v.Checked<typeof fieldKeys>,
  where: string,
  findingsOf: (value: Json | undefined) => Finding[],
): AgentCheck {
  const { query = WHOLE } = given;
  const params = { ...(label.params as object), query: query.text };
  const judge = onJson((root) =>
    verdictFrom(
      valuesAt(root, query).flatMap(({ place, value }) =>
        findingsOf(value).map(({ id, message }) => ({ id: idAt(id, place), message: `${place} ${message}` })),
      ),
    ),
  );
  const whole: Label = { ...label, params, about: query.text, reach: "each" };
  return labelled(given.name, onText(whole, patternOf(given, where), unlessRounded(params, judge)));
}

const jsonKeys = v.shape({ ...fieldKeys.members, exists: v.optional(v.flag), equals: v.anything });

export const jsonField: v.Validator<AgentCheck> = (value, where) => {
  const { exists = true, equals, ...given } = jsonKeys(value, where);
  const expected = equals === undefined ? undefined : comparableJson(equals);
  if (!exists && expected !== undefined) v.reject(where, "has equals beside exists: false. Give one.");
  const kind = expected === undefined ? "structural" : "exact";
  return onField({ name: "json-path", kind, params: { exists, expected } }, given, where, (found) => {
    if (found === undefined) return exists ? [{ id: "missing", message: "is missing" }] : [];
    if (!exists) return [{ id: "there", message: "is there" }];
    if (expected === undefined) return [];
    return Array.from(differences(found, expected), ({ id, message }) => ({ id, message: `differs: ${message}` }));
  });
};

export const jsonEmpty: v.Validator<AgentCheck> = (value, where) =>
  onField({ name: "json-empty", kind: "structural", params: {} }, fieldKeys(value, where), where, (found) => {
    const isEmpty = found === undefined || found === null || found === "" || childrenOf(found)?.length === 0;
    return isEmpty ? [] : [{ id: "not-empty", message: "is not empty" }];
  });
