// What `record` prints at its end.

import { count, groupBy } from "../../core/basics/text.js";
import type { CallEvent } from "../../core/session.js";
import type { RecordSummary } from "../../project/record.js";
import { commandsFor } from "../../reports/next-step.js";
import { printable } from "../../reports/terminal.js";
import { callName } from "./progress.js";
import { estimateLines, spentLines, stoppedLines } from "./spending.js";

function byKind(calls: readonly CallEvent[]): string {
  const kinds = [...groupBy(calls, ({ kind }) => kind)].map(([kind, some]) => `${some.length} ${kind}`);
  return `${count(calls.length, "call")}${calls.length > 0 ? ` (${kinds.join(", ")})` : ""}`;
}

/** Calls with the same message stand together, as all do when a key is missing. */
function listCalls(title: string, calls: readonly CallEvent[]): string[] {
  const groups = [...groupBy(calls, ({ message = "" }) => message)].flatMap(([message, some]) => [
    ...some.map((call) => `  ${callName(call)}`),
    `      ${printable(message)}`,
  ]);
  return calls.length === 0 ? [] : [title, ...groups, ""];
}

/** Says why the app had to ask its models, in one line for the cases of a suite that share a reason. */
function reasonLines(calls: readonly CallEvent[]): string[] {
  const explained = calls.filter(({ message }) => message !== undefined);
  const lines = [...groupBy(explained, ({ suite, message }) => `${suite}\n${message}`).values()].map((some) => {
    const { suite, message } = some[0] as CallEvent;
    return printable(`  ${suite}, ${count(new Set(some.map((call) => call.case)).size, "case")}: ${message}`);
  });
  return lines.length === 0 ? [] : ["Why the app was run live", ...lines, ""];
}

/** `again` has the flags with which `record` goes on. */
export function formatRecorded(
  { calls, pruned, unrecorded, estimate }: RecordSummary,
  isDry: boolean,
  selection: string,
  again: string,
): string {
  const at = (step: CallEvent["step"]): CallEvent[] => calls.filter((call) => call.step === step);
  const [failed, skipped] = [at("failed"), at("skipped")];
  const fresh = skipped.filter((call) => call.fresh).length;
  const totals = [
    isDry ? `Would make ${byKind(at("planned"))}` : `Recorded ${byKind(at("done"))}`,
    at("kept").length > 0 && `${at("kept").length} still fresh`,
    failed.length > 0 && `${failed.length} failed`,
    skipped.length > 0 && `${skipped.length} not made`,
    pruned.length > 0 && `${pruned.length} ${isDry ? "to prune" : "pruned"}`,
  ];
  const command = commandsFor(selection);
  const resume = `${failed.length > 0 ? "fix what failed, then: " : ""}${command("record", again)}`;
  const next = failed.length + skipped.length > 0 ? resume : command("run");
  return [
    ...listCalls("Would call", at("planned")),
    ...reasonLines(at("done")),
    ...listCalls("Not refreshed (any earlier recording is kept)", failed),
    ...(pruned.length > 0
      ? [isDry ? "Would prune" : "Pruned", ...pruned.map((each) => `  ${callName(each)}`), ""]
      : []),
    `${totals.filter(Boolean).join("; ")}.`,
    ...(estimate ? estimateLines(estimate) : spentLines(calls)),
    ...stoppedLines(calls),
    ...(fresh > 0 ? [`Of the calls not made, ${fresh} kept a fresh recording, which --stale will not redo.`] : []),
    ...(!isDry && unrecorded > 0 ? [`${count(unrecorded, "assertion")} still without a fresh recording.`] : []),
    ...(isDry ? [] : [`Next: ${next}`]),
    "",
  ].join("\n");
}
