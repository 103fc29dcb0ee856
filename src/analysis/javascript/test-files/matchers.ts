// Reads an assertion of any library as a subject, a matcher and an expected value.

import { constantOf, isFunction, numberOf, textOf } from "../syntax/nodes.js";
import type { Argument, Node } from "../syntax/tree.js";
import { type Call, isCall, namesOf, type Step } from "./chain.js";

export interface Reading {
  /**
   * - `value`: it compares or inspects something.
   * - `fail`, `pass`: it has that result whenever it is reached.
   * - `plan`: the test fails unless assertions run.
   * - `hollow`: it looks like an assertion, and is none.
   * - `delegated`: it calls a function that the maker of the test was given, which is judged where it is written.
   */
  form: "value" | "fail" | "pass" | "plan" | "hollow" | "delegated";
  matcher: string;
  negated?: boolean;
  subject?: Node | undefined;
  expected?: Node | undefined;
  /** Its result is a promise. */
  async?: boolean;
  /** A failure is reported to the runner, and not thrown. */
  reported?: boolean;
}

/** Chai asserts on reading these, and its plugins add more. Every other ending needs a call. */
const NEEDS_MORE =
  /^(?:to[A-Z]\w*|to|be|been|is|that|which|and|has|have|with|not|deep|resolves|rejects|eventually|should|eq|eql|equals?|includes?|contains?|match|throws?|property|lengthOf|instance[oO]f|above|below|calledWith\w*|rejectedWith)$/;
const PROMISED = /^(?:resolves|rejects|eventually|rejected|rejectedWith|fulfilled|become|poll|toMatchFileSnapshot)$/;
const ASYNC_METHOD = /^(?:rejects|doesNotReject|throwsAsync|notThrowsAsync|isRejected|isFulfilled|becomes)$/;
const NO_CHECK = /^(?:async|timeout|step|AssertionError|CallTracker|expose|bind)$/;
const CONTEXT_METHOD =
  /^(?:ok|is|not|true|false|truthy|falsy|pass|fail|like|error|ifErr(?:or)?|type|emits|snapshot|waitFor|rejects|resolves|(?:not|is|does|strict|deep|loose|equal|same|match|throws|regex|has|resolveMatch)(?:[A-Z]\w*|s)?)$/;

function matched(subject: Node | undefined, rest: readonly Step[], isAsync: boolean): Reading {
  let matcher: string | undefined;
  let throwing: string | undefined;
  let last: Step | undefined;
  let calls = 0;
  let negated = false;
  let isPromised = false;
  let notifies = false;
  for (const step of rest) {
    if (step === "then" || step === "catch" || step === "finally") break;
    if (isCall(step)) calls += last === "withContext" ? 0 : 1;
    else if (step !== "withContext") {
      matcher = step;
      if (step.startsWith("reject") || step.startsWith("throw")) throwing ??= step;
      negated ||= step === "not";
      notifies ||= step === "notify";
      isPromised ||= PROMISED.test(step);
    }
    last = step;
  }
  if (matcher === undefined || (!isCall(last) && NEEDS_MORE.test(matcher))) return { form: "hollow", matcher: "" };
  if (matcher === "nothing") return { form: "pass", matcher };
  // With several matchers in a row, the last one is about something else than the subject.
  const isSingle = calls <= +isCall(last);
  return {
    form: "value",
    matcher: throwing ?? matcher,
    negated,
    subject: isSingle && !isPromised ? subject : undefined,
    expected: isCall(last) ? last.args[0] : undefined,
    async: (isAsync || isPromised) && !notifies,
  };
}

const planned = ([count]: readonly Argument[]): Reading | undefined =>
  numberOf(count) === 0 ? undefined : { form: "plan", matcher: "plan" };

function method(name: string, { args, hasTypeArguments }: Call, reported: boolean): Reading | undefined {
  // `assert<IsExact<A, B>>(true)`
  if (hasTypeArguments && constantOf(args[0])) return { form: "value", matcher: "type" };
  if (name === "plan" || name === "expect" || name === "assertions" || name === "hasAssertions") return planned(args);
  if (name === "fail" || name === "unreachable") return { form: "fail", matcher: "fail", reported };
  if (name === "pass") return { form: "pass", matcher: name, reported };
  if (NO_CHECK.test(name)) return undefined;
  // Tap and QUnit wait for `rejects` by themselves.
  const async = ASYNC_METHOD.test(name) && (!reported || name.endsWith("Async"));
  return { form: "value", matcher: name, subject: args[0], expected: args[1], async, reported };
}

const WELL_KNOWN =
  /^(?:ok|notOk|fail|ifError|equal|notEqual|(?:not)?(?:[sS]trict|[dD]eep|[dD]eepStrict)Equal|match|throws|rejects|doesNot[A-Z]\w+)$/;

/** For a statement such as `planner.equal(a, b)`. Its result is dropped, so it can only be there to assert. */
export function readByMethod(name: string, call: Call): Reading | undefined {
  const isStub =
    name === "throws" || name === "rejects" ? !isFunction(call.args[0]) : name === "match" && call.args.length < 2;
  return WELL_KNOWN.test(name) && !isStub ? method(name, call, true) : undefined;
}

/** `request(app).get("/").expect(200)` sends nothing until it is ended, awaited or given a callback. */
function request(steps: readonly Step[], canBeCallback: (node: Node) => boolean): Reading {
  const last = steps.at(-1);
  const final = isCall(last) && last.args.length > 1 ? last.args.at(-1) : undefined;
  const isCalledBack = isCall(last) && (isFunction(final) || last.args.some(canBeCallback));
  const isSent = isCalledBack || steps.includes("end") || steps.includes("then");
  return { form: "value", matcher: "response", async: !isSent };
}

export interface Spelling {
  /** From the library's entry on, whatever it was named on import. */
  steps: readonly Step[];
  /** Whether it starts at a test's context, such as `t`. */
  isContext: boolean;
  canBeCallback(node: Node): boolean;
}

export const isEntry = (step: Step): boolean =>
  step === "expect" || step === "assert" || step === "refute" || step === "should" || step === "expectAsync";

export function readAssertion({ steps, isContext, canBeCallback }: Spelling): Reading | undefined {
  if (!isContext && !steps.some(isEntry)) return undefined;
  // By far the commonest form.
  if (steps[0] === "expect" && isCall(steps[1]) && steps.length > 2 && !steps.includes("should"))
    return matched(steps[1].args[0], steps.slice(2), false);
  const at = steps.findIndex(isCall);
  const call = steps[at] as Call | undefined;
  const head = steps.slice(0, Math.max(at, 0)) as string[];
  const name = head.at(-1) ?? "";
  const before = head.at(-2);
  const should = steps.indexOf("should");
  // A bare `chai.should()` only installs it.
  if (should >= 0 && should < steps.length - 1 && namesOf(steps).at(-1) !== "should") {
    if (should > 0 || !call) return matched(undefined, steps.slice(should + 1), false);
    if (at === 1) return matched(call.args[0], steps.slice(2), false);
    // `should.equal(a, b)` takes the subject and the expected value in one call.
    return { ...matched(call.args[0], steps.slice(1), false), expected: call.args[1] };
  }
  if (!call) return undefined;
  if (head.includes("assert") && !(head[0] === "" && name === "assert")) {
    if (head[0] === "console") return { form: "hollow", matcher: "console" };
    const reading = method(name === "assert" || name === "strict" ? "ok" : name, call, false);
    return reading && head.includes("eventually") ? { ...reading, async: true } : reading;
  }
  if (head[0] === "refute") return checked("named");
  const rest = steps.slice(at + 1);
  if (before === "expect") {
    if (/^(?:soft|poll|element)$/.test(name)) return matched(call.args[0], rest, name !== "soft");
    return /^(?:assertions|hasAssertions|fail|unreachable)$/.test(name) ? method(name, call, false) : undefined;
  }
  if (name === "expect" && isContext && rest.length === 0) return planned(call.args);
  // Unexpected takes its matcher as text.
  if (name === "expect" && rest.length === 0 && /^(?:not )?to /.test(textOf(call.args[1]) ?? ""))
    return checked("named");
  const isRequest = steps.some((step, index) => step === "expect" && index > 0 && isCall(steps[index + 1]));
  const hasMatcher = typeof rest[0] === "string" && /^(?:to|not|re[sj])/.test(rest[0]);
  if (name === "expectAsync" || (name === "expect" && (head.length === 1 || hasMatcher)))
    return matched(call.args[0], rest, name === "expectAsync");
  if (isRequest) return request(steps, canBeCallback);
  if (head.length !== 1) return undefined;
  return isContext && (name === "plan" || CONTEXT_METHOD.test(name)) ? method(name, call, true) : undefined;
}

export const checked = (matcher: string, async = false): Reading => ({ form: "value", matcher, async });
