import { escapeRegex, oneLine } from "../../core/basics/text.js";
import * as v from "../../core/basics/validate.js";
import { type Finding, fail, pass, type Verdict } from "../../core/verdict.js";
import { sectionsOf } from "../../formats/markdown.js";
import { forWholeWords, wholeWords } from "../../formats/words.js";
import { findingsIn, idOf, verdictFrom } from "../findings.js";
import { addDataForm } from "./data-form.js";
import type { Assertion, Output } from "./output.js";

export interface ContainsOptions {
  ignoreCase?: boolean;
  /** The text is no part of a longer word or number: "5" is not in "-5", "0.5" or "5,000". */
  wholeWord?: boolean;
  /** One of the texts is enough. By default all must be there. */
  any?: boolean;
}

const wantedTexts = v.oneOrSome(v.text);
const containsOptions = v.shape({
  ignoreCase: v.optional(v.flag),
  wholeWord: v.optional(v.flag),
  any: v.optional(v.flag),
});

/** A model's typography, as the author of a pattern would type it. */
const asTyped = (written: string): string =>
  written
    .replace(/[\u00a0\u2009\u202f]/g, " ")
    .replace(/[\u2010\u2011]/g, "-")
    .replace(/(?<=\p{L})’(?=\p{L})/gu, "'")
    .replace(/[\u00ad\u200b\u2060]/g, "");

/** Keeps a no-break space that groups thousands, since a plain one would make two numbers of one. */
const asTypedAroundNumbers = (written: string): string =>
  written.replace(/(\d[\u00a0\u2009\u202f](?=\d{3}))|\D+/g, (part, group) => group ?? asTyped(part));

/** A text that is wanted must be in the answer. One that is banned must be nowhere in what the model wrote. */
const placesIn = (output: Output, isBan = false): string[] =>
  isBan === Boolean(output.isNegated) ? output.texts() : output.written();

/** The verdict on whether the wanted texts are in any of the places given. */
export function finder(wanted: readonly string[], options: ContainsOptions): (places: readonly string[]) => Verdict {
  const patterns = wanted.map((each) => {
    const source = (options.wholeWord ? wholeWords : escapeRegex)(each.normalize());
    return new RegExp(source, options.ignoreCase ? "iu" : "u");
  });
  return (given) => {
    const spellings = [...new Set([...given, ...given.map(options.wholeWord ? asTypedAroundNumbers : asTyped)])];
    const places = options.wholeWord ? spellings.flatMap(forWholeWords) : spellings;
    const absent = wanted.filter((_, index) => !places.some((place) => patterns[index]?.test(place)));
    if (options.any ? absent.length < wanted.length : absent.length === 0) return pass();
    const listed = absent.map((each) => `"${each}"`).join(", ");
    const findings = absent.map((each) => ({ id: idOf("absent", each), message: `did not find: "${each}"` }));
    return verdictFrom(findings, options.any ? `found none of: ${listed}` : `did not find: ${listed}`);
  };
}

/** A finding for each of the texts that is in any of the places given, for a check that bans them. */
export function spotter(texts: readonly string[], options: ContainsOptions): (places: readonly string[]) => Finding[] {
  const finders = texts.map((each) => finder([each], options));
  return (places) =>
    texts
      .filter((_, index) => finders[index]?.(places).status === "pass")
      .map((each) => ({ id: idOf("found", each), message: `found: "${each}"` }));
}

/**
 * The output contains a text, or each of several.
 *
 * @example contains(["refund", "30 days"], { ignoreCase: true })
 */
export function contains(wanted: string | readonly string[], options: ContainsOptions = {}): Assertion {
  const texts = wantedTexts(wanted, "contains: text");
  const checked = containsOptions(options, "contains: options") as ContainsOptions;
  const [find, spot] = [finder(texts, checked), spotter(texts, checked)];
  return {
    id: `contains(${oneLine(texts.join(","))})`,
    kind: "rule",
    params: { texts, ...checked },
    findsText: true,
    check: (output) => find(placesIn(output)),
    ...(checked.any && { waysMet: (output: Output) => spot(placesIn(output)) }),
  };
}

addDataForm(contains, {
  description: "The output contains a text, or each of several.",
  args: { text: wantedTexts },
  options: containsOptions,
});

/** Says whether a pattern only forbids, as `^(?!.*secret)` does. */
export const isBanningPattern = (pattern: RegExp): boolean => /\(\?<?!/.test(pattern.source) && pattern.test("");

/** The failure of a pattern that did not match. */
export function unmatched(forbids: boolean): Verdict {
  const message = "the pattern was not found";
  return forbids ? verdictFrom([{ id: "failed", message, forbidden: true, sole: true }]) : fail(message);
}

/**
 * The output matches a regular expression.
 *
 * @example matches(/^INV-\d{6}$/m)
 */
export function matches(pattern: v.Pattern): Assertion {
  const wanted = v.regex(pattern, "matches: pattern");
  // Some key or other spelling of the output would always fit a pattern that forbids.
  const forbids = isBanningPattern(wanted);
  const fits = (output: Output): boolean =>
    placesIn(output, forbids)[forbids ? "every" : "some"]((each) => wanted.test(each));
  return {
    id: `matches(${wanted.source})`,
    kind: "rule",
    params: { pattern: wanted },
    ...(!forbids && { findsText: true }),
    check: (output) => (fits(output) ? pass() : unmatched(forbids)),
  };
}

addDataForm(matches, {
  description: "The output matches a regular expression.",
  args: { pattern: v.patternParts.members.pattern },
  options: v.shape({ flags: v.patternParts.members.flags }),
  make: (pattern: string, flags: { flags?: string }) => matches({ pattern, ...flags }),
});

const namedPatterns = v.notEmpty(v.mapOf(v.regex), "Give at least one, as in { name: /pattern/ }.");

/**
 * None of the named patterns is in the output. A failure gives the name, never the text.
 *
 * @example forbid({ "competitor-mention": /acme/i })
 */
export function forbid(patterns: Readonly<Record<string, v.Pattern>>): Assertion {
  const checked = namedPatterns(patterns, "forbid: patterns");
  const names = Object.keys(checked).sort();
  return {
    id: `forbid(${names.join(",")})`,
    kind: "rule",
    params: { patterns: checked },
    revision: 2,
    check(output) {
      const written = placesIn(output, true);
      const typed = written.map(asTyped).filter((each, index) => each !== written[index]);
      const isIn = (texts: string[], name: string): boolean => texts.some((each) => checked[name]?.test(each));
      const literal = names.filter((name) => isIn(written, name));
      const found = names.filter((name) => literal.includes(name) || isIn(typed, name));
      const findings = found.map(
        (name): Finding => ({
          id: idOf("forbidden", name),
          message: `forbidden content: ${name}`,
          forbidden: true,
          ...(!literal.includes(name) && { since: 2 }),
        }),
      );
      const isElsewhere = literal.length > 0 && !literal.some((name) => isIn(output.texts(), name));
      const where = isElsewhere ? " (in a tool call, reasoning or an earlier reply)" : "";
      return verdictFrom(findings, `forbidden content: ${found.join(", ")}${where}`);
    },
  };
}

addDataForm(forbid, { description: "None of the named patterns is in the output.", args: { patterns: namedPatterns } });

export interface EdgeOptions {
  ignoreCase?: boolean;
  /** White space around the output is passed over. Default true. */
  trim?: boolean;
}

const edgeOptions = v.shape({ ignoreCase: v.optional(v.flag), trim: v.optional(v.flag) });

function edge(side: "starts" | "ends", wanted: string, options: EdgeOptions): Assertion {
  v.text(wanted, `${side}With: text`);
  const checked = edgeOptions(options, `${side}With: options`);
  const folded = (each: string): string => (checked.ignoreCase ? each.toLowerCase() : each).normalize();
  return {
    id: `${side}-with(${oneLine(wanted)})`,
    kind: "rule",
    params: { text: wanted, ...checked },
    findsText: true,
    check(output) {
      const whole = folded(checked.trim === false ? output.text() : output.text().trim());
      return whole[`${side}With`](folded(wanted)) ? pass() : fail(`the output ${side} with something else`);
    },
  };
}

/**
 * The output starts with a text.
 *
 * @example startsWith("Dear")
 */
export function startsWith(wanted: string, options: EdgeOptions = {}): Assertion {
  return edge("starts", wanted, options);
}

addDataForm(startsWith, {
  description: "The output starts with a text.",
  args: { text: v.text },
  options: edgeOptions,
});

/**
 * The output ends with a text.
 *
 * @example endsWith("Anything else?", { ignoreCase: true })
 */
export function endsWith(wanted: string, options: EdgeOptions = {}): Assertion {
  return edge("ends", wanted, options);
}

addDataForm(endsWith, { description: "The output ends with a text.", args: { text: v.text }, options: edgeOptions });

/** The texts count as absent too, so that a section which comes back without them is no new failure. */
export function noHeading(heading: string, find: ReturnType<typeof finder>): Verdict {
  const message = `there is no heading "${heading}"`;
  return verdictFrom([{ id: "no-heading", message }, ...findingsIn(find([]))], message);
}

/**
 * The Markdown section under a heading contains a text, or each of several.
 *
 * @example sectionContains("Risks", ["data loss", "downtime"], { any: true })
 */
export function sectionContains(
  heading: string,
  wanted: string | readonly string[],
  options: ContainsOptions = {},
): Assertion {
  v.text(heading, "sectionContains: heading");
  const texts = wantedTexts(wanted, "sectionContains: text");
  const checked = containsOptions(options, "sectionContains: options") as ContainsOptions;
  const [find, spot] = [finder(texts, checked), spotter(texts, checked)];
  const sectionsIn = (output: Output): string[] => placesIn(output).flatMap((each) => sectionsOf(each, heading));
  return {
    id: `section-contains(${oneLine(`${heading}:${texts.join(",")}`)})`,
    kind: "rule",
    params: { heading, texts, ...checked },
    findsText: true,
    check(output) {
      const sections = sectionsIn(output);
      return sections.length === 0 ? noHeading(heading, find) : find(sections);
    },
    ...(checked.any && { waysMet: (output: Output) => spot(sectionsIn(output)) }),
  };
}

addDataForm(sectionContains, {
  description: "The Markdown section under a heading contains a text.",
  args: { heading: v.text, text: wantedTexts },
  options: containsOptions,
});
