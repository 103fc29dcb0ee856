// Whether a test asserts through the functions that it uses, or may do so out of sight.
import { memoize } from "../../core/basics/memo.js";
import { type Check, isReal } from "./checks.js";
import { codeOf, dottedOf, moduleOf, ownerOf } from "./module.js";
import { below, calleeOf, is, isDocstring, isFunction, lastName, ownCode } from "./syntax/nodes.js";
import type { Call, Node } from "./syntax/tree.js";
import type { Reader } from "./test-file.js";

export type Evidence = "seen" | "possible" | "none";

export interface Helpers {
  /** By a check that is written in it. */
  asserts(code: Node): boolean;
  /** Of what the code calls or hands on, and not of its own checks. */
  evidenceBehind(code: Node): Evidence;
}

const CHECKER =
  /(?:^|_)(?:assert|expect|check|verif|validate|ensure|must|should|compare|confirm|require|same|equals?|match(?:es)?|snapshot|raise_for|test)|[a-z](?:Equals?|Check)/i;
const OF_TEST_CASE = /^(?:add\w*Cleanup|enter\w*Context|subTest|skipTest|doCleanups|id|setUp|tearDown)$/;
const FAILS = /^(?:fail|AssertionError|assert[A-Z_]\w*)$/;

const isCommand = (call: Node): boolean => (call.parent?.type === "Await" ? call.parent : call).parent?.type === "Expr";

const isAbstract = (fn: Node): boolean =>
  fn.type === "FunctionDef" &&
  fn.body.every(
    (each) => isDocstring(each) || each.type === "Pass" || /^(?:\.\.\.|raise NotImplemented)/.test(codeOf(each)),
  );

const raises = (fn: Node): boolean => below(fn).some(({ type }) => type === "Raise");

/** An `assert` by which a helper watches its own state, or narrows a type on the way to its result. */
function isGuard({ node, claim }: Check): boolean {
  const fn = ownerOf(node);
  if (node.type !== "Assert" || !claim || fn.type !== "FunctionDef" || CHECKER.test(fn.name)) return false;
  if (!/^(?:some|isinstance|truthy)$/.test(claim.op) || !is(claim.left, "Name", "Attribute")) return false;
  if (/^self\._/.test(codeOf(claim.left))) return true;
  return claim.op !== "truthy" && ownCode(fn).some((each) => is(each, "Return", "Yield") && each.value);
}

export function helpersOf({ targetOf, checksIn }: Reader): Helpers {
  /** A helper in sight is judged by its code and not by its name. */
  function counts(check: Check): boolean {
    const target = check.isGuessed ? targetOf(calleeOf(check.node)) : undefined;
    return isReal(check) && (target?.kind !== "function" || isAbstract(target.node) || raises(target.node));
  }
  const helps = memoize((code: Node): boolean => checksIn(code).some((check) => counts(check) && !isGuard(check)));
  const assertingNames = memoize(
    (root: Node) =>
      new Set(moduleOf(root).nodes.flatMap((node) => (node.type === "FunctionDef" && helps(node) ? [node.name] : []))),
  );

  function mayAssert(call: Call): boolean {
    const { func } = call;
    const [name, target] = [lastName(func), targetOf(func)];
    const isOnSelf = func.type === "Attribute" && /^(?:self|cls|super\(\))$/.test(codeOf(func.value));
    if (/^subprocess\.check_|^doctest\./.test(dottedOf(func)) || call.keywords.some((it) => it.name === "check"))
      return true;
    if (target.kind === "function") {
      // A class that inherits the test may give the method another body.
      if (isOnSelf && (isAbstract(target.node) || assertingNames(moduleOf(call).root).has(name))) return true;
      return CHECKER.test(name) && raises(target.node);
    }
    if (target.kind === "own") return isOnSelf && isCommand(call);
    if (target.kind !== "foreign") return false;
    if (CHECKER.test(name) || assertingNames(moduleOf(call).root).has(name)) return true;
    // A method of a base class, or a fixture of a plugin.
    return isOnSelf
      ? isCommand(call) && !OF_TEST_CASE.test(name)
      : func.type === "Name" && isCommand(call) && !dottedOf(func);
  }

  const linksOf = memoize((code: Node): { helpers: Node[]; isOpen: boolean } => {
    const helpers: Node[] = [];
    const counted = checksIn(code).filter(counts);
    const known = new Set(counted.map(({ node }) => node));
    let isOpen = false;
    // A parameter's default and annotation say nothing of what is done with it.
    for (const node of below(code, ({ type }) => type !== "arg")) {
      if (node.type === "Call" && !known.has(node)) isOpen ||= mayAssert(node);
      if (!is(node, "Name", "Attribute") || /^(?:self|cls)$/.test(lastName(node))) continue;
      const { parent } = node;
      const isCalled = parent?.type === "Call" && parent.func === node;
      const target = targetOf(node);
      if (target.kind === "function") helpers.push(target.node);
      // Its methods may be called by the code under test.
      else if (target.kind === "class")
        isOpen ||= parent?.type !== "Attribute" && isMade(target.node, code) && helps(target.node);
      else if (target.kind === "unread") isOpen = true;
      else isOpen ||= !isCalled && is(parent, "Call", "keyword", "Assign") && FAILS.test(lastName(node));
    }
    return { helpers, isOpen };
  });

  return {
    asserts: (code) => checksIn(code).some(counts),
    evidenceBehind(code) {
      const reached = new Set([code]);
      let isPossible = false;
      for (const each of reached) {
        if (each !== code && isFunction(each) && helps(each)) return "seen";
        const { helpers, isOpen } = linksOf(each);
        isPossible ||= isOpen;
        for (const helper of helpers) reached.add(helper);
      }
      return isPossible ? "possible" : "none";
    },
  };
}

/** Not the class that the code itself is in. */
const isMade = (made: Node, code: Node): boolean =>
  code.start < made.start || made.end < code.end || moduleOf(made) !== moduleOf(code);
