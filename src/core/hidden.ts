// Redaction never changes a verdict. While recording, each check also sees the raw evidence, and its verdict is kept
// wherever the redacted evidence gives another.
import { type Check, checksOf, hashAssertion, type Placed, type Scope } from "./assertion.js";
import { evaluate } from "./evaluate.js";
import { shortHash } from "./hash.js";
import { own } from "./json.js";
import { isUnevaluable, type Kind, type Unevaluable, unevaluable, type Verdict } from "./verdict.js";

export interface Hidden {
  /** Hashes of the checks that saw the raw evidence. */
  checked: string[];
  differing: Record<string, { raw: Verdict; redacted: Verdict }>;
  /** Redaction changed no key and no type. */
  sameShape: boolean;
  /** Tells which of the redacted parts came through the parser. */
  reached: string;
}

type PlacedCheck<E> = Placed<E, Check<E>>;

/** With the path, since two custom checks can have one id and different functions. */
function keyOf<E>({ path, assertion }: PlacedCheck<E>, { ports }: Scope): string {
  return shortHash(ports, `${path}\n${hashAssertion(ports, assertion)}`);
}

function agree(a: Verdict, b: Verdict): boolean {
  if (isUnevaluable(a) || isUnevaluable(b)) return a.status === b.status;
  return a.status === b.status && a.score === b.score;
}

/** A user's message may quote the raw text in a form that redaction cannot know, so only our own are kept. */
function storable(verdict: Verdict, kind: Kind, { redactor }: Scope): Verdict {
  const isOurs = kind !== "custom" && !(isUnevaluable(verdict) && verdict.cause === "threw");
  const withheld = `${verdict.status} on the output before redaction (the message is not stored)`;
  const message = verdict.message && (isOurs ? redactor.text(verdict.message) : withheld);
  if (isUnevaluable(verdict)) return unevaluable(verdict.cause, message ?? withheld);
  return {
    status: verdict.status,
    ...(verdict.score !== undefined && { score: verdict.score }),
    ...(message && { message }),
  };
}

export async function compareWithRaw<E extends object>(
  assertions: readonly Placed<E>[],
  evidence: { raw: E | Unevaluable; redacted: E | Unevaluable } & Pick<Hidden, "sameShape" | "reached">,
  scope: Scope,
): Promise<Hidden> {
  const hidden: Hidden = { checked: [], differing: {}, sameShape: evidence.sameShape, reached: evidence.reached };
  for (const check of assertions.flatMap(checksOf)) {
    const { reads, kind } = check.assertion;
    if (reads === "stored") continue;
    const raw = await evaluate(check, { evidence: evidence.raw }, scope);
    const redacted = await evaluate(check, { evidence: evidence.redacted }, scope);
    const key = keyOf(check, scope);
    hidden.checked.push(key);
    // A marker can show a leak, such as a variable's value, that no pattern finds in the raw text.
    if (agree(raw, redacted) || (reads === "markers" && redacted.status === "fail")) continue;
    hidden.differing[key] = { raw: storable(raw, kind, scope), redacted: storable(redacted, kind, scope) };
  }
  hidden.checked.sort();
  return hidden;
}

/** The verdict on the raw evidence, or `stale` where the recording cannot tell what that would be. */
export function restoreVerdict<E>(
  hidden: Hidden,
  reached: string,
  check: PlacedCheck<E>,
  verdict: Verdict,
  scope: Scope,
): Verdict {
  const { reads } = check.assertion;
  if (reads === "stored") return verdict;
  const stale = (why: string): Verdict =>
    unevaluable("stale", `recording is stale (part of it is redacted, and ${why}). ${scope.howToRecord}`);
  const key = keyOf(check, scope);
  const isExempt = reads === "markers" || (reads === "shape" && hidden.sameShape);
  if (!hidden.checked.includes(key)) return isExempt ? verdict : stale("this assertion is new or edited");
  const both = own(hidden.differing, key);
  // A failure blocks whatever the raw text would say, and shows what is wrong with the parser.
  const isMoved = reached !== hidden.reached && !isExempt && (both !== undefined || verdict.status === "pass");
  if (isMoved) return stale("parse() now lets other such parts through");
  if (both === undefined) return verdict;
  return agree(both.redacted, verdict) ? both.raw : stale("this assertion now reads it differently");
}
