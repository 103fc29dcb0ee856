// The rules on assertions that are there and cannot fail the test.

import { commentsIn } from "../../comments.js";
import type { FindingMessage } from "../../language.js";
import { CANNOT_FAIL, cannotFail, NOT_AWAITED } from "../../messages.js";
import { TOLERATES } from "../../titles.js";
import { type Chain, type Handler, isDead, within } from "../body.js";
import type { Check } from "../checks.js";
import type { Member } from "../declarations.js";
import type { Lead } from "../follow.js";
import { frameworkOf } from "../tests.js";
import { has, isLiteral, numberOf, type Run, spelled } from "../token-runs.js";
import { leadsIn } from "./asserting.js";
import { findingAt, type Reading, type Rule, titleOf } from "./rule.js";

const NO_MATCHER = cannotFail("matcher", "it has no matcher", "Say what is expected");

/** In the body of a lambda with no braces, the value is returned. */
const isLost = ({ isDropped, links }: Chain, test: Member): boolean =>
  isDropped &&
  !(test.isExpression && !test.before.includes("void")) &&
  !links.some(({ name }) => /^(?:Wait|Result|GetResult|RunSynchronously)$/.test(name));

/** NUnit's `ThrowsAsync` waits by itself. */
const isAsynchronous = ({ form, matcher }: Check, test: Member): boolean =>
  matcher.includes("Async") && (form === "fluent" || (form === "assert" && frameworkOf(test) !== "nunit"));

const givesTask = ({ helpers, chain, name, isSure }: Lead): boolean =>
  isSure &&
  chain.links.findLast(({ args }) => args)?.name === name &&
  helpers.length > 0 &&
  helpers.every(({ before }) => before.includes("async") && !before.includes("void"));

const isSnapshot = ({ helpers, chain: { links } }: Lead, { unit }: Reading): boolean =>
  helpers.length === 0 &&
  /^(?:Verifier\.)?Verify(?:Json|Xml|File)?(?:\.|$)/.test(links.map(({ name }) => name).join(".")) &&
  (links[0]?.name === "Verifier" || /\b(?:await|return) Verify\(|\busing Verify/.test(unit.text));

export const unawaitedAssertions: Rule = (reading) =>
  reading.tests.flatMap((test) => {
    const checks = reading.checksOf(test).filter((check) => isAsynchronous(check, test));
    const leads = leadsIn(test, reading).filter((lead) => givesTask(lead) || isSnapshot(lead, reading));
    const lost = new Set([...checks, ...leads].map(({ chain }) => chain).filter((chain) => isLost(chain, test)));
    return [...lost].map(({ start }) => findingAt(test, NOT_AWAITED, start));
  });

function isFixed({ matcher, subject, expected }: Check): boolean {
  if (!subject || !isLiteral(subject)) return false;
  if (/^(?:True|False)$/.test(matcher)) return spelled(subject) === matcher.toLowerCase();
  return matcher === "Equal" && !!expected && spelled(expected) === spelled(subject);
}

/** A test of equality itself compares a value with itself on purpose. A property may give a new value each time. */
const isSelf = ({ matcher, subject = [], expected = [] }: Check, test: Member): boolean =>
  /^(?:Equal|Same|SameAs|Equivalent)$/.test(matcher) &&
  subject.length === 1 &&
  /^_?[a-z]/.test(spelled(subject)) &&
  spelled(subject) === spelled(expected) &&
  !/equal|equiv|self|reflex|compar|identity|same (?:instance|object|ref)/i.test(`${titleOf(test)} ${test.type.name}`);

function isLength({ form, matcher, subject = [], expected }: Check): boolean {
  const isSize = (run: Run): boolean => /^[\w .]+\. (?:Length|Count)$/.test(spelled(run));
  if (matcher === "True") return spelled(subject.slice(-2)) === ">= 0" && isSize(subject.slice(0, -2));
  return form !== "mock" && matcher === "GreaterOrEqual" && numberOf(expected) === 0 && isSize(subject);
}

function swallows({ head, block }: Handler, test: Member, reading: Reading): boolean {
  if (!/^(?:\( (?:System \. )?Exception(?: \w+)? \))?$/.test(spelled(head)) || has(block.inside, /^throw$/))
    return false;
  if (TOLERATES.test(commentsIn(reading.unit, block))) return false;
  // What it assigns or hands on may be looked at later.
  return reading
    .bodyOf(test)
    .statements.every((each) => !within(block, each) || has(each.run, /^(?:Write|Log|Pass|return)/));
}

const whyDead = ({ body }: Member): FindingMessage =>
  spelled(body).includes("if ( false )") ? CANNOT_FAIL.never : CANNOT_FAIL.unreachable;

function whyPowerless(check: Check, test: Member, reading: Reading): FindingMessage | undefined {
  const { chain, form } = check;
  if (form === "bare") return NO_MATCHER;
  if (isDead(chain)) return whyDead(test);
  // Beside a real check it only marks the way on which the test succeeds.
  if (form === "pass" || isFixed(check)) {
    const isMarker = chain.frames.length > 0 || (form === "pass" && reading.checksOf(test).length > 1);
    return isMarker ? undefined : CANNOT_FAIL.constant;
  }
  if (isSelf(check, test)) return CANNOT_FAIL.self;
  if (isLength(check)) return CANNOT_FAIL.length;
  // NUnit notes the failure before it throws.
  if (form !== "fluent" && form !== "mock" && frameworkOf(test) === "nunit") return undefined;
  const frames = chain.frames.slice(
    chain.frames.findLastIndex(({ sort }) => sort === "function" || sort === "local") + 1,
  );
  const handlers = frames.flatMap((frame) => (frame.sort === "try" ? [frame.handlers] : []));
  const isRetried = frames.some(({ sort }) => sort === "loop");
  const isSwallowed = handlers.some(
    (all) => !all.some(({ head }) => has(head, /Assert|Xunit/)) && all.some((each) => swallows(each, test, reading)),
  );
  return isSwallowed && !isRetried ? CANNOT_FAIL.swallowed : undefined;
}

export const powerlessAssertions: Rule = (reading) =>
  reading.tests.flatMap((test) => {
    const own = reading.checksOf(test).flatMap((check) => {
      const message = whyPowerless(check, test, reading);
      return message ? [findingAt(test, message, check.chain.start)] : [];
    });
    if (!reading.bodyOf(test).chains.some(isDead)) return own;
    const dead = leadsIn(test, reading).filter(({ chain, isSure }) => isSure && isDead(chain));
    return [...own, ...dead.map(({ chain }) => findingAt(test, whyDead(test), chain.start))];
  });
