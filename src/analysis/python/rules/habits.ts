// Heuristic rules that read the tests alone. Each keeps to the cases that leave little doubt.

import { commentsIn } from "../../comments.js";
import type { StaticFinding } from "../../language.js";
import { ONLY_IN_HANDLER, ONLY_UNDER_IF, SLEEPS, WEAK } from "../../messages.js";
import { holds } from "../../positions.js";
import { ABOUT_TIME, asWords, DENIES, HOLDS_BACK, TOLERATES } from "../../titles.js";
import { type Check, isReal } from "../checks.js";
import type { Helpers } from "../helpers.js";
import { codeOf, dottedOf, localValueOf, moduleOf, ownerOf } from "../module.js";
import {
  around,
  awaited,
  below,
  blockOf,
  is,
  isDocstring,
  isIn,
  isLoop,
  lastName,
  numberOf,
  ownCode,
} from "../syntax/nodes.js";
import type { Call, Node, Of } from "../syntax/tree.js";
import { findingAt, type Reader, remarksOf, type Test, type TestFile } from "../test-file.js";

const ABOUT_PRESENCE =
  /not none|\bexists?\b|\b(?:expose|export|import)(?:s|e?d|able)?\b|truthy|\bpresent\b|\bavailable|instantia|\bsmoke|\b(?:allow|accept|support)|\bvalid\b|(?:without|no|not|n't|doesnt) (?:\w+ )?(?:rais|\w*error|exception|crash|fail)/i;
const ABOUT_TYPE =
  /\btypes?\b|instance|\bcast|conver|coerc|\b(?:an?|as|is|to|returns?) (?:str|string|int|float|bool|dict|list|tuple|set|bytes)/i;
const PLAIN_TYPE = /^(?:str|int|float|dict|list|tuple|set|object)$/;
/** None is their way to say no. */
const LOOKS_UP = /^_?(?:match|fullmatch|search|find|get|lookup|select|first|next|query|which|resolve)/;
/** No test can know these beforehand. */
const UNFORESEEN = /(?:^|_)(?:id|uuid|token|port|pid|time\w*|date|now|random\w*|hash|repr|str|version|at)$/;

function isWeak({ claim }: Check, { words }: Test): boolean {
  if (!claim) return false;
  const value = awaited(localValueOf(claim.left));
  if (value.type !== "Call") return false;
  const name = lastName(value.func);
  if (UNFORESEEN.test(name)) return false;
  if (claim.op === "isinstance") return PLAIN_TYPE.test(dottedOf(claim.right)) && !ABOUT_TYPE.test(words);
  return claim.op === "some" && !LOOKS_UP.test(name);
}

export function weakTests({ running, reader }: TestFile, { evidenceBehind }: Helpers): StaticFinding[] {
  return running
    .filter((test) => {
      const checks = reader.checksIn(test.node).filter(isReal);
      if (checks.length === 0 || !checks.every((check) => isWeak(check, test))) return false;
      return !ABOUT_PRESENCE.test(remarksOf(test)) && evidenceBehind(test.node) === "none";
    })
    .map((test) => findingAt(test, WEAK));
}

const withBelow = (node: Node): Node[] => [node, ...below(node)];

/** Whether the test goes on to pass when nothing is raised. */
function isUnguarded(handler: Of<"ExceptHandler">, checks: readonly Check[]): boolean {
  const attempt = handler.parent as Of<"Try">;
  const ends = (node: Node): boolean =>
    is(node, "Raise", "Return", "Break", "Continue") ||
    (node.type === "BinOp" && node.op === "/" && numberOf(node.right) === 0);
  // A handler that ends the test or sets a flag is checked elsewhere, and one that fails expects no error.
  const isFlag = (node: Node): boolean =>
    node.type === "AugAssign" || (node.type === "Assign" && is(node.value, "Constant", "Name"));
  if (below(handler).some((node) => ends(node) || isFlag(node))) return false;
  if ([...attempt.body, ...attempt.orelse].flatMap(withBelow).some(ends)) return false;
  if (checks.some(({ node, form }) => form === "fail" || (holds(attempt, node) && !isIn(attempt.handlers, node))))
    return false;
  return (
    !/ImportError|ModuleNotFound/.test(codeOf(handler.caught ?? handler)) &&
    !TOLERATES.test(commentsIn(moduleOf(attempt), attempt))
  );
}

/** Under an `if` with no `else`, whose condition rests on what the test itself got. */
function isOptional({ node, form }: Check, test: Test, { targetOf }: Reader): boolean {
  const isOwnCall = (each: Node): boolean => each.type === "Call" && targetOf(each.func).kind === "own";
  const isOwn = (name: Node): boolean => localValueOf(name) !== name && withBelow(localValueOf(name)).some(isOwnCall);
  const way = around(node, test.node);
  if (form === "fail" || ownerOf(node) !== test.node || way.some(isLoop)) return false;
  return way
    .filter((outer) => outer.type === "If")
    .some(({ orelse, parent, test }) => orelse.length === 0 && parent?.type !== "If" && withBelow(test).some(isOwn));
}

export function conditionalAssertions({ running, reader }: TestFile, { evidenceBehind }: Helpers): StaticFinding[] {
  return running.flatMap((test) => {
    const checks = reader.checksIn(test.node).filter(isReal);
    const inHandler = checks.find(({ node }) => {
      const handler =
        ownerOf(node) === test.node && around(node, test.node).find((each) => each.type === "ExceptHandler");
      return handler && isUnguarded(handler, checks);
    });
    if (inHandler) return [findingAt(test, ONLY_IN_HANDLER, inHandler.node)];
    const [first] = checks;
    const isAll =
      first && checks.every((check) => isOptional(check, test, reader)) && evidenceBehind(test.node) === "none";
    return isAll ? [findingAt(test, ONLY_UNDER_IF, first.node)] : [];
  });
}

/** Shorter waits mostly give way to another thread or task. In seconds. */
const LONG_WAIT = 0.1;
const SETS_TIME =
  /timeout|expir|\bp?ttl|max age|\bidle|interval|delay|deadline|\b(?:time|monotonic|now|perf counter)\(/i;

function isDenial({ node, claim }: Check): boolean {
  const isNothing = (each: Node | undefined): boolean =>
    (each?.type === "Constant" && !each.value) || (is(each, "List", "Tuple", "Dict") && each.elements.length === 0);
  if (claim) return /^(?:falsy|!=|is not|not in)$/.test(claim.op) || isNothing(claim.right);
  return node.type === "Call" && /not|none/i.test(lastName(node.func));
}

function isNeedless(sleep: Call, test: Test, checks: readonly Check[]): boolean {
  const statement = around(sleep).find(({ type }) => type === "Expr") as Node;
  if (ABOUT_TIME.test(test.words) || around(sleep, test.node).some(isLoop)) return false;
  // The test has started nothing yet, so only what a fixture or its class has started can be given its time.
  if (statement === test.node.body.find((each) => !isDocstring(each))) return true;
  const block = blockOf(statement);
  const next = block[block.indexOf(statement) + 1];
  const check = checks.find(({ node }) => node.start > sleep.end);
  if (!next || !check || !holds(next.type === "Assign" ? (block[block.indexOf(next) + 1] ?? next) : next, check.node))
    return false;
  const before = block[block.indexOf(statement) - 1]?.end ?? statement.start;
  const said = commentsIn(moduleOf(sleep), { start: before, end: check.node.end });
  const isRepeated = checks.some(({ node }) => node.end < sleep.start && codeOf(node) === codeOf(check.node));
  if (isRepeated || isDenial(check) || DENIES.test(`${test.words} ${said}`) || HOLDS_BACK.test(test.words))
    return false;
  return !SETS_TIME.test(asWords(codeOf(test.node)));
}

export function sleeps({ running, reader }: TestFile): StaticFinding[] {
  const isLong = (node: Node): node is Call =>
    node.type === "Call" &&
    /^(?:time|asyncio|anyio|trio|gevent|eventlet|tornado\.gen)\.sleep$/.test(dottedOf(node.func)) &&
    (numberOf(node.args[0]) ?? 0) >= LONG_WAIT &&
    (is(node.parent, "Await", "Yield") ? node.parent : node).parent?.type === "Expr";
  return running.flatMap((test) => {
    const code = codeOf(test.node);
    // With a mock for it or for the clock, no time passes.
    if (!code.includes("sleep") || /(?:patch|setattr|mock)[^\n]*sleep|autojump|mock_clock/.test(code)) return [];
    const found = ownCode(test.node).find((node) => isLong(node) && isNeedless(node, test, reader.checksIn(test.node)));
    return found ? [findingAt(test, SLEEPS, found)] : [];
  });
}
