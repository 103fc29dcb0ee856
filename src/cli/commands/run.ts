import { ATTACHMENTS } from "../../core/attachment.js";
import { InputError } from "../../core/basics/errors.js";
import { traceInto } from "../../host/file-trace.js";
import { rerun } from "../../host/processes/rerun.js";
import { locate } from "../../host/project-root.js";
import { gateProject } from "../../project/run.js";
import { WRITERS } from "../../reports/writers.js";
import type { Command, Console, Given } from "../command.js";
import { runWords, wordsOf } from "../flags/arguments.js";
import { LIMIT_FLAGS, spendingOf } from "../flags/limit-flags.js";
import { CALL_FLAGS, enterProject, FILTER_FLAGS, policyOf, projectOptions, SHARD_FLAG } from "../flags/shared-flags.js";
import { OUTPUT_FLAGS, reportOutput } from "../output/report-output.js";
import { sparingHost } from "../output/report-targets.js";
import { watchRounds } from "../watch-rounds.js";

/** Set for a round by its watcher, and by nothing else. */
const TRACE_VARIABLE = "REPLAYGATE_WATCH_TRACE";

const REFUSED = {
  "update-baseline": "every edit would be accepted unseen",
  live: "every edit would make all the calls again",
  reason: "a reason belongs to an update",
};

function watch(path: string, given: Given, console: Console): Promise<never> {
  for (const [flag, why] of Object.entries(REFUSED))
    if (given.has(flag)) throw new InputError(`--watch does not go with --${flag}: ${why}.`);
  // No edit can mend a bad flag, so it ends the command here.
  reportOutput(given, console);
  projectOptions(given, console);
  policyOf(given);
  enterProject(path, given, console);
  const words = runWords(path, given, ["watch"]);
  return watchRounds({
    location: locate(path),
    outputs: given.get("output") ?? [],
    round: (file, stop) => rerun(words, { [TRACE_VARIABLE]: file }, stop),
    tell: console.tell,
  });
}

export const run: Command = {
  summary: "Replay the recordings offline, and compare with the baseline",
  flags: {
    "update-baseline": {
      value: "tighten",
      isValueOptional: true,
      help: "accept the present results, or only the improvements",
    },
    reason: { value: "TEXT", help: "why this update weakens the gate, for --base to show" },
    base: { value: "REF", help: "also list what was accepted, loosened or removed since this git ref" },
    "forbid-weakening": { help: "block on that, unless it was given a --reason" },
    ...OUTPUT_FLAGS,
    attach: { value: "WHAT", repeats: true, help: "put redacted sources, or outputs with their inputs, into reports" },
    "allow-unevaluable": {
      value: "WHICH",
      isValueOptional: true,
      repeats: true,
      help: "let all through, or these kinds and causes",
    },
    strict: { help: "failures that the baseline knows block too" },
    live: { help: "make every call again, and store no recording" },
    ...LIMIT_FLAGS,
    ...FILTER_FLAGS,
    ...SHARD_FLAG,
    ...CALL_FLAGS,
    watch: { help: "run again whenever a file changes" },
  },
  examples: [
    ["run", "gate a pull request, with no key and no network"],
    ["run --base origin/main --forbid-weakening", "also block a suite or baseline that was weakened with no reason"],
    ["run --format junit --output report.xml", "feed a dashboard"],
    ["run --update-baseline --case src/cart.ts", "accept an intended change to one case"],
    ["run --allow-unevaluable=stale-import,semantic", "do not wait for edits to shared code, or for the judge"],
    ["run --live", "see whether the model has drifted"],
    ["run --watch", "see the verdict as you edit"],
  ],

  async execute(path, given, console) {
    const traceFile = process.env[TRACE_VARIABLE];
    delete process.env[TRACE_VARIABLE];
    if (traceFile) traceInto(traceFile);
    if (given.has("watch")) return watch(path, given, console);

    const output = reportOutput(given, console);
    if (given.has("advisor-command") && !given.has("live"))
      throw new InputError("--advisor-command needs --live, since a replay asks no judge.");
    const attach = wordsOf(given, "attach", ATTACHMENTS) ?? [];
    // A shard keeps the sources too, since `merge` may write a format that shows them.
    const needsSources = given.has("shard") || output.formats.some((format) => WRITERS[format].showsSources);
    const isNeeded = { sources: needsSources, outputs: given.has("verbose") };
    const gathered = ATTACHMENTS.filter((each) => attach.includes(each) || isNeeded[each]);
    const update = wordsOf(given, "update-baseline", ["tighten"]);
    const spending = spendingOf(given, console, given.has("live"));
    const options = {
      ...projectOptions(given, console),
      ...spending.options,
      ...policyOf(given),
      updateBaseline: update && (update[0] ?? true),
      live: given.has("live"),
      reason: given.get("reason")?.[0],
      base: given.get("base")?.[0],
      forbidWeakening: given.has("forbid-weakening"),
      attach: gathered.length > 0 ? gathered : undefined,
    };
    const { selection, remind } = enterProject(path, given, console);
    const { report } = await gateProject(path, options, { ...sparingHost(console, output.spare), isForTerminal: true });
    spending.tell();
    if (report.shard) report.shard.typed = { selection, attach };
    if (output.write(report, selection, attach)) remind();
    return report.exitCode;
  },
};
