// The assertions of a score suite.
import type { Check } from "../../core/assertion.js";
import { count, percent } from "../../core/basics/text.js";
import { type Decided, scored, weakestKind } from "../../core/verdict.js";
import { PART_NAMES, type PartName, SCORE_PARTS, type Scored } from "./parts.js";

/** Percentages. */
export type ScoreLimits = Partial<Record<PartName | "score" | "bugs", number | undefined>>;

const THRESHOLDS = { score: 60, bugs: 60, syntax: 100, execution: 100, coverage: 80, edgeCases: 50, diversity: 50 };
const TOLERANCE = 2;

const catchesOf = ({ caught, missed }: Scored["bugs"]): string =>
  `${caught.length} of ${count(caught.length + missed.length, "bug")} caught`;

export function scoreAssertions(thresholds: ScoreLimits = {}, tolerances: ScoreLimits = {}): Check<Scored>[] {
  function limited(
    name: keyof ScoreLimits,
    label: Pick<Check<Scored>, "id" | "kind">,
    measure: (evidence: Scored) => { score: number; message: string },
    more?: (evidence: Scored, threshold: number) => Partial<Decided>,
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
        return { ...verdict, ...more?.(evidence, threshold) };
      },
    };
  }
  return [
    limited(
      "score",
      { id: "test-score", kind: weakestKind(PART_NAMES.map((name) => SCORE_PARTS[name].kind)) },
      ({ score, partsScore, parts, bugs, reasons }) => {
        const terms = PART_NAMES.map((name) => `${SCORE_PARTS[name].id} ${percent(parts[name].score)}`);
        const five = `five parts ${percent(partsScore)}: ${terms.join(", ")}`;
        return { score, message: [catchesOf(bugs), five, ...reasons].join("; ") };
      },
      // A baseline with no basis holds the five-part figure.
      ({ partsScore }, threshold) => ({
        basis: "five parts and bugs",
        narrower: { status: scored(partsScore, threshold, "").status, score: partsScore },
      }),
    ),
    limited(
      "bugs",
      { id: "bugs-caught", kind: "exact" },
      ({ bugs }) => ({
        score: bugs.caught.length / (bugs.caught.length + bugs.missed.length),
        message: catchesOf(bugs),
      }),
      ({ bugs: { caught, missed } }) => ({
        findings: missed.map((id) => ({ id, message: `no test catches the bug "${id}"` })),
        cleared: caught,
      }),
    ),
    ...PART_NAMES.map((name) => limited(name, SCORE_PARTS[name], ({ parts }) => parts[name])),
  ];
}
