// The texts that a judge is shown beside the output: a reference, a context or a question.
import { CallError } from "../../core/basics/errors.js";
import { canonical, comparableJson, isRecord, type Json } from "../../core/basics/json.js";
import { present, refine, reject } from "../../core/basics/validate.js";
import { placeholderOf, type Template, templateOf, valueIn } from "../from-output.js";
import type { Path } from "../json-path.js";
import type { Output } from "../output/output.js";
import { textKeyOf } from "../retrieval/passages.js";

function isBlank(value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  if (Array.isArray(value) || isRecord(value)) return Object.values(value).every(isBlank);
  return value === null;
}

/** Writes a list of passages with blank lines between them, and other data as JSON. */
export function asText(data: Json): string {
  const parts = [data].flat();
  return parts.every((part) => typeof part === "string") ? parts.join("\n\n") : canonical(data);
}

/** Gives a value as text, unless it is empty. */
export function textOf(value: unknown): string | undefined {
  const data = comparableJson(value);
  return isBlank(data) ? undefined : asText(data);
}

/** A passage whose text is blank is empty, whatever id or score it has. */
function isEmpty(retrieved: Json): boolean {
  if (Array.isArray(retrieved)) return retrieved.every(isEmpty);
  const key = textKeyOf(retrieved);
  return isBlank(key !== undefined && isRecord(retrieved) ? retrieved[key] : retrieved);
}

/** Throws where the output is empty at all of these paths. A judge with nothing to go by might well say yes. */
export function requireContent(output: Output, paths: readonly Path[]): void {
  if (paths.length === 0 || !paths.every((at) => isEmpty(valueIn(output, at)))) return;
  const verb = paths.length === 1 ? "is" : "are";
  throw new CallError(`${paths.map(placeholderOf).join(" and ")} ${verb} empty`, "no-evidence");
}

export interface Material extends Pick<Template, "paths"> {
  /** The text with its placeholders unfilled, as the assertion's parameters hold it. */
  written: string;
  /** Throws where its placeholders find nothing in the output. */
  read(output: Output): string;
}

export const material = refine(present, (value, where): Material => {
  const template = templateOf(comparableJson(value), where);
  const { paths } = template;
  const written = textOf(template.written) ?? reject(where, "is empty, so the judge would have nothing to go by.");
  if (/^\{\{ *(?:input|expected|metadata)\b[^{}]*\}\}$/.test(written))
    reject(where, "is a placeholder, which is filled in only where the assertion is written as { type: ... }.");
  function read(output: Output): string {
    requireContent(output, paths);
    return paths.length === 0 ? written : asText(template.fill(output));
  }
  return { written, paths, read };
});

/** The material that the output is held against. The whole output would hold the answer, and so always agree with it. */
export const truthMaterial = refine(material, (checked, where) =>
  checked.paths.some(({ steps }) => steps.length === 0)
    ? reject(where, "is the whole output, which would be held against itself. Name a part, as in {{output.context}}.")
    : checked,
);
