// Finds where a suite hands one of its functions over, as in `custom("name", fn)` or `run: fn`.
//
// FROZEN: see closure.ts.
import { keyName } from "../profile/scopes.js";
import type { Node } from "../syntax/tree.js";
import { functionName, type Module, outwards, type Place, textOf } from "./module.js";
import { ownPlaces } from "./rows.js";

/**
 * The second arguments of the calls that may have made what has this name. Calls that compute their name all count,
 * unless one spells it out.
 */
export function argumentSites(
  modules: readonly Module[],
  makers: readonly string[],
  name: string,
  labels: readonly string[],
): Place[] {
  const calls = modules.flatMap((module) =>
    module.calls.flatMap((node) => {
      const [first, second] = node.arguments;
      return second ? [{ module, node, given: textOf(first), second }] : [];
    }),
  );
  const made = calls.filter(({ module, node }) => makers.includes(functionName(module, node.callee) ?? ""));
  const candidates = [
    made.filter(({ given }) => given === name || given === undefined),
    // The maker may go by another name.
    calls.filter(({ given }) => given === name),
  ].find((some) => some.length > 0);
  const own = ownPlaces(candidates ?? [], labels);
  const spelledOut = own.filter(({ given }) => given === name);
  return (spelledOut.length > 0 ? spelledOut : own).map(({ module, second }) => ({ module, node: second }));
}

/** The values under a path of keys, such as `run`, or a metric's name and `value`, in the first file that has any. */
export function propertySites(modules: readonly Module[], keys: readonly string[], labels: readonly string[]): Place[] {
  const isUnder = (place: Place): boolean => {
    const around = outwards(place).flatMap((node: Node) => (node.type === "Property" ? [keyName(node)] : []));
    return keys.toReversed().every((key, index) => around[index] === key);
  };
  for (const module of modules) {
    const found = module.properties
      .filter((node) => keyName(node) === keys.at(-1) && isUnder({ module, node }))
      .map(({ value }) => ({ module, node: value }));
    if (found.length > 0) return [...ownPlaces(found, labels)];
  }
  return [];
}
