import type { Combination } from "../../core/assertion.js";
import { percent } from "../../core/basics/text.js";
import { sum } from "../../core/gate/statistics.js";
import { type Decided, gravest, isUnevaluable, scored, type Verdict, weakestKind } from "../../core/verdict.js";
import { narrowerOf, type Pair, type PairCheck } from "./pair.js";

const PARTS = ["judge", "mutation", "coverage"] as const;
type Part = (typeof PARTS)[number];
export type Weights = Record<Part, number>;

const WITH_MUTATION: Weights = { judge: 0.4, mutation: 0.4, coverage: 0.2 };
const WITHOUT_MUTATION: Weights = { judge: 0.6, mutation: 0, coverage: 0.4 };

/** The weight counts within its part. Default 1. */
export type WeighedCheck = PairCheck & { weight?: number | undefined };

export interface CombinedOptions {
  weights?: Partial<Weights> | undefined;
  threshold?: number | undefined;
  tolerance?: number | undefined;
}

/**
 * The weighted mean of the judge's mean score, the mutation score, and the mean of line and branch coverage.
 * A part that is off or has nothing to measure is left out. One that is missing makes the whole unevaluable.
 * Where only one part is on, there is no score, unless the suite has set a limit on it.
 */
export function combinedScore(checks: Record<Part, WeighedCheck[]>, options: CombinedOptions): Combination<Pair> {
  const { threshold, tolerance } = options;
  const parts = PARTS.flatMap((part) => checks[part]);
  const partOf = PARTS.flatMap((part) => checks[part].map(() => part));

  function combine(verdicts: Verdict[]): Verdict {
    const absent = gravest(verdicts.filter(isUnevaluable));
    if (absent) return absent;
    if (new Set(partOf).size === 1 && (threshold ?? tolerance) === undefined)
      return { status: "pass", message: `no combined score: ${partOf[0]} is the only part` };
    const decided = verdicts as Decided[];
    const measured = PARTS.flatMap((part) => {
      const scores = decided.flatMap(({ score }, index) =>
        partOf[index] === part && score !== undefined ? [{ score, weight: parts[index]?.weight ?? 1 }] : [],
      );
      const total = sum(scores.map(({ weight }) => weight));
      return total === 0 ? [] : [{ part, score: sum(scores.map(({ score, weight }) => score * weight)) / total }];
    });
    const defaults = measured.some(({ part }) => part === "mutation") ? WITH_MUTATION : WITHOUT_MUTATION;
    const weights = { ...defaults, ...options.weights };
    const whole = sum(measured.map(({ part }) => weights[part]));
    if (whole === 0) return { status: "pass", message: "0 of 0: nothing to measure" };
    // Rounding can carry a perfect score past 1.
    const score = Math.min(1, sum(measured.map((each) => each.score * weights[each.part])) / whole);
    const terms = measured.map(
      ({ part, score }) => `${part} ${percent(score)} × ${Number((weights[part] / whole).toFixed(2))}`,
    );
    const minimum = threshold === undefined ? "" : `, minimum ${percent(threshold)}`;
    const basis = [...new Set(decided.flatMap((verdict) => verdict.basis ?? []))].join(", ");
    const verdict = scored(score, threshold ?? 0, `${percent(score)} = ${terms.join(" + ")}${minimum}`);
    const kind = weakestKind(decided.map((each, index) => each.kind ?? (parts[index] as WeighedCheck).kind));
    const isWider = decided.some(({ narrower }) => narrower);
    return {
      ...verdict,
      ...(basis && { basis }),
      ...(decided.some((each) => each.functions) && { combinesFunctions: true }),
      ...(decided.some((each) => each.kind) && { kind }),
      ...(isWider && { narrower: narrowerOf(combine(decided.map((each) => each.narrower ?? each))) }),
    };
  }

  const uneven = parts.flatMap(({ id, weight = 1 }) => (weight === 1 ? [] : [[id, weight]]));
  const criteria = uneven.length > 0 ? Object.fromEntries(uneven) : undefined;
  const params = { parts: [...new Set(partOf)], weights: options.weights, criteria, threshold };
  return { id: "combined-score", kind: weakestKind(parts.map(({ kind }) => kind)), params, tolerance, parts, combine };
}
