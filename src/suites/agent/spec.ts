// The validator of an eval, whether it was written in Markdown or with the builder.
import { ASSERT_MEMBERS, type Written } from "../../assertions/agent/assert.js";
import { anyGlob, innerGlob, noneOrMore } from "../../assertions/agent/run.js";
import { judgeSettings } from "../../assertions/judge/settings.js";
import { isGlob } from "../../core/basics/glob.js";
import { isRecord } from "../../core/basics/json.js";
import {
  anyText,
  type Checked,
  flag,
  oneOf,
  optional,
  refine,
  reject,
  seconds,
  shape,
  text,
} from "../../core/basics/validate.js";
import { permission } from "../../tools/agents/agent.js";
import { agentChoice } from "../../tools/agents/runners.js";
import { COMMON_MEMBERS } from "../common.js";
import { GATE_MEMBERS, TRIAL_MEMBERS } from "../output/spec.js";
import { type EvalMetric, evalMetric } from "./eval-metrics.js";

/** The keys that `evals.config.yaml` can set for many evals. An eval can set them for itself too. */
const SETTINGS = {
  runner: optional(agentChoice),
  model: optional(text),
  allow: optional(noneOrMore(permission)),
  timeout: optional(seconds),
  judge: optional(judgeSettings),
  ...TRIAL_MEMBERS,
  gate: GATE_MEMBERS.gate,
  dependsOn: COMMON_MEMBERS.dependsOn,
  advisory: COMMON_MEMBERS.advisory,
  redact: COMMON_MEMBERS.redact,
  prices: COMMON_MEMBERS.prices,
};

export const evalSettings = shape(SETTINGS);

const folder = refine(innerGlob, (path, where) =>
  isGlob(path) ? reject(where, "must be a folder, not a glob.") : path,
);

const copyKeys = shape({ copy: anyGlob, dest: optional(folder) });

const copy = (value: unknown, where: string) => ({
  dest: ".",
  ...(isRecord(value) ? (copyKeys(value, where) as { copy: string }) : { copy: anyGlob(value, where) }),
  where,
});
export type Copy = Checked<typeof copy>;

const word = optional(text);

const setup = shape({
  stage: optional(shape({ agent: word, skill: word, all: optional(flag), include_skills: optional(flag) })),
  files: noneOrMore(copy),
});

export const assertKeys = shape({ ...ASSERT_MEMBERS, metrics: noneOrMore(evalMetric) });

const kind = oneOf(["agent", "skill", "none"]);

const evalKeys = shape({
  name: text,
  target: word,
  kind: optional((value, where) => kind(typeof value === "string" ? value.toLowerCase() : value, where)),
  tags: noneOrMore(text),
  summary: optional(anyText),
  description: optional(anyText),
  agent: word,
  skill: word,
  setup: (value, where) => setup(value ?? {}, where),
  prompt: optional(
    (value, where) => anyText(value, where).trim() || reject(where, "is empty. Say what the agent is to do."),
  ),
  assert: (value, where) => assertKeys(value ?? {}, where),
  waive: noneOrMore(shape({ assertion: text, reason: text })),
  ...SETTINGS,
});

export type CheckedEval = Omit<Checked<typeof evalKeys>, "assert"> & {
  checks: Written[];
  metrics: EvalMetric[];
  /** A stub has neither a prompt nor assertions, and a structural eval only assertions. */
  state: "stub" | "structural" | "agent";
};

function classifyEval(spec: Omit<CheckedEval, "state">): CheckedEval["state"] {
  const { prompt, checks, metrics, kind = "none", setup } = spec;
  if (prompt === undefined && checks.length + metrics.length === 0) return "stub";
  if (checks.length === 0 && !metrics.some(({ gate }) => gate))
    reject("assert", "holds no assertion, so the eval would check nothing. Add one.");
  if (prompt !== undefined) return "agent";
  if (kind !== "none") reject("kind", `is "${kind}", so the eval needs a prompt.`);
  if (setup.stage || setup.files.length > 0)
    reject("setup", "needs a prompt. Without one, the repository itself is checked.");
  const idle = checks.find(({ needsAgent }) => needsAgent);
  return idle
    ? reject(idle.where, "is about an agent's run, and the eval has no prompt. Add one, or name a file.")
    : "structural";
}

export function checkEval(given: unknown): CheckedEval {
  const {
    assert: { metrics, ...assert },
    ...rest
  } = evalKeys(given, "");
  const twin = metrics.find(({ name }, index) => metrics.findIndex((each) => each.name === name) < index);
  if (twin) reject(`${twin.where}.name`, "is that of an earlier metric. Give each its own.");
  const { kind = "none", target } = rest;
  const spec = { ...rest, metrics, checks: Object.values(assert).flatMap((checks) => checks ?? []) };
  const state = classifyEval(spec);
  if (state !== "agent") return { ...spec, state };
  if (kind === "none") {
    // With no kind the target would not be staged, and the bare model's answer would pass for the target's.
    if (target !== undefined && (spec.kind ?? spec.agent ?? spec.skill) === undefined)
      reject("target", 'needs a kind. Add "agent" or "skill" as the kind.');
    return { ...spec, state };
  }
  return {
    ...spec,
    state,
    [kind]: spec[kind] ?? target ?? reject("kind", `is "${kind}", so the eval needs a target.`),
  };
}
