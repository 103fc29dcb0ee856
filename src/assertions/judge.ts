import type { Scope } from "../core/assertion.js";
import type { Hashes } from "../core/call.js";
import { hashValue } from "../core/hash.js";
import { isRecord } from "../core/json.js";
import type { JudgeAnswer, JudgeQuestion, JudgeSettings } from "../core/ports.js";
import { number, numberIn, oneOf, optional, type Rule, seconds, shape, text, wholeFrom } from "../core/rules.js";
import { gravest, isUnevaluable, scored, type Unevaluable, unevaluable, type Verdict } from "../core/verdict.js";
import type { Assertion } from "./output.js";

export const TOP_SCORE = 5;

export const judgeSettings = shape({
  provider: oneOf(["openai"]),
  model: text,
  runs: optional(wholeFrom(1)),
  temperature: optional(numberIn(0, 2)),
  seed: optional(number),
  maxTokens: optional(wholeFrom(1)),
  reasoningEffort: optional(text),
  timeout: optional(seconds),
}) as Rule<JudgeSettings>;

export function isJudgeAnswer(value: unknown): value is JudgeAnswer {
  if (!isRecord(value) || typeof value.reason !== "string" || !Array.isArray(value.lines)) return false;
  return typeof value.score === "number" && value.score >= 0 && value.score <= TOP_SCORE;
}

export interface Opinion {
  /** From 0 to 1. */
  score: number;
  reason: string;
  model: string;
}

export interface Consultation {
  /** Names the recording. It must not change with the criterion's wording, or stale would read as missing. */
  slot: string;
  /** The criterion and the judged text, hashed before redaction. */
  inputs: Hashes;
  question(): JudgeQuestion;
}

/** Plays each sample and takes the median. Every sample must be there. */
export async function consult(scope: Scope, { slot, inputs, question }: Consultation): Promise<Opinion | Unevaluable> {
  const { ports, redactor, judge: settings } = scope;
  if (!settings) return unevaluable("no-evidence", "no judge is configured");
  const { model, runs = 1, timeout: _timeout, ...rest } = settings;
  const named = Object.entries({ model, ...rest }).map(([name, value]) => [name, hashValue(ports, value)]);
  const samples = await Promise.all(
    Array.from({ length: runs }, (_, index) =>
      scope.play<JudgeAnswer>({
        kind: "judge",
        slot: index === 0 ? slot : `${slot}/sample-${index + 1}`,
        inputs: { ...inputs, ...Object.fromEntries(named), sample: hashValue(ports, index + 1) },
        isResult: isJudgeAnswer,
        redact: (answer) => ({ ...answer, reason: redactor.text(answer.reason) }),
        async perform() {
          const { criterion, material } = question();
          const safe = material.map(({ label, text }) => ({ label: redactor.text(label), text: redactor.text(text) }));
          // One seed would make every sample the same.
          const sampled = settings.seed === undefined ? settings : { ...settings, seed: settings.seed + index };
          const result = await ports.judge(sampled, { criterion: redactor.text(criterion), material: safe });
          return { result, provenance: model };
        },
      }),
    ),
  );
  const answers = samples.flatMap((sample) => (isUnevaluable(sample) ? [] : [sample.result]));
  const absent = gravest(samples.filter(isUnevaluable));
  if (absent)
    return runs === 1 ? absent : { ...absent, message: `${answers.length} of ${runs} samples: ${absent.message}` };
  answers.sort((a, b) => a.score - b.score);
  const [low, high] = [answers[(runs - 1) >> 1], answers[runs >> 1]] as [JudgeAnswer, JudgeAnswer];
  return { score: (low.score + high.score) / 2 / TOP_SCORE, reason: low.reason, model };
}

const points = (score: number): number => Number((score * TOP_SCORE).toFixed(2));

export function verdictOfOpinion(opinion: Opinion | Unevaluable, threshold: number): Verdict {
  if (isUnevaluable(opinion)) return opinion;
  const { score, reason, model } = opinion;
  const message = `${model} gave ${points(score)} of ${TOP_SCORE}, minimum ${points(threshold)}`;
  return { ...scored(score, threshold, message), reason, basis: model };
}

export interface JudgeOptions {
  /** From 0 to 1; the judge's 4 of 5 is 0.8. Default 0.7. */
  threshold?: number;
  /** Gives the id `judge(NAME)`. Unnamed ones are told apart by their order. */
  name?: string;
  /** A larger drop from the baseline's score blocks, even above the threshold. */
  tolerance?: number;
}

const judgeOptions = shape({
  threshold: optional(numberIn(0, 1)),
  name: optional(text),
  tolerance: optional(numberIn(0, 1)),
});

/**
 * A model scores the output against a rubric. The score is recorded, so replay needs no key.
 *
 * @example judge("Declines politely and offers a next step", { threshold: 0.7 })
 */
export function judge(rubric: string, options: JudgeOptions = {}): Assertion {
  text(rubric, "judge: rubric");
  const { threshold = 0.7, name, tolerance } = judgeOptions(options, "judge: options");
  return {
    id: name === undefined ? "judge" : `judge(${name})`,
    kind: "semantic",
    params: { rubric, threshold },
    tolerance,
    reads: "stored",
    needsJudge: true,
    async check(output, scope, path) {
      const opinion = await consult(scope, {
        slot: `judge/${path}`,
        inputs: { rubric: hashValue(scope.ports, rubric), output: hashValue(scope.ports, output.text()) },
        question: () => ({ criterion: rubric, material: [{ label: "output", text: output.text() }] }),
      });
      return verdictOfOpinion(opinion, threshold);
    },
  };
}
