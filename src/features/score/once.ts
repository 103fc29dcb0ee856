// `score` without a suite file: the same plan, played live, with nothing stored.

import { compareText } from "../../core/basics/text.js";
import { runPlans } from "../../core/run.js";
import type { SessionOptions } from "../../core/session.js";
import { memoryStorage } from "../../core/store/memory-storage.js";
import { isUnevaluable } from "../../core/verdict.js";
import { nodePorts } from "../../host/node-ports.js";
import { locate } from "../../host/project.js";
import { limitedSession } from "../../project/session.js";
import type { ScoredSample } from "../../reports/features/score.js";
import { planScoreSuite, type ScoreContext } from "../../suites/generated-tests/plan.js";

export async function scoreOnce(
  suite: object,
  { concurrency, ...calling }: Pick<SessionOptions, "concurrency" | "onCall" | "maxCost" | "maxCalls">,
): Promise<{ samples: ScoredSample[]; notes: string[] }> {
  const ports = { ...nodePorts(locate(".").root), storage: memoryStorage() };
  const samples: ScoredSample[] = [];
  const notices = new Set<string>();
  const onScore: ScoreContext["onScore"] = (at, score) =>
    samples.push({ ...at, ...(isUnevaluable(score) ? { error: score.message, cause: score.cause } : score) });
  const tools = { notify: (message: string) => notices.add(message) };
  const plan = planScoreSuite({ name: "score", ...suite }, { root: process.cwd(), ports, tools, concurrency, onScore });
  await runPlans([plan], limitedSession(ports, [plan], { mode: "live", concurrency, ...calling }));
  const places = new Map(plan.cases.map(({ id }, index) => [id, index]));
  const placeOf = ({ task }: ScoredSample): number => places.get(task) as number;
  samples.sort((a, b) => compareText(a.variant ?? "", b.variant ?? "") || placeOf(a) - placeOf(b) || a.trial - b.trial);
  return { samples, notes: [...plan.notes, ...notices] };
}
