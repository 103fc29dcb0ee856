// A function to be tested, with versions of it that have a bug.
import * as v from "../../core/basics/validate.js";
import { humanEvalTask, isHumanEvalPack, ROW_SCHEMA } from "./humanevalpack.js";

export const LANGUAGES = ["python", "javascript"] as const;
export type Language = (typeof LANGUAGES)[number];

export interface ScoreTask {
  id: string;
  language: Language;
  /** From 0 to 4. */
  level?: number | undefined;
  /** The correct module, which the tests know as `solution`. */
  code: string;
  /** The whole module with one bug. */
  bugs: { id: string; code: string }[];
  /** Further modules and data, by their path in the tests' folder. */
  files?: Record<string, string> | undefined;
}

/** A bug can also be written as an edit: `from` must occur once in the code, and becomes `to`. */
export type ScoreTaskSpec = Omit<ScoreTask, "bugs"> & {
  bugs: readonly ({ id: string; code: string } | { id: string; from: string; to: string })[];
};

export const level = v.wholeIn(0, 4);

const taskShape = v.shape({
  id: v.text,
  language: v.oneOf(LANGUAGES),
  level: v.optional(v.described("From 0 to 4", level)),
  code: v.described("The correct module, which the tests know as solution", v.text),
  bugs: v.described(
    "Each a whole module, or an edit whose from occurs once",
    v.someOf(v.shape({ id: v.text, code: v.optional(v.text), from: v.optional(v.text), to: v.optional(v.anyText) })),
  ),
  files: v.optional(v.described("Further modules and data, as text by path", v.mapOf(v.anyText))),
});

export const scoreTask = v.withSchema(
  { definition: "scoreTask", anyOf: [taskShape, ROW_SCHEMA] },
  (value, where): ScoreTask => {
    const given = isHumanEvalPack(value) ? humanEvalTask(value, where) : v.record(value, where || "a task");
    const task = taskShape(given, where);
    const bugs = task.bugs.map(({ id, code, from, to }, index) => {
      const refuse = (problem: string): never => v.reject(`the bug "${id}" of task "${task.id}"`, problem);
      if (task.bugs.findIndex((other) => other.id === id) < index) refuse("comes twice. Give each bug its own id.");
      if (code === undefined ? from === undefined || to === undefined : (from ?? to) !== undefined)
        refuse('needs either "code", or "from" and "to".');
      const pieces = from === undefined ? undefined : task.code.split(from);
      if (pieces && pieces.length !== 2)
        refuse(`has a "from" that occurs ${pieces.length - 1} times in the code. It must occur once.`);
      const buggy = code ?? (pieces as string[]).join(to);
      return buggy === task.code
        ? refuse("is the same as the correct code, so no test could catch it.")
        : { id, code: buggy };
    });
    const outside = Object.keys(task.files ?? {}).find((path) => !/^(?:\w[\w.-]*\/)*\w[\w.-]*$/.test(path));
    if (outside !== undefined)
      v.reject(`task "${task.id}"`, `has the file "${outside}". Use a plain relative path, like data/rates.json.`);
    return { ...task, bugs };
  },
);
