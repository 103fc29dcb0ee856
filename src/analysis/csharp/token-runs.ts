// Small questions about a run of tokens.
import type { Token } from "./tokens.js";

export type Run = readonly Token[];

/** With one space between tokens, so that layout and comments do not count. */
export const spelled = (run: Run): string =>
  run.map(({ kind, text, inside }) => (kind === "group" ? `${text} ${spelled(inside)} )` : text)).join(" ");

export const flat = (run: Run): Token[] => run.flatMap((token) => [token, ...flat(token.inside)]);

export const has = (run: Run, words: RegExp): boolean =>
  run.some(({ kind, text, inside }) => (kind === "word" ? words.test(text) : has(inside, words)));

/** The index behind the list of type arguments that starts at `index`, or `index` itself where none does. */
export function behindTypeArguments(run: Run, index: number): number {
  if (run[index]?.text !== "<") return index;
  for (let at = index, depth = 0; at < run.length && at < index + 200; at++) {
    const { kind, text } = run[at] as Token;
    if (text === "<") depth++;
    else if (text === ">" && --depth === 0) return at + 1;
    else if (kind !== "word" && !/^(?:[>.,?*([]|::)$/.test(text)) break;
  }
  return index;
}

/** At its commas, but not at those between type arguments. */
export function split(run: Run): Run[] {
  const parts: Run[] = [];
  let from = 0;
  for (let at = 0; at < run.length; at = Math.max(at + 1, behindTypeArguments(run, at))) {
    if (run[at]?.text !== ",") continue;
    parts.push(run.slice(from, at));
    from = at + 1;
  }
  return from < run.length ? [...parts, run.slice(from)] : parts;
}

export const isLiteral = (run: Run | undefined): boolean => {
  const [only, ...more] = run?.[0]?.text === "-" ? run.slice(1) : (run ?? []);
  if (!only || more.length > 0) return false;
  return only.kind === "word" ? /^(?:true|false|null)$/.test(only.text) : only.kind !== "group" && !only.inside.length;
};

export function numberOf(run: Run | undefined): number | undefined {
  if (!run || !isLiteral(run) || run.at(-1)?.kind !== "number") return undefined;
  const digits = (run.at(-1) as Token).text.replaceAll("_", "");
  const value = Number(digits.replace(/^0x/i.test(digits) ? /[ul]+$/i : /[ulfdm]+$/i, ""));
  return run.length > 1 ? -value : value;
}
