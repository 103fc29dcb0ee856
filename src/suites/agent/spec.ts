// The validator of an eval, whether it was written in Markdown or with the builder.
import { ASSERT_MEMBERS, type Written } from "../../assertions/agent/assert.js";
import { anyGlob, innerGlob, noneOrMore } from "../../assertions/agent/run.js";
import { judgeSettings } from "../../assertions/judge/settings.js";
import { isGlob } from "../../core/basics/glob.js";
import { isRecord } from "../../core/basics/json.js";
import * as v from "../../core/basics/validate.js";
import { permission } from "../../tools/agents/agent.js";
import { agentChoice } from "../../tools/agents/runners.js";
import { COMMON_MEMBERS } from "../common.js";
import { GATE_MEMBERS, TRIAL_MEMBERS } from "../output/spec.js";
import { type EvalMetric, evalMetric } from "./eval-metrics.js";

/** The keys that `evals.config.yaml` can set for many evals. An eval can set them for itself too. */
const SETTINGS = {
  runner: v.optional(agentChoice),
  model: v.optional(v.text),
  allow: v.optional(noneOrMore(permission)),
  timeout: v.optional(v.seconds),
  judge: v.optional(judgeSettings),
  ...TRIAL_MEMBERS,
  gate: GATE_MEMBERS.gate,
  dependsOn: COMMON_MEMBERS.dependsOn,
  advisory: COMMON_MEMBERS.advisory,
  redact: COMMON_MEMBERS.redact,
  prices: COMMON_MEMBERS.prices,
};

export const evalSettings = v.shape(SETTINGS);

const folder = v.refine(innerGlob, (path, where) =>
  isGlob(path) ? v.reject(where, "must be a folder, not a glob.") : path,
);

const copyKeys = v.shape({ copy: anyGlob, dest: v.optional(folder) });

const copy = (value: unknown, where: string) => ({
  dest: ".",
  ...(isRecord(value) ? (copyKeys(value, where) as { copy: string }) : { copy: anyGlob(value, where) }),
  where,
});
export type Copy = v.Checked<typeof copy>;

const word = v.optional(v.text);

const setup = v.shape({
  stage: v.optional(v.shape({ agent: word, skill: word, all: v.optional(v.flag), include_skills: v.optional(v.flag) })),
  files: noneOrMore(copy),
});

export const assertKeys = v.shape({ ...ASSERT_MEMBERS, metrics: noneOrMore(evalMetric) });

const kind = v.oneOf(["agent", "skill", "none"]);

const evalKeys = v.shape({
  name: v.text,
  target: word,
  kind: v.optional((value, where) => kind(typeof value === "string" ? value.toLowerCase() : value, where)),
  tags: noneOrMore(v.text),
  summary: v.optional(v.anyText),
  description: v.optional(v.anyText),
  agent: word,
  skill: word,
  setup: (value, where) => setup(value ?? {}, where),
  prompt: v.optional(
    (value, where) => v.anyText(value, where).trim() || v.reject(where, "is empty. Say what the agent is to do."),
  ),
  assert: (value, where) => assertKeys(value ?? {}, where),
  waive: noneOrMore(v.shape({ assertion: v.text, reason: v.text })),
  ...SETTINGS,
});

export type CheckedEval = Omit<v.Checked<typeof evalKeys>, "assert"> & {
  checks: Written[];
  metrics: EvalMetric[];
  /** A stub has neither a prompt nor assertions, and a structural eval only assertions. */
  state: "stub" | "structural" | "agent";
};

function classifyEval(spec: Omit<CheckedEval, "state">): CheckedEval["state"] {
  const { prompt, checks, metrics, kind = "none", setup } = spec;
  if (prompt === undefined && checks.length + metrics.length === 0) return "stub";
  if (checks.length === 0 && !metrics.some(({ gate }) => gate))
    v.reject("assert", "holds no assertion, so the eval would check nothing. Add one.");
  if (prompt !== undefined) return "agent";
  if (kind !== "none") v.reject("kind", `is "${kind}", so the eval needs a prompt.`);
  if (setup.stage || setup.files.length > 0)
    v.reject("setup", "needs a prompt. Without one, the repository itself is checked.");
  const idle = checks.find(({ needsAgent }) => needsAgent);
  return idle
    ? v.reject(idle.where, "is about an agent's run, and the eval has no prompt. Add one, or name a file.")
    : "structural";
}

export function checkEval(written: unknown): CheckedEval {
  const { assert: given, ...rest } = evalKeys(written, "");
  const { metrics, ...assert } = given;
  const twin = metrics.find(({ name }, index) => metrics.findIndex((each) => each.name === name) < index);
  if (twin) v.reject(`${twin.where}.name`, "is that of an earlier metric. Give each its own.");
  const { kind = "none", target } = rest;
  const spec = { ...rest, metrics, checks: Object.values(assert).flatMap((checks) => checks ?? []) };
  const state = classifyEval(spec);
  if (state !== "agent") return { ...spec, state };
  if (kind === "none") {
    // With no kind the target would not be staged, and the bare model's answer would pass for the target's.
    if (target !== undefined && (spec.kind ?? spec.agent ?? spec.skill) === undefined)
      v.reject("target", 'needs a kind. Add "agent" or "skill" as the kind.');
    return { ...spec, state };
  }
  const staged = spec[kind] ?? target ?? v.reject("kind", `is "${kind}", so the eval needs a target.`);
  return { ...spec, state, [kind]: staged };
}
