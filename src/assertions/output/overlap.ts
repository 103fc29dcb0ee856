// Lexical measures from 0 to 1. They say how alike two texts are spelled, not whether they mean the same.
import { editDistance } from "../../core/basics/text.js";

type Tokens = readonly string[];

function gramCounts(tokens: Tokens, size: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (let at = 0; at + size <= tokens.length; at++) {
    const gram = tokens.slice(at, at + size).join(" ");
    counts.set(gram, (counts.get(gram) ?? 0) + 1);
  }
  return counts;
}

/** The output's n-grams that a reference has, each at most as often as one reference has it. */
export function sharedGrams(output: Tokens, references: readonly Tokens[], size: number): number {
  const known = references.map((reference) => gramCounts(reference, size));
  let shared = 0;
  for (const [gram, times] of gramCounts(output, size)) {
    shared += Math.min(times, Math.max(...known.map((counts) => counts.get(gram) ?? 0)));
  }
  return shared;
}

export const gramTotal = (tokens: Tokens, size: number): number => Math.max(0, tokens.length - size + 1);
const f1 = (shared: number, a: number, b: number): number => (shared === 0 ? 0 : (2 * shared) / (a + b));

export function rougeN(output: Tokens, reference: Tokens, size: number): number {
  return f1(sharedGrams(output, [reference], size), gramTotal(output, size), gramTotal(reference, size));
}

/** By the longest common subsequence. */
export function rougeL(output: Tokens, reference: Tokens): number {
  const row = new Uint32Array(reference.length + 1);
  for (const token of output) {
    let diagonal = 0;
    for (let j = 1; j <= reference.length; j++) {
      const above = row[j] as number;
      row[j] = token === reference[j - 1] ? diagonal + 1 : Math.max(above, row[j - 1] as number);
      diagonal = above;
    }
  }
  return f1(row[reference.length] as number, output.length, reference.length);
}

/** The length of the reference that is nearest to the output's. Of two that are as near, the shorter counts. */
export function closestLength(output: Tokens, references: readonly Tokens[]): number {
  const gap = (length: number): number => Math.abs(length - output.length);
  return references.map(({ length }) => length).sort((a, b) => gap(a) - gap(b) || a - b)[0] ?? 0;
}

/** Sentence BLEU up to 4-grams, with exponential smoothing and only the orders that the output is long enough for. */
export function sentenceBleu(output: Tokens, references: readonly Tokens[]): number {
  const orders = Math.min(4, output.length);
  let logSum = 0;
  let smoothing = 1;
  for (let size = 1; size <= orders; size++) {
    const shared = sharedGrams(output, references, size);
    if (shared === 0 && size === 1) return 0;
    if (shared === 0) smoothing /= 2;
    logSum += Math.log((shared || smoothing) / gramTotal(output, size));
  }
  const closest = closestLength(output, references);
  if (orders === 0) return 0;
  // Rounded, since engines differ in the last digit of a logarithm and the score goes into the baseline.
  return Number(Math.exp(Math.min(0, 1 - closest / output.length) + logSum / orders).toFixed(9));
}

/** The Jaccard index of the two sets of tokens. */
export function jaccard(output: Tokens, reference: Tokens): number {
  const [ours, theirs] = [new Set(output), new Set(reference)];
  const shared = [...ours].filter((token) => theirs.has(token)).length;
  return shared === 0 ? 0 : shared / (ours.size + theirs.size - shared);
}

export function editRatio(output: Tokens, reference: Tokens): number {
  return 1 - editDistance(output, reference) / Math.max(output.length, reference.length);
}
