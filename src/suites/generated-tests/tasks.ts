// Loads the tasks of a score suite, which are built in, in files, or written in the suite itself.
import { within } from "../../core/basics/errors.js";
import { nearest } from "../../core/basics/text.js";
import { anything, listOf, oneOrSome, reject } from "../../core/basics/validate.js";
import { readJsonLines } from "../../formats/json-lines.js";
import { type ScoreTask, scoreTask } from "../../tools/sandbox/task.js";
import { builtInTasks } from "../../tools/sandbox/tasks/built-in.js";
import { isDataFile, readData, readText } from "../data-files.js";

export const BUILT_IN = "built-in";

function tasksInFile(root: string, file: string): ScoreTask[] {
  if (isDataFile(file)) return listOf(scoreTask)([readData(root, file)].flat(), "tasks");
  return readJsonLines(readText(root, file)).map(({ line, value }) =>
    within(`line ${line}`, () => scoreTask(value, "")),
  );
}

export function loadTasks(sources: unknown, root: string): ScoreTask[] {
  const all = oneOrSome(anything)(sources, "tasks").flatMap((source, index) => {
    if (typeof source !== "string") return scoreTask(source, `tasks[${index}]`);
    if (source === BUILT_IN) return builtInTasks();
    const tasks = within(source, () => tasksInFile(root, source));
    return tasks.length > 0 ? tasks : reject(source, "holds no task.");
  });
  const ids = new Set<string>();
  for (const { id } of all)
    if (ids.size === ids.add(id).size) reject("tasks:", `two have the id "${id}". Give each its own.`);
  return all;
}

export function tasksAtLevels(all: readonly ScoreTask[], levels: readonly number[] | undefined): ScoreTask[] {
  const empty = levels?.find((wanted) => !all.some(({ level }) => level === wanted));
  if (empty !== undefined) reject("levels:", `no task has level ${empty}.`);
  return all.filter(({ level }) => !levels || levels.includes(level as number));
}

/**
 * Gives a function that finds a task by its id. `HumanEval/N` also finds `Python/N`, which is HumanEvalPack's id for
 * the same problem.
 */
export function taskFinder(tasks: readonly ScoreTask[]): (id: string) => ScoreTask {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  return (id) => {
    const found = byId.get(id) ?? byId.get(id.replace(/^HumanEval\//, "Python/"));
    if (found) return found;
    const near = nearest(id, [...byId.keys()]);
    const hint = near ? `Did you mean "${near}"?` : "Give the file that holds it as tasks.";
    return reject("", `no task has the id "${id}". ${hint}`);
  };
}
