// Redaction must never change a verdict, although replay sees only redacted evidence.
//
// So while recording, each check is run on both the raw and the redacted evidence, and where the two verdicts differ,
// both are stored under the recording's `hidden` key. On replay, the check runs on the redacted evidence. If it gives
// the stored redacted verdict, the raw verdict takes its place. A check that is new or edited never saw the raw
// evidence, so its result is stale, unless it reads nothing that redaction changed.

import { type Check, hashAssertion, leafChecks, type NamedAssertion, type Scope } from "../assertion.js";
import { shortHash } from "../basics/hash.js";
import { canonical, ownValue } from "../basics/json.js";
import { compareText } from "../basics/text.js";
import { evaluate, type Gathered } from "../evaluate.js";
import {
  askToRecord,
  type Decided,
  type Finding,
  isUnevaluable,
  type Kind,
  type Unevaluable,
  unevaluable,
  type Verdict,
} from "../verdict.js";
import { redactedId } from "./redact.js";

/** What a recording keeps, under `hidden`, about its evidence before redaction. */
export interface RawVerdicts {
  /** The keys of the checks that saw the raw evidence. */
  checked: string[];
  /** Both verdicts of each check for which they differ, by the check's key. */
  differing: Record<string, { raw: Verdict; redacted: Verdict }>;
  /** Redaction changed no key and no type. */
  sameShape: boolean;
  /** Tells which of the redacted parts were left after `parse`, so that an edit to `parse` shows. */
  reached: string;
  /** The hashes of the user's functions that saw the raw evidence: `parse`, and each check under its key. */
  code?: Record<string, string> | undefined;
  /** Says, by the hash of a judge's reference, whether the redacted values were the same as those in the reference. */
  compared?: Record<string, boolean> | undefined;
}

type NamedCheck<E> = NamedAssertion<E, Check<E>>;

/** Gives a check's key. It includes the path, since two custom checks can have one id and different functions. */
function checkKey<E>({ path, assertion }: NamedCheck<E>, { ports }: Scope): string {
  return shortHash(ports, `${path}\n${hashAssertion(ports, assertion)}`);
}

const findingsOf = (verdict: Verdict): Finding[] => (isUnevaluable(verdict) ? [] : (verdict.findings ?? []));

/** Stands for a verdict that lists its items. Its combination reads only those, so it needs nothing else. */
const itemized = (each: Verdict[]): Verdict => ({ status: "pass", each });

function agree(a: Verdict, b: Verdict): boolean {
  const [ours, theirs = []] = [a.each, b.each];
  if (ours) return ours.length === theirs.length && ours.every((item, at) => agree(item, theirs[at] as Verdict));
  if (isUnevaluable(a) || isUnevaluable(b)) return a.status === b.status;
  const ids = (verdict: Decided): string => canonical(findingsOf(verdict).map(({ id, since = 1 }) => [id, since]));
  return a.status === b.status && a.score === b.score && ids(a) === ids(b);
}

const WITHHELD = "on the output before redaction (the message is not stored)";

/**
 * Gives a verdict without its messages. A finding of a built-in check keeps its id, so that a baseline knows it whether
 * or not the next recording is redacted. An id that a user gave may hold raw text, so it is hashed.
 */
function withoutMessages(verdict: Verdict, hashesIds: boolean, scope: Scope, say = withheld): Verdict {
  if (verdict.each) return itemized(verdict.each.map((item) => withoutMessages(item, hashesIds, scope)));
  if (isUnevaluable(verdict)) return unevaluable(verdict.cause, `no verdict ${WITHHELD}`);
  const { status, score } = verdict;
  const { ports, redactor } = scope;
  const findings = findingsOf(verdict).map(({ id, message, forbidden, sole, since, advisory, inMessage }) => ({
    id: hashesIds && !inMessage ? shortHash(ports, id) : redactedId(id, redactor, ports),
    message: say(message, "a finding"),
    ...(forbidden && { forbidden }),
    ...(sole && { sole }),
    ...(since && { since }),
    ...(advisory && { advisory }),
    ...(inMessage && { inMessage }),
  }));
  return {
    status,
    ...(score !== undefined && { score }),
    ...(findings.length > 0 && { findings: findings.sort((a, b) => compareText(a.id, b.id)) }),
  };
}

const withheld = (_message: string, what: string): string => `${what} ${WITHHELD}`;

/**
 * Gives a raw verdict with only the messages that are safe to store. A user's message may hold raw text in a form that
 * redaction cannot recognise, and so may one of ours that has a quotation in it.
 */
function storable(verdict: Verdict, kind: Kind, hashesIds: boolean, scope: Scope): Verdict {
  if (verdict.each) return itemized(verdict.each.map((item) => storable(item, kind, hashesIds, scope)));
  const { status, message } = verdict;
  const isOurs = kind !== "custom" && !(isUnevaluable(verdict) && verdict.cause === "threw");
  const say = (words: string, what: string): string =>
    isOurs && !words.includes('"') ? scope.redactor.text(words) : withheld(words, what);
  return { ...withoutMessages(verdict, hashesIds, scope, say), ...(message && { message: say(message, status) }) };
}

/** Adds the leaks that only the markers show, such as a match of the suite's own pattern, to the raw verdict. */
function withMarked(raw: Verdict, redacted: Verdict): Verdict {
  if (raw.each) return itemized(raw.each.map((item, at) => withMarked(item, redacted.each?.[at] ?? redacted)));
  if (redacted.status !== "fail") return raw;
  if (raw.status !== "fail") return redacted;
  const more = findingsOf(redacted).filter(({ id }) => findingsOf(raw).every((found) => found.id !== id));
  const message = [raw, ...more].map((each) => each.message).join("; ");
  return { ...raw, message, findings: [...findingsOf(raw), ...more] };
}

export interface RawAndRedacted<E> extends Pick<RawVerdicts, "sameShape" | "reached"> {
  raw: E | Unevaluable;
  redacted: E | Unevaluable;
  /** Restores the verdicts of a recording that is being cleaned, since its "raw" evidence was redacted once already. */
  stored?: Pick<Gathered<E>, "settle"> | undefined;
}

/** Runs each check on the raw and on the redacted evidence, and gives what the recording must keep of that. */
export async function compareWithRaw<E extends object>(
  assertions: readonly NamedAssertion<E>[],
  evidence: RawAndRedacted<E>,
  scope: Scope,
): Promise<RawVerdicts> {
  const hidden: RawVerdicts = { checked: [], differing: {}, sameShape: evidence.sameShape, reached: evidence.reached };
  for (const check of assertions.flatMap(leafChecks)) {
    const { reads, kind } = check.assertion;
    if (reads === "stored") continue;
    const given = await evaluate(check, { evidence: evidence.raw, settle: evidence.stored?.settle }, scope);
    if (isUnevaluable(given) && given.cause === "stale") continue;
    const marked = await evaluate(check, { evidence: evidence.redacted }, scope);
    const raw = reads === "markers" ? withMarked(given, marked) : given;
    const isUsers = kind === "custom";
    const redacted = withoutMessages(marked, isUsers, scope);
    const key = checkKey(check, scope);
    hidden.checked.push(key);
    // A program that crashed on both may work later, and its verdict on the redacted evidence must not stand then.
    const hasCrashed = isUnevaluable(given) && (given.cause === "call-failed" || given.cause === "timeout");
    // When a recording is cleaned, its findings keep their ids unhashed, because the baseline has those ids.
    if (hasCrashed || !agree(withoutMessages(raw, isUsers, scope), redacted))
      hidden.differing[key] = { raw: storable(raw, kind, isUsers && !evidence.stored, scope), redacted };
  }
  hidden.checked.sort();
  const code = await userCodeHashes(assertions, scope);
  return code ? { ...hidden, code } : hidden;
}

async function userCodeHashes<E>(assertions: readonly NamedAssertion<E>[], scope: Scope): Promise<RawVerdicts["code"]> {
  const code = await scope.code?.();
  if (!code) return undefined;
  const checks = assertions.flatMap(leafChecks).flatMap((check) => {
    const hash = ownValue(code.checks, check.assertion.id);
    return hash === undefined ? [] : [[checkKey(check, scope), hash]];
  });
  return { parse: code.parse, ...Object.fromEntries(checks) };
}

/** Drops from a recording's raw verdicts whatever rests on a user's function that has been edited since. */
export async function withoutEdited<H extends RawVerdicts, E>(
  hidden: H,
  assertions: readonly NamedAssertion<E>[],
  scope: Scope,
): Promise<H> {
  const today = hidden.code && (await userCodeHashes(assertions, scope));
  if (!today) return hidden;
  const isEdited = (key: string): boolean => ownValue(hidden.code, key) !== ownValue(today, key);
  return {
    ...hidden,
    checked: hidden.checked.filter((key) => !isEdited(key)),
    ...(isEdited("parse") && { reached: "" }),
  };
}

/** Gives the verdict on the raw evidence, or `stale` where the recording cannot tell what that would be. */
export function restoreVerdict<E>(
  hidden: RawVerdicts,
  reached: string,
  check: NamedCheck<E>,
  verdict: Verdict,
  scope: Scope,
): Verdict {
  const { reads, kind } = check.assertion;
  if (reads === "stored") return verdict;
  const stale = (why: string): Verdict =>
    askToRecord(unevaluable("stale", `recording is stale (part of it is redacted, and ${why})`), scope.howToRecord);
  const keys = [check, { ...check, path: check.formerPath ?? check.path }].map((each) => checkKey(each, scope));
  const key = keys.find((each) => hidden.checked.includes(each));
  const isExempt = reads === "markers" || (reads === "shape" && hidden.sameShape);
  if (key === undefined) return isExempt ? verdict : stale("this assertion is new or edited");
  const both = ownValue(hidden.differing, key);
  // After an edit to `parse`, a plain failure stands: it blocks anyway, and shows what is wrong with the parser.
  const isMoved = reached !== hidden.reached && !isExempt && (both !== undefined || verdict.status === "pass");
  if (isMoved) return stale("parse() was edited");
  if (both === undefined || (isUnevaluable(both.raw) && isUnevaluable(verdict))) return verdict;
  // A recording from before a check listed findings has none to compare.
  const isListed = findingsOf(both.redacted).length > 0;
  const today = { ...withoutMessages(verdict, kind === "custom", scope), ...(!isListed && { findings: [] }) };
  return agree(both.redacted, today) ? both.raw : stale("this assertion now reads it differently");
}
