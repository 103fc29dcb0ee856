import { escapeRegex } from "../../../core/basics/text.js";

const PART = /\*\*\/|([?*+@!]?)\(([^()]*)\)|\{((?:[^{}]|\{[^{}]*\})*)\}|\[!?([\w.^-]+)\]|\*+|./gs;

function translate(glob: string): string {
  return glob.replace(PART, (part, sign?: string, group?: string, braced?: string, letters?: string) => {
    const choices = (group?.split("|") ?? braced?.split(/,(?![^{]*\})/))?.map(translate).join("|");
    if (sign === "!") return `(?!(?:${choices})(?:[./]|$))[^/]*`;
    if (choices !== undefined) return `(?:${choices})${sign?.replace("@", "") ?? ""}`;
    if (letters !== undefined) return part.replace("!", "^");
    if (part === "**/") return "(?:.*/)?";
    if (part.startsWith("*")) return part === "*" ? "[^/]*" : ".*";
    return part === "?" ? "[^/]" : escapeRegex(part);
  });
}

/** Compiles a regular expression from a user's configuration. One that is not valid matches nothing. */
export function regexOf(source: string): RegExp {
  try {
    return new RegExp(source);
  } catch {
    return /(?!)/;
  }
}

/** Compiles a glob as test runners read it, with `[jt]s`, `{a,b}` and groups such as `?(c|m)`. */
export const runnerGlob = (glob: string): RegExp => regexOf(`^${translate(glob.replace(/^\.\//, ""))}$`);
