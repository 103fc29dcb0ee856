// The `agent` call, which runs an agent in a scratch workspace and gives an eval its evidence.
//
// A recording holds only the redacted run. Where redaction changed it, the recording also has `hidden`, the verdicts on
// the raw run; see `core/redaction/raw-verdicts.ts`.

import type { AgentCheck, AgentRun, Part } from "../../assertions/agent/run.js";
import { comparedIn } from "../../assertions/judge/shared-markers.js";
import type { NamedAssertion, Scope } from "../../core/assertion.js";
import { CallError } from "../../core/basics/errors.js";
import { shortValueHash } from "../../core/basics/hash.js";
import type { Call, Hashes } from "../../core/call.js";
import type { Gathered } from "../../core/evaluate.js";
import { hashesAcrossCleaning, withEarlierDigest } from "../../core/redaction/cleaning.js";
import { compareWithRaw, restoreVerdict, withoutEdited } from "../../core/redaction/raw-verdicts.js";
import { isUnevaluable } from "../../core/verdict.js";
import { hashFile } from "../../host/file-hash.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { environmentOf } from "../../host/processes/user-command.js";
import { type AgentJob, type AgentRunner, usedByAgent } from "../../tools/agents/agent.js";
import { hasStaleVerdict } from "../gathering.js";
import { type AgentRecord, changedParts, isAgentRecord, redactRecord } from "./agent-record.js";
import { captureChanges, captureToolCalls, LARGEST_TEXT } from "./capture.js";
import { copyInto, type Staging } from "./staging.js";
import { notRecorded, recordedWorkspace } from "./workspaces.js";

export interface AgentTask extends Pick<AgentJob, "prompt" | "root" | "model" | "allow" | "seconds"> {
  runner: AgentRunner;
  staging: Staging;
  inputs: Hashes;
  recordLatency: boolean;
}

function runAgent(task: AgentTask, { ports, trialKey }: Scope): Promise<AgentRecord> {
  const { runner, staging, prompt, root, model, allow, seconds } = task;
  const { agent, skill, missing } = staging;
  if (missing) throw new CallError(missing);
  return withScratchFolder(async (workspace) => {
    const placement = new Map([...staging.definitions, ...staging.copies]);
    copyInto(workspace, root, placement);
    const staged = new Map([...placement.keys()].map((path) => [path, hashFile(workspace, path)]));
    const edited = [...placement].find(([to, from]) => staged.get(to) !== task.inputs[`file:${from}`]);
    if (edited) throw new CallError(`${edited[1]} changed while replaygate was running`);
    const env = environmentOf(ports.variables());
    const job = { prompt, root, model, allow, seconds, agent, skill, workspace, env, attempt: trialKey?.trial ?? 0 };
    const started = ports.now();
    const { answer, toolCalls, usage, ...facts } = await runner.run(job);
    return {
      ...facts,
      usage: task.recordLatency ? { ...usage, latency: Math.round(ports.now() - started) } : usage,
      output: answer.length > LARGEST_TEXT ? null : answer,
      toolCalls: toolCalls && captureToolCalls(toolCalls),
      ...captureChanges(workspace, staged),
    };
  });
}

function recordedRun(record: AgentRecord, { root, staging }: AgentTask): AgentRun {
  const { output, files, deleted, toolCalls, read, written, usage, models } = record;
  return {
    ...{ toolCalls, read, written, usage, models },
    answer: output ?? notRecorded("the answer", "too-large"),
    files: recordedWorkspace(root, staging, record),
    compared: record.hidden?.compared,
    touched: [...files.map(({ path }) => path), ...deleted],
  };
}

/** Gives the run of an agent that did nothing, on which `lint` tries the assertions. */
export function idleRun(task: AgentTask): AgentRun {
  const none = { paths: [], tried: [], unseen: [] };
  const record = { output: "", files: [], deleted: [], generated: [], toolCalls: [], read: none, written: none };
  return recordedRun(record, task);
}

/**
 * Says whether an assertion's verdict depends on one of the parts that redaction changed. If not, it can be edited with
 * no new recording: an address in one file must not cost a new run for an assertion on another.
 */
function dependsOnParts(parts: readonly Part[], assertion: object, run: AgentRun): boolean {
  const own = (assertion as AgentCheck).restsOn?.(run);
  return !own || parts.includes("names") || own.some((part) => parts.includes(part));
}

async function gatherRecorded(
  record: AgentRecord,
  task: AgentTask,
  scope: Scope,
  assertions: readonly NamedAssertion<AgentRun>[],
): Promise<Gathered<AgentRun>> {
  const { hidden: stored, usage = {}, ...facts } = record;
  const hidden = stored && (await withoutEdited(stored, assertions, scope));
  const evidence = recordedRun(record, task);
  return {
    evidence,
    digest: shortValueHash(scope.ports, facts),
    usage: () => usage,
    used: () => usedByAgent(record, task.model),
    ...(record.output !== undefined && { output: { slot: "agent", value: record.output, input: task.prompt } }),
    settle:
      hidden &&
      ((check, verdict) =>
        dependsOnParts(hidden.parts, check.assertion, evidence)
          ? restoreVerdict(hidden, hidden.reached, check, verdict, scope)
          : verdict),
  };
}

function agentCall(task: AgentTask, scope: Scope, assertions: readonly NamedAssertion<AgentRun>[]): Call<AgentRecord> {
  const { redactor, ports } = scope;
  const redactForStore = (record: AgentRecord): AgentRecord => redactRecord(record, redactor, ports.relativize);

  /**
   * Adds the verdicts on the raw run. `stored` is given where the run comes from an older recording which is being
   * cleaned.
   */
  async function withRawVerdicts(record: AgentRecord, stored?: Gathered<AgentRun>): Promise<AgentRecord> {
    const safe = redactForStore(record);
    const parts = [...new Set([...(record.hidden?.parts ?? []), ...changedParts(record, safe)])];
    if (parts.length === 0) return record;
    const [raw, redacted] = [recordedRun(record, task), recordedRun(safe, task)];
    const exposed = assertions.filter(({ assertion }) => dependsOnParts(parts, assertion, redacted));
    const hidden = await compareWithRaw(exposed, { raw, redacted, stored, sameShape: false, reached: "" }, scope);
    return { ...record, hidden: { ...hidden, parts, compared: comparedIn(assertions, raw, scope) } };
  }

  return {
    kind: "agent",
    slot: "agent",
    inputs: task.inputs,
    freshness: {
      async outdated(record) {
        if (task.recordLatency && record.usage?.latency === undefined) return "the recording has no duration";
        if (!record.hidden) return undefined;
        const gathered = await gatherRecorded(record, task, scope, assertions);
        if (record.hidden.compared && !comparedIn(assertions, gathered.evidence, scope))
          return "a judge's criteria have not been compared with the run before redaction";
        const isStale = await hasStaleVerdict(assertions, gathered, scope);
        return isStale ? "an assertion has not seen the run before redaction" : undefined;
      },
    },
    stored: {
      isResult: isAgentRecord,
      redact: redactForStore,
      async clean(stored) {
        if (changedParts(stored, redactRecord(stored, redactor)).length === 0) return undefined;
        const before = await gatherRecorded(stored, task, scope, assertions);
        const result = await withRawVerdicts(stored, before);
        const after = await gatherRecorded(redactForStore(result), task, scope, assertions);
        return { result, pairs: await hashesAcrossCleaning(assertions, { before, after }, scope) };
      },
    },
    billing: { model: task.model, usage: (record) => usedByAgent(record, task.model) },
    async perform() {
      const result = await runAgent(task, scope);
      const provenance = task.runner.name;
      redactor.refresh();
      return { result: await withRawVerdicts(result), provenance };
    },
  };
}

/** Records or replays the agent's run. */
export async function playAgentRun(
  task: AgentTask,
  scope: Scope,
  assertions: readonly NamedAssertion<AgentRun>[],
): Promise<Gathered<AgentRun>> {
  const outcome = await scope.play(agentCall(task, scope, assertions));
  return isUnevaluable(outcome)
    ? { evidence: outcome }
    : withEarlierDigest(await gatherRecorded(outcome.result, task, scope, assertions), outcome);
}
