// What users write for a score suite.

import { PART_NAMES } from "../../assertions/generated-tests/parts.js";
import type { ScoreLimits } from "../../assertions/generated-tests/score.js";
import { panelMember } from "../../assertions/judge/settings.js";
import {
  anything,
  type Checked,
  flag,
  numberIn,
  oneOf,
  oneOrSome,
  optional,
  present,
  shape,
  text,
  type Validator,
  wholeFrom,
} from "../../core/basics/validate.js";
import { ISOLATIONS } from "../../tools/sandbox/isolation.js";
import { level } from "../../tools/sandbox/task.js";
import { COMMON_RULES } from "../common.js";
import { TRIAL_RULES } from "../output/spec.js";
import { variantsValidator } from "../variants.js";

const { judge: _judge, ...common } = COMMON_RULES;

const limits = optional(
  shape(
    Object.fromEntries(["score", "bugs", ...PART_NAMES].map((name) => [name, optional(numberIn(0, 100))])),
  ) as Validator<ScoreLimits>,
);

/** How tests are run, in a suite and outside one. */
export const RUN_RULES = {
  levels: optional(oneOrSome(level)),
  unfence: optional(flag),
  timeout: optional(numberIn(0.1, 600)),
  python: optional(text),
  isolation: optional(oneOf(ISOLATIONS)),
};

/** The values are checked once a variant has added its own. */
export const modelKeys = shape(Object.fromEntries(panelMember.keys.map((key) => [key, anything])));

export const scoreSuite = shape({
  ...common,
  tasks: present,
  ...RUN_RULES,
  tests: optional(text),
  field: optional(text),
  model: optional(modelKeys),
  prompt: optional(text),
  variants: optional(variantsValidator),
  ...TRIAL_RULES,
  k: optional(oneOrSome(wholeFrom(1))),
  gate: optional(oneOf(["statistical", "any-flip"])),
  thresholds: limits,
  tolerance: limits,
});

export type ScoreSuite = Checked<typeof scoreSuite>;
