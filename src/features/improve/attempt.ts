// Makes one attempt: it gives the agent its turn, checks what the agent changed, and scores the patch.
import { join } from "node:path";
import { DIRECTIVE } from "../../analysis/ignore-comments.js";
import { isInputError } from "../../core/basics/errors.js";
import { count, listSome, normalizeLineEnds } from "../../core/basics/text.js";
import type { Prices } from "../../core/cost/prices.js";
import type { ModelUsage } from "../../core/cost/usage.js";
import { type Attempt, judgeAttempt } from "../../core/gate/improvement.js";
import { credentialDetectors, credentialValues } from "../../core/redaction/credentials.js";
import { describeError } from "../../core/redaction/describe-error.js";
import type { Redactor } from "../../core/redaction/redact.js";
import { findSpans } from "../../core/redaction/spans.js";
import type { ResultKey } from "../../core/result.js";
import type { CallEvent } from "../../core/session.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { isUnevaluable } from "../../core/verdict.js";
import type { Changes, Snapshot } from "../../host/git/snapshot.js";
import { openLiveCalls } from "../../project/engine.js";
import { type AgentJob, type AgentRunner, usedByAgent } from "../../tools/agents/agent.js";
import { type Scores, type Scoring, scoreTests } from "./score-tests.js";

/** What all the attempts at one pair share. */
export interface Experiment {
  snapshot: Snapshot;
  /** The path from the top of the repository to the project's root. The pair's paths start at that top too. */
  prefix: string;
  source: string;
  tests: readonly string[];
  runner: AgentRunner;
  job: Omit<AgentJob, "workspace" | "attempt">;
  scoring: Scoring;
  redactor: Redactor;
  prices: Prices | undefined;
  original: Scores;
  criterion: ResultKey;
  /**
   * The outcome of each patch so far. A patch is scored once, since a judge would give the same tests a second chance.
   */
  scored: Map<string, Attempt>;
}

export interface Tried {
  attempt: Attempt;
  patch?: Buffer;
}

/** Says whether a file lies in a store. Changes there are ignored, since an agent may run replaygate itself. */
export const isStored = (path: string): boolean => `/${path}`.includes(`/${STORE_FOLDER}/`);

function forbiddenFile({ edited, gone }: Changes, { source, tests }: Experiment): string | undefined {
  const touched = [...edited, ...gone];
  if (touched.includes(source)) return `it changed the source, ${source}`;
  const others = touched.filter((path) => !tests.includes(path) && !isStored(path));
  if (others.length > 0) return `it changed ${listSome(others, 3)}, and may change only the tests`;
  const lost = gone.find((path) => tests.includes(path));
  return lost && `it removed ${lost}`;
}

function forbiddenText(patch: string, { scoring }: Experiment): string | undefined {
  // Nobody could read the patch, and nothing in it would be redacted.
  if (/^GIT binary patch$/m.test(patch)) return "git takes its test file for a binary one";
  // Each side of the patch keeps the unchanged lines, since a credential may span several.
  const sideOf = (mark: string): string =>
    normalizeLineEnds(patch)
      .split("\n")
      .flatMap((line) => (line.startsWith(mark) || line.startsWith(" ") ? line.slice(1) : []))
      .join("\n");
  const adds = (countIn: (text: string) => number): boolean => countIn(sideOf("+")) > countIn(sideOf("-"));
  if (adds((text) => text.split(DIRECTIVE).length)) return `it added a ${DIRECTIVE} comment`;
  const detectors = credentialDetectors(credentialValues(scoring.ports.variables()));
  if (adds((text) => findSpans(text, detectors).length)) return "it wrote a credential of the environment into a test";
  return undefined;
}

/**
 * Says how many tests an attempt deleted or skipped. A finding goes away with its test, and no criterion need notice
 * that.
 */
function lostTests({ tests: was }: Scores, { tests: now }: Scores): string | undefined {
  if (now.skipped > was.skipped) return `it skips ${count(now.skipped - was.skipped, "more test")}`;
  return now.passed < was.passed ? `it has ${count(was.passed - now.passed, "test")} fewer` : undefined;
}

/** Scores a patch in a worktree that no agent has been in, so that nothing else is scored with it. */
function scorePatch(patch: Buffer, experiment: Experiment): Promise<Attempt> {
  const { snapshot, prefix, scoring, original, criterion } = experiment;
  return snapshot.withWorktree(async ({ top }) => {
    snapshot.apply(top, patch);
    const scores = await scoreTests(join(top, prefix), scoring, original.recordings);
    const judged = judgeAttempt(original.results, scores.results, criterion);
    const lost = (judged.outcome === "better" || judged.outcome === "same") && lostTests(original, scores);
    return lost ? { ...judged, outcome: "refused", message: lost } : judged;
  });
}

/**
 * Runs the agent as a call like any other, so that it is priced and limited. It gives the reason if the call went
 * wrong.
 */
async function playAgent(index: number, workspace: string, experiment: Experiment): Promise<string | undefined> {
  const { runner, job, scoring, redactor, criterion, prices } = experiment;
  let trouble: string | undefined;
  function onCall(event: CallEvent): void {
    if (event.step === "failed") trouble = event.message;
    scoring.calling.onCall?.(event);
  }
  const { playFor } = openLiveCalls([], scoring.ports, { ...scoring.calling, onCall });
  const play = playFor({ name: criterion.suite, redactor, prices }, criterion.case);
  const played = await play<ModelUsage[]>({
    kind: "agent",
    slot: `attempt-${index + 1}`,
    inputs: {},
    stored: { isResult: Array.isArray, redact: (used) => used },
    billing: { model: job.model, usage: (used) => used },
    perform: async () => ({ result: usedByAgent(await runner.run({ ...job, workspace, attempt: index }), job.model) }),
  });
  return isUnevaluable(played) ? (trouble ?? played.message) : undefined;
}

export async function makeAttempt(index: number, experiment: Experiment): Promise<Tried> {
  const { snapshot, prefix, tests, scoring, redactor, scored } = experiment;
  const said = (error: unknown): string => describeError(error, scoring.ports, redactor);
  const made = await snapshot.withWorktree(async (worktree) => {
    const failure = await playAgent(index, join(worktree.top, prefix, "."), experiment);
    if (failure !== undefined) return { failure };
    try {
      return { changes: worktree.changes(), patch: worktree.patch(tests) };
    } catch (error) {
      return { failure: said(error) };
    }
  });
  if (made.failure !== undefined) return { attempt: { outcome: "failed", message: made.failure } };
  const { changes, patch } = made;
  const added = changes.added.filter((path) => !isStored(path)).map((path) => redactor.text(path));
  const ended = (attempt: Attempt): Tried => ({
    attempt: { ...attempt, ...(added.length > 0 && { leftOut: added }) },
    patch,
  });
  const refusal = forbiddenFile(changes, experiment) ?? forbiddenText(patch.toString(), experiment);
  if (refusal) return ended({ outcome: "refused", message: redactor.text(refusal) });
  if (patch.length === 0) return ended({ outcome: "same", message: "it did not change the tests" });
  const key = patch.toString("latin1");
  // The suite may no longer load, as when the tests stop showing what runs them.
  const unloadable = (error: unknown): Attempt => {
    if (!isInputError(error)) throw error;
    return { outcome: "unproven", message: said(error) };
  };
  const attempt = scored.get(key) ?? (await scorePatch(patch, experiment).catch(unloadable));
  scored.set(key, attempt);
  return ended(attempt);
}
