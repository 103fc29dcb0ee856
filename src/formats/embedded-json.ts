import { type Json, parseJson } from "../core/basics/json.js";

const CLOSERS: Record<string, string> = { "{": "}", "[": "]" };

/** The index after the bracket that closes the one at `start`, or where the attempt broke down. */
export function scanBrackets(text: string, start: number): { end: number; isClosed: boolean } {
  const open: string[] = [];
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const char = text.charAt(at);
    if (inString) {
      if (char === "\\") at++;
      else if (char === '"') inString = false;
      else if (char === "\n") return { end: at, isClosed: false };
    } else if (char === '"') inString = true;
    else if (char === "{" || char === "[") open.push(CLOSERS[char] as string);
    else if (char === "}" || char === "]") {
      if (open.pop() !== char) return { end: at + 1, isClosed: false };
      if (open.length === 0) return { end: at + 1, isClosed: true };
    } else if (!/[\s\d,:.+\-truefalsnE]/.test(char)) return { end: at, isClosed: false };
  }
  return { end: text.length, isClosed: false };
}

/** The outermost JSON objects and arrays in prose. A whole value inside a broken one does not count. */
export function embeddedJson(text: string): Json[] {
  const found: Json[] = [];
  const opening = /[[{]/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const { end, isClosed } = scanBrackets(text, match.index);
    const parsed = isClosed ? parseJson(text.slice(match.index, end)) : undefined;
    if (parsed) found.push(parsed.value);
    opening.lastIndex = end;
  }
  return found;
}
