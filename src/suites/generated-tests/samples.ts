// Reads generated tests that some other program wrote. Each is a sample: a row that names a task and holds its tests.
import { within } from "../../core/basics/errors.js";
import { ownValue } from "../../core/basics/json.js";
import { normalizeLineEnds } from "../../core/basics/text.js";
import { anyText, optional, record, reject, text } from "../../core/basics/validate.js";
import { readJsonLines } from "../../formats/json-lines.js";
import { humanEvalTests, isHumanEvalPack } from "../../tools/sandbox/humanevalpack.js";
import { type ScoreTask, scoreTask } from "../../tools/sandbox/task.js";
import { readText } from "../data-files.js";
import { variantsValidator } from "../variants.js";

export interface Sample {
  task: ScoreTask;
  tests: string;
  variant?: string | undefined;
}

/** Reads one row. Unknown keys are ignored, since another program wrote it. */
export function readSample(value: unknown, find: (id: string) => ScoreTask, field?: string): Sample {
  const row = record(value, "a row");
  const task = row.task ?? row.task_id;
  const key = field ?? ["tests", "test", "completion"].find((name) => row[name] !== undefined) ?? "tests";
  const variant = optional(text)(row.variant, "variant");
  if (variant !== undefined) variantsValidator([variant], "variant");
  const tests = normalizeLineEnds(anyText(ownValue(row, key), key));
  return {
    task: typeof task === "object" && task !== null ? scoreTask(task, "task") : find(text(task, "task")),
    tests: isHumanEvalPack(row) ? humanEvalTests(tests) : tests,
    variant,
  };
}

export function readSamples(
  root: string,
  file: string,
  find: (id: string) => ScoreTask,
  field: string | undefined,
): Sample[] {
  return within(file, () => {
    const samples = readJsonLines(readText(root, file)).map(({ line, value }) =>
      within(`line ${line}`, () => {
        const sample = readSample(value, find, field);
        return find(sample.task.id) === sample.task
          ? sample
          : reject("task", "must be an id here. Put the task itself among the tasks.");
      }),
    );
    if (samples.length === 0) reject("", 'it holds no tests. Write a line like { "task": "clamp", "tests": "..." }.');
    if (new Set(samples.map(({ variant }) => variant === undefined)).size > 1)
      reject("", 'only some rows have a "variant". Give all of them one, or none.');
    return samples;
  });
}

/**
 * Gives the first fenced code block of a reply, even if the reply was cut off before the closing fence. Text with no
 * fence stays as it is.
 */
export function firstCodeBlock(reply: string): string {
  const answer = reply.replace(/^\s*<think>.*?<\/think>/s, "");
  const [, , body] = /^(`{3,})[\w+#-]*[ \t]*\n(.*?)(?:^\1|(?![\s\S]))/ms.exec(answer) ?? [];
  return body ?? reply;
}
