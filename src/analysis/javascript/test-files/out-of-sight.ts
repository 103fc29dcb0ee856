// Whether a call could assert without showing it. Code under test, built-ins and helpers that were followed cannot.
import type { Argument, Node } from "../syntax/tree.js";
import { isCall } from "./chain.js";
import type { Followed, Target } from "./follow.js";
import { type Site, sitesIn } from "./module.js";

/** A call that is given something and whose result nothing reads, as is so with an assertion. */
export interface Command {
  site: Site;
  name: string;
  args: readonly Argument[];
}

const BUILT_IN =
  /^(?:Array|Atomics|BigInt|Boolean|Buffer|Date|Function|Intl|JSON|Map|Math|Number|Object|Promise|Proxy|Reflect|RegExp|Set|String|Symbol|URL\w*|Weak\w+|WebAssembly|\w*(?:Error|Array|Stream|Event)|Abort\w+|Blob|FormData|Headers|Request|Response|Text(?:En|De)coder|console|crypto|customElements|document|eval|fetch|history|location|navigator|performance|process|queueMicrotask|require|structuredClone|\w+Storage|(?:set|clear)(?:Timeout|Interval|Immediate)|requestAnimationFrame)$/;
const NODE_MODULE =
  /^(?:node:|(?:buffer|child_process|crypto|dns|events|fs|https?2?|net|os|path|process|stream|timers|tls|url|util|vm|zlib)(?:\/|$))/;
const BUILT_IN_METHOD =
  /^(?:then|catch|finally|call|apply|bind|forEach|map|push|unshift|splice|sort|add|set|get|delete|on|once|off|emit|write|end|pipe|listen|close|(?:add|remove)\w*Listener|append\w*|setAttribute|log|resolve|reject)$/;
/** These render, drive or stub, and so only make something happen. */
const DRIVER =
  /^(?:(?:@testing-library|@vue|@angular|@jest)\/|(?:p?react(?:-dom|-test-renderer)?|vue|svelte|solid-js|enzyme|vitest|jest|vi|sinon)(?:\/|$))/;
const DRIVING_NAME =
  /^(?:(?:re)?render|mount|shallow|hydrate|act|click|fill|press|goto|visit|dispatch|mock|spy|stub|sleep|delay|wait|set|use|before|after|teardown|setup)(?:[A-Z]|$)/;

function isDropped({ parent, node }: Site): boolean {
  let [holder, held]: [Site["parent"], Node] = [parent, node];
  while (holder?.node.type === "AwaitExpression" || holder?.node.type === "TypeWrapper")
    [holder, held] = [holder.parent, holder.node];
  if (holder?.node.type === "ArrowFunctionExpression") return holder.node.body === held;
  return holder?.node.type === "ExpressionStatement" || holder?.node.type === "ReturnStatement";
}

/** The last call of a chain that could be an assertion for its shape and name. */
export function commandAt(site: Site): Command | undefined {
  if (!isDropped(site)) return undefined;
  const { root, steps } = site;
  for (let at = steps.length - 1; at >= 0; at--) {
    const call = steps[at];
    const name = at > 0 ? steps[at - 1] : root.type === "Identifier" ? root.name : undefined;
    if (!isCall(call) || call.args.length === 0 || typeof name !== "string") continue;
    if (!BUILT_IN_METHOD.test(name)) return DRIVING_NAME.test(name) ? undefined : { site, name, args: call.args };
  }
  return undefined;
}

/** A package, or a global that some file of set-up must have made. */
export function isForeign(target: Target): boolean {
  if (target.kind === "package") return !NODE_MODULE.test(target.specifier) && !DRIVER.test(target.specifier);
  const name = String(target.steps[0]);
  return target.kind === "global" && !BUILT_IN.test(name) && !DRIVER.test(name);
}

export interface Sight {
  followed(site: Site): Followed;
  /** Whether the pair's source has a function or method of that name. */
  isInSource(name: string): boolean;
}

/** `foreign` code is a package's or a global's. A `lost` object has no known maker, and is often the code under test. */
export function hiddenAs(command: Command, { followed, isInSource }: Sight): "foreign" | "lost" | undefined {
  const entered = new Set<Node>();
  const pending = [command];
  for (const { site, name } of pending) {
    const { target, called } = followed(site);
    // In a helper, what comes from a parameter is the test's own data.
    const isLost = site === command.site && (target.kind === "parameter" || target.kind === "unknown");
    // A helper may only make the object, as in `connect().check(a)`.
    const isFollowed = called.length > 0 && !target.steps.includes(name);
    if (!isFollowed && (isLost || isForeign(target)) && !isInSource(name)) return isLost ? "lost" : "foreign";
    for (const { node, module } of called) {
      if (entered.has(node)) continue;
      entered.add(node);
      for (const found of sitesIn(module, node).map(commandAt)) if (found) pending.push(found);
    }
  }
  return undefined;
}
