// The rule that each test asserts, and the reasons for which one that shows no assertion gets the benefit of the doubt.

import { commentsIn } from "../../comments.js";
import type { StaticFinding } from "../../language.js";
import { assertsNothing, NO_TEST } from "../../messages.js";
import { DENIES } from "../../titles.js";
import { isEffective } from "../checks.js";
import type { Member } from "../declarations.js";
import { hasBaseClass, membersOf } from "../declarations.js";
import { type Lead, textOf } from "../follow.js";
import { named, testsIn } from "../tests.js";
import { has } from "../token-runs.js";
import { findingAt, type Reading, type Rule, titleOf } from "./rule.js";

/** xUnit and MSTest have no assertion for this. Their advice is to make the call and nothing else. */
const ONLY_FINISHES =
  /(?:\b(?:no|not|never|without|doesnt|dont|wont|shouldnt)|n['’]t) (?:\w+ ){0,2}(?:throw|crash|fail|hang|deadlock|exception|error|blow|propagat|break|regress)/i;
const WAITS = /\bawait [\w.]+\.Task\b|\.Task\.Wait|\.WaitOne\(|\.WaitAsync\(|\bWait(?:For|Until)\w*\(/;
/** A double that throws when it is touched, by which the code can fail the test. */
const TRIPWIRE = /^(?:Breaking|Throwing|Failing|Exploding)[A-Z]|^(?:Strict|InSequence)$/;
/** Its only way to say no is to throw. */
const GUARD = /^(?:Guard$|Validate|Ensure|ThrowIf|Check|Require)/;
const TEARS_DOWN = /^(?:TearDown|TestCleanup)$/;

export const expectsException = ({ attributes }: Member): boolean =>
  attributes.some((each) => /^Expected\w*Exception/.test(each.name) || named(each, /^ExpectedException$/));

/** NUnit compares what a test returns with `ExpectedResult`, and FsCheck wants true. */
const returnsResult = ({ before }: Member): boolean => !/^(?:void|Task|ValueTask)$/.test(before.at(-1) ?? "");

/** A method of the code under test may be named like an assertion. */
export function leadsIn(test: Member, { leadsOf, source }: Reading): Lead[] {
  const isInSource = (name: string): boolean => membersOf(source?.types ?? []).some((it) => it.name === name);
  return leadsOf(test).filter(({ name, helpers, isListed }) => isListed || helpers.length > 0 || !isInSource(name));
}

/** Whether it has a check other than the calls of libraries in its own code. */
export const checksOtherwise = (test: Member, reading: Reading): boolean =>
  expectsException(test) ||
  returnsResult(test) ||
  reading.throwsOf(test).length > 0 ||
  leadsIn(test, reading).length > 0;

function isInDoubt(test: Member, reading: Reading): boolean {
  const { checksOf, leadsOf, familyOf, unit } = reading;
  if (leadsIn(test, reading).length > 0 || WAITS.test(textOf(test)) || has(test.body, TRIPWIRE)) return true;
  const last = reading.bodyOf(test).chains.findLast(({ isDropped }) => isDropped);
  if (last?.links.some(({ name }) => GUARD.test(name))) return true;
  if (ONLY_FINISHES.test(`${titleOf(test)}\n${commentsIn(unit, test)}`)) return true;
  const family = membersOf(familyOf(test.type));
  // A strict mock throws at a call that the test says must not come.
  if (DENIES.test(titleOf(test)) && family.some(({ body }) => has(body, /^Strict$/))) return true;
  const after = family.filter(
    (it) => /^Dispose/.test(it.name) || it.attributes.some(({ name }) => TEARS_DOWN.test(name)),
  );
  return after.some((hook) => checksOf(hook).length > 0 || leadsOf(hook).some(({ isSure }) => isSure));
}

/** It may inherit its tests, hold part of a class, or be written for a framework that is not known. */
function withoutTests({ unit, checksOf }: Reading): StaticFinding[] {
  const isInDoubt =
    membersOf(unit.types).some((member) => checksOf(member).some(isEffective)) ||
    unit.types.some((type) => hasBaseClass(type) || type.before.includes("partial"));
  return [{ ...NO_TEST, file: unit, offset: 0, isInDoubt }];
}

export const testsWithoutAssertion: Rule = (reading) => {
  const { unit, tests, checksOf, throwsOf } = reading;
  if (testsIn(unit).length === 0) return withoutTests(reading);
  return tests.flatMap((test) => {
    if (checksOf(test).some(isEffective) || expectsException(test) || returnsResult(test)) return [];
    if (throwsOf(test).length > 0 || leadsIn(test, reading).some(({ isSure }) => isSure)) return [];
    return [{ ...findingAt(test, assertsNothing(test.body.length > 0)), isInDoubt: isInDoubt(test, reading) }];
  });
};
