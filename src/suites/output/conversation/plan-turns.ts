// Works out the assertions of a conversation. Those of a turn are aimed at it, and those of the case see the whole.
//
// The suite's assertions were written for one answer, so they are aimed at every turn, and a prohibition covers them all.
// Only its rules on tool calls see the whole, since a lookup in one turn may allow a refund in the next.
// This file imports nothing from Node.
import { usesExpected, withExpected } from "../../../assertions/expected.js";
import type { AssertionSpec } from "../../../assertions/from-spec.js";
import { at } from "../../../assertions/output/at.js";
import { isAssertion } from "../../../assertions/output/combine.js";
import type { Assertion } from "../../../assertions/output/output.js";
import { placeholdersIn, rootOf } from "../../../assertions/placeholders.js";
import { within } from "../../../core/basics/errors.js";
import { reject } from "../../../core/basics/validate.js";
import { assertionsFor, expectedPlaceholders, type Given, namesExpected } from "../case-assertions.js";
import type { CheckedCase } from "../spec.js";

type Turns = NonNullable<CheckedCase["turns"]>;

/** Gives a conversation the `input` and the stored `output` of its turns, so that the rest of a plan sees one case. */
export function asOneCase(each: CheckedCase): CheckedCase {
  const { turns } = each;
  if (!turns) return each;
  const misplaced = (["input", "output", "usage"] as const).find((key) => each[key] !== undefined);
  if (misplaced) {
    const inFile =
      'If a file\'s column of that name is part of the input, say so: "columns": { "input.turns": "turns" }.';
    reject(misplaced, `cannot go beside turns. Give it on a turn, or as metadata. ${inFile}`);
  }
  const stored = turns.filter(({ output }) => output !== undefined).map(({ output }) => output);
  if (stored.length > 0 && stored.length < turns.length) reject("turns", "must all have a stored output, or none.");
  if (stored.length === 0 && turns.some(({ usage }) => usage))
    reject("", "usage goes with a stored output. In run(), call report(usage).");
  return {
    ...each,
    input: { turns: turns.map(({ input }) => input) },
    output: stored.length > 0 ? { turns: stored } : undefined,
  };
}

const isAimedAtTurns = ({ at: path = "" }: AssertionSpec): boolean => /^(?:\$\.)?turns\b/.test(path);

function readsOnlyCalls(item: Given): boolean {
  if (isAssertion(item)) return seesWhole(item);
  const parts = [item.assertion ?? item.assertions ?? []].flat() as Given[];
  if (item.at !== undefined) return false;
  return parts.length > 0 ? parts.every(readsOnlyCalls) : ["tool-calls", "trajectory"].includes(item.type);
}

/** A rule on tool calls that has placeholders sees the whole too, unless it takes values that each turn has of its own. */
function isOnWhole(item: Given, turns: Turns): boolean {
  if (isAssertion(item)) return seesWhole(item);
  const ofTurns = ["input", ...(turns.some(({ expected }) => expected !== undefined) ? ["expected"] : [])];
  return (
    isAimedAtTurns(item) ||
    (readsOnlyCalls(item) && !placeholdersIn(item).some((name) => ofTurns.includes(rootOf(name))))
  );
}

/** The case's `expected` is that of its last turn, unless an assertion on the whole uses it. */
export function turnsOf(
  { turns, expected, assertions = [] }: CheckedCase,
  shared: readonly Given[],
): Turns | undefined {
  if (!turns || expected === undefined) return turns;
  if (namesExpected([...shared.filter((item) => isOnWhole(item, turns)), ...assertions])) return turns;
  const last = turns.at(-1) as Turns[number];
  if (last.expected !== undefined) reject("expected", "is also given on the last turn. Keep one of them.");
  return turns.with(-1, { ...last, expected });
}

function seesWhole(assertion: Assertion): boolean {
  if (assertion.aimed) return assertion.aimed.path.steps[0] === "turns";
  return "parts" in assertion ? assertion.parts.every(seesWhole) : assertion.readsCalls === true;
}

/** A turn with no `expected` goes without such a template. One that has lists or parts may hold a ban too, so it stays. */
const isOnlyAboutExpected = (spec: Given): boolean =>
  expectedPlaceholders([spec]).length > 0 && Object.values(spec).every((value) => typeof value !== "object");

export function conversationAssertions(shared: readonly Given[], each: CheckedCase, turns: Turns): Assertion[] {
  const built = shared.filter(isAssertion);
  const onWhole = shared.filter((item) => !isAssertion(item) && isOnWhole(item, each.turns ?? turns));
  const templates = shared.filter((item) => !isAssertion(item) && !onWhole.includes(item));
  const expectations = [...turns, each].map(({ expected = null }) => expected);
  const isCheckedOnEachTurn = built.some((one) => usesExpected(one) && !seesWhole(one));
  // The id stays as it is, so that `advisory`, `waive` and metrics know it in every case.
  const ofSuite = built.map((one) =>
    withExpected(seesWhole(one) ? one : { ...at("turns[*]", one), id: one.id }, expectations),
  );
  const hasExpected = turns.some(({ expected }) => expected !== undefined);
  const ofTurns = turns.flatMap(({ input, expected, assertions = [] }, index) => {
    const kept = templates.filter((spec) => expected !== undefined || !hasExpected || !isOnlyAboutExpected(spec));
    const facts = { input, expected, metadata: each.metadata };
    const own = within(`turns[${index}]`, () => assertionsFor([...kept, ...assertions], facts, isCheckedOnEachTurn));
    return own.map((one) => at(`turns[${index}]`, one));
  });
  const ofWhole = assertionsFor([...onWhole, ...(each.assertions ?? [])], each, true);
  return [...ofSuite, ...ofTurns, ...ofWhole];
}
