// Redaction never changes a verdict. While recording, each check also sees the raw evidence, and its verdict is kept
// wherever the redacted evidence gives another.
import { type Check, checksOf, hashAssertion, type Placed, type Scope } from "./assertion.js";
import { evaluate } from "./evaluate.js";
import { shortHash } from "./hash.js";
import { own } from "./json.js";
import { type Decided, isUnevaluable, type Kind, type Unevaluable, unevaluable, type Verdict } from "./verdict.js";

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
  const ids = ({ findings = [] }: Decided): string => findings.map(({ id }) => id).join();
  return a.status === b.status && a.score === b.score && ids(a) === ids(b);
}

const WITHHELD = "on the output before redaction (the message is not stored)";

/** A verdict with none of its words. */
function outline(verdict: Verdict, { ports }: Scope): Verdict {
  if (isUnevaluable(verdict)) return unevaluable(verdict.cause, `no verdict ${WITHHELD}`);
  const { status, score, findings = [] } = verdict;
  const ids = findings.map(({ id }) => shortHash(ports, id)).sort();
  return {
    status,
    ...(score !== undefined && { score }),
    ...(ids.length > 0 && { findings: ids.map((id) => ({ id, message: `a finding ${WITHHELD}` })) }),
  };
}

/** A user's message may hold raw text in a form that redaction cannot know, and one of ours may quote an input. */
function storable(verdict: Verdict, kind: Kind, scope: Scope): Verdict {
  const { status, message } = verdict;
  const isSafe = kind !== "custom" && !message?.includes('"') && !(isUnevaluable(verdict) && verdict.cause === "threw");
  const kept = message && (isSafe ? scope.redactor.text(message) : `${status} ${WITHHELD}`);
  return { ...outline(verdict, scope), ...(kept && { message: kept }) };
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
    if (agree(outline(raw, scope), outline(redacted, scope)) || (reads === "markers" && redacted.status === "fail"))
      continue;
    hidden.differing[key] = { raw: storable(raw, kind, scope), redacted: outline(redacted, scope) };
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
  return agree(both.redacted, outline(verdict, scope)) ? both.raw : stale("this assertion now reads it differently");
}
