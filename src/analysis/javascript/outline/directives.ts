// The comments that tools obey. One that mutation or coverage tools obey counts as a mark on each token that it
// governs, so it changes the text of just the functions that it covers. Frozen: see ../../outline.ts.
import { once } from "../../../core/basics/memo.js";
import { positionsIn, type Span } from "../../positions.js";
import { spellComment } from "../fingerprint/comments.js";
import type { Parsed } from "../syntax/parse.js";
import { walk } from "../syntax/walk.js";
import { indexAt } from "./words.js";

export interface Directives {
  /** The marks on each word, by its index. The list is empty if the file has none. */
  marks: string[];
  /** The comments that set how the whole file is compiled or run. */
  pragmas: string[];
}

const STRYKER = /^\/[/*]\s?Stryker (disable|restore)( next-line)? ([a-zA-Z, ]+)/;
const COVERAGE = /\b(?:(?:[cv]8|istanbul)\s+ignore|node:coverage(?:\s+ignore)?)\s+(\w+)(?:\s+(\d+))?/;
const PRAGMA = /@(?:(?:jest|vitest)-environment|jsx)/;
const ANY = /Stryker|ignore|node:coverage|-environment|@jsx/;

/** The Stryker mutators that are off after a comment. `-name` is one that is on although `all` are off. */
function disabledAfter(before: readonly string[], action: string, names: readonly string[]): string[] {
  if (names.includes("all")) return action === "disable" ? ["all"] : [];
  const others = before.filter((each) => !names.includes(each.replace("-", "")));
  if (before.includes("all")) return action === "disable" ? others : [...others, ...names.map((name) => `-${name}`)];
  return action === "disable" ? [...others, ...names] : others;
}

export function directivesOf({ program, tokens, comments }: Parsed, text: string, spans: readonly Span[]): Directives {
  const marks: string[] = [];
  const pragmas: string[] = [];
  if (!ANY.test(text)) return { marks, pragmas };
  const positions = once(() => positionsIn(text));
  const lineOf = (offset: number): number => positions()(offset).line;
  /** For each offset at which nodes start, where the largest of them ends. */
  const nodeEnds = once(() => {
    const ends = new Map<number, number>();
    walk(program, (node) => node === program || ends.has(node.start) || ends.set(node.start, node.end));
    return ends;
  });

  function mark(start: number, end: number, words: string): void {
    if (words === "") return;
    for (let at = indexAt(spans, start); (spans[at]?.start ?? end) < end; at++)
      marks[at] = `${marks[at] ?? ""}${JSON.stringify(words)}@`;
  }

  function markLines(from: number, count: number, words: string): void {
    const { line, column } = positions()(from);
    let last = indexAt(spans, from);
    while (last < spans.length && lineOf((spans[last] as Span).start) < line + count) last++;
    mark(from - column + 1, spans[last]?.start ?? text.length, words);
  }

  let disabled = { from: 0, names: [] as string[] };
  /** Where each coverage tool's ignored stretch began. */
  const ignored = new Map<string, number>();
  for (const comment of comments) {
    const written = text.slice(comment.start, comment.end);
    if (!ANY.test(written)) continue;
    if (PRAGMA.test(written)) {
      const lines = spellComment(comment, text);
      // Jest reads only a file's first comment.
      pragmas.push(comment === comments[0] && indexAt(tokens, comment.start) === 0 ? `first ${lines}` : lines);
    }
    const next = tokens[indexAt(tokens, comment.end)];
    const [rule, action = "", nextLine, list = ""] = STRYKER.exec(written) ?? [];
    // Stryker reads only a comment that stands before a node, so not one at the end of a block.
    if (rule && next && (nodeEnds().has(next.start) || next.text === "(")) {
      const names = list.split(",").map((name) => name.trim().toLowerCase());
      if (nextLine) markLines(next.start, 1, `${action} ${names}`);
      else {
        mark(disabled.from, comment.start, disabled.names.join());
        disabled = { from: comment.start, names: disabledAfter(disabled.names, action, names) };
      }
    }
    const [hint, scope, count = "1"] = COVERAGE.exec(written) ?? [];
    if (hint === undefined) continue;
    const tool = hint.split(/\s/)[0] as string;
    if (scope === "file") mark(0, text.length, hint);
    else if (scope === "start" || scope === "disable") ignored.set(tool, ignored.get(tool) ?? comment.start);
    else if (scope === "stop" || scope === "end" || scope === "enable") {
      mark(ignored.get(tool) ?? comment.start, comment.start, tool);
      ignored.delete(tool);
    } else {
      // Some tools ignore the next node, and others the next lines.
      if (next) mark(next.start, nodeEnds().get(next.start) ?? next.end, hint);
      if (tool !== "istanbul") markLines(comment.start, Number(count) + 1, `lines ${hint}`);
    }
  }
  mark(disabled.from, text.length, disabled.names.join());
  for (const [tool, from] of ignored) mark(from, text.length, tool);
  return { marks, pragmas };
}
