// Retrieved passages, as an app returns them: a list of ids, of texts, or of objects that have an `id`.
import { CallError } from "../../core/basics/errors.js";
import { isRecord, type Json } from "../../core/basics/json.js";
import { refine, reject, text } from "../../core/basics/validate.js";
import { type Template, templateOf } from "../from-output.js";
import type { Output } from "../output/output.js";

const TEXT_KEYS = ["text", "pageContent", "page_content", "content"];

/** Gives the key under which a passage that is an object has its text. */
export const textKeyOf = (passage: Json): string | undefined =>
  TEXT_KEYS.find((key) => isRecord(passage) && key in passage);

/** Ids are compared as text, since a table's cell and a citation in prose are text. */
export function passageId(passage: Json): string | undefined {
  const id = isRecord(passage) ? passage.id : passage;
  return typeof id === "number" || (typeof id === "string" && id.trim() !== "") ? String(id) : undefined;
}

export interface Retrieved extends Pick<Template, "written" | "paths"> {
  /** Gives the passages in their order. It throws where the output has no list there. */
  read(output: Output): Json[];
}

/** Says where the output has its passages. A fixed list is refused, since no change to the app could make it fail. */
export const retrieved = refine(text, (given, where): Retrieved => {
  const { written, paths, fill } = templateOf(given, where);
  if (paths.length !== 1 || !/^\{\{[^{}]*\}\}$/.test(written as string))
    reject(where, 'must be a placeholder for the retrieved passages, such as "{{output.context}}".');
  function read(output: Output): Json[] {
    const passages = fill(output);
    if (!Array.isArray(passages)) throw new CallError(`${written} is not a list of passages`, "malformed");
    return passages;
  }
  return { written, paths, read };
});
