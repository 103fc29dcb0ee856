// Scores rows one by one, with no suite and no store: for `scoreTests` and for the filter.
import { type Scored, scoreExecution } from "../../assertions/generated-tests/parts.js";
import { isCallError, isInputError } from "../../core/basics/errors.js";
import { isRecord, type Json } from "../../core/basics/json.js";
import { anything, listOf, optional, shape, text, type Validator, wholeFrom } from "../../core/basics/validate.js";
import { describeError } from "../../core/redaction/describe-error.js";
import { createRedactor } from "../../core/redaction/redact.js";
import type { Cause } from "../../core/verdict.js";
import { nodePorts } from "../../host/node-ports.js";
import { locate } from "../../host/project-root.js";
import { promptFor } from "../../suites/generated-tests/prompt.js";
import { firstCodeBlock, readSample } from "../../suites/generated-tests/samples.js";
import { RUN_MEMBERS } from "../../suites/generated-tests/spec.js";
import { BUILT_IN, loadTasks, taskFinder, tasksAtLevels } from "../../suites/generated-tests/tasks.js";
import { withSafeText } from "../../tools/sandbox/execute.js";
import { createExecutor } from "../../tools/sandbox/executor.js";
import { type Isolation, type IsolationName, isolationOf } from "../../tools/sandbox/isolation.js";
import type { ScoreTask, ScoreTaskSpec } from "../../tools/sandbox/task.js";

export interface ScoreOptions {
  /** `"built-in"`, which is the default, paths of files, and tasks. */
  tasks?: string | readonly (string | ScoreTaskSpec)[] | undefined;
  levels?: readonly number[] | undefined;
  /** The key of a row that holds the tests. By default `tests`, `test` or `completion`. */
  field?: string | undefined;
  /** Take the code out of a Markdown fence. */
  unfence?: boolean | undefined;
  /** Seconds of the processor for all the tests on one version of the code. Default 5. */
  timeout?: number | undefined;
  python?: string | undefined;
  /** By default, the best that works here. Where none does, rows are not run unless this is `"none"`. */
  isolation?: IsolationName | undefined;
  /** Default: the number of cores. */
  concurrency?: number | undefined;
}

export interface ScoreRow {
  /** Comes back with the result. */
  id?: string | number;
  /** The id of a task, or a task. */
  task: string | ScoreTaskSpec;
  tests: string;
}

/** A row that could not be scored has no `score`, so that it cannot pass for a reward of 0. */
export type ScoreResult = { id?: Json; task?: string } & (
  | (Scored & { isolation: Isolation; error?: undefined })
  | { error: string; cause: Cause | "bad-input"; score?: undefined }
);

export const scoreOptions = shape({
  tasks: anything,
  ...RUN_MEMBERS,
  field: optional(text),
  concurrency: optional(wholeFrom(1)),
}) as Validator<ScoreOptions>;

export const tasksWithPrompts = ({ tasks = BUILT_IN, levels }: ScoreOptions): (ScoreTask & { prompt: string })[] =>
  tasksAtLevels(loadTasks(tasks, process.cwd()), levels).map((task) => ({ ...task, prompt: promptFor(task) }));

export type Scorer = ReturnType<typeof createScorer>;

/** Gives a scorer, which works on `width` rows at once. */
export function createScorer(options: ScoreOptions) {
  const root = process.cwd();
  const find = taskFinder(tasksAtLevels(loadTasks(options.tasks ?? BUILT_IN, root), options.levels));
  const ports = nodePorts(locate(".").root);
  const redactor = createRedactor(ports.variables);
  const { width, execute, close } = createExecutor({ ...options, root });

  async function score(row: unknown): Promise<ScoreResult> {
    const named: Pick<ScoreResult, "id" | "task"> =
      isRecord(row) && ["string", "number"].includes(typeof row.id) ? { id: row.id as Json } : {};
    if (typeof named.id === "string") named.id = redactor.name(named.id);
    try {
      const { task, tests } = readSample(row, find, options.field);
      named.task = redactor.name(task.id);
      const { execution, by } = await execute(task, options.unfence ? firstCodeBlock(tests) : tests);
      return { ...named, ...scoreExecution(withSafeText(execution, redactor.text)), isolation: isolationOf(by) };
    } catch (error) {
      const cause = isInputError(error) ? "bad-input" : isCallError(error) ? error.verdictCause : "threw";
      return { ...named, error: describeError(error, ports, redactor), cause };
    }
  }
  return { width, score, close };
}

export async function scoreRows(rows: unknown, options: unknown): Promise<ScoreResult[]> {
  const list = listOf(anything)(rows, "scoreTests: rows");
  const { score, close } = createScorer(scoreOptions(options, "scoreTests: options"));
  return Promise.all(list.map(score)).finally(close);
}
