// Redacts streamed replies and log probabilities. They hold their text in small pieces, none of which looks like a
// secret by itself, so the pieces are joined before they are searched.

import { isRecord, type Json } from "../basics/json.js";
import { groupBy } from "../basics/text.js";

/** Recognises server-sent events, and the chunks of OpenAI, Anthropic, the Vercel AI SDK, Gemini and Ollama. */
const STREAM = /^data: ?\{|"delta": ?[{"]|"text-delta"|"candidates":|"done": ?false/m;
const PIECE =
  /"(content|text|delta|textDelta|token|response|answer|arguments|partial_json|thinking|reasoning_content)": ?("(?:[ !#-[\]-\uffff]|\\["\\/bfnrt]|\\u[\da-fA-F]{4}){0,2000}")/g;

/** A part of a text, and what takes its place. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Applies edits that are in order and do not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const parts = edits.map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text);
  return parts.join("") + text.slice(edits.at(-1)?.end ?? 0);
}

/** Applies edits of the joined text to its pieces. New text goes into the piece in which the old text started. */
function editedPieces(pieces: readonly string[], edits: readonly Edit[]): string[] {
  const owners = pieces.flatMap((piece, index) => Array<number>(piece.length).fill(index));
  const units = pieces.join("").split("");
  for (const { start, end, text } of edits) units.fill("", start, end)[start] = text;
  const result = pieces.map(() => "");
  for (const [at, unit] of units.entries()) result[owners[at] as number] += unit;
  return result;
}

/** Joins the pieces that stand under the same key of a stream's JSON, and applies what `editsFor` finds in them. */
export function acrossChunks(text: string, editsFor: (joined: string) => Edit[]): string {
  if (!STREAM.test(text)) return text;
  const edits = [...groupBy([...text.matchAll(PIECE)], ([, key]) => key as string).values()].flatMap((matches) => {
    const pieces = matches.map((match) => JSON.parse(match[2] as string) as string);
    const changed = editedPieces(pieces, editsFor(pieces.join("")));
    return matches.flatMap(({ 0: whole, 2: quoted, index }, turn) => {
      const end = index + whole.length;
      const start = end - (quoted as string).length;
      return changed[turn] === pieces[turn] ? [] : { start, end, text: JSON.stringify(changed[turn]) };
    });
  });
  return applyEdits(
    text,
    edits.sort((a, b) => a.start - b.start),
  );
}

/** Where a list of log probabilities spells something sensitive, only the probabilities are kept. */
export function withoutSpelling(list: Json[], isSensitive: (joined: string) => boolean): Json[] {
  const entries = list.filter((item) => isRecord(item) && "logprob" in item) as { token?: Json; logprob: Json }[];
  if (entries.length < list.length || !isSensitive(entries.map(({ token }) => token).join(""))) return list;
  return entries.map(({ logprob }) => ({ token: "", logprob }));
}
