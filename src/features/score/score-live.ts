// Does the work of `score` without a suite file: it plays a score suite's plan live, and stores nothing.
import { compareText } from "../../core/basics/text.js";
import { memoryStorage } from "../../core/store/memory-storage.js";
import { isUnevaluable } from "../../core/verdict.js";
import { nodePorts } from "../../host/node-ports.js";
import { locate } from "../../host/project-root.js";
import { type PlayOptions, playWithEvidence } from "../../project/engine.js";
import type { ScoredSample } from "../../reports/features/score.js";
import { planScoreSuite } from "../../suites/generated-tests/plan.js";

export async function scoreLive(
  suite: object,
  { concurrency, ...calling }: Pick<PlayOptions, "concurrency" | "onCall" | "maxCost" | "maxCalls">,
): Promise<{ samples: ScoredSample[]; notes: string[] }> {
  const ports = { ...nodePorts(locate(".").root), storage: memoryStorage() };
  const notices = new Set<string>();
  const tools = { notify: (message: string) => notices.add(message) };
  const plan = planScoreSuite({ name: "score", ...suite }, { root: process.cwd(), ports, tools, concurrency });
  const runs = await playWithEvidence([plan], ports, { mode: "live", concurrency, ...calling });
  const samples = runs.flatMap(({ case: task, trials }) =>
    trials.map(({ level, variant, trial, evidence }): ScoredSample => {
      const score = isUnevaluable(evidence) ? { error: evidence.message, cause: evidence.cause } : evidence;
      return { task, level, variant, trial, ...score };
    }),
  );
  samples.sort((a, b) => compareText(a.variant ?? "", b.variant ?? ""));
  return { samples, notes: [...plan.notes, ...notices] };
}
