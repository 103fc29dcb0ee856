// What `record` prints at its end.

import { count, groupBy } from "../../core/basics/text.js";
import { isPaid } from "../../core/call-kinds.js";
import type { CallEvent } from "../../core/session.js";
import type { RecordSummary } from "../../project/record.js";
import { changedOutputsText } from "../../reports/outputs/terminal-lines.js";
import { type Paint, printable } from "../../reports/terminal.js";
import { callName } from "./progress.js";
import { estimateLines, spentLines, stoppedLines } from "./spending.js";

const MOST_LISTED = 10;
const MOST_FAILURES = 20;

const moreLine = (more: number): string[] => (more > 0 ? [`  and ${more} more`] : []);

function byKind(calls: readonly CallEvent[]): string {
  const kinds = [...groupBy(calls, ({ kind }) => kind)].map(([kind, some]) => `${some.length} ${kind}`);
  return `${count(calls.length, "call")}${calls.length > 0 ? ` (${kinds.join(", ")})` : ""}`;
}

/** Calls with the same message stand together, as all do when a key is missing. */
function listCalls(title: string, calls: readonly CallEvent[], most = calls.length): string[] {
  if (calls.length === 0) return [];
  const groups = [...groupBy(calls, ({ message = "" }) => message)];
  const lines = groups
    .slice(0, most)
    .flatMap(([message, some]) => [
      ...some.slice(0, most).map((call) => `  ${callName(call)}`),
      ...moreLine(some.length - most),
      `      ${printable(message)}`,
    ]);
  return [title, ...lines, ...moreLine(groups.slice(most).flatMap(([, some]) => some).length), ""];
}

/** Says how much of each source was mutated, which shows what an edit cost. */
function mutatedLines(done: readonly CallEvent[]): string[] {
  const calls = done.filter(({ kind, message }) => kind === "mutation" && message !== undefined);
  const lines = calls.slice(0, MOST_LISTED).map((call) => printable(`  ${call.suite} › ${call.case}: ${call.message}`));
  return calls.length === 0 ? [] : ["Mutated", ...lines, ...moreLine(calls.length - MOST_LISTED), ""];
}

/** The title and the noun for each slot of a test suite's tools. */
const TOOL_SLOTS = [
  ["reach", "Tests", "file"],
  ["coverage", "Coverage", "source"],
  ["mutation", "Mutation", "source"],
] as const;

/** Says what the tools of test suites ran and what they reused, in files rather than in calls. */
function workLines(calls: readonly CallEvent[], mutantsTried: number): string[] {
  return TOOL_SLOTS.flatMap(([slot, title, noun]) => {
    const own = calls.filter((call) => call.slot === slot && !isPaid(call.kind));
    const [ran = 0, reused = 0] = ["done", "kept"].map((step) => own.filter((call) => call.step === step).length);
    // The progress also counts the mutants of a run that failed.
    const isCounted = slot === "mutation" && mutantsTried > 0 && own.every(({ step }) => step !== "failed");
    const tried = isCounted ? ` (${count(mutantsTried, "mutant")} tried)` : "";
    return ran + reused === 0 ? [] : [`  ${title}: ${count(ran, noun)} run${tried}, ${reused} reused`];
  });
}

/** Says why the app had to ask its models, in one line for the cases of a suite that share a reason. */
function reasonLines(calls: readonly CallEvent[]): string[] {
  const explained = calls.filter(({ requests, message }) => requests && message !== undefined);
  const lines = [...groupBy(explained, ({ suite, message }) => `${suite}\n${message}`).values()].map((some) => {
    const { suite, message } = some[0] as CallEvent;
    return printable(`  ${suite}, ${count(new Set(some.map((call) => call.case)).size, "case")}: ${message}`);
  });
  return lines.length === 0 ? [] : ["Why the app was run live", ...lines, ""];
}

interface Outcome {
  isDry: boolean;
  mutantsTried: number;
  wantsCost(call: CallEvent): boolean;
  paint: Paint;
  /** The commands that may come next. `resume` records what is stale, and `fillIn` what is not measured yet. */
  next: { run: string; resume: string; fillIn: string | undefined };
}

function nextCommand(failed: readonly CallEvent[], skipped: readonly CallEvent[], next: Outcome["next"]): string {
  if (failed.length > 0) return `fix what failed, then: ${next.resume}`;
  if (skipped.length === 0) return next.run;
  // --stale would not go on with these, since their recordings are fresh.
  const isFillingIn = skipped.every(({ kind, fresh }) => kind === "mutation" && fresh);
  return (isFillingIn && next.fillIn) || next.resume;
}

export function formatRecorded(
  { calls, pruned, unrecorded, changedOutputs, estimate }: RecordSummary,
  { isDry, mutantsTried, wantsCost, paint, next }: Outcome,
): string {
  const at = (step: CallEvent["step"]): CallEvent[] => calls.filter((call) => call.step === step);
  const [failed, skipped] = [at("failed"), at("skipped")];
  const fresh = skipped.filter((call) => call.fresh).length;
  const totals = [
    isDry ? `Would make ${byKind(at("planned"))}` : `Recorded ${byKind(at("done"))}`,
    at("kept").length > 0 && `${at("kept").length} still fresh`,
    changedOutputs.length > 0 && `${count(changedOutputs.length, "output")} changed`,
    failed.length > 0 && `${failed.length} failed`,
    skipped.length > 0 && `${skipped.length} not made`,
    pruned.length > 0 && `${pruned.length} ${isDry ? "to prune" : "pruned"}`,
  ];
  const differences = changedOutputsText(changedOutputs, {
    paint,
    verbose: false,
    howToSeeAll: `${next.run} --verbose`,
  });
  return [
    ...listCalls("Would call", at("planned")),
    ...reasonLines(at("done")),
    ...mutatedLines(at("done")),
    ...(differences.length > 0 ? ["Changed outputs", ...differences, ""] : []),
    ...listCalls("Not refreshed (any earlier recording is kept)", failed, MOST_FAILURES),
    ...(pruned.length > 0
      ? [isDry ? "Would prune" : "Pruned", ...pruned.map((each) => `  ${callName(each)}`), ""]
      : []),
    `${totals.filter(Boolean).join("; ")}.`,
    ...(isDry ? [] : workLines(calls, mutantsTried)),
    ...(estimate ? estimateLines(estimate) : spentLines(calls, wantsCost)),
    ...stoppedLines(calls),
    ...(fresh > 0 ? [`Of the calls not made, ${fresh} kept a fresh recording, which --stale will not redo.`] : []),
    ...(!isDry && unrecorded > 0 ? [`${count(unrecorded, "assertion")} still without a fresh recording.`] : []),
    ...(isDry ? [] : [`Next: ${nextCommand(failed, skipped, next)}`]),
    "",
  ].join("\n");
}
