// Holds all of an app's tool calls against a list. The calls of one step have no order among them, since the model made
// them together and the app may run them in any order.
import { canonical } from "../../core/basics/json.js";
import { flag, listOf, oneOf, optional, reject, shape } from "../../core/basics/validate.js";
import type { Finding } from "../../core/verdict.js";
import type { ToolCall } from "../../formats/responses/tool-calls.js";
import { asForbidden, idOf, numbered } from "../findings.js";
import { addDataForm } from "../output/data-form.js";
import type { Assertion } from "../output/output.js";
import { type CallPattern, callPattern, described, matcher, type Pattern, placeOf } from "./call-pattern.js";
import { bySteps, onCalls } from "./calls-made.js";

export interface TrajectoryOptions {
  /**
   * `exact`, the default, wants these calls in this order and no others, and `any-order` wants them in any order.
   * `in-order` and `superset` are the same two with other calls allowed. `subset` allows only these, and demands none.
   */
  match?: "exact" | "any-order" | "in-order" | "superset" | "subset";
  /** A call must have no arguments beyond the `args` that are given for it. */
  exactArgs?: boolean;
}

const MATCHES = {
  exact: { needsAll: true, allowsOthers: false, isOrdered: true },
  "any-order": { needsAll: true, allowsOthers: false, isOrdered: false },
  "in-order": { needsAll: true, allowsOthers: true, isOrdered: true },
  superset: { needsAll: true, allowsOthers: true, isOrdered: false },
  subset: { needsAll: false, allowsOthers: false, isOrdered: false },
};

const trajectoryOptions = shape({
  match: optional(oneOf(Object.keys(MATCHES) as (keyof typeof MATCHES)[])),
  exactArgs: optional(flag),
});

interface Entry {
  pattern: Pattern;
  matches(call: ToolCall): boolean;
}

/**
 * Gives a function that pairs one more entry with a call of its own, and says whether it could. An earlier entry gives
 * up its call if it has another, so that `lookup` does not take the only call that `lookup` with arguments fits.
 */
function pairing(calls: readonly ToolCall[]): { pair(entry: Entry): boolean; owners: Map<ToolCall, Entry> } {
  const owners = new Map<ToolCall, Entry>();
  function pair(entry: Entry, tried = new Set<ToolCall>()): boolean {
    const fitting = calls.filter(entry.matches);
    const freed = (call: ToolCall): boolean => !tried.has(call) && pair(owners.get(call) as Entry, tried.add(call));
    const own = fitting.find((call) => !owners.has(call)) ?? fitting.find(freed);
    if (own) owners.set(own, entry);
    return own !== undefined;
  }
  return { pair, owners };
}

/** Gives the first entry that the calls do not reach when they are taken step by step. */
function firstOutOfOrder(entries: readonly Entry[], calls: readonly ToolCall[]): Entry | undefined {
  let reached = 0;
  for (const step of bySteps(calls)) {
    const { pair } = pairing(step);
    while (reached < entries.length && pair(entries[reached] as Entry)) reached++;
  }
  return entries[reached];
}

/**
 * The app's tool calls, taken as a whole, match a list. Each entry stands for one call.
 *
 * @example trajectory(["lookup_order", { name: "issue_refund", args: { id: 7 } }], { match: "exact" })
 */
export function trajectory(calls: readonly CallPattern[], options: TrajectoryOptions = {}): Assertion {
  const patterns = listOf(callPattern)(calls, "trajectory: calls");
  const { match = "exact", exactArgs = false } = trajectoryOptions(options, "trajectory: options");
  const { needsAll, allowsOthers, isOrdered } = MATCHES[match];
  if (allowsOthers && patterns.length === 0) reject("trajectory: calls", `is empty, so "${match}" would always hold.`);
  const entries = patterns.map((pattern) => ({ pattern, matches: matcher(pattern, exactArgs) }));
  const isListed = (call: ToolCall): boolean => patterns.some(({ name }) => matcher({ name })(call));
  const named = (entry: Entry): string => `entry ${entries.indexOf(entry) + 1} (${described(entry.pattern)})`;

  function findingsIn(made: readonly ToolCall[]): Finding[] {
    const { pair, owners } = pairing(made);
    const unpaired = entries.filter((entry) => !pair(entry));
    const missing = (needsAll ? unpaired : []).map((entry) => ({
      id: idOf("missing", canonical(entry.pattern)),
      message: `there is no call for ${named(entry)}`,
    }));
    const extra = (allowsOthers ? [] : made.filter((call) => !owners.has(call))).map((call) => {
      const finding = { id: idOf("extra", call.name), message: `${placeOf(made, call)} is not expected` };
      // A subset is a list of the tools that are allowed, so a call of any other breaks a ban.
      return needsAll || isListed(call) ? finding : asForbidden(finding);
    });
    // The order of the calls that were made is checked too, or a known missing call would hide a new order.
    const paired = entries.filter((entry) => !unpaired.includes(entry));
    const late = isOrdered ? firstOutOfOrder(paired, made) : undefined;
    const order = late ? [{ id: "order", message: `the call for ${named(late)} comes too early` }] : [];
    return numbered([...missing, ...extra, ...order]);
  }

  const params = { calls: patterns, match, exactArgs };
  return { id: "trajectory", kind: "rule", params, ...onCalls(params, ({ calls: made }) => findingsIn(made)) };
}

addDataForm(trajectory, {
  description: "The app's tool calls, taken as a whole, match a list.",
  args: { calls: listOf(callPattern) },
  options: trajectoryOptions,
  sought: ["calls"],
});
