// Loads and replays suites as they were at another commit. That takes a process of its own: modules, path aliases
// and the environment that today's suites have set up would otherwise stand in for the commit's.
import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { errorMessage, isCallError } from "../../core/basics/errors.js";
import type { CaseTerms } from "../../core/gate/terms.js";
import type { Excuses } from "../../core/plan.js";
import type { CaseRun } from "../../core/run.js";
import type { Filters } from "../../core/selection.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { isFile, isFolder, isInside, readJsonIfThere, statOf } from "../../host/disk.js";
import { withCheckout } from "../../host/git/checkout.js";
import { nodePorts } from "../../host/node-ports.js";
import { errorLines, runProcess } from "../../host/processes/process.js";
import { codeReader } from "../../host/user-code.js";
import { playPlans } from "../engine.js";
import { loadFile, suiteFiles } from "../load.js";
import { nothingReplayed, type Replayed, replaySelection } from "../replay-selection.js";
import { termsOf } from "../terms/suite-terms.js";

/** Asks for one suite, by its name, as it was at the commit. */
export interface SuiteRequest {
  name: string;
  /** The files in which the suite may have been. */
  files: string[];
  /** Where the project lies today. */
  home: string;
}

export interface ReplayedSuite {
  name: string;
  /** Why the suite could not be loaded or replayed. The text is not redacted yet. */
  problem?: string;
  /** The suite's excuses. They are absent where the commit has no such suite. */
  excuses?: Excuses;
  runs: CaseRun[];
  terms?: Record<string, CaseTerms> | undefined;
  /** The suite loaded only with today's ignored files, so its runs say nothing about the commit's app. */
  isBorrowed?: true;
}

/** Asks for whatever suites the commit has below `path`, which is from the root. */
export interface SelectionRequest {
  path: string;
  filters: Filters;
}

/** Why the suites could not be loaded or replayed. The text is not redacted yet. */
interface Problem {
  problem: string;
}

type Request = readonly SuiteRequest[] | SelectionRequest;

async function replayBelow(root: string, { path, filters }: SelectionRequest): Promise<Replayed | Problem> {
  try {
    if (!statOf(join(root, path)) || suiteFiles({ root, path }).length === 0) return nothingReplayed();
    // The checkout has no `.git`, and may have no store yet, so the store's folder is made to mark it as the root.
    mkdirSync(join(root, STORE_FOLDER), { recursive: true });
    return await replaySelection(join(root, path), filters);
  } catch (error) {
    return { problem: nodePorts(root).relativize(errorMessage(error)) };
  }
}

async function replayEach(root: string, questions: readonly SuiteRequest[], scratch: string): Promise<ReplayedSuite[]> {
  const ports = nodePorts(root);
  const isTodays = (path: string): boolean => !isInside(realpathSync(scratch), realpathSync(join(root, path)));
  const code = codeReader(root, ports, isTodays);
  const context = { root, path: "", ports, tools: { install: false, notify: () => {} } };
  async function answer({ name, files, home }: SuiteRequest): Promise<ReplayedSuite> {
    for (const file of files.filter((each) => isFile(join(root, each)))) {
      if (isTodays(file))
        return { name, problem: `${file} lies behind a link out of the checkout. Make the link relative`, runs: [] };
      const plan = (await loadFile(file, context)).find((suite) => suite.plan.name === name)?.plan;
      if (!plan) continue;
      const terms = termsOf({ file, plan }, { root, ports, code, home });
      const runs = await playPlans([plan], ports, { mode: "replay" });
      const { advisory, waive, advice, gate, dependsOn } = plan;
      return { name, excuses: { advisory, waive, advice, gate, dependsOn }, runs, terms };
    }
    return { name, runs: [] };
  }
  const answers: ReplayedSuite[] = [];
  for (const question of questions) {
    const failed = (error: unknown) => ({
      name: question.name,
      problem: ports.relativize(errorMessage(error)),
      runs: [],
    });
    answers.push(await answer(question).catch(failed));
  }
  return answers;
}

/** Answers a request. This is the part that runs in the child process. */
export function replayInChild(root: string, request: Request, scratch: string): Promise<unknown> {
  return "path" in request ? replayBelow(root, request) : replayEach(root, request, scratch);
}

/**
 * Checks the commit out, and has a child process answer the request there. It gives nothing where the commit lacks the
 * project's folder.
 */
function askChild<T>(root: string, commit: string, request: Request, withIgnored = false) {
  async function inCopy(copy: string, scratch: string): Promise<T | Problem | undefined> {
    const file = join(scratch, "answers.json");
    const { TSX_TSCONFIG_PATH: _today, ...env } = process.env;
    if (!isFolder(copy)) return undefined;
    try {
      const child = { program: process.execPath, args: [join(import.meta.dirname, "replay-child.js"), file] };
      const input = JSON.stringify(request);
      const { log } = await runProcess({ name: "the replay", ...child, cwd: copy, env, seconds: 600, input });
      return readJsonIfThere<T>(file) ?? { problem: errorLines(log, scratch) };
    } catch (error) {
      if (isCallError(error)) return { problem: error.message };
      throw error;
    }
  }
  return withCheckout(root, commit, inCopy, withIgnored);
}

/** Replays the named suites as they were at a commit. */
export async function replayAt(
  root: string,
  commit: string,
  questions: readonly SuiteRequest[],
  withIgnored = false,
): Promise<ReplayedSuite[]> {
  const answers = await askChild<ReplayedSuite[]>(root, commit, questions, withIgnored);
  return Array.isArray(answers) ? answers : questions.map(({ name }) => ({ name, ...answers, runs: [] }));
}

export async function replaySelectionAt(
  root: string,
  commit: string,
  search: SelectionRequest,
): Promise<Replayed | Problem> {
  return (await askChild<Replayed>(root, commit, search)) ?? nothingReplayed();
}
