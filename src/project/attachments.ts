// Collects the redacted sources and outputs that a report carries for the HTML writer.
import type { Attachment, Attachments } from "../core/attachment.js";
import { isRecord, ownValue } from "../core/basics/json.js";
import type { ReportedChange } from "../core/gate/gate.js";
import { trialChange } from "../core/gate/trial-changes.js";
import type { Redactor } from "../core/redaction/redact.js";
import { caseKeyText, compareCases, keyText } from "../core/result.js";
import type { CaseRun } from "../core/run.js";
import { casePath, parseCaseFile } from "../core/store/case-file.js";
import { isIntact } from "../core/store/recording.js";
import { STORE_FOLDER } from "../core/store/stored-json.js";
import { filesAt, knownRef } from "../host/git/git.js";
import { outputForReport } from "../suites/gathering.js";
import type { Project } from "./open.js";

export interface Attaching {
  attach: readonly Attachment[];
  diff: readonly ReportedChange[];
  /** Where the earlier outputs are: in today's store after a live run, or else at a commit. */
  earlier: "store" | { commit: string | undefined; root: string };
}

/** Gives the keys of the cases that have a recording which the baseline has not seen. */
function redoneIn(runs: readonly CaseRun[], { accepted }: Project): Set<string> {
  const entries = new Map(accepted.map((entry) => [keyText(entry), entry]));
  const redone = runs
    .flatMap((run) => run.results)
    .filter((result) => {
      const entry = entries.get(keyText(result));
      return entry && trialChange(entry, result).isRedone;
    });
  return new Set(redone.map(caseKeyText));
}

/** Gives the output of each case that changed or did not pass, beside its earlier output where that is known. */
function outputsOf(project: Project, runs: readonly CaseRun[], { diff, earlier }: Attaching): Attachments["outputs"] {
  const { root, ports } = project;
  const troubled = runs.flatMap((run) => run.results).filter(({ status }) => status !== "pass");
  const news = new Set([...troubled, ...diff.filter(({ change }) => change !== "added")].map(caseKeyText));
  const shown = runs
    .flatMap((run) => run.shown)
    .flatMap(({ at, output }) => (output ? [{ at, path: casePath(ports, at), ...output }] : []));
  const commit = earlier === "store" ? undefined : (earlier.commit ?? knownRef(root, ["HEAD"]));
  const paths = new Set(shown.map(({ path }) => `${STORE_FOLDER}/${path}`));
  const committed = earlier === "store" || commit === undefined ? undefined : filesAt(earlier.root, commit, [...paths]);
  const redactors = new Map(project.suites.map(({ plan }) => [plan.name, plan.redactor]));
  const redone = earlier === "store" || earlier.commit ? undefined : redoneIn(runs, project);

  return shown.flatMap(({ at, path, slot, text: after }) => {
    const file = earlier === "store" ? ports.storage.read(path) : committed?.get(`${STORE_FOLDER}/${path}`);
    const recording = ownValue(parseCaseFile(file, path).slots, slot)?.recording;
    const result = isIntact(ports, slot, recording) ? recording.result : undefined;
    // The earlier output is redacted again, since the suite may hide more today.
    const found = isRecord(result) ? outputForReport(result.output, redactors.get(at.suite) as Redactor) : undefined;
    // Once a new recording is committed, HEAD no longer has the output that the baseline judged.
    const before = found === after && redone?.has(caseKeyText(at)) ? undefined : found;
    const isNews = news.has(caseKeyText(at)) || (before ?? after) !== after;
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
