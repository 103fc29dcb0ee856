// The canonical text of any stretch of a Python file. It has the tokens, the depth of each statement and the pragmas.
//
// FROZEN: hashes of these texts are stored in users' repositories.
import { firstWhere, type Span } from "../../positions.js";
import { DIRECTIVE, idleCommas, spell } from "../fingerprint.js";
import type { Parsed } from "../syntax/parse.js";

/** A token or a pragma. */
export interface Word extends Span {
  text: string;
  /** The first token of a statement's line has the number of blocks around it. */
  depth?: number | undefined;
  isPragma?: true;
}

const indexAt = (list: readonly Word[], offset: number): number =>
  firstWhere(list.length, (index) => (list[index] as Word).start >= offset);

export function wordsOf({ text, tokens, comments, lineAt }: Parsed) {
  const idle = idleCommas(tokens);
  const words: Word[] = [];
  let [depth, isFirst] = [0, true];
  for (const token of tokens) {
    const { kind, start, end } = token;
    depth += Number(kind === "indent") - Number(kind === "dedent");
    if (token.text !== "" && !idle.has(token))
      words.push({
        start,
        end,
        text: kind === "string" ? spell(token) : token.text,
        depth: isFirst ? depth : undefined,
      });
    isFirst = token.text === "";
  }
  // A pragma governs its own line, so it also says how many tokens stand there.
  const pragmas = comments.flatMap((span): Word[] => {
    const comment = text.slice(span.start, span.end).trimEnd();
    if (!DIRECTIVE.test(comment)) return [];
    const governed = indexAt(words, span.start) - indexAt(words, text.lastIndexOf("\n", span.start) + 1);
    return [{ ...span, text: `${JSON.stringify(comment)}${governed}`, isPragma: true }];
  });
  const all = [...words, ...pragmas].sort((a, b) => a.start - b.start);

  /** Gives the words of a span, with a pragma that ends its last line, less those in the `dropped` spans. */
  function within(span: Span, dropped: readonly Span[] = []): Word[] {
    const [first, end] = [indexAt(all, span.start), indexAt(all, span.end)];
    const hasLastPragma = all[end]?.isPragma && lineAt(all[end].start) === lineAt(span.end);
    const own = all.slice(first, hasLastPragma ? end + 1 : end);
    const isGone = new Uint8Array(own.length);
    for (const each of dropped) isGone.fill(1, indexAt(own, each.start), indexAt(own, each.end));
    return own.filter((_, index) => !isGone[index]);
  }

  /** Widens the span of an annotation to take in its parentheses and the `:` or `->` before it. */
  function withIntroducer({ start, end }: Span): Span {
    let [first, last] = [indexAt(words, start) - 1, indexAt(words, end) - 1];
    for (; text[(words[first] as Word).start] === "("; first--) last++;
    return { start: (words[first] as Word).start, end: (words[last] as Word).end };
  }

  return { within, withIntroducer, pragmas };
}

/** Depths count from the first word, so a function has the same text wherever it stands. */
export function canonicalText(words: readonly Word[]): string {
  const base = words[0]?.depth ?? 0;
  return words.map(({ text, depth }) => (depth === undefined ? text : `\n${depth - base} ${text}`)).join(" ");
}

export const tokensAmong = (words: readonly Word[]): Span[] =>
  words.flatMap(({ start, end, isPragma }) => (isPragma ? [] : { start, end }));
