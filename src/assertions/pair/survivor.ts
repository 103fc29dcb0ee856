// How an undetected mutant is shown.
import { memoize, once, withLazy } from "../../core/basics/memo.js";
import { oneLine, shorten } from "../../core/basics/text.js";
import type { Finding } from "../../core/verdict.js";
import { type Mutant, type MutantStatus, sourceLines, textAt } from "../../formats/tool-reports/stryker-report.js";

const HOW_UNDETECTED: Partial<Record<MutantStatus, string>> = {
  survived: "survived",
  uncovered: "is not covered",
  ignored: "is switched off by a comment",
};

export const WITHHELD = "[redacted:code]";

/** A secret is often known only by what stands around it, so a piece of source is judged as part of the whole. */
export interface ShownSource {
  lines: string[];
  redact(text: string): string;
  /** Whether redaction of the whole leaves this piece as it is. */
  isKept(piece: string): boolean;
  /** Whether the code at a place holds something that its own redaction would miss. */
  isSecret(at: string): boolean;
}

export function shownSource(source: string, redactText: (text: string) => string): ShownSource {
  // Mutants share much of their text.
  const redact = memoize(redactText);
  const lines = sourceLines(source);
  const whole = lines.join("\n");
  const redacted = redact(whole);
  const isKept = (piece: string): boolean => redacted === whole || redacted.includes(piece);
  return { lines, redact, isKept, isSecret: (at) => redacted !== whole && !isKept(redact(textAt(lines, at))) };
}

const MOST_LINES = 3;
const WIDEST = 120;

/** The mutant's lines as they are and as it makes them. A long line is cut around the change. */
function diffOf(mutant: Mutant, { lines, isKept }: ShownSource): string[] | undefined {
  const [line, column, endLine, endColumn] = mutant.at.split(/[:-]/).map(Number) as [number, number, number, number];
  const [first, last] = [lines[line - 1] ?? "", lines[endLine - 1] ?? ""];
  const before = lines.slice(line - 1, endLine).join("\n");
  if (!isKept(before)) return undefined;
  const after = first.slice(0, column - 1) + mutant.replacement + last.slice(endColumn - 1);
  const indent = /^\s*/.exec(first)?.[0].length ?? 0;
  const skipped = column - indent > WIDEST - 40 ? column - 40 : 0;
  const side = (mark: string, text: string): string[] => {
    const all = text.split("\n").map((each, index) => {
      const unindented = each.slice(Math.min(indent, each.length - each.trimStart().length));
      return index === 0 && skipped > 0 ? `…${each.slice(skipped)}` : unindented;
    });
    const shown = all.length > MOST_LINES ? [...all.slice(0, MOST_LINES - 1), "…"] : all;
    return shown.map((each) => `${mark} ${shorten(each.replaceAll("\t", "  ").trimEnd(), WIDEST)}`);
  };
  return [...side("-", before), ...side("+", after)];
}

function messageOf(mutant: Mutant, file: string, { lines, redact, isSecret }: ShownSource): string {
  const snippet = (code: string): string => (isSecret(mutant.at) ? WITHHELD : shorten(oneLine(redact(code)), 70));
  const tool = file.endsWith(".py") ? "mutmut" : "Stryker";
  const how = mutant.bySetting ? `is left out of ${tool}'s run` : HOW_UNDETECTED[mutant.status];
  return `${mutant.mutator} ${how}: \`${snippet(textAt(lines, mutant.at))}\` → \`${snippet(mutant.replacement)}\``;
}

/**
 * Gives a function from a mutant of this source to its finding. Redaction is most of what a finding costs, and most
 * findings are never shown, so its words are made when they are first read.
 */
export function survivorFindings(
  file: string,
  text: string,
  redactText: (text: string) => string,
): (mutant: Mutant) => Finding {
  const source = once(() => shownSource(text, redactText));
  return (mutant) => {
    const { id, at, mutator } = mutant;
    const words = { message: () => messageOf(mutant, file, source()), diff: () => diffOf(mutant, source()) };
    return withLazy({ id, file, line: Number.parseInt(at, 10), mutator }, words) as Finding;
  };
}
