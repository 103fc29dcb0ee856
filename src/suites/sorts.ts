// The evidence of each sort of plan. This file imports nothing from Node.
import type { AgentRun } from "../assertions/agent/run.js";
import type { Scored } from "../assertions/generated-tests/parts.js";
import type { Output } from "../assertions/output/output.js";
import type { Pair } from "../assertions/pair/pair.js";
import type { Gathered } from "../core/evaluate.js";
import type { Plan } from "../core/plan.js";
import type { Unevaluable } from "../core/verdict.js";

export interface GatheredOutput extends Gathered<Output> {
  /** The output before `parse`, with the parser, so that `audit` can try other outputs in its place. */
  raw?: { output: unknown; parse(other: unknown): Promise<Output | Unevaluable> };
}

/** A pair's evidence is never unevaluable, since its calls are played only when an assertion asks for them. */
export interface GatheredPair extends Gathered<Pair> {
  evidence: Pair;
}

export interface GatheredScore extends Gathered<Scored> {
  level: number | undefined;
}

export interface PlanOfSort {
  output: Plan<Output, GatheredOutput>;
  test: Plan<Pair, GatheredPair>;
  score: Plan<Scored, GatheredScore>;
  eval: Plan<AgentRun>;
}

export const hasSort = <Sort extends Plan["sort"]>(plan: Plan, sort: Sort): plan is PlanOfSort[Sort] =>
  plan.sort === sort;
