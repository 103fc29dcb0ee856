// The redacted sources and outputs that a report can carry for the HTML writer.

import type { Attachment, Attachments } from "../core/attachment.js";
import { casePath, parseCaseFile } from "../core/case-file.js";
import type { ReportedChange } from "../core/gate.js";
import { isRecord, own } from "../core/json.js";
import { isIntact } from "../core/recording.js";
import type { Redactor } from "../core/redact.js";
import { caseKey, compareCases } from "../core/result.js";
import type { CaseRun } from "../core/run.js";
import { STORE_FOLDER } from "../core/stored-json.js";
import { filesAt, knownRef } from "../host/git.js";
import type { Project } from "./open-project.js";
import { shownOutput } from "./output-case.js";

export interface Attaching {
  attach: readonly Attachment[];
  diff: readonly ReportedChange[];
  /** Where the earlier outputs are: in today's store after a live run, or else at a commit. */
  earlier: "store" | { commit: string | undefined; root: string };
}

function outputsOf(project: Project, runs: readonly CaseRun[], { diff, earlier }: Attaching): Attachments["outputs"] {
  const { root, ports } = project;
  const troubled = runs.flatMap((run) => run.results).filter(({ status }) => status !== "pass");
  const news = new Set([...troubled, ...diff.filter(({ change }) => change !== "added")].map(caseKey));
  const shown = runs
    .flatMap((run) => run.shown)
    .flatMap(({ at, output }) => (output ? [{ at, path: casePath(ports, at), ...output }] : []));
  const commit = earlier === "store" ? undefined : (earlier.commit ?? knownRef(root, ["HEAD"]));
  const paths = new Set(shown.map(({ path }) => `${STORE_FOLDER}/${path}`));
  const committed = earlier === "store" || commit === undefined ? undefined : filesAt(earlier.root, commit, [...paths]);
  const redactors = new Map(project.suites.map(({ plan }) => [plan.name, plan.redactor]));

  return shown.flatMap(({ at, path, slot, text: after }) => {
    const file = earlier === "store" ? ports.storage.read(path) : committed?.get(`${STORE_FOLDER}/${path}`);
    const recording = own(parseCaseFile(file, path).slots, slot)?.recording;
    const result = isIntact(ports, slot, recording) ? recording.result : undefined;
    // Redacted again, since the suite may hide more today.
    const before = isRecord(result) ? shownOutput(result.output, redactors.get(at.suite) as Redactor) : undefined;
    const isNews = news.has(caseKey(at)) || (before ?? after) !== after;
    return isNews ? [{ ...at, ...(before !== undefined && { before }), after }] : [];
  });
}

export function attachmentsOf(project: Project, runs: readonly CaseRun[], how: Attaching): Attachments {
  const sources = runs.flatMap((run) => run.shown).flatMap(({ at, source }) => (source ? [{ ...at, ...source }] : []));
  return {
    ...(how.attach.includes("sources") && { sources: sources.sort(compareCases) }),
    ...(how.attach.includes("outputs") && { outputs: outputsOf(project, runs, how)?.sort(compareCases) }),
  };
}
