// The validator of a score suite, which scores generated tests.

import { PART_NAMES } from "../../assertions/generated-tests/parts.js";
import type { ScoreLimits } from "../../assertions/generated-tests/score.js";
import { panelMember } from "../../assertions/judge/settings.js";
import * as v from "../../core/basics/validate.js";
import { ISOLATIONS } from "../../tools/sandbox/isolation.js";
import { level, scoreTask } from "../../tools/sandbox/task.js";
import { COMMON_MEMBERS } from "../common.js";
import { GATE_MEMBERS, TRIAL_MEMBERS, variants } from "../output/spec.js";

const { judge: _judge, ...common } = COMMON_MEMBERS;

const limits = v.optional(
  v.named(
    "scoreLimits",
    v.shape(Object.fromEntries(["score", "bugs", ...PART_NAMES].map((name) => [name, v.optional(v.numberIn(0, 100))]))),
  ) as v.Validator<ScoreLimits>,
);

/** The keys that say how tests are run. They are also options of the scorer, outside any suite. */
export const RUN_MEMBERS = {
  levels: v.optional(v.oneOrSome(level)),
  unfence: v.optional(v.flag),
  timeout: v.optional(v.numberIn(0.1, 600)),
  python: v.optional(v.text),
  isolation: v.optional(v.oneOf(ISOLATIONS)),
};

/** Checks only the keys of `model`. Its values are checked later, once a variant has added its own. */
export const modelKeys = v.shape(Object.fromEntries(panelMember.keys.map((key) => [key, v.anything])));

export const scoreSuite = v.shape({
  ...common,
  // `loadTasks` checks the tasks, once it has read those that are in files.
  tasks: v.withSchema(
    {
      ...v.oneOrSome(v.either(v.isString, v.text, scoreTask)).schema,
      description: '"built-in", files of tasks, or tasks.',
    },
    v.present,
  ),
  ...RUN_MEMBERS,
  tests: v.optional(v.described("A JSON Lines file of generated tests.", v.text)),
  field: v.optional(v.text),
  model: v.optional(v.described("Who writes the tests, with the settings of a judge.", modelKeys)),
  prompt: v.optional(v.text),
  variants,
  ...TRIAL_MEMBERS,
  ...GATE_MEMBERS,
  thresholds: limits,
  tolerance: limits,
});

export type ScoreSuite = v.Checked<typeof scoreSuite>;
