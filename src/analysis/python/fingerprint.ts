// The fingerprint of a Python file, which ignores its layout. Docstrings stay, since doctest and `__doc__` read them.
//
// FROZEN: hashes of this text are stored in users' repositories, so the text that a file gives must never change.
import type { Fingerprint } from "../fingerprint.js";
import type { Span } from "../positions.js";
import { type Token, tokenize } from "./syntax/tokens.js";

export interface PythonFingerprintOptions {
  /** The words of ordinary comments count too. */
  comments?: boolean | undefined;
  /** Finds further comments that a tool obeys, such as those that a project's coverage settings name. */
  isDirective?(comment: string): boolean;
}

export const DIRECTIVE = /pragma|\bno.?(?:cov|mutate|branch)|coding[:=]|^#!|^# *\/\/\/|\bcython:/i;
const KEYWORD =
  /^(?:and|assert|async|await|case|del|elif|else|except|for|from|if|in|is|match|not|or|raise|return|while|with|yield)$/;

/** Whether the bracket at an index opens a call's arguments or a subscript, and not a new tuple or list. */
function followsValue(tokens: readonly Token[], index: number): boolean {
  const { kind, text = "" } = tokens[index - 1] ?? {};
  return kind === "string" || (kind === "name" ? !KEYWORD.test(text) : /^[)\]}]$/.test(text));
}

/** The trailing commas that change nothing. Those of `(a,)` and `table[a,]` make a tuple. */
export function idleCommas(tokens: readonly Token[]): Set<Token> {
  const idle = new Set<Token>();
  const open: { makesTuple: boolean; commas: number; hasOwnCommas: boolean }[] = [];
  for (const [index, { kind, text }] of tokens.entries()) {
    const inner = open.at(-1);
    if (kind === "name" && inner && text === "lambda") inner.hasOwnCommas = true;
    if (kind !== "operator") continue;
    if ("([{".includes(text)) {
      const makesTuple = text !== "{" && followsValue(tokens, index) === (text === "[");
      open.push({ makesTuple, commas: 0, hasOwnCommas: false });
    } else if (text === "," && inner) inner.commas++;
    else if (")]}".includes(text) && open.pop() && inner) {
      const last = tokens[index - 1] as Token;
      if (last.text === "," && (!inner.makesTuple || (inner.commas > 1 && !inner.hasOwnCommas))) idle.add(last);
    }
  }
  return idle;
}

/** The kind of quote is left out where the string holds no quote and no backslash. */
export function spell({ kind, text }: Token): string {
  const plain = kind === "string" ? /^(\w*)('''|"""|['"])([^'"\\]*)\2$/.exec(text) : null;
  const spelled = plain ? `${plain[1]?.toLowerCase()}"${plain[3]}"` : text;
  return `${kind} ${JSON.stringify(spelled.replace(/\r\n?/g, "\n"))}`;
}

/** Gives `undefined` for text that Python would refuse to split into tokens. */
export function pythonFingerprint(text: string, options: PythonFingerprintOptions = {}): Fingerprint | undefined {
  const { tokens, comments, failure } = tokenize(text);
  // In a file that is not UTF-8, different letters are all read as U+FFFD.
  if (failure || text.includes("\uFFFD")) return undefined;
  const idle = idleCommas(tokens);
  const entries: string[] = [];
  const spans: Span[] = [];
  // A directive governs its own line, so in a statement that holds one the line breaks count.
  let statement: { entry: string; isOnNewLine: boolean }[] = [];
  let isGoverned = false;
  let [nextComment, end] = [0, 0];

  function add(entry: string, span: Span): void {
    statement.push({ entry, isOnNewLine: /[\r\n]/.test(text.slice(end, span.start)) });
    end = span.end;
  }

  for (const token of tokens) {
    for (; (comments[nextComment]?.start ?? token.start) < token.start; nextComment++) {
      const span = comments[nextComment] as Span;
      const comment = text.slice(span.start, span.end).trimEnd();
      if (DIRECTIVE.test(comment) || options.isDirective?.(comment)) {
        isGoverned = true;
        // Python reads an encoding only from the first two lines.
        const line = /coding[:=]|^#!/.test(comment) ? text.slice(0, span.start).split("\n", 3).length : "";
        add(`directive${line} ${JSON.stringify(comment)}`, span);
      } else if (options.comments) for (const word of comment.slice(1).match(/\S+/g) ?? []) add(`word ${word}`, span);
    }
    if (idle.has(token)) continue;
    add(spell(token), token);
    if (token.text !== "") spans.push({ start: token.start, end: token.end });
    if (token.kind !== "newline" && token.kind !== "end") continue;
    for (const [index, { entry, isOnNewLine }] of statement.entries())
      entries.push(isGoverned && isOnNewLine && index > 0 ? `break ${entry}` : entry);
    [statement, isGoverned] = [[], false];
  }
  return { text: entries.join("\n"), spans };
}
