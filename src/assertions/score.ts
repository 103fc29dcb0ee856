// The assertions of a score suite.
import type { Check } from "../core/assertion.js";
import { count, percent } from "../core/text.js";
import { scored, weakestKind } from "../core/verdict.js";
import { PART_NAMES, type PartName, SCORE_PARTS, type Scored } from "./score-parts.js";

/** Percentages. */
export type ScoreLimits = Partial<Record<PartName | "score" | "bugs", number | undefined>>;

const THRESHOLDS = { score: 60, bugs: 60, syntax: 100, execution: 100, coverage: 80, edgeCases: 50, diversity: 50 };
const TOLERANCE = 2;

export function scoreAssertions(thresholds: ScoreLimits = {}, tolerances: ScoreLimits = {}): Check<Scored>[] {
  function limited(
    name: keyof ScoreLimits,
    label: Pick<Check<Scored>, "id" | "kind">,
    measure: (evidence: Scored) => { score: number; message: string },
    more?: (evidence: Scored) => object,
  ): Check<Scored> {
    const threshold = (thresholds[name] ?? THRESHOLDS[name]) / 100;
    return {
      id: label.id,
      kind: label.kind,
      params: { threshold },
      tolerance: (tolerances[name] ?? TOLERANCE) / 100,
      check(evidence) {
        const { score, message } = measure(evidence);
        const verdict = scored(score, threshold, `${percent(score)}, minimum ${percent(threshold)} (${message})`);
        return { ...verdict, ...more?.(evidence) };
      },
    };
  }
  return [
    limited(
      "score",
      { id: "test-score", kind: weakestKind(PART_NAMES.map((name) => SCORE_PARTS[name].kind)) },
      ({ score, parts, reasons }) => {
        const terms = PART_NAMES.map((name) => `${SCORE_PARTS[name].id} ${percent(parts[name].score)}`);
        return { score, message: [terms.join(", "), ...reasons].join("; ") };
      },
    ),
    limited(
      "bugs",
      { id: "bugs-caught", kind: "exact" },
      ({ bugs: { caught, missed } }) => {
        const total = caught.length + missed.length;
        return { score: caught.length / total, message: `${caught.length} of ${count(total, "bug")} caught` };
      },
      ({ bugs: { caught, missed } }) => ({
        findings: missed.map((id) => ({ id, message: `no test catches the bug "${id}"` })),
        cleared: caught,
      }),
    ),
    ...PART_NAMES.map((name) => limited(name, SCORE_PARTS[name], ({ parts }) => parts[name])),
  ];
}
