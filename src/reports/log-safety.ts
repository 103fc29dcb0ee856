// A CI runner obeys a line of its log that starts with `::name`, or has `##[` anywhere.

/** GitHub's runner skips white space first, and its comparison may pass over characters that have no width. */
const FIRST_COLON = /^[\s\p{C}\p{M}]*:(?=[\p{C}\p{M}]*:[\p{C}\p{M}]*[a-z])/iu;

/** Compiling that pattern takes milliseconds, and few texts have two colons with nothing plain between them. */
const TWO_COLONS = /:[^ -~]*:/;

function defused(text: string, colon: string, bracket: string): string {
  const mend = (line: string): string => line.replace(FIRST_COLON, (start) => start.slice(0, -1) + colon);
  const mended = TWO_COLONS.test(text) ? text.replace(/[^\r\n]+/g, mend) : text;
  return mended.replace(/(##(?:vso)?)\[/gi, `$1${bracket}`);
}

export const textForLog = (text: string): string => defused(text, ": ", " [");

/** These two still parse to the same values. */
export const jsonForLog = (text: string): string => defused(text, "\\u003a", "\\u005b");
export const xmlForLog = (text: string): string => defused(text, "&#58;", "&#91;");
