// Turns an eval into a plan with one case.
import { join } from "node:path";
import type { AgentRun } from "../../assertions/agent/run.js";
import { nameAssertions } from "../../core/assertion.js";
import { hashValue } from "../../core/basics/hash.js";
import { reject } from "../../core/basics/validate.js";
import type { Hashes } from "../../core/call.js";
import { metricId } from "../../core/gate/metric.js";
import type { Plan, PlannedCase } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { createRedactor, firstRevisionId } from "../../core/redaction/redact.js";
import { gateFromSetting } from "../../core/trials.js";
import { unevaluable } from "../../core/verdict.js";
import { isFile } from "../../host/disk.js";
import { normalizePath } from "../../host/files.js";
import { actionsIn } from "../../tools/agents/agent.js";
import { whyNoAgent } from "../../tools/agents/environment.js";
import { type AgentChoice, agentRunner } from "../../tools/agents/runners.js";
import { completePlan, dependencyInputs } from "../common.js";
import { type AgentTask, idleRun, playAgentRun } from "./agent-call.js";
import { type EvalMetric, isGated, planEvalMetric, wantsDuration } from "./eval-metrics.js";
import type { CheckedEval } from "./spec.js";
import { planStaging, type Site } from "./staging.js";
import { repositoryWorkspace } from "./workspaces.js";

export type EvalSite = Omit<Site, "runner"> & { ports: Ports };

/**
 * Gives the project's files that a runner's command names as `./PATH`, which are inputs too. Files that those only
 * import must be listed under `dependsOn`.
 */
function filesOfCommand(choice: AgentChoice, root: string): string[] {
  if (typeof choice === "string" || !("command" in choice)) return [];
  const words = typeof choice.command === "string" ? choice.command.split(/\s+/) : choice.command;
  return words
    .filter((word) => word.startsWith("./") && isFile(join(root, word)))
    .map((word) => normalizePath(root, word));
}

function agentTask(spec: CheckedEval, site: EvalSite): AgentTask {
  const { root, ports } = site;
  const { prompt = "", runner: choice = "copilot", model, allow = ["write"], timeout: seconds = 600 } = spec;
  const runner = agentRunner(choice);
  const staging = planStaging(spec, { ...site, runner });
  const { agent, skill, definitions, copies } = staging;
  const layout = copies.size > 0 ? Object.fromEntries(copies) : undefined;
  const values = { prompt, runner: choice, model, allow: [...new Set(actionsIn(allow))].sort(), agent, skill, layout };
  const files = [...definitions.values(), ...copies.values(), ...filesOfCommand(choice, root)];
  const inputs: Hashes = dependencyInputs(spec.dependsOn, ports);
  for (const [name, value] of Object.entries(values)) if (value !== undefined) inputs[name] = hashValue(ports, value);
  for (const file of files) inputs[`file:${file}`] = ports.files.hash(file);
  const recordLatency = spec.metrics.some(wantsDuration);
  return { prompt, root, model, allow, seconds, runner, staging, inputs, recordLatency };
}

/**
 * Gives the kinds of call that must not be made where the environment forbids running an agent. We do not mock the
 * agent instead, since that answer would be stored as the agent's. A scripted runner is free, so it still runs.
 */
function withheldCalls(task: AgentTask | undefined, ports: Ports): Plan["withheld"] {
  const reason = whyNoAgent(ports.variables());
  if (reason === undefined) return undefined;
  return { kinds: task?.runner.name === "scripted" ? ["judge"] : ["agent", "judge"], reason };
}

function filesUnderTest({ inputs, staging }: AgentTask): PlannedCase["files"] {
  const copied = new Set(staging.copies.values());
  const all = Object.keys(inputs).flatMap((name) => (name.startsWith("file:") ? name.slice("file:".length) : []));
  return { app: all.filter((path) => !copied.has(path)), fixtures: Object.fromEntries(staging.copies) };
}

/** `own` has only the keys that the eval itself sets, and `spec` has the shared settings too. */
export function planEval(spec: CheckedEval, own: CheckedEval, site: EvalSite): Plan {
  const { root, ports } = site;
  const { name, state, checks, tags } = spec;
  const redactor = createRedactor(ports.variables, spec.redact);
  const skipped = state === "stub" ? "stub" : tags.includes("skip") ? "tag" : undefined;
  const task = state === "agent" && !skipped ? agentTask(spec, site) : undefined;
  const trials = state === "agent" ? (spec.trials ?? 1) : 1;
  if (state === "structural" && (own.trials ?? 1) > 1)
    reject("trials", "need a prompt. The repository is the same each time.");
  if (state !== "stub" && own.passRate !== undefined && trials === 1) reject("passRate", "needs more than one trial.");
  const answer = unevaluable("no-evidence", "the eval has no prompt, and so no answer");
  const planned: PlannedCase<AgentRun> = {
    id: firstRevisionId(name, redactor, ports),
    tags,
    assertions: checks,
    trials,
    passRate: spec.passRate,
    files: task && filesUnderTest(task),
    blank: task && (() => idleRun(task)),
    gather: async (scope, named) =>
      task
        ? playAgentRun(task, scope, named)
        : { evidence: { answer, files: repositoryWorkspace(root, ports.files, site.file), touched: [] } },
  };
  const lacksJudge = !spec.judge && checks.some(({ needsJudge }) => needsJudge);
  const notes = [
    skipped === "stub" && "[stub] it has no prompt and no assertions yet, and does not run",
    skipped === "tag" && 'it has the tag "skip", and does not run',
    task?.staging.missing,
    !skipped && lacksJudge && "it asks a judge, and evals.config.yaml names none",
    task?.runner.name === "scripted" && "its runner is a script, so no agent is tested",
  ];
  // Only the eval's own `advisory` is checked for names that match nothing, since a shared one may name an assertion
  // that only other evals have.
  const waive = spec.waive.map((waiver) => ({ ...waiver, case: "*" }));
  const plan = completePlan({ ...spec, metrics: undefined, advisory: own.advisory, waive, $schema: undefined }, ports, {
    sort: "eval",
    cases: [planned],
    notes: notes.flatMap((note) => (note ? [redactor.text(note)] : [])),
    redactor,
    timeout: 120,
    gate: task && gateFromSetting(spec.gate, trials > 1),
  });
  const measured = { checks: nameAssertions(checks, redactor), hasAgent: state === "agent", redactor };
  const metrics = spec.metrics.map((each) => planEvalMetric(each, measured, ports));
  const ungated = metrics.flatMap(({ rule }, index) =>
    isGated(spec.metrics[index] as EvalMetric) ? [] : [metricId(rule.name)],
  );
  const advisory = [...(spec.advisory ?? []), ...ungated];
  const withheld = withheldCalls(task, ports);
  return { ...plan, written: spec, ...(metrics.length > 0 && { metrics }), advisory, skipped, withheld };
}
