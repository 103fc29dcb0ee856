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

/** The same for names and ids, in which `*` also crosses a slash. */
export const nameGlob = (pattern: string): ((name: string) => boolean) => matcher(pattern, ".");
