import { isInputError } from "../core/basics/errors.js";
import { isRecord, type Json } from "../core/basics/json.js";
import { stopAt } from "./decode.js";
import { readJsonc } from "./jsonc.js";

export interface JsonLine {
  line: number;
  value: Json;
}

const ONE_ARRAY =
  "the file is one JSON array, not JSON Lines. Name it .json, or drop the outer [ ] and put each item on one line.";
const PRETTY_PRINTED =
  "a value goes on past its line, as in pretty-printed JSON. Put each value on one line (jq -c . does that).";

function holdsNoValue(content: string): boolean {
  if (content === "" || content.startsWith("#") || content.startsWith("//")) return true;
  return content.startsWith("/*") && content.indexOf("*/", 2) === content.length - 2;
}

/** What the text is instead, where the first of `lines` does not read because its value goes on below. */
function otherLayout(lines: string[], isFirstValue: boolean): string | undefined {
  const [first = "", second = ""] = lines;
  const content = first.trim();
  if (isFirstValue && /^\[\s*(?:\{|$)/.test(content) && !/\],?$/.test(content)) return ONE_ARRAY;
  const goesOn = /^[[{]$/.test(content) || (/[[{,]$/.test(content) && /^\s*"/.test(second));
  return goesOn ? PRETTY_PRINTED : undefined;
}

/** One JSON value a line. Blank lines, comment lines and a comma after a value are passed over. */
export function readJsonLines(text: string): JsonLine[] {
  const lines = text.split(/\r\n?|\n/);
  const values: JsonLine[] = [];
  for (const [index, content] of lines.entries()) {
    if (holdsNoValue(content.trim())) continue;
    const line = index + 1;
    try {
      values.push({ line, value: readJsonc(content, { firstLine: line, finalComma: true }) });
    } catch (error) {
      const layout = isInputError(error) && otherLayout(lines.slice(index, index + 2), values.length === 0);
      if (layout) stopAt(line, layout);
      throw error;
    }
  }
  // A minified array is also a valid line, and would pass for a single case.
  const [only] = values;
  if (values.length === 1 && Array.isArray(only?.value) && only.value.every(isRecord)) {
    stopAt(only.line, ONE_ARRAY);
  }
  return values;
}
