// Finds the parts of the files, as they are written, that a run did not execute. V8 reports on the text that it was
// given, which is either the file's own text or a compiler's output with a source map. A part counts as missed only if
// every copy of the file missed it. Where that cannot be known the file has no mask, and all of it counts as executed.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { lineStarts, positionsIn } from "../../../analysis/positions.js";
import { groupBy } from "../../../core/basics/text.js";
import { readSourceMap, type SourceMap } from "../../../formats/tool-reports/source-map.js";
import { isFile, readIfThere } from "../../../host/disk.js";
import { isOwn } from "../../../host/typescript/resolve.js";
import type { Range } from "../../function-tools.js";
import type { Script, Watched } from "./watch.js";

/** A mask has one entry for each code unit of a file's text without its byte-order mark. It is 1 where none ran. */
export type Masks = Map<string, Uint8Array | undefined>;

const BOM = /^\uFEFF/;
export const textOf = (file: string): string => readFileSync(file, "utf8").replace(BOM, "");

/** jest and vitest put a module into a function, which starts on the module's first line. */
const WRAPPER = /^(?:\(\{"Object\.<anonymous>":function\([^)]*\)\{|'use strict';async \([^)]*\)=>\{\{|\uFEFF)/;

export function addMask(masks: Masks, file: string, mask: Uint8Array | undefined): void {
  const known = masks.has(file) ? masks.get(file) : mask;
  masks.set(file, mask && known?.map((isMissed, at) => isMissed & (mask[at] ?? 0)));
}

function maskOf({ ranges }: Script, length: number): Uint8Array {
  const mask = new Uint8Array(length).fill(1);
  // An inner range comes after the one that holds it, and overrules it.
  for (const [start, end, times] of ranges.toSorted((a, b) => a[0] - b[0] || b[1] - a[1]))
    mask.fill(times > 0 ? 0 : 1, start, end);
  return mask;
}

/** Says whether code is a file's own text. Node may have blanked its types, and a runner may have added an end. */
function isInPlace(code: string, text: string): boolean {
  if (code.startsWith(text)) return true;
  for (let at = 0; at < text.length; at++) if (code[at] !== text[at] && !/[\s;()]/.test(code[at] ?? "x")) return false;
  return true;
}

/** Reads the source map that a file's code names, with absolute paths for its sources. */
export function sourceMapOf(file: string, code: string): SourceMap | undefined {
  const url = [...code.matchAll(/\/\/[#@] sourceMappingURL=([^\s"'`]+)\s*$/gm)].at(-1)?.[1];
  if (url === undefined) return undefined;
  const inline = /^data:[^,]*base64,(.*)/.exec(url)?.[1];
  const place = inline === undefined ? resolve(dirname(file), url) : file;
  const map = readSourceMap(
    inline === undefined ? (readIfThere(place) ?? "") : Buffer.from(inline, "base64").toString(),
  );
  function pathOf(source: string): string {
    const path = resolve(dirname(place), source.startsWith("file:///") ? fileURLToPath(source) : source);
    // Some compilers give a file's own path from another folder, or with a query.
    const tail = source.replace(/\?.*/s, "").replace(/^\/?/, "/");
    return !isFile(path) && file.replaceAll("\\", "/").endsWith(tail) ? file : path;
  }
  return map && { ...map, sources: map.sources.map((source) => ({ ...source, path: pathOf(source.path) })) };
}

/** A place in a source, and the number of the stretch of missed code that came from it. That is 0 if the code ran. */
type Point = [offset: number, stretch: number];

/**
 * A map gives only points. A missed point reaches to the next one if both lie in one stretch of missed code. Otherwise
 * it reaches no further than the end of its line and the closing brackets after that.
 */
function maskFrom(points: readonly Point[], text: string): Uint8Array {
  const stretches = new Map<number, number>();
  for (const [offset, stretch] of points) if (stretches.get(offset) !== 0) stretches.set(offset, stretch);
  const sorted = [...stretches].sort(([a], [b]) => a - b);
  const mask = new Uint8Array(text.length);
  for (const [index, [offset, stretch]] of sorted.entries()) {
    if (stretch === 0) continue;
    const [next = text.length, nextStretch] = sorted[index + 1] ?? [];
    const rest = /^.*[\s)\]};,]*/.exec(text.slice(offset, next))?.[0] ?? "";
    mask.fill(1, offset, nextStretch === stretch ? next : offset + rest.length);
  }
  return mask;
}

export const isSameText = (a: string, b: string): boolean =>
  a.replace(/[\r\uFEFF]/g, "").trimEnd() === b.replace(/[\r\uFEFF]/g, "").trimEnd();

/** Carries the mask of generated code over to the project's files from which it was made. */
export function throughMap(code: string, mask: Uint8Array, { sources, mappings }: SourceMap): Masks {
  const starts = lineStarts(code);
  const stretchAt = new Uint32Array(mask.length);
  for (let at = 0, stretch = 0; at < mask.length; at++) {
    if (mask[at] && !mask[at - 1]) stretch++;
    if (mask[at]) stretchAt[at] = stretch;
  }
  const masks: Masks = new Map();
  const bySource = groupBy(mappings, ({ source }) => String(source));
  for (const [index, { path, text: compiled }] of sources.entries()) {
    if (!isOwn(path) || !isFile(path)) continue;
    const [text, own] = [textOf(path), bySource.get(String(index)) ?? []];
    const sourceStarts = lineStarts(text);
    const points = own.map(
      ({ line, column, sourceLine, sourceColumn }): Point => [
        (sourceStarts[sourceLine] ?? Number.NaN) + sourceColumn,
        stretchAt[(starts[line] ?? Number.NaN) + column] ?? 0,
      ],
    );
    const fits = isSameText(compiled ?? text, text) && points.every(([offset]) => offset >= 0);
    // A map of whole lines cannot tell two functions on one line apart, so it shows nothing as missed.
    const hasColumns = own.some(({ sourceColumn }) => sourceColumn > 0);
    addMask(masks, path, fits ? maskFrom(hasColumns ? points : [], text) : undefined);
  }
  return masks;
}

/** vitest makes an empty module of a component's styles, under the component's own path. */
const isStyles = ({ path, text = "" }: Script): boolean =>
  /\.(?:vue|svelte)$/.test(path) && /^(?:.*\n)?.*(?:\.default|_default__) = "";?\s*(?:\/\/#|\}\}$)/.test(text);

function masksOfScript(script: Script): Masks {
  const { path, text: wrapped = "" } = script;
  const skipped = WRAPPER.exec(wrapped)?.[0].length ?? 0;
  const [code, mask] = [wrapped.slice(skipped), maskOf(script, wrapped.length).subarray(skipped)];
  const text = textOf(path);
  if (isInPlace(code, text)) return new Map([[path, mask.subarray(0, text.length)]]);
  const map = sourceMapOf(path, code);
  // A map in a file of its own belongs to the text on disk, which is not the text that ran.
  const isFresh = /sourceMappingURL=data:/.test(code.slice(code.lastIndexOf("sourceMappingURL=")));
  return map && isFresh ? throughMap(code, mask, map) : new Map();
}

/**
 * Gives the masks that the copies of one loaded file lead to. They are of other files only where a compiler has read
 * the file's own source map.
 */
export function masksOfFile(file: string, { scripts, unmeasured }: Watched): Masks {
  const copies = scripts
    .filter(({ path }) => path === file)
    .filter((script) => !isStyles(script))
    .map(masksOfScript);
  if (unmeasured.has(file) || copies.length === 0 || copies.some(({ size }) => size === 0))
    return new Map([[file, undefined]]);
  const masks: Masks = new Map();
  for (const [path, mask] of copies.flatMap((copy) => [...copy])) addMask(masks, path, mask);
  return masks;
}

/** Gives the missed ranges of a file. Those with only white space between them are joined, and none starts or ends with it. */
export function rangesOf(file: string, mask: Uint8Array): Range[] {
  const written = readFileSync(file, "utf8");
  const [positionAt, shift] = [positionsIn(written), Number(BOM.test(written))];
  const spans: [start: number, end: number][] = [];
  let isOpen = false;
  for (const { index } of written.matchAll(/\S/g)) {
    const isMissed = mask[index - shift] === 1;
    if (isMissed) spans.push([isOpen ? (spans.pop() as [number, number])[0] : index, index + 1]);
    isOpen = isMissed;
  }
  return spans.map(([start, end]) => ({ start: positionAt(start), end: positionAt(end) }));
}
