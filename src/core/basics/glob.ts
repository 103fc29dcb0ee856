// Glob patterns for paths, and for the names of suites, cases and assertions.

import { sha256 } from "./sha256.js";
import { escapeRegex } from "./text.js";

export const isGlob = (pattern: string): boolean => /[*?{]/.test(pattern);

function translate(pattern: string, anyChar: string): string {
  return pattern.replace(/\*\*\/|\*+|\?|\{([^{}]*,[^{}]*)\}|[^*?{]+|\{/g, (part, choices?: string) => {
    if (choices !== undefined) {
      const translated = choices.split(",").map((choice) => translate(choice, anyChar));
      return `(?:${translated.join("|")})`;
    }
    if (part === "**/") return "(?:.*/)?";
    if (part.startsWith("*")) return part === "*" ? `${anyChar}*` : ".*";
    return part === "?" ? anyChar : escapeRegex(part);
  });
}

function matcher(pattern: string, anyChar: string): (text: string) => boolean {
  const expression = new RegExp(`^${translate(pattern, anyChar)}$`, "s");
  return (text) => text === pattern || expression.test(text);
}

/** Matches paths with `*`, `**`, `?` and `{a,b}`. Brackets are plain characters, as in `pages/[id].ts`. */
export const pathGlob = (pattern: string): ((path: string) => boolean) => matcher(pattern, "[^/]");

/** Matches an id or a tag with the name that the user typed. A redacted id ends in a hash of that name. */
export const isNamed =
  (given: string) =>
  (name: string): boolean =>
    name === given || (name.includes("[redacted:") && name.endsWith(`~${sha256(given).slice(0, 12)}`));

/** Matches names and ids as `pathGlob` matches paths, except that `*` and `?` also match a slash. */
export function nameGlob(pattern: string): (name: string) => boolean {
  const [matches, isIt] = [matcher(pattern, "."), isNamed(pattern)];
  return (name) => matches(name) || isIt(name);
}
