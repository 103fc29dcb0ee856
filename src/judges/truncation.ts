// Some servers drop part of a long prompt and answer as if nothing had happened. Their token count gives them away.
import { CallError } from "../core/basics/errors.js";
import type { Prompt } from "./prompt.js";

/** Tokenizers split text at least here before they look anything up, so it has about this many tokens or more. */
const PIECE = /[^\n\p{L}\p{N}]?\p{L}[\p{L}\p{M}']{0,15}|\p{N}{1,3}|[^\s\p{L}\p{N}]+\n*|\n+| {2,}(?= )/gu;

/** For the tokenizers that do join some pieces. */
const MARGIN = 0.85;

/** Half of the smallest usual window. A lower count is likelier to be a gateway's made-up one, or to leave out a cache. */
const LEAST_AFTER_A_CUT = 1000;

const piecesIn = ({ system, user }: Prompt): number => `${system}\n${user}`.match(PIECE)?.length ?? 0;

export function seemsCut(prompt: Prompt, tokensRead: unknown, least = LEAST_AFTER_A_CUT): boolean {
  return typeof tokensRead === "number" && tokensRead >= least && tokensRead < piecesIn(prompt) * MARGIN;
}

/** Ollama cuts to its window or to a few tokens over half of it, and its default windows are powers of two. */
export function seemsCutByOllama(prompt: Prompt, tokensRead: unknown): boolean {
  if (typeof tokensRead !== "number") return false;
  const overPower = tokensRead - 2 ** Math.floor(Math.log2(tokensRead));
  return (tokensRead >= 2048 && overPower <= 3) || seemsCut(prompt, tokensRead, 1);
}

export const promptWasCut = (tokensRead: unknown, fix: string): CallError =>
  new CallError(`the server seems to have cut the prompt: it read only ${tokensRead} tokens. ${fix}`);
