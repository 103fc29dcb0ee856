// Today's code files, as the units that recordings are kept by: each function, and each file's top level.
import { extname } from "node:path";
import { outlineOf } from "../../../analysis/languages.js";
import { type Outline, TOP_LEVEL } from "../../../analysis/outline.js";
import { firstWhere, holds, offsetsIn, type Position, positionsIn, type Span } from "../../../analysis/positions.js";
import { shortHash } from "../../../core/basics/hash.js";
import { memoize, once } from "../../../core/basics/memo.js";
import type { Ports } from "../../../core/ports.js";
import type { Range } from "../../../tools/function-tools.js";

/** A function, or the top level of a file. */
export interface Unit {
  name: string;
  /** A hash of its code. */
  code: string;
  /** It is `code`, with a number for the later ones of units that have the same code. */
  id: string;
  span: Span;
  /** The top level has no body. */
  body?: Span;
  tokens: readonly Span[];
}

export interface CodeFile {
  path: string;
  text: string;
  /** It is absent for a file that cannot be parsed, which is then one unit with a token for each line. */
  outline: Outline | undefined;
  /** The top level comes first, and the functions follow in the order of the text. */
  units(): Unit[];
  unitNamed(name: string): Unit | undefined;
  /** Gives the function that holds a span, or else the top level. */
  unitAround(span: Span): Unit;
  /** Gives one hash of all of its code, without the paths that it imports. */
  wholeHash(): string;
  positionAt(offset: number): Position;
  spanOf(range: Range): Span;
  rangeOf(span: Span): Range;
}

/** Gives a file by its path from the root. A file that does not exist is empty. */
export type CodeReader = (path: string) => CodeFile;

const spansOfLines = (text: string): Span[] =>
  Array.from(text.matchAll(/\S.*/g), ({ index, 0: line }) => ({ start: index, end: index + line.length }));

/** Gives the numbers of the first and the last of these tokens that a span touches. */
export function tokensIn(tokens: readonly Span[], { start, end }: Span): [first: number, last: number] {
  const first = firstWhere(tokens.length, (index) => (tokens[index] as Span).end > start);
  return [first, firstWhere(tokens.length, (index) => (tokens[index] as Span).start >= end) - 1];
}

/** Gives the name under which a function is stored. A method's key can be a secret. */
type Naming = (name: string) => string;

function renamed(outline: Outline | undefined, nameOf: Naming): Outline | undefined {
  if (!outline?.functions.some(({ name }) => nameOf(name) !== name)) return outline;
  return { ...outline, functions: outline.functions.map((each) => ({ ...each, name: nameOf(each.name) })) };
}

function readCode(ports: Ports, path: string, nameOf: Naming): CodeFile {
  const stored = ports.files.text(path);
  const text = stored ?? "";
  const outline = stored === undefined ? undefined : renamed(outlineOf(text, path), nameOf);
  const hash = (code: string): string => shortHash(ports, code);
  const positions = once(() => positionsIn(text));
  const offsets = once(() => offsetsIn(text));

  const units = once((): Unit[] => {
    const top = outline?.topLevel ?? { text: ports.files.hash(path), tokens: spansOfLines(text) };
    const seen = new Map<string, number>();
    const all = [{ ...top, name: TOP_LEVEL, span: { start: 0, end: text.length } }, ...(outline?.functions ?? [])];
    return all.map((unit) => {
      const code = hash(unit.text);
      const twins = seen.get(code) ?? 0;
      seen.set(code, twins + 1);
      return { ...unit, code, id: twins === 0 ? code : `${code}#${twins}` };
    });
  });
  const byName = once(() => new Map(units().map((unit) => [unit.name, unit])));

  return {
    path,
    text,
    outline,
    units,
    unitNamed: (name) => byName().get(name),
    unitAround: (span) => units().findLast((unit) => holds(unit.span, span)) ?? (units()[0] as Unit),
    wholeHash: once(() => {
      const { effects, declarations = [], exports } = outline ?? {};
      const rest = [effects?.text, declarations.map((each) => each.text), exports];
      return hash(JSON.stringify([extname(path), units().map(({ code }) => code), rest]));
    }),
    positionAt: (offset) => positions()(offset),
    spanOf: ({ start, end }) => ({ start: offsets()(start), end: offsets()(end) }),
    rangeOf: ({ start, end }) => ({ start: positions()(start), end: positions()(end) }),
  };
}

export const codeReader = (ports: Ports, nameOf: Naming = (name) => name): CodeReader =>
  memoize((path) => readCode(ports, path, nameOf));
