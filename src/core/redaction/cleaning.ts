// Cleaning redacts a stored recording again by today's rules, with no new call.
//
// Hashes of the old text live on elsewhere: among the inputs of judges' recordings, and under `recorded` in the
// baseline. So a cleaned recording has `sameAs`, which maps each hash of the cleaned text to the hash that it replaces.
// Judges' recordings then stay fresh, and the statistical gate sees no new recording.

import { leafChecks, type NamedAssertion, type Scope } from "../assertion.js";
import { shortHash } from "../basics/hash.js";
import { canonical, ownValue } from "../basics/json.js";
import type { Call, Hashes, Performed, Play } from "../call.js";
import { evaluate, type Gathered } from "../evaluate.js";
import { type Unevaluable, unevaluable } from "../verdict.js";

/** Joins an input's name and hash, since two inputs of one call can have the same hash. */
const inputKey = (name: string, hash: string): string => `${name} ${hash}`;

/** Gives, by slot, the inputs of the calls that the judges would make about this evidence. It makes no call. */
async function judgeInputs<E extends object>(
  assertions: readonly NamedAssertion<E>[],
  evidence: E | Unevaluable,
  scope: Scope,
): Promise<Map<string, Hashes>> {
  const asked = new Map<string, Hashes>();
  const play: Play = async ({ slot, inputs }) => {
    asked.set(slot, inputs);
    return unevaluable("missing", slot);
  };
  for (const check of assertions.flatMap(leafChecks))
    if (check.assertion.reads === "stored") await evaluate(check, { evidence }, { ...scope, play });
  return asked;
}

/** Pairs each hash of a cleaned output or agent's run with the hash that it had before. The pairs become `sameAs`. */
export async function hashesAcrossCleaning<E extends object>(
  assertions: readonly NamedAssertion<E>[],
  { before, after }: { before: Gathered<E>; after: Gathered<E> },
  scope: Scope,
): Promise<[now: string, earlier: string][]> {
  const earlier = await judgeInputs(assertions, before.evidence, scope);
  const pairs: [string, string][] = [[after.digest as string, before.digest as string]];
  for (const [slot, inputs] of await judgeInputs(assertions, after.evidence, scope)) {
    for (const [name, hash] of Object.entries(inputs)) {
      const old = ownValue(earlier.get(slot), name) ?? hash;
      if (old !== hash) pairs.push([inputKey(name, hash), inputKey(name, old)]);
    }
  }
  return pairs;
}

/** Gives the evidence with the digest that it had before its recording was cleaned. */
export function withEarlierDigest<S extends Pick<Gathered<object>, "digest" | "sameAs">>(
  gathered: S,
  { sameAs }: Performed<unknown>,
): S {
  return sameAs
    ? { ...gathered, sameAs, digest: ownValue(sameAs, gathered.digest as string) ?? gathered.digest }
    : gathered;
}

/** Gives a judge's call with the inputs that it had before the evidence was cleaned. */
export function withEarlierInputs<R>(call: Call<R>, sameAs: Hashes | undefined): Call<R> {
  if (!sameAs) return call;
  const inputs = Object.entries(call.inputs).map(([name, hash]) => [
    name,
    ownValue(sameAs, inputKey(name, hash))?.slice(name.length + 1) ?? hash,
  ]);
  return { ...call, inputs: Object.fromEntries(inputs) };
}

export type Answer = Performed<unknown> & { slot: string };

function hashWithAnswers(
  ports: Scope["ports"],
  digest: string,
  facts: string[],
  answers: Pick<Answer, "slot" | "result">[],
): string {
  const parts = [...facts, ...answers.map(({ slot, result }) => canonical([slot, result]))];
  return parts.length === 0 ? digest : shortHash(ports, [digest, ...parts.sort()].join());
}

/**
 * Gives a result's `recorded`, which is a hash of the evidence's digest, the judges' answers and any further facts. If
 * an answer was cleaned, it gives the hash from before that, and stores the link between the two for later runs.
 */
export function recordedHash(ports: Scope["ports"], digest: string, answers: Answer[], facts: string[]): string {
  const today = hashWithAnswers(ports, digest, facts, answers);
  const uncleaned = answers.find((answer) => answer.uncleaned)?.uncleaned;
  const stored = uncleaned
    ? hashWithAnswers(
        ports,
        digest,
        facts,
        answers.map(({ slot, result, uncleaned: before }) => ({ slot, result: before ? before.result : result })),
      )
    : today;
  const earliest = answers.map(({ sameAs }) => ownValue(sameAs, stored)).find(Boolean) ?? stored;
  uncleaned?.remember({ [today]: earliest });
  return earliest;
}
