// The assertions of the libraries, in one form.
import type { Chain, Link } from "./body.js";
import { behindTypeArguments, has, type Run, split } from "./token-runs.js";

export interface Check {
  chain: Chain;
  /** `bare` has no matcher. `pass` and `fail` end a test whatever happened. */
  form: "assert" | "fluent" | "mock" | "bare" | "pass" | "fail";
  /** Without the words in which libraries differ: `AreEqual`, `ShouldBe` and `Is.EqualTo` are all `Equal`. */
  matcher: string;
  /** In no particular order where `expected` is there too. */
  subject?: Run | undefined;
  expected?: Run | undefined;
}

const ASSERT_CLASS = /^(?:Classic|Collection|String|File|Directory)?Assert$/;
const NO_CHECK = /^(?:Multiple|MultipleAsync|EnterMultipleScope|Ignore|Inconclusive|Skip\w*|Warn)$/;
const RECEIVED = /^(?:Received|DidNotReceive)(?:WithAnyArgs)?$/;
const MOCK_CHECK = /^(?:Verify(?:All|NoOtherCalls|Get|Set|Add|Remove)|Must(?:Not)?HaveHappened\w*|InOrder)$/;

function plain(names: readonly string[]): string {
  const words = names.join("").split(/(?=[A-Z])/);
  const kept = words.filter((word) => !/^(?:Should|Is|Are|Be|To|Than|Strict)$/.test(word)).join("");
  return kept === "" || kept === "Not" ? `${kept}Equal` : kept;
}

/** The names and the last argument of a constraint such as `Is.Not.EqualTo(1)`. */
function constraintIn(run: Run): Pick<Check, "matcher" | "expected"> {
  const names: string[] = [];
  for (let at = 0; at < run.length; at = Math.max(at + 1, behindTypeArguments(run, at)))
    if (run[at]?.kind === "word") names.push(run[at]?.text ?? "");
  return { matcher: plain(names), expected: split(run.at(-1)?.inside ?? [])[0] };
}

const chained = (links: readonly Link[]): Pick<Check, "matcher" | "expected"> => ({
  matcher: plain(links.map(({ name }) => name)),
  expected: links[0]?.args?.[0],
});

function ofAssert(chain: Chain, [call, ...more]: readonly Link[]): Check | undefined {
  if (!call || NO_CHECK.test(call.name) || !(call.args || more.length > 0)) return undefined;
  const [subject, second] = call.args ?? [];
  if (call.name === "Pass" || call.name === "Fail")
    return { chain, form: call.name === "Pass" ? "pass" : "fail", matcher: call.name };
  if (!/^That(?:Async)?$/.test(call.name))
    return { chain, form: "assert", matcher: plain([call.name]), subject, expected: second };
  if (more.length > 0) return { chain, form: "assert", subject, ...chained(more) };
  const isCondition = !second || second[0]?.kind === "string";
  return { chain, form: "assert", subject, ...(isCondition ? { matcher: "True" } : constraintIn(second)) };
}

export function checkOf(chain: Chain): Check | undefined {
  const { links, run, isDropped } = chain;
  for (const [index, { name, args, start }] of links.entries()) {
    const rest = links.slice(index + 1);
    if (!args && ASSERT_CLASS.test(name)) return ofAssert(chain, rest);
    if (!args && name === "Should" && rest[0]?.args) return { chain, form: "fluent", ...chained(rest) };
    if (!args || index === 0) continue;
    const subject = run.slice(0, run.findIndex((token) => token.start === start) - 1);
    if (name === "Should" || RECEIVED.test(name)) {
      const isBare =
        name === "Should" ? !rest.some((link) => link.args) : rest.length === 0 && run.at(-1)?.text === "(";
      if (isBare) return isDropped ? { chain, form: "bare", matcher: "" } : undefined;
      return name === "Should"
        ? { chain, form: "fluent", subject, ...chained(rest) }
        : { chain, form: "mock", matcher: name };
    }
    if (/^Should(?:Not)?(?:Be|Contain|Throw|Have|Match|StartWith|EndWith|Satisfy|AllBe)/.test(name))
      return { chain, form: "fluent", subject, ...chained(links.slice(index)) };
    const isMoq = name === "Verify" && (args[0]?.some(({ text }) => text === "=>") || has(args.flat(), /^Times$/));
    if (isMoq || MOCK_CHECK.test(name)) return { chain, form: "mock", matcher: name };
  }
  return undefined;
}

export const isEffective = ({ form }: Check): boolean => form !== "bare";
