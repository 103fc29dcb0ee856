// Results cut down for an agent, whose context is small. Whatever is left out is counted.

import { shorten } from "../core/basics/text.js";
import type { Result } from "../core/result.js";
import type { Finding } from "../core/verdict.js";
import type { OtherCheck } from "../reports/features/envelope.js";

const LONGEST = 600;
const MOST_DIFF_LINES = 8;

export const briefText = (text: string | undefined): string | undefined => text && shorten(text, LONGEST);

export function briefFinding({ file, line, message, diff, test, advisory }: Finding): object {
  const lines = diff && diff.length <= MOST_DIFF_LINES ? diff.map(briefText) : undefined;
  return { file, line, message: briefText(message), diff: lines, test, advisory };
}

type Outcome = OtherCheck & Pick<Result, "reason">;

export function briefResult({ assertion, kind, status, cause, score, message, reason, advisory }: Outcome): object {
  return { assertion, kind, status, advisory, cause, score, message: briefText(message), reason: briefText(reason) };
}

/** `{ NAME: [...], NAMELeftOut: 3 }`, or nothing for an empty list. */
export function firstOf<T>(name: string, items: readonly T[], most: number, brief: (item: T) => unknown): object {
  if (items.length === 0) return {};
  const shown = items.slice(0, most).map((item) => brief(item));
  return { [name]: shown, ...(items.length > most && { [`${name}LeftOut`]: items.length - most }) };
}

export const ABOUT_ADVICE =
  "What is marked advisory does not block and may be a false alarm: follow it only where it is right.";

export const ONLY_A_PERSON = "If it is intended, ask a person to accept it: replaygate run --update-baseline";
