// Reads a source map: https://tc39.es/ecma426/
import { isRecord, parseJson } from "../../core/basics/json.js";

/** A place in generated code, and the place in a source from which it came. Lines and columns start at 0. */
export interface Mapping {
  line: number;
  column: number;
  /** An index into `sources`. */
  source: number;
  sourceLine: number;
  sourceColumn: number;
}

export interface SourceMap {
  /** Each path or URL is relative to the map. `text` is the source as it was compiled, if the map holds that. */
  sources: { path: string; text: string | undefined }[];
  mappings: Mapping[];
}

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** Decodes signed numbers of five bits to a digit, in which the sixth bit says that another digit follows. */
function numbersIn(segment: string): number[] {
  const numbers: number[] = [];
  let [value, shift] = [0, 0];
  for (const character of segment) {
    const digit = DIGITS.indexOf(character);
    value += (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
    [value, shift] = [0, 0];
  }
  return numbers;
}

function decode(encoded: string): Mapping[] {
  const mappings: Mapping[] = [];
  let [source, sourceLine, sourceColumn] = [0, 0, 0];
  for (const [line, segments] of encoded.split(";").entries()) {
    let column = 0;
    for (const segment of segments.split(",")) {
      const [right = 0, next, down = 0, sourceRight = 0] = numbersIn(segment);
      column += right;
      if (next === undefined) continue;
      source += next;
      sourceLine += down;
      sourceColumn += sourceRight;
      mappings.push({ line, column, source, sourceLine, sourceColumn });
    }
  }
  return mappings;
}

/** Gives nothing for a text that is no plain source map. */
export function readSourceMap(json: string): SourceMap | undefined {
  const map = parseJson(json)?.value;
  if (!isRecord(map) || !Array.isArray(map.sources) || typeof map.mappings !== "string") return undefined;
  const prefix = typeof map.sourceRoot === "string" ? map.sourceRoot.replace(/([^/])$/, "$1/") : "";
  const texts: unknown[] = Array.isArray(map.sourcesContent) ? map.sourcesContent : [];
  const sources = map.sources.map((path, index) => {
    const text = texts[index];
    return { path: `${prefix}${path}`, text: typeof text === "string" ? text : undefined };
  });
  return { sources, mappings: decode(map.mappings) };
}
