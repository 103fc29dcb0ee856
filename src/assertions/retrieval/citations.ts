// Checks that an answer cites its sources, and that each of them was really retrieved.
import { type Json, parseJson } from "../../core/basics/json.js";
import * as v from "../../core/basics/validate.js";
import { unevaluable } from "../../core/verdict.js";
import { verdictFrom } from "../findings.js";
import { textBeside } from "../from-output.js";
import { addDataForm } from "../output/data-form.js";
import { type Assertion, stringsIn } from "../output/output.js";
import { passageId, retrieved } from "./passages.js";

export interface CitationOptions {
  /** Finds the citations, in place of square brackets. Its first group, or else the whole match, is the id. */
  pattern?: v.Pattern;
}

const citationOptions = v.shape({ pattern: v.optional(v.regex) });

/**
 * Matches what stands in square brackets, as group 1. The branches before that pass over what only looks like a
 * citation: code, a check box, a marker of redaction, and a link whose text is no number.
 */
export const CITATION =
  /```[\s\S]*?```|`[^`\n]*`|\[[ xX]\]|\[redacted:[\w-]+\]|\[(?!\d+\])[^[\]\n]*\]\(|[[【]\^?([^[\]【】\n]+)[\]】]/g;

function citationsIn(text: string, pattern: RegExp | undefined): string[] {
  if (!pattern) return [...text.matchAll(CITATION)].flatMap(([, inside]) => inside ?? []);
  return [...text.matchAll(new RegExp(pattern, `${pattern.flags}g`))].map(([whole, group]) => group ?? whole);
}

/** Gives the names by which the passages can be cited: their ids, and their positions unless an id is a number. */
function namesOf(passages: readonly Json[]): Set<string> {
  const ids = passages.flatMap((passage) => passageId(passage) ?? []);
  const positions = ids.some((id) => /^\d+$/.test(id)) ? [] : passages.map((_, index) => String(index + 1));
  return new Set([...ids, ...positions]);
}

/** A citation names one passage, as `2` and `Source: faq` do, or several, as `1, 3` and `2-4` do. */
function isRetrieved(citation: string, names: ReadonlySet<string>): boolean {
  function isKnown(name: string): boolean {
    const bare = name.replace(/^(?:source|passage|document|doc)s?[ :#]*/i, "");
    const ends = /^(\d+) ?[-–] ?(\d+)$/.exec(bare)?.slice(1);
    return names.has(name) || (ends ?? [bare]).every((each) => names.has(each));
  }
  return isKnown(citation.trim()) || citation.split(/[,;]/).every((name) => isKnown(name.trim()));
}

/**
 * The answer cites a passage, and every citation names one that was retrieved. It reads citations such as `[1]` and
 * `[returns-1]` in text. Aimed at a list, it takes each item for a citation.
 *
 * @example at("answer", hasCitations("{{output.context}}"))
 */
export function hasCitations(context: string, options: CitationOptions = {}): Assertion {
  const passages = retrieved(context, "hasCitations: context");
  const { pattern } = citationOptions(options, "hasCitations: options");
  return {
    id: "has-citations",
    kind: "rule",
    params: { context: passages.written, pattern },
    check(output) {
      const names = namesOf(passages.read(output));
      const answer = textBeside(output, passages.paths);
      const data = parseJson(answer)?.value ?? answer;
      const citations =
        Array.isArray(data) && !pattern
          ? data.map(passageId)
          : stringsIn(data).flatMap((text) => citationsIn(text, pattern));
      if (citations.includes(undefined))
        return unevaluable("malformed", `citation ${citations.indexOf(undefined) + 1} has no id`);
      const findings = citations.flatMap((citation, index) =>
        isRetrieved(citation as string, names)
          ? []
          : [{ id: "not-retrieved", message: `citation ${index + 1} names no retrieved passage` }],
      );
      return verdictFrom([
        ...(names.size === 0 ? [{ id: "no-context", message: "nothing was retrieved" }] : []),
        ...(citations.length === 0 ? [{ id: "uncited", message: "there is no citation" }] : findings),
      ]);
    },
  };
}

addDataForm(hasCitations, {
  description: "The answer cites a passage, and every citation names one that was retrieved.",
  args: { context: retrieved },
  options: citationOptions,
  fromOutput: ["context"],
});
