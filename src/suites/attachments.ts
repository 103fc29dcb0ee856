// The redacted sources and outputs that a report can carry for the HTML writer.

import type { Attachment, Attachments } from "../core/attachment.js";
import { casePath, parseCaseFile } from "../core/case-file.js";
import type { ReportedChange } from "../core/gate.js";
import { isRecord, type Json, own } from "../core/json.js";
import { isIntact } from "../core/recording.js";
import { compareCases } from "../core/result.js";
import type { CaseRun } from "../core/run.js";
import { STORE_FOLDER } from "../core/stored-json.js";
import { filesAt, knownRef } from "../host/git.js";
import type { Project } from "./open-project.js";
import { shownOutput } from "./output-case.js";

export interface Attaching {
  attach: readonly Attachment[];
  diff: readonly ReportedChange[];
  /** Where the earlier outputs are: in today's store after a live run, or else at a commit. */
  earlier: "store" | { commit: string | undefined };
}

function outputsOf(project: Project, runs: readonly CaseRun[], { diff, earlier }: Attaching): Attachments["outputs"] {
  const { root, ports } = project;
  const changed = new Set(diff.filter(({ change }) => change !== "added").map((entry) => casePath(ports, entry)));
  const shown = runs.flatMap((run) =>
    run.shown?.output ? [{ run, path: casePath(ports, run), ...run.shown.output }] : [],
  );
  const commit = earlier === "store" ? undefined : (earlier.commit ?? knownRef(root, ["HEAD"]));
  const committed =
    commit === undefined
      ? undefined
      : filesAt(
          root,
          commit,
          shown.map(({ path }) => `${STORE_FOLDER}/${path}`),
        );
  const redactors = new Map(project.suites.map(({ plan }) => [plan.name, plan.redactor]));

  return shown.flatMap(({ run, path, slot, text: after }) => {
    const file = earlier === "store" ? ports.storage.read(path) : committed?.get(`${STORE_FOLDER}/${path}`);
    const recording = own(parseCaseFile(file, path).slots, slot)?.recording;
    const result = isIntact(ports, slot, recording) ? recording.result : undefined;
    const redactor = redactors.get(run.suite);
    // Redacted again, since the suite may hide more today.
    const before = isRecord(result) && redactor ? shownOutput(result.output as Json, redactor) : undefined;
    const isNews =
      changed.has(path) || (before ?? after) !== after || run.results.some(({ status }) => status !== "pass");
    return isNews ? [{ suite: run.suite, case: run.case, ...(before !== undefined && { before }), after }] : [];
  });
}

export function attachmentsOf(project: Project, runs: readonly CaseRun[], how: Attaching): Attachments {
  const sorted = [...runs].sort(compareCases);
  const sources = sorted.flatMap(({ suite, case: id, shown }) =>
    shown?.source ? [{ suite, case: id, ...shown.source }] : [],
  );
  return {
    ...(how.attach.includes("sources") && { sources }),
    ...(how.attach.includes("outputs") && { outputs: outputsOf(project, sorted, how) }),
  };
}
