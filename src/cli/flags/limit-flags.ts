// `--max-cost`, `--max-calls` and `--prices`, for every command that may pay for a call.

import { InputError } from "../../core/basics/errors.js";
import type { Limits } from "../../core/cost/limits.js";
import type { CallEvent } from "../../core/session.js";
import type { Console, Flag, Given } from "../command.js";
import { progressOn } from "../terminal/progress.js";
import { spentLines, stoppedLines } from "../terminal/spending.js";
import { wholeOf } from "./arguments.js";

export const LIMIT_FLAGS = {
  "max-cost": { value: "AMOUNT", help: "stop before the calls cost more than this" },
  "max-calls": { value: "N", help: "stop after this many calls" },
} satisfies Record<string, Flag>;

/** For the commands whose models belong to no suite. */
export const PRICED_LIMIT_FLAGS = {
  ...LIMIT_FLAGS,
  prices: { value: "FILE", help: "a JSON or YAML price table, for --max-cost" },
} satisfies Record<string, Flag>;

function maxCostOf(given: Given): number | undefined {
  const [amount] = given.get("max-cost") ?? [];
  if (amount === undefined) return undefined;
  if (/^(?:\d+\.?\d*|\.\d+)$/.test(amount)) return Number(amount);
  throw new InputError("--max-cost must be a number with no currency sign, as in --max-cost 2.50.");
}

/** In `npm run record --dry-run`, npm takes the flag for its own and only leaves it in the environment. */
function refuseSwallowedFlags(given: Given): void {
  for (const flag of ["dry-run", "max-minutes", ...Object.keys(LIMIT_FLAGS)]) {
    const value = process.env[`npm_config_${flag.replace("-", "_")}`];
    if (value && value !== "false" && !given.has(flag))
      throw new InputError(`npm kept --${flag} for itself. Put -- before it, as in: npm run NAME -- --${flag}`);
  }
}

/** `mayPay` is false where the other flags rule out every paid call. */
export function limitsOf(given: Given, mayPay = true): Limits {
  if (mayPay) refuseSwallowedFlags(given);
  return { maxCost: maxCostOf(given), maxCalls: wholeOf(given, "max-calls", 0) };
}

export function spendingOf(given: Given, console: Console, mayPay = true) {
  const limits = limitsOf(given, mayPay);
  const progress = progressOn(console);
  const calls: CallEvent[] = [];
  function onCall(event: CallEvent): void {
    calls.push(event);
    progress.onCall(event);
  }
  return {
    /** The limits, and a listener that shows progress. They go into the options of whatever makes the calls. */
    options: { ...limits, onCall },
    /** Says what was spent under a limit, and why any calls were not made. */
    tell(): void {
      if (calls.length === 0) return;
      const hasCosts = limits.maxCost !== undefined || given.has("prices");
      for (const line of [...(hasCosts ? spentLines(calls, () => true) : []), ...stoppedLines(calls)])
        console.tell(line);
    },
  };
}
