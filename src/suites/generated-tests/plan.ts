// Turns a score suite into a plan: a case for each task, whose evidence is the score of its generated tests.

import { type Execution, isExecution } from "../../assertions/generated-tests/facts.js";
import { PART_NAMES, SCORE_PARTS, type Scored, scoreExecution } from "../../assertions/generated-tests/parts.js";
import { scoreAssertions } from "../../assertions/generated-tests/score.js";
import type { Scope } from "../../core/assertion.js";
import { lane } from "../../core/basics/concurrency.js";
import { CallError } from "../../core/basics/errors.js";
import { hashValue, shortHash } from "../../core/basics/hash.js";
import { count, shellWord } from "../../core/basics/text.js";
import { reject } from "../../core/basics/validate.js";
import type { PlannedCase } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { createRedactor, firstRevisionId } from "../../core/redaction/redact.js";
import { gateFromSetting } from "../../core/trials.js";
import { isUnevaluable, type Unevaluable } from "../../core/verdict.js";
import { isOutside } from "../../host/disk.js";
import { withSafeText } from "../../tools/sandbox/execute.js";
import { createExecutor, DEFAULT_TIMEOUT } from "../../tools/sandbox/executor.js";
import { isolationNotice } from "../../tools/sandbox/isolation.js";
import type { ScoreTask } from "../../tools/sandbox/task.js";
import { completePlan, dependencyInputs } from "../common.js";
import type { GatheredScore, PlanOfSort } from "../sorts.js";
import { firstCodeBlock } from "./samples.js";
import { scoreSuite } from "./spec.js";
import { BUILT_IN, loadTasks, tasksAtLevels } from "./tasks.js";
import { fileWriter, modelWriter, type WrittenTests } from "./writers.js";

interface ScoreContext {
  root: string;
  ports: Ports;
  tools: { notify(message: string): void };
  concurrency?: number | undefined;
}

export function planScoreSuite(given: unknown, context: ScoreContext): PlanOfSort["score"] {
  const { root, ports, tools } = context;
  const suite = scoreSuite(given, "");
  const { timeout = DEFAULT_TIMEOUT, unfence = suite.tests === undefined, thresholds = {} } = suite;
  if ((suite.tests ?? suite.model ?? suite.variants) === undefined)
    reject(
      "",
      'it has no tests to score. Add "tests": a JSON Lines file, or "model": { "provider": "openai", "model": "MODEL" }.',
    );
  const all = loadTasks(suite.tasks, root);
  // The result is not needed. `project/open.ts` lists every file that a suite has globbed, and no report may overwrite
  // those.
  for (const file of [suite.tasks, suite.tests].flat())
    if (typeof file === "string" && file !== BUILT_IN && !isOutside(file)) ports.files.glob([file]);
  const dependencies = dependencyInputs(suite.dependsOn, ports);
  const executor = createExecutor({ ...suite, root, concurrency: context.concurrency });
  // This is checked before a model is asked, so that no reply is paid for whose tests cannot be run.
  const checkRunnable = ({ language }: ScoreTask): Promise<unknown> => executor.check(language);
  const writer =
    suite.tests === undefined
      ? modelWriter(suite, tasksAtLevels(all, suite.levels), dependencies, context, checkRunnable)
      : fileWriter(suite, suite.tests, all, root);
  const fewest = Math.min(...writer.cases.map(({ trials }) => trials));
  const hasTrials = writer.cases.some(({ trials }) => trials > 1);
  if (suite.k?.some((k) => k > fewest))
    reject("k", `cannot be more than the ${count(fewest, "trial")} that every task has.`);
  if (suite.passRate !== undefined && !hasTrials) reject("passRate", "needs more than one trial.");
  const redactor = createRedactor(ports.variables, suite.redact);
  const variants = new Map(writer.variants?.map((name) => [firstRevisionId(name, redactor, ports), name]));
  const turn = lane(executor.width);

  async function executeAndScore(
    task: ScoreTask,
    { raw, hash }: WrittenTests,
    scope: Scope,
  ): Promise<Scored | Unevaluable> {
    const { level: _level, ...hashedTask } = task;
    const outcome = await scope.play<Execution>({
      kind: "coverage",
      slot: "execution",
      inputs: {
        task: hashValue(ports, hashedTask),
        tests: hash,
        options: hashValue(ports, { timeout, unfence }),
        ...dependencies,
      },
      freshness: {
        // An earlier release stored a failed import at the top level as one failing test. Such a recording is made
        // again.
        outdated: async ({ tests }) =>
          tests.some(({ name, error = "" }) => /^line \d+$/.test(name) && /^(?:ModuleNotFound)?Error: /.test(error))
            ? "it was scored although an import failed"
            : undefined,
      },
      stored: { isResult: isExecution, redact: (result) => withSafeText(result, redactor.text) },
      queue: () => turn,
      async perform() {
        if (raw === undefined)
          throw new CallError(
            `part of the recorded tests is redacted, so they cannot be run again. Run: replaygate record --force --case=${shellWord(task.id)}`,
          );
        const { execution, interpreter, by } = await executor.execute(task, unfence ? firstCodeBlock(raw) : raw);
        tools.notify(isolationNotice(by));
        return { result: execution, provenance: interpreter };
      },
    });
    return isUnevaluable(outcome) ? outcome : scoreExecution(outcome.result);
  }

  async function gather(task: ScoreTask, scope: Scope): Promise<GatheredScore> {
    const written = await writer.write(task, variants.get(scope.trialKey?.variant as string), scope);
    if (isUnevaluable(written)) return { evidence: written, level: task.level };
    const { text, hash, used } = written;
    return {
      evidence: await executeAndScore(task, written, scope),
      level: task.level,
      digest: shortHash(ports, hash),
      ...(used && { used: () => used }),
      output: { slot: "output", value: text },
    };
  }

  const assertions = scoreAssertions(thresholds, suite.tolerance);
  const cases = writer.cases.map(({ task, trials }): PlannedCase<Scored, GatheredScore> => {
    const id = firstRevisionId(task.id, redactor, ports);
    return {
      id,
      tags: [...(suite.tags ?? []), task.language, ...(task.level === undefined ? [] : [`level-${task.level}`])],
      assertions,
      variants: writer.variants && [...variants.keys()],
      trials,
      passRate: suite.passRate,
      gather: (scope) => gather(task, scope),
    };
  });
  // The parts already count in the total score, so each is advisory unless the suite gives it a limit of its own.
  const advisoryParts = PART_NAMES.filter((name) => (thresholds[name] ?? suite.tolerance?.[name]) === undefined).map(
    (name) => SCORE_PARTS[name].id,
  );
  return completePlan({ ...suite, judge: undefined, advisory: [...(suite.advisory ?? []), ...advisoryParts] }, ports, {
    sort: "score",
    cases,
    notes: writer.notes.map((note) => redactor.text(note)),
    redactor,
    timeout: 120,
    gate: gateFromSetting(suite.gate, hasTrials),
    k: suite.k,
  });
}
