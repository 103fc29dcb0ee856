// Turns the steps that coverage.py traced in a file into the ranges of it that did not run. It does not use coverage.py's
// own report, from which a project's settings and pragmas take lines out.

import { positionsIn, type Span } from "../../analysis/positions.js";
import { is, isBareConstant } from "../../analysis/python/syntax/nodes.js";
import { parsePython } from "../../analysis/python/syntax/parse.js";
import type { Def, Node } from "../../analysis/python/syntax/tree.js";
import type { Range } from "../function-tools.js";

/** A step from one line to another. Minus a function's first line stands for its entry or its exit. */
export type Arc = [from: number, to: number];

/** These leave no trace when they run. */
const isSilent = (node: Node): boolean =>
  isBareConstant(node) || is(node, "Global", "Nonlocal") || (is(node, "AnnAssign") && !node.value);

function blocksOf(node: Node): Node[] {
  const { body, handlers, orelse, finalbody, cases } = node as unknown as Record<string, Node[] | undefined>;
  return [body, handlers, orelse, finalbody, cases].flatMap((block) => block ?? []);
}

/** Gives nothing for a file that cannot be parsed. */
export function missedRanges(text: string, arcs: readonly Arc[]): Range[] | undefined {
  const file = parsePython(text, "");
  if (file.status !== "parsed") return undefined;
  const { lineAt } = file;
  const seen = new Set(arcs.flat());
  const linesOf = ({ start, end }: Span): number[] =>
    Array.from({ length: lineAt(end) - lineAt(start) + 1 }, (_, index) => lineAt(start) + index);
  const hasRun = (span: Span): boolean => linesOf(span).some((line) => seen.has(line));

  function wasCalled(def: Def, body: Span): boolean {
    const startsLine = /(?:^|[\r\n])[ \t\f]*$/.test(text.slice(def.head, body.start));
    if (startsLine && hasRun(body)) return true;
    // The module is entered at line 1 too, so only its lines can tell about a function that starts there.
    return lineAt(def.start) === 1 ? !startsLine || def.body.every(isSilent) : seen.has(-lineAt(def.start));
  }

  /** A branch that was not taken has no code of its own, so the keyword of its statement stands for it. */
  function untakenBranch(node: Node): Span[] {
    const [first] = is(node, "If", "While", "For", "match_case") ? node.body : [];
    if (!first) return [];
    const end = node.children.findLast((child) => child.end <= first.start)?.end ?? node.start;
    const head = linesOf({ start: node.start, end });
    const exits = new Set(arcs.flatMap(([from, to]) => (head.includes(from) && !head.includes(to) ? to : [])));
    return exits.size < 2 ? [{ start: node.start, end: node.start + 2 }] : [];
  }

  function missedIn(node: Node): Span[] {
    if (isSilent(node)) return [];
    if (!hasRun(node)) return [node];
    if (is(node, "FunctionDef")) {
      const body = { start: (node.body[0] as Node).start, end: node.end };
      if (!wasCalled(node, body)) return [body];
    }
    return [...untakenBranch(node), ...blocksOf(node).flatMap(missedIn)];
  }

  const positionOf = positionsIn(text);
  return file.root.body.flatMap(missedIn).map(({ start, end }) => ({ start: positionOf(start), end: positionOf(end) }));
}
