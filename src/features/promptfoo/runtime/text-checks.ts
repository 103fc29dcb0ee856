// Assertions on text that give promptfoo's verdicts. They take the same arguments as replaygate's own of these names,
// which also see through curly quotes, accents and JSON's escapes, and count words in another way.
import { idOf, verdictFrom } from "../../../assertions/findings.js";
import { jsonSchema } from "../../../assertions/json-schema/assertion.js";
import { equals as equalsData } from "../../../assertions/output/equals.js";
import { countRange, type Range } from "../../../assertions/output/length.js";
import { type Assertion, type Output, outputOf } from "../../../assertions/output/output.js";
import { isBanningPattern, unmatched } from "../../../assertions/output/text.js";
import type { Check, Scope } from "../../../core/assertion.js";
import { isRecord, parseJson } from "../../../core/basics/json.js";
import { editDistance, oneLine } from "../../../core/basics/text.js";
import * as v from "../../../core/basics/validate.js";
import { fail, type Kind, pass, type Verdict } from "../../../core/verdict.js";
import { scanBrackets } from "../../../formats/embedded-json.js";
import { yamlIfValid } from "./files.js";

/** An output that is no string is JSON with no spaces, and with its keys in their own order. */
export const textOf = ({ value }: Output): string => (typeof value === "string" ? value : JSON.stringify(value));

type TextCheck = (text: string, scope: Scope) => Verdict;

export const onText = (id: string, kind: Kind, params: unknown, check: TextCheck): Assertion => ({
  id,
  kind,
  params: { promptfoo: params },
  check: (output, scope) => check(textOf(output), scope),
});

const demand = (holds: boolean, message: string): Verdict => (holds ? pass() : fail(message));

const containsOptions = v.shape({ ignoreCase: v.optional(v.flag), any: v.optional(v.flag) });
const filledText = v.refine(
  v.anyText,
  (text, where) => text || v.reject(where, "is empty, so it would check nothing."),
);

/** The output contains a text, each of several, or with `any` one of them. */
export function contains(wanted: string | string[], options: { ignoreCase?: boolean; any?: boolean } = {}): Assertion {
  const texts = v.oneOrSome(filledText)(wanted, "contains: text");
  const { ignoreCase, any } = containsOptions(options, "contains: options");
  const folded = (text: string): string => (ignoreCase ? text.toLowerCase() : text);
  const foundIn = (text: string): string[] => texts.filter((each) => folded(text).includes(folded(each)));
  const waysMet = (output: Output) =>
    foundIn(textOf(output)).map((each) => ({ id: idOf("found", each), message: `found: "${each}"` }));
  function check(text: string): Verdict {
    const found = foundIn(text);
    const absent = any && found.length > 0 ? [] : texts.filter((each) => !found.includes(each));
    return verdictFrom(absent.map((each) => ({ id: idOf("absent", each), message: `did not find: "${each}"` })));
  }
  const id = `contains(${oneLine(texts.join(","))})`;
  return { ...onText(id, "rule", { texts, ...options }, check), findsText: true, ...(any && { waysMet }) };
}

/** The output starts with a text, with no white space before it. */
export function startsWith(wanted: string): Assertion {
  filledText(wanted, "startsWith: text");
  const check: TextCheck = (text) => demand(text.startsWith(wanted), "the output starts with something else");
  return { ...onText(`starts-with(${oneLine(wanted)})`, "rule", wanted, check), findsText: true };
}

/** The output matches a regular expression, or the source of one. */
export function matches(given: RegExp | string): Assertion {
  const pattern = new RegExp(given);
  const forbids = isBanningPattern(pattern);
  const check: TextCheck = (text) => (text.search(pattern) >= 0 ? pass() : unmatched(forbids));
  return { ...onText(`matches(${pattern.source})`, "rule", pattern, check), ...(!forbids && { findsText: true }) };
}

const verdictOn = (assertion: Assertion, text: string, scope: Scope): Verdict =>
  (assertion as Check<Output>).check(outputOf(text), scope, assertion.id) as Verdict;

/** The output is exactly this text or, for an object or a list, JSON that equals it. */
export function equals(value: unknown): Assertion {
  const inner = equalsData(value);
  return onText("equals", "exact", value, (text, scope) => verdictOn(inner, text, scope));
}

/** The number of pieces between white space lies in a range. */
export function wordCount(limits: Range): Assertion {
  const { min = 0, max = Number.POSITIVE_INFINITY } = countRange(limits, "wordCount: limits");
  return onText("word-count", "rule", limits, (text) => {
    const words = text.match(/\S+/g)?.length ?? 0;
    return demand(words >= min && words <= max, `${words} words, ${words < min ? `minimum ${min}` : `maximum ${max}`}`);
  });
}

/** At most so many edits turn the output into the reference. */
export function levenshtein(reference: string, max: number): Assertion {
  const params = [v.anyText(reference, "levenshtein: reference"), v.number(max, "levenshtein: max")];
  return onText("levenshtein", "heuristic", params, (text) => {
    const distance = editDistance(text, reference);
    return demand(distance <= max, `${distance} edits, maximum ${max}`);
  });
}

/** promptfoo reads a schema as draft 7. */
const schemaCheck = (schema: object | undefined): Assertion | undefined => schema && jsonSchema(schema, { draft: "7" });

/** The output is JSON and nothing else, and fits the schema if one is given. */
export function isJson({ schema }: { schema?: object } = {}): Assertion {
  const fits = schemaCheck(schema);
  return onText("is-json", "structural", { schema }, (text, scope) => {
    if (!parseJson(text)) return fail("the output is not JSON");
    return fits ? verdictOn(fits, text, scope) : pass();
  });
}

/** Where the text between braces is not JSON, promptfoo closes open braces, takes out comments and reads it as YAML. */
function objectsIn(text: string): unknown[] {
  const found: unknown[] = [];
  for (let start = text.indexOf("{"); start >= 0 && start < text.length - 1; start = text.indexOf("{", start + 1)) {
    const strict = scanBrackets(text, start);
    const json = strict.isClosed && parseJson(text.slice(start, strict.end));
    if (json) {
      found.push(json.value);
      start = strict.end - 1;
      continue;
    }
    let [end, depth] = [start, 0];
    do depth += Number(text[end] === "{") - Number(text[end] === "}");
    while (++end < text.length && depth > 0);
    const source = text.slice(start, end) + "}".repeat(depth);
    const withoutComments = source.replace(/("(?:\\.|[^"\\\n])*"|\S*:\/\/\S*)|\/\//g, (_, kept) => kept ?? "#");
    const value = yamlIfValid(withoutComments);
    if (!isRecord(value)) continue;
    found.push(value);
    start = end - 1;
  }
  return found;
}

/** An object is somewhere in the output, and one fits the schema if that is given. A list does not count. */
export function containsJson({ schema }: { schema?: object } = {}): Assertion {
  const fits = schemaCheck(schema);
  return onText("contains-json", "structural", { schema }, (text, scope) => {
    const verdicts = objectsIn(text).map((value) => (fits ? verdictOn(fits, JSON.stringify(value), scope) : pass()));
    return verdicts.find(({ status }) => status === "pass") ?? verdicts[0] ?? fail("the output has no JSON object");
  });
}
