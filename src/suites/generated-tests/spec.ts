// The validator of a score suite, which scores generated tests.

import { PART_NAMES } from "../../assertions/generated-tests/parts.js";
import type { ScoreLimits } from "../../assertions/generated-tests/score.js";
import { panelMember } from "../../assertions/judge/settings.js";
import {
  anything,
  type Checked,
  described,
  either,
  flag,
  isString,
  named,
  numberIn,
  oneOf,
  oneOrSome,
  optional,
  present,
  shape,
  text,
  type Validator,
  withSchema,
} from "../../core/basics/validate.js";
import { ISOLATIONS } from "../../tools/sandbox/isolation.js";
import { level, scoreTask } from "../../tools/sandbox/task.js";
import { COMMON_MEMBERS } from "../common.js";
import { GATE_MEMBERS, TRIAL_MEMBERS, variants } from "../output/spec.js";

const { judge: _judge, ...common } = COMMON_MEMBERS;

const limits = optional(
  named(
    "scoreLimits",
    shape(Object.fromEntries(["score", "bugs", ...PART_NAMES].map((name) => [name, optional(numberIn(0, 100))]))),
  ) as Validator<ScoreLimits>,
);

/** The keys that say how tests are run. They are also options of the scorer, outside any suite. */
export const RUN_MEMBERS = {
  levels: optional(oneOrSome(level)),
  unfence: optional(flag),
  timeout: optional(numberIn(0.1, 600)),
  python: optional(text),
  isolation: optional(oneOf(ISOLATIONS)),
};

/** Checks only the keys of `model`. Its values are checked later, once a variant has added its own. */
export const modelKeys = shape(Object.fromEntries(panelMember.keys.map((key) => [key, anything])));

export const scoreSuite = shape({
  ...common,
  // `loadTasks` checks the tasks, once it has read those that are in files.
  tasks: withSchema(
    { ...oneOrSome(either(isString, text, scoreTask)).schema, description: '"built-in", files of tasks, or tasks.' },
    present,
  ),
  ...RUN_MEMBERS,
  tests: optional(described("A JSON Lines file of generated tests.", text)),
  field: optional(text),
  model: optional(described("Who writes the tests, with the settings of a judge.", modelKeys)),
  prompt: optional(text),
  variants,
  ...TRIAL_MEMBERS,
  ...GATE_MEMBERS,
  thresholds: limits,
  tolerance: limits,
});

export type ScoreSuite = Checked<typeof scoreSuite>;
