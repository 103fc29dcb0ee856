// A request to score generated tests, checked whole before any of it runs.

import { within } from "../core/basics/errors.js";
import { once } from "../core/basics/memo.js";
import * as v from "../core/basics/validate.js";
import { taskFinder } from "../suites/generated-tests/tasks.js";
import { scoreTask } from "../tools/sandbox/task.js";
import { builtInTasks } from "../tools/sandbox/tasks/built-in.js";
import { refuse } from "./refusal.js";
import type { Settings } from "./settings.js";
import { refuseCode } from "./submission.js";

const builtIn = once(() => taskFinder(builtInTasks()));

export const rowId = v.withSchema(
  { type: ["string", "number"], description: "Comes back with the result" },
  (value, where) =>
    typeof value === "string" || typeof value === "number" ? value : v.reject(where, "must be text or a number."),
);

/** A name is looked up among the built-in tasks, and never taken for a file. */
const task = v.withSchema(
  { anyOf: [v.text, scoreTask], description: "The id of a built-in task, or a task" },
  (value, where) => within(where, () => (typeof value === "string" ? builtIn()(value) : scoreTask(value, ""))),
);

export const scoreRequest = v.shape({
  rows: v.someOf(v.shape({ id: v.optional(rowId), task, tests: v.described("The generated text", v.anyText) })),
  unfence: v.optional(v.described("Take the code out of a Markdown fence", v.flag)),
});

export type ScoreRequest = v.Checked<typeof scoreRequest>;

export function scoreRequestOf(body: unknown, { limits, allowCode }: Settings): ScoreRequest {
  const request = scoreRequest(v.record(body, "body"), "");
  if (request.rows.length > limits.pairs)
    refuse("too-large", `rows has more than ${limits.pairs}. Send fewer.`, "rows");
  return allowCode ? request : refuseCode("rows");
}
