// Checks the options that a program passes to `runProject` and `recordProject`. A mistyped option must not widen or
// weaken a run.
import { advisorCommand } from "../../assertions/judge/settings.js";
import { ATTACHMENTS } from "../../core/attachment.js";
import {
  callable,
  flag,
  listOf,
  oneOf,
  optional,
  shape,
  someOf,
  text,
  type Validator,
  wholeFrom,
} from "../../core/basics/validate.js";
import { CALL_KINDS } from "../../core/call-kinds.js";
import { CAUSES, KINDS } from "../../core/verdict.js";
import { LIMIT_RULES } from "../budget.js";
import type { RecordOptions } from "../record.js";
import type { RunOptions } from "../run.js";

const switchRule = optional(flag);
const names = optional(someOf(text));

export const FILTER_RULES = { suite: names, case: names, tag: names, variant: names };

const SHARED = {
  ...FILTER_RULES,
  shard: optional(text),
  concurrency: optional(wholeFrom(1)),
  install: switchRule,
  advisorCommand: optional(advisorCommand),
  ...LIMIT_RULES,
  onCall: optional(callable()),
  onProgress: optional(callable()),
  onNotice: optional(callable()),
};

export const recordOptions = shape({
  ...SHARED,
  only: optional(someOf(oneOf(CALL_KINDS))),
  force: switchRule,
  stale: switchRule,
  since: optional(text),
  maxMinutes: optional(wholeFrom(0)),
  dryRun: switchRule,
  prune: switchRule,
}) as Validator<RecordOptions>;

const switchOr = (other: Validator<unknown>): Validator<unknown> =>
  optional((value, where) => (typeof value === "boolean" ? value : other(value, where)));

export const runOptions = shape({
  ...SHARED,
  live: switchRule,
  strict: switchRule,
  base: optional(text),
  forbidWeakening: switchRule,
  reason: optional(text),
  attach: optional(someOf(oneOf(ATTACHMENTS))),
  updateBaseline: switchOr(oneOf(["tighten"])),
  allowUnevaluable: switchOr(listOf(oneOf([...KINDS, ...CAUSES]))),
}) as Validator<RunOptions>;
