// JSON Schemas of `POST /score`.
import { PART_NAMES } from "../assertions/generated-tests/parts.js";
import { CAUSES, KINDS } from "../core/verdict.js";
import { ISOLATIONS } from "../tools/sandbox/isolation.js";
import { LANGUAGES } from "../tools/sandbox/task.js";
import { boolean, choice, integer, list, map, number, object, type Schema, string } from "./schemas.js";

const ID: Schema = { type: ["string", "number"], description: "Comes back with the result" };

const TASK = object(
  {
    id: string(),
    language: choice(LANGUAGES),
    "level?": integer("From 0 to 4"),
    code: string("The correct module, which the tests know as solution"),
    bugs: list(
      object({ id: string(), "code?": string(), "from?": string(), "to?": string() }),
      "Each a whole module, or an edit whose from occurs once",
    ),
    "files?": map(string(), "Further modules and data, as text by path"),
  },
  "The id of a built-in task, or a task",
);

export const SCORE_REQUEST = object({
  rows: {
    ...list(object({ "id?": ID, task: { ...TASK, type: ["string", "object"] }, tests: string("The generated text") })),
    minItems: 1,
  },
  "unfence?": boolean("Take the code out of a Markdown fence"),
});

const PART = object({ score: number("From 0 to 1"), weight: number(), kind: choice(KINDS), message: string() });

export const SCORES = object({
  results: list(
    object({
      "id?": ID,
      task: string(),
      "score?": number("From 0 to 1. Absent where there is an error"),
      "partsScore?": number("The weighted sum of the five parts, without the bugs"),
      "parts?": object(Object.fromEntries(PART_NAMES.map((name) => [name, PART]))),
      "bugs?": object({ caught: list(string()), missed: list(string()) }),
      "reasons?": list(string(), "Why tests did not count"),
      "missingModule?": string("A module that the tests import, and that is not there"),
      "isolation?": object({ by: choice(ISOLATIONS), notIsolated: list(string()) }),
      "error?": string("Why the row could not be scored"),
      "cause?": choice([...CAUSES, "bad-input"]),
    }),
    "One for each row, in order",
  ),
});
