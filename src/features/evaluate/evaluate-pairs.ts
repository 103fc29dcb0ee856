// Does the work of `evaluate`: it plays pairs live as a test suite, with nothing stored and no baseline.
import { modelsOf } from "../../assertions/judge/settings.js";
import { exitCodeOf } from "../../core/gate/exit-code.js";
import type { JudgeUsage, Ports, Variables } from "../../core/ports.js";
import { variable } from "../../core/redaction/credentials.js";
import { createRedactor } from "../../core/redaction/redact.js";
import type { CallEvent } from "../../core/session.js";
import { memoryStorage } from "../../core/store/memory-storage.js";
import { pathFrom } from "../../host/disk.js";
import { nodeJudge } from "../../host/node-judge.js";
import { nodePorts, variablesOf } from "../../host/node-ports.js";
import { playWithEvidence } from "../../project/engine.js";
import type { Envelope, RunDetails } from "../../reports/features/envelope.js";
import { describeCriteria, namedCriteria } from "./criteria.js";
import { averagesOf, describeFailures, evaluationOf, type MeasuredPair } from "./figures.js";
import { type Measures, measuresOf } from "./measures.js";
import { isMutated, plansOf, weightsOf } from "./plans.js";
import type { EvaluationRequest } from "./request.js";
import { telemetryOf } from "./telemetry.js";

function portsOf(request: EvaluationRequest, onUsage?: (usage: JudgeUsage) => void): Ports {
  const { root, operatorRoot = root, variables: given = [] } = request;
  const usual = { ...nodePorts(root), variables: variablesOf(operatorRoot) };
  function variables(): Variables {
    const all = [...given, ...usual.variables()];
    // Scripts for unit-test-evaluator keep Azure's key under OpenAI's name.
    const key = variable(all, "OPENAI_API_KEY");
    return key === undefined ? all : [...all, ["AZURE_OPENAI_API_KEY", key]];
  }
  // Azure prefers a token, but one that only lies around must not go to an endpoint for which a key was given.
  const hasKey = variable(given, "AZURE_OPENAI_API_KEY") !== undefined;
  const forJudge = (): Variables =>
    variables().filter((pair) => !hasKey || given.includes(pair) || !/^AZURE_OPENAI_\w+_TOKEN$/.test(pair[0]));
  return { ...usual, variables, storage: memoryStorage(), judge: nodeJudge(operatorRoot, forJudge, onUsage) };
}

/** Throws what `evaluatePairs` would for bad input, and calls nothing. */
export function checkRequest(request: EvaluationRequest): void {
  plansOf(request, portsOf(request));
}

/** Plays the pairs live, and gives their measures by the path of each source. */
async function measurePairs(request: EvaluationRequest, ports: Ports): Promise<Map<string, Measures>> {
  const { prices, concurrency, onCall, maxCost, maxCalls, shared } = request;
  const plans = plansOf(request, ports).map((plan) => ({ ...plan, prices }));
  const runs = await playWithEvidence(plans, ports, { mode: "live", concurrency, onCall, maxCost, maxCalls, shared });
  const measured = new Map<string, Measures>();
  for (const { case: source, results, trials } of runs)
    for (const { evidence } of trials) measured.set(source, await measuresOf(results, evidence));
  return measured;
}

/**
 * Adds up the judge's tokens. It gives no total unless every answer reported them, since a part would read as the whole
 * cost.
 */
function tokensOf(usages: readonly JudgeUsage[], answers: number): RunDetails["tokenUsage"] {
  if (usages.length === 0 || usages.length < answers) return null;
  const prompt = usages.reduce((sum, { inputTokens }) => sum + inputTokens, 0);
  const completion = usages.reduce((sum, { outputTokens }) => sum + outputTokens, 0);
  return { prompt, completion, total: prompt + completion };
}

/**
 * Evaluates the pairs. Low scores are no failure, and the exit code is 3 where a part that was asked for could not be
 * measured.
 */
export async function evaluatePairs(request: EvaluationRequest): Promise<{ envelope: Envelope; exitCode: 0 | 3 }> {
  const { root, folder, judge, telemetry } = request;
  const usages: JudgeUsage[] = [];
  let answers = 0;
  function onCall(event: CallEvent): void {
    if (event.kind === "judge" && event.step === "done") answers++;
    request.onCall?.(event);
  }
  const ports = portsOf(request, (usage) => usages.push(usage));
  const [timestamp, start] = [new Date().toISOString(), ports.now()];
  const measured = await measurePairs({ ...request, onCall }, ports);

  // The results are redacted already. What follows comes from the request.
  const redactor = createRedactor(ports.variables);
  const shown = (file: string): string => redactor.name(pathFrom(folder, file));
  const criteria = (judge ? namedCriteria(request.criteria) : []).map(({ name, target, weight }) => {
    return { name: redactor.name(name), target: redactor.text(target), weight };
  });
  const pairs = request.pairs.map(({ source, tests }): MeasuredPair => {
    const measures = measured.get(pathFrom(root, source)) as Measures;
    // Without the mutation score that other pairs have, its combined score would be on another scale.
    const combined = request.mutation && !isMutated(request, source) ? undefined : measures.combined;
    return { ...measures, combined, sourceFile: shown(source), testFile: tests.map(shown).join(", ") };
  });
  const evaluations = pairs.map((pair) => evaluationOf(pair, criteria));
  const errorOf = (part: "mutation" | "coverage"): string | null =>
    describeFailures(pairs.map((pair) => [pair.sourceFile, pair[part]]));
  const weights = weightsOf(request);
  const short = (weight: number): number => Number(weight.toFixed(4));
  const models = judge ? modelsOf(judge) : [];
  const elapsedMs = Math.round(ports.now() - start);
  const metadata: RunDetails = {
    timestamp,
    provider: [...new Set(models.map(({ provider }) => provider))].join(",") || null,
    model: redactor.name(models.map(({ model }) => model).join(",")) || null,
    criteria: judge ? redactor.json(describeCriteria(request.criteria)) : null,
    mutationEnabled: request.mutation !== undefined,
    mutationError: errorOf("mutation"),
    coverageError: errorOf("coverage"),
    scoringWeights: {
      llmScore: short(weights.judge),
      mutationScore: short(weights.mutation),
      coverageScore: short(weights.coverage),
    },
    temperature: judge?.temperature ?? null,
    judgeRuns: judge ? (judge.runs ?? 1) : 0,
    elapsedMs,
    tokenUsage: tokensOf(usages, answers),
    telemetry: telemetry && telemetryOf(root, telemetry, ports),
  };
  const envelope = {
    results: { evaluations, ...averagesOf(pairs, criteria), totalEvaluations: evaluations.length, metadata },
    metadata: { timestamp, pairCount: pairs.length, durationMs: elapsedMs },
  };
  return { envelope, exitCode: exitCodeOf({ isUndecided: evaluations.some(({ error }) => error !== undefined) }) };
}
