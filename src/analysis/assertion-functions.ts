// Matches calls against a suite's `assertionFunctions`, the user's own functions that count as assertions.
import { escapeRegex } from "../core/basics/text.js";

/**
 * Gives one pattern for all names, if there are any. A name matches the end of a dotted path, and `*` matches within
 * one part of it.
 */
export function listedPattern(names: readonly string[]): RegExp | undefined {
  const choices = names.map((name) => name.split(/\*+/).map(escapeRegex).join("[^.]*"));
  return names.length > 0 ? new RegExp(`(?:^|\\.)(?:${choices.join("|")})$`) : undefined;
}
