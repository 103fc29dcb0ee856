// How a detector is written, and how a text is searched with it. Every pattern must run in linear time: it has bounded
// repeats, or a look-behind that lets it start only at the beginning of a run of its own characters.

export interface Detector {
  /** The word in the marker, as in `[redacted:email]`. */
  type: string;
  /** A pattern with the `g` flag. If it has a group named `hide`, that must end the match, and only it is hidden. */
  pattern: RegExp;
  /** A small pattern that every match contains. It is tried first, so that most runs never compile the large one. */
  cue?: RegExp | undefined;
  /** Checks a match further, as by its checksum. */
  accepts?: (found: string) => boolean;
  /** Says whether a whole JSON value is of this type because of the key that it stands under. */
  member?: (key: string, value: string) => boolean;
  /** Rules out a harmless match. It also gets up to `CONTEXT` characters from each side of the match. */
  unless?: (found: string, before: string, after: string) => boolean;
  /** Marks a detector that came with the second revision of the rules. */
  since?: 2;
}

export interface Span {
  start: number;
  end: number;
  type: string;
}

export const CONTEXT = 60;

/** `lead` is what stands before the text, such as its key in JSON. It is context, and is not searched. */
export function findSpans(text: string, detectors: readonly Detector[], lead = ""): Span[] {
  const spans: Span[] = [];
  for (const { type, pattern, cue, accepts, unless } of detectors) {
    if (cue?.test(text) === false) continue;
    // This avoids `matchAll`, which copies the pattern and so compiles it again for each text.
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      if (match[0] === "") pattern.lastIndex += (text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1;
      const found = match.groups?.hide ?? match[0];
      const end = match.index + match[0].length;
      const start = end - found.length;
      if (found === "" || accepts?.(found) === false) continue;
      const before = (lead + text.slice(Math.max(0, start - CONTEXT), start)).slice(-CONTEXT);
      if (!unless?.(found, before, text.slice(end, end + CONTEXT))) spans.push({ start, end, type });
    }
  }
  return spans;
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", '"': '"', "/": "/", "\\": "\\" };

/**
 * Finds spans as if backslash escapes were decoded, since logs quote JSON, and in `\nsk-…` a key seems to start
 * inside a word. Positions are those of the text as given.
 */
export function findEscapedSpans(text: string, detectors: readonly Detector[], lead = "", levels = 3): Span[] {
  if (levels === 0 || !text.includes("\\")) return findSpans(text, detectors, lead);
  const origin = new Uint32Array(text.length + 1);
  let length = 0;
  const decoded = text.replace(/\\u([0-9a-fA-F]{4})|\\([nrt"/\\])|[^\\]+|\\/g, (part, hex, letter, at: number) => {
    const piece = hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[letter] ?? part);
    for (let i = 0; i < piece.length; i++) origin[length++] = at + i;
    return piece;
  });
  origin[length] = text.length;
  return findEscapedSpans(decoded, detectors, lead, length === text.length ? 0 : levels - 1).map(
    ({ start, end, type }) => ({
      start: origin[start] as number,
      end: origin[end] as number,
      type,
    }),
  );
}
