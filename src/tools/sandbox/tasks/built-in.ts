// The built-in tasks. An edit to one makes users' recordings of it stale: add a task under a new id instead.
import { type ScoreTask, scoreTask } from "../task.js";
import { LEVEL_0 } from "./level-0.js";
import { LEVEL_1 } from "./level-1.js";
import { LEVEL_2 } from "./level-2.js";
import { LEVEL_3 } from "./level-3.js";
import { LEVEL_4 } from "./level-4.js";

export function builtInTasks(): ScoreTask[] {
  return [LEVEL_0, LEVEL_1, LEVEL_2, LEVEL_3, LEVEL_4].flatMap((tasks, level) =>
    Object.entries(tasks).map(([id, task]) => {
      const bugs = Object.entries(task.bugs).map(([name, [from, to]]) => ({ id: name, from, to }));
      return scoreTask({ ...task, id, language: "python", level, bugs }, "");
    }),
  );
}
