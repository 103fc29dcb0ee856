// The heuristic rules on how a test is written.

import { commentsIn } from "../../comments.js";
import type { FindingMessage } from "../../language.js";
import { COPIED, ONLY_IN_HANDLER, ONLY_UNDER_IF, SLEEPS, WEAK } from "../../messages.js";
import { ABOUT_TIME, DENIES, HOLDS_BACK, isRerun, TOLERATES } from "../../titles.js";
import { type Chain, isStraight, type Statement, within } from "../body.js";
import { type Check, isEffective } from "../checks.js";
import type { Member } from "../declarations.js";
import { ROW } from "../tests.js";
import { flat, has, numberOf, type Run, spelled, split } from "../token-runs.js";
import { checksOtherwise } from "./asserting.js";
import { findingAt, type Reading, type Rule, titleOf } from "./rule.js";

/** What `var name = ...` gives a variable of the test. */
function initialValue(name: string, statements: readonly Statement[]): Run | undefined {
  const declares = ({ run }: Statement): boolean => run[1]?.text === name && run[2]?.text === "=";
  return statements.find(declares)?.run.slice(3);
}

const EXISTENCE_IS_THE_POINT =
  /null|exist|creat|construct|ctor|instan|resolv|regist|build|load|initiali|throw|succe|valid|default|\b(?:can|ok|has|not|no|found|finds?|works?|allow\w*|accept\w*|support\w*|compil\w*)\b/i;

export const weakTests: Rule = (reading) =>
  reading.tests.flatMap((test) => {
    const checks = reading.checksOf(test).filter(isEffective);
    const isOfResult = ({ matcher, subject = [], chain }: Check): boolean => {
      const value =
        (subject.length === 1 && initialValue(spelled(subject), reading.bodyOf(test).statements)) || subject;
      // Of an exception, that there is one says that the code threw.
      const isCall = value.at(-1)?.text === "(" && value[0]?.text !== "new" && !has(value, /Exception|OrDefault$/);
      // Of a look-up in other code, that it finds something is the effect of the code under test.
      const called = value.at(-2)?.text ?? "";
      const isOwn = reading.source?.types.some(({ members }) => members.some(({ name }) => name === called));
      const isLookUp = /^(?:Find|For|Lookup)/.test(called) || (called.startsWith("Get") && !isOwn);
      return matcher === "NotNull" && isCall && !isLookUp && chain.isDropped;
    };
    const isWeak = checks.length > 0 && checks.every(isOfResult) && !EXISTENCE_IS_THE_POINT.test(titleOf(test));
    return isWeak && !checksOtherwise(test, reading) ? [findingAt(test, WEAK)] : [];
  });

function whyConditional(test: Member, reading: Reading): [FindingMessage, Check] | undefined {
  const checks = reading.checksOf(test).filter(isEffective);
  const [first] = checks;
  if (!first || checks.some(({ form }) => form === "fail")) return undefined;
  const { statements } = reading.bodyOf(test);
  if (checks.every(({ chain }) => chain.frames[0]?.sort === "catch")) {
    const mustThrow = statements.some(({ run }) => run[0]?.text === "throw");
    const isMeant = TOLERATES.test(commentsIn(reading.unit, test)) || DENIES.test(titleOf(test));
    return mustThrow || isMeant ? undefined : [ONLY_IN_HANDLER, first];
  }
  const isOnResult = ({ chain: { frames } }: Check): boolean => {
    const [frame] = frames;
    if (frame?.sort !== "if" || frame.hasOther || frame !== first.chain.frames[0]) return false;
    // One that asserts on other things than it asks about reports a failure, or depends on the machine.
    return frame.condition.some(
      ({ kind, text }, at) =>
        kind === "word" &&
        frame.condition[at - 1]?.text !== "." &&
        initialValue(text, statements)?.at(-1)?.text === "(" &&
        checks.some(({ chain }) => flat(chain.run).some((token) => token.text === text)),
    );
  };
  const isRefusal = ({ subject = [] }: Check): boolean => /^(?:true|false)$/.test(spelled(subject));
  return checks.every(isOnResult) && !checks.some(isRefusal) ? [ONLY_UNDER_IF, first] : undefined;
}

export const conditionalAssertions: Rule = (reading) =>
  reading.tests.flatMap((test) => {
    const [message, check] = whyConditional(test, reading) ?? [];
    return message && !checksOtherwise(test, reading) ? [findingAt(test, message, check?.chain.start)] : [];
  });

/** In milliseconds. Shorter waits mostly give way to another thread. */
const LONG_WAIT = 100;
const UNITS: Readonly<Record<string, number>> = { Milliseconds: 1, Seconds: 1000, Minutes: 60_000 };
const SETS_TIME = /timeout|expir|ttl|idle|interval|debounc|throttl|Stopwatch|^(?:Utc)?Now$|Duration|Period|TimeLimit/i;

function sleepOf({ links, statement, isDropped }: Chain): number {
  const at = links.findIndex(({ args }) => args);
  const called = `${links[at - 1]?.name}.${links[at]?.name}`;
  const isWaitedFor = statement.run[0]?.text === "await" || links.at(-1)?.name === "Wait";
  if (called === "Thread.Sleep" ? !isDropped : called !== "Task.Delay" || !isWaitedFor) return 0;
  if (statement.run.findIndex(({ start }) => start === links[0]?.start) > 1) return 0;
  const [time = []] = links[at]?.args ?? [];
  const unit = UNITS[/^TimeSpan \. From(\w+) \(/.exec(spelled(time))?.[1] ?? ""];
  return unit ? unit * (numberOf(split(time.at(-1)?.inside ?? [])[0]) ?? 0) : (numberOf(time) ?? 0);
}

/** Whether a sleep stands in for an event. One before a further step sets the scene, and is meant. */
function isNeedless(sleep: Chain, test: Member, { bodyOf, checksOf, unit }: Reading): boolean {
  const { statements } = bodyOf(test);
  const title = titleOf(test);
  if (ABOUT_TIME.test(title)) return false;
  if (statements[0] === sleep.statement) return true;
  if (DENIES.test(title) || HOLDS_BACK.test(title) || has(test.body, SETS_TIME)) return false;
  const following = statements[statements.indexOf(sleep.statement) + 1];
  const check = following && checksOf(test).find(({ chain }) => within(following, chain));
  if (!check || /Not|False|Null|Empty/.test(check.matcher) || has(check.chain.run, /^Never$/)) return false;
  const from = statements[statements.indexOf(sleep.statement) - 1]?.end ?? test.start;
  if (DENIES.test(commentsIn(unit, { start: from, end: check.chain.end }))) return false;
  const again = spelled(check.chain.run);
  const isNone = [check.subject, check.expected].some((run) => numberOf(run) === 0);
  return !isNone && !checksOf(test).some(({ chain }) => chain.end < sleep.start && spelled(chain.run) === again);
}

export const sleeps: Rule = (reading) =>
  reading.tests.flatMap((test) => {
    const found = reading
      .bodyOf(test)
      .chains.find((chain) => isStraight(chain) && sleepOf(chain) >= LONG_WAIT && isNeedless(chain, test, reading));
    return found ? [findingAt(test, SLEEPS, found.start)] : [];
  });

const REPEATED_ROW: FindingMessage = { key: "row", problem: "has the same row twice", fix: "Change one, or delete it" };
const ONLY_LABELS = /^(?:Description|Owner|WorkItem)$/;

export const copiedTests: Rule = ({ tests, bodyOf, leadsOf }) => {
  const earlier = new Map<string, Member>();
  return tests.flatMap((test) => {
    const attributes = test.attributes
      .filter(({ name }) => !ONLY_LABELS.test(name))
      .map(({ name, args, arm, start }) => ({ name, start, key: `${name} ${arm} ${args.map(spelled)}` }));
    const rows = attributes.filter(({ name }) => ROW.test(name));
    const repeats = rows.filter(({ key }, at) => rows.findIndex((row) => row.key === key) < at);
    const parts = [test.type.fullName, test.arm, attributes.map(({ key }) => key), test.parameters?.map(spelled)];
    const key = JSON.stringify([...parts, spelled(test.body)]);
    const twin = earlier.get(key);
    if (!twin) earlier.set(key, test);
    // A snapshot, or a helper, may find its data by the name of the test that calls it.
    const knowsItsName = (): boolean =>
      leadsOf(test).some(({ helpers, name }) =>
        helpers.length === 0
          ? /^Verify|Snapshot/.test(name)
          : helpers.some(({ parameters = [] }) => has(parameters.flat(), /^CallerMemberName$/)),
      ) || has(test.body, /^(?:TestContext|GetCurrentMethod)$/);
    const isCopy = twin && bodyOf(test).chains.length > 0 && !isRerun(titleOf(test), titleOf(twin)) && !knowsItsName();
    return [
      ...(isCopy ? [findingAt(test, COPIED)] : []),
      ...repeats.map(({ start }) => findingAt(test, REPEATED_ROW, start)),
    ];
  });
};
