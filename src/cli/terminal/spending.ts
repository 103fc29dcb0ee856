// What the commands say about money.

import { count, groupBy } from "../../core/basics/text.js";
import { wasPaidFor } from "../../core/call-kinds.js";
import { money, whyNoCost } from "../../core/cost/prices.js";
import { totalBill, type Usage } from "../../core/cost/usage.js";
import { sum } from "../../core/gate/statistics.js";
import type { Plan } from "../../core/plan.js";
import type { CallEvent } from "../../core/session.js";
import type { Estimate } from "../../project/estimate-cost.js";
import { printable } from "../../reports/terminal.js";

const grouped = (tokens: number): string => String(Math.round(tokens)).replace(/\B(?=(?:\d{3})+$)/g, ",");

/** A suite asks for the cost of its calls by having prices. */
export const hasPricesIn =
  (plans: readonly Plan[]) =>
  ({ suite }: CallEvent): boolean =>
    plans.some(({ name, prices }) => name === suite && prices !== undefined);

function amountOf(calls: readonly CallEvent[]): string {
  const figures = (name: keyof Usage): number[] => calls.flatMap(({ usage }) => usage?.[name] ?? []);
  const [costs, input, output] = [figures("cost"), figures("inputTokens"), figures("outputTokens")];
  const floor = (...some: number[][]): string => (some.some(({ length }) => length < calls.length) ? "at least " : "");
  const tokens =
    input.length + output.length > 0 &&
    `${floor(input, output)}${grouped(sum(input))} tokens in and ${grouped(sum(output))} out`;
  return [costs.length > 0 && `${floor(costs)}${money(sum(costs))}`, tokens].filter(Boolean).join(" for ");
}

/** `wantsCost` says whether the cost of a call was asked for. Only then is it worth saying that it is unknown. */
export function spentLines(events: readonly CallEvent[], wantsCost: (call: CallEvent) => boolean): string[] {
  const calls = events.filter(wasPaidFor);
  if (calls.length === 0) return [];
  const kinds = [...groupBy(calls, ({ kind }) => kind)];
  const total = amountOf(calls);
  const shares = kinds.flatMap(([kind, some]) => (amountOf(some) ? [`  ${kind}: ${amountOf(some)}`] : []));
  const unknown = calls.filter((call) => call.usage?.cost === undefined && wantsCost(call));
  const reasons = groupBy(unknown, ({ step, kind, usage = {} }) =>
    step === "failed" && !usage.unpriced ? "failed" : `${kind} ${Boolean(usage.unpriced)}`,
  );
  const gaps = [...reasons].map(([reason, some]) => {
    const { kind } = some[0] as CallEvent;
    if (reason === "failed") return `The cost of ${count(some.length, "failed call")} is unknown.`;
    const why = whyNoCost(totalBill(some.map(({ usage = {} }) => usage)), kind);
    return printable(`The cost of ${count(some.length, `${kind} call`)} is unknown: ${why}.`);
  });
  const requests = sum(calls.map((call) => call.requests ?? 0));
  const asked = requests > 0 ? [`The app made ${count(requests, "request")} to models.`] : [];
  return [...asked, ...(total ? [`Spent ${total}.`, ...(kinds.length > 1 ? shares : [])] : []), ...gaps];
}

/** Why calls were not made, with each reason once. */
export function stoppedLines(events: readonly CallEvent[]): string[] {
  const reasons = new Set(events.flatMap(({ step, message }) => (step === "skipped" ? [message] : [])));
  return [...reasons].map((why) => printable(`Stopped: ${why}.`));
}

export function estimateLines({ cost, judgeCalls, parts }: Estimate): string[] {
  if (parts.length === 0) return [];
  const known = parts.flatMap((part) => part.cost ?? []);
  const blind = sum(parts.map((part) => (part.cost === undefined ? part.calls : 0)));
  const total =
    cost !== undefined
      ? `Estimated cost: ${money(cost)}`
      : known.length > 0
        ? `Estimated cost: ${money(sum(known))}, and ${count(blind, "call")} with no estimate`
        : "No estimate of the cost";
  return [
    ...(judgeCalls > 0 ? [`The new outputs then need up to ${count(judgeCalls, "judge call")}.`] : []),
    total,
    ...parts.map(({ suite, kind, calls, cost: own, basis }) =>
      printable(
        `  ${suite}, ${count(calls, `${kind} call`)}: ${own === undefined ? `unknown: ${basis}` : `${money(own)}, from ${basis}`}`,
      ),
    ),
  ];
}
