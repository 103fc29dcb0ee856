// Loads and replays suites as they were at another commit. That takes a process of its own: modules, path aliases
// and the environment that today's suites have set up would otherwise stand in for the commit's.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isCallError, messageOf } from "../core/errors.js";
import type { Excuses } from "../core/plan.js";
import { type CaseRun, runPlans } from "../core/run.js";
import { createSession } from "../core/session.js";
import { withCheckout } from "../host/checkout.js";
import { isFile, isFolder } from "../host/disk.js";
import { nodePorts } from "../host/node-ports.js";
import { errorLines, runProcess } from "../host/process.js";
import { loadFile } from "./load.js";

export interface Question {
  name: string;
  /** Where the suite may have been. */
  files: string[];
  /** The cases to replay. Without a list, all. */
  cases?: string[] | undefined;
}

export interface Answer {
  name: string;
  /** Why it could not be loaded or replayed. */
  problem?: string;
  /** Absent where the commit has no such suite. */
  excuses?: Excuses;
  runs: CaseRun[];
}

/** The part that runs in the other process. */
export async function answerIn(root: string, questions: readonly Question[]): Promise<Answer[]> {
  const ports = nodePorts(root);
  const context = { root, path: "", ports, tools: { install: false, notify: () => {} } };
  async function answer({ name, files, cases }: Question): Promise<Answer> {
    for (const file of files.filter((each) => isFile(join(root, each)))) {
      const plan = (await loadFile(file, context)).find((suite) => suite.plan.name === name)?.plan;
      if (!plan) continue;
      const wanted = cases && new Set(cases);
      const asked = { ...plan, cases: plan.cases.filter(({ id }) => wanted?.has(id) ?? true) };
      const runs = await runPlans([asked], createSession(ports, { mode: "replay" }));
      return {
        name,
        excuses: { advisory: plan.advisory, waive: plan.waive, gate: plan.gate, dependsOn: plan.dependsOn },
        runs,
      };
    }
    return { name, runs: [] };
  }
  const answers: Answer[] = [];
  for (const question of questions) {
    const failed = (error: unknown): Answer => ({
      name: question.name,
      problem: ports.relativize(messageOf(error)),
      runs: [],
    });
    answers.push(await answer(question).catch(failed));
  }
  return answers;
}

/** A problem's text is not redacted yet. */
export function replayAt(root: string, commit: string, questions: readonly Question[]): Promise<Answer[]> {
  return withCheckout(root, commit, async (copy, scratch) => {
    const file = join(scratch, "answers.json");
    const { TSX_TSCONFIG_PATH: _today, ...env } = process.env;
    const failed = (problem: string): Answer[] => questions.map(({ name }) => ({ name, problem, runs: [] }));
    if (!isFolder(copy)) return questions.map(({ name }) => ({ name, runs: [] }));
    try {
      const { log } = await runProcess({
        name: "the replay",
        program: process.execPath,
        args: [fileURLToPath(new URL("./replay-child.js", import.meta.url)), file],
        cwd: copy,
        env,
        seconds: 600,
        input: JSON.stringify(questions),
      });
      return isFile(file) ? (JSON.parse(readFileSync(file, "utf8")) as Answer[]) : failed(errorLines(log, scratch));
    } catch (error) {
      if (isCallError(error)) return failed(error.message);
      throw error;
    }
  });
}
