// Turns the ranges of a file that a test did not run into the list of the units that it did.
import { TOP_LEVEL } from "../../../analysis/outline.js";
import { holds, type Span } from "../../../analysis/positions.js";
import { type Hasher, shortHash } from "../../../core/basics/hash.js";
import type { Range } from "../../../tools/function-tools.js";
import { type CodeFile, tokensIn, type Unit } from "./code.js";

/**
 * Says whether the missed ranges show that a function was never entered. One range must hold the first token inside its
 * body, and either the end of its head or the rest of the body. The last token is not asked for, since a source map
 * often gives it to the code that follows.
 */
function isIdle({ text }: CodeFile, tokens: readonly Span[], body: Span, missed: readonly Span[]): boolean {
  const [first, last] = tokensIn(tokens, body);
  const isBlock = text[body.start] === "{" && text[body.end - 1] === "}" && last - first > 1;
  const [from, to] = isBlock ? [first + 1, last - 1] : [first, last];
  const isMissed = (a: number, b: number): boolean =>
    missed.some((span) => holds(span, { start: tokens[a]?.start ?? body.start, end: tokens[b]?.end ?? body.end }));
  const head = tokens[first - 1];
  // The body of `(a) => (b) => a + b` is missed as a whole even where the outer function ran.
  const mayBeFunction =
    !isBlock &&
    head &&
    text.slice(head.start, head.end) === "=>" &&
    /=>|function/.test(text.slice(body.start, body.end));
  return (
    (head !== undefined && isMissed(first - 1, from)) || (!mayBeFunction && isMissed(from, Math.max(from, to - 1)))
  );
}

/** Gives the names of the units that ran. One with parts that did not run has `:` and a hash of those after its name. */
export function executedUnits(ports: Hasher, file: CodeFile, ranges: readonly Range[]): string[] {
  const missed = ranges.map(file.spanOf);
  const [top, ...functions] = file.units() as [Unit, ...Unit[]];
  const idle = functions.filter(({ tokens, body }) => isIdle(file, tokens, body as Span, missed));

  function entryOf({ name, tokens }: Unit, spans: readonly Span[]): string[] {
    const parts = spans.map((span) => tokensIn(tokens, span)).filter(([first, last]) => first <= last);
    if (parts.length === 0) return name === TOP_LEVEL ? [] : [name];
    return [`${name}:${shortHash(ports, [...new Set(parts.map(String))].sort().join(" ")).slice(0, 6)}`];
  }

  // The range of an idle function may take in tokens around it, which say nothing about the top level.
  const outside = missed.filter(
    ({ start, end }) => !idle.some(({ span }) => start < span.end && span.start < end && end <= span.end + 1),
  );
  const entered = functions.filter((unit) => !idle.includes(unit));
  return [...entryOf(top, outside), ...entered.flatMap((unit) => entryOf(unit, missed))];
}
