// Some servers drop part of a long prompt and answer as if nothing had happened. Their token count gives them away.
import { CallError } from "../core/errors.js";
import type { Prompt } from "./prompt.js";

/** Tokenizers split text at least here before they look anything up, so it has about this many tokens or more. */
const PIECE = /[^\n\p{L}\p{N}]?\p{L}[\p{L}\p{M}']{0,15}|\p{N}{1,3}|[^\s\p{L}\p{N}]+\n*|\n+/gu;

/** For the tokenizers that do join some pieces. */
const MARGIN = 0.85;

/** Half of the smallest usual window. A lower count is likelier to be a gateway's made-up one, or to leave out a cache. */
export const LEAST_AFTER_A_CUT = 1000;

export function checkReadWhole(prompt: Prompt, tokensRead: unknown, how: { from: number; fix: string }): void {
  if (typeof tokensRead !== "number" || tokensRead < how.from) return;
  const pieces = `${prompt.system}\n${prompt.user}`.match(PIECE)?.length ?? 0;
  if (tokensRead >= pieces * MARGIN) return;
  throw new CallError(`the server cut the prompt: it read ${tokensRead} tokens of ${pieces} or more. ${how.fix}`);
}
