// What a token can mean in an expression.
import { isIdentifier, wordSet } from "./names.js";
import type { Token } from "./tokens.js";

const LEVELS = [
  "??",
  "||",
  "&&",
  "|",
  "^",
  "&",
  "== != === !==",
  "< > <= >= in instanceof as satisfies",
  "<< >> >>>",
  "+ -",
  "* / %",
  "**",
];

/** Of the binary operators, from 1 up. */
export const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  LEVELS.flatMap((level, index) => level.split(" ").map((operator) => [operator, index + 1] as const)),
);
export const LOGICAL = wordSet("&& || ??");
export const ASSIGNING = wordSet("= += -= *= /= %= **= <<= >>= >>>= &= |= ^= &&= ||= ??=");
export const PREFIX = wordSet("! - + ~ typeof void delete ++ --");

const OPENING = wordSet("( [ { < / /= @ class function import new super this null true false");

export function startsExpression(token: Token): boolean {
  const { kind, text } = token;
  if (kind === "string" || kind === "number" || kind === "template") return true;
  return isIdentifier(token) || OPENING.has(text) || PREFIX.has(text) || text[0] === "#";
}
