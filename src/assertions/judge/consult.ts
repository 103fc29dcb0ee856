// From a question for the judge to one opinion: a call for each sample, and their median.
import type { Scope } from "../../core/assertion.js";
import { hashValue } from "../../core/basics/hash.js";
import { isRecord } from "../../core/basics/json.js";
import { compareText, groupBy, listSome } from "../../core/basics/text.js";
import type { Call, Hashes, Likeness } from "../../core/call.js";
import type { ModelUsage } from "../../core/cost/usage.js";
import type { JudgeAnswer, JudgeModel, JudgeQuestion } from "../../core/ports.js";
import { type Cause, isUnevaluable, scored, type Unevaluable, unevaluable, type Verdict } from "../../core/verdict.js";
import { isJudgeAnswer, TOP_SCORE } from "../../judges/answer.js";
import { type Citations, citationsOf, type Exhibit } from "./citations.js";
import { dependencies, withCode } from "./code.js";
import { modelsOf, nameOf } from "./settings.js";

/** Not every recording has `cited`, and `lines` alone do not say which file is meant. */
type Recorded = JudgeAnswer & {
  cited?: Citations;
  layout?: string | undefined;
  blind?: string | undefined;
  asked?: string | undefined;
  usage?: ModelUsage;
};

export function recordedUsage(result: unknown): ModelUsage[] | undefined {
  const { usage }: Partial<Recorded> = isJudgeAnswer(result) ? result : {};
  return isRecord(usage) ? [usage] : undefined;
}

export type Sample = Recorded & { model: string };

export interface Opinion {
  /** The median, from 0 to 1. */
  score: number;
  /** Those that came, from the lowest score to the highest. */
  samples: Sample[];
  /** How many were asked for. */
  wanted: number;
  /** Every model that was asked, whether or not it answered. */
  models: string[];
}

export interface Question extends JudgeQuestion {
  material: Exhibit[];
}

export interface Consultation {
  /** Names the recording. It must not change with the criterion's wording, or stale would read as missing. */
  slot: string;
  /** The criterion and the judged text, hashed before redaction. */
  inputs: Hashes;
  /**
   * The hash of the case's input, if the judge is shown it. The recording notes it. One that notes none may be from
   * before judges saw inputs, so it stays fresh unless the suite demands the input.
   */
  asked?: { hash: string | undefined; isDemanded: boolean };
  likeness?: Likeness;
  /** With a `likeness`: a hash of the material's exact text and names. Citations hold only while it does. */
  layout?: string;
  /** A marker that the judge sees in two texts which it is to compare. The recording notes it. */
  blind?(): string | undefined;
  /** Only asked for when a call is made. */
  question(): Question | Promise<Question>;
}

interface Seat {
  judge: JudgeModel;
  /** Counts from 1. */
  sample: number;
  /** The suite's `model` keeps its slots when a panel joins it. */
  isMain: boolean;
}

function changedInput(recorded: Recorded, { asked }: Consultation): string | undefined {
  if (recorded.asked === undefined) return asked?.isDemanded ? "the judge did not see the input" : undefined;
  return recorded.asked === asked?.hash ? undefined : "the input that the judge saw changed";
}

function sampleCall({ ports, redactor, prices }: Scope, consultation: Consultation, seat: Seat): Call<Recorded> {
  const { judge, sample, isMain } = seat;
  const { timeout: _timeout, contextTokens: _window, ...deciding } = judge;
  const settings = Object.entries({ ...deciding, sample }).map(([name, value]) => [name, hashValue(ports, value)]);
  return {
    kind: "judge",
    slot: [consultation.slot, sample > 1 && `sample-${sample}`, !isMain && nameOf(judge)].filter(Boolean).join("/"),
    inputs: { ...consultation.inputs, ...Object.fromEntries(settings) },
    freshness: { likeness: consultation.likeness, changed: (recorded) => changedInput(recorded, consultation) },
    stored: { isResult: isJudgeAnswer, redact: (answer) => ({ ...answer, reason: redactor.text(answer.reason) }) },
    billing: { model: judge.model, usage: recordedUsage },
    async perform({ spend }) {
      const { criterion, material, facts = [] } = await consultation.question();
      const shown = material.map(({ label, text, firstLine = 1 }) => ({
        label: redactor.text(label),
        text: redactor.text(text),
        firstLine,
      }));
      // One seed would make every sample the same.
      const sampled = judge.seed === undefined ? judge : { ...judge, seed: judge.seed + sample - 1 };
      const question = {
        criterion: redactor.text(criterion),
        material: shown,
        facts: facts.map((fact) => redactor.text(fact)),
      };
      let usage: ModelUsage | undefined;
      const { reason, lines, score } = await ports.judge(sampled, question, ({ model, inputTokens, outputTokens }) => {
        usage = { model, inputTokens, outputTokens };
        spend(usage);
      });
      // Counts can differ for one and the same answer, so only a suite that has prices stores them.
      const counted = prices && usage && { usage };
      return {
        result: {
          reason,
          score,
          ...citationsOf(lines, material, shown),
          layout: consultation.layout,
          blind: consultation.blind?.(),
          asked: consultation.asked?.hash,
          ...counted,
        },
        provenance: judge.model,
      };
    },
  };
}

/** A quorum forgives only these. If it forgave a missing or stale sample, deleting a low score would raise the median. */
const FAILED_CALL: readonly Cause[] = ["call-failed", "timeout", "malformed"];

const lowerMiddle = (samples: readonly Sample[]): Sample => samples[(samples.length - 1) >> 1] as Sample;

export async function consult(scope: Scope, consultation: Consultation): Promise<Opinion | Unevaluable> {
  const { judge: settings } = scope;
  if (!settings) return unevaluable("no-evidence", "no judge is configured");
  const judges = modelsOf(settings);
  const label = (judge: JudgeModel): string =>
    judges.some((other) => other !== judge && other.model === judge.model) ? nameOf(judge) : judge.model;
  const seats = judges.flatMap((judge) =>
    Array.from({ length: settings.runs ?? 1 }, (_, index) => ({
      judge,
      sample: index + 1,
      isMain: settings.model !== undefined && nameOf(judge) === nameOf(settings),
    })),
  );
  const outcomes = await Promise.all(
    seats.map(async (seat): Promise<Sample | Unevaluable> => {
      const { ports } = scope;
      const { command } = seat.judge;
      const code = command === undefined ? undefined : (await ports.userCode?.())?.ofCommand(command);
      const declared = command === undefined ? [] : dependencies(settings.dependsOn ?? [], ports, "judge.dependsOn");
      const played = await scope.play(withCode(sampleCall(scope, consultation, seat), ports, code, declared));
      const model = label(seat.judge);
      if (!isUnevaluable(played))
        return { ...played.result, ...(played.result.layout !== consultation.layout && { cited: {} }), model };
      return judges.length === 1 ? played : { ...played, message: `${model}: ${played.message}` };
    }),
  );
  const samples = outcomes.filter((each): each is Sample => !isUnevaluable(each)).sort((a, b) => a.score - b.score);
  const absent = outcomes.filter(isUnevaluable);
  const { quorum = seats.length } = settings;
  const unrecorded = absent.find(({ cause }) => !FAILED_CALL.includes(cause));
  const obstacle = unrecorded ?? (samples.length < quorum ? absent[0] : undefined);
  if (obstacle) {
    const needed = unrecorded || quorum === seats.length ? "" : `, and the quorum is ${quorum}`;
    const tally = seats.length === 1 ? "" : `${samples.length} of ${seats.length} samples${needed}: `;
    return { ...obstacle, message: tally + obstacle.message };
  }
  const median = (lowerMiddle(samples).score + (samples[samples.length >> 1] as Sample).score) / 2;
  return { score: median / TOP_SCORE, samples, wanted: seats.length, models: judges.map(label) };
}

const points = (score: number): number => Number((score * TOP_SCORE).toFixed(2));

function spreadOf({ samples, wanted, models }: Opinion): string {
  const byModel = groupBy(samples, ({ model }) => model);
  const scores = models.map((model) => {
    const given = byModel.get(model)?.map(({ score }) => score) ?? ["none"];
    return `${models.length > 1 ? `${model}: ` : ""}${given.join(", ")}`;
  });
  const size = samples.length === wanted ? `${wanted} samples` : `${samples.length} of ${wanted} samples, by quorum`;
  return `median of ${size} (${scores.join("; ")})`;
}

/** Cited lines are no findings: a model cites others each time, and each new one would read as a regression. */
export function verdictOfOpinion(opinion: Opinion | Unevaluable, threshold: number): Verdict {
  if (isUnevaluable(opinion)) return opinion;
  const { score, samples, wanted, models } = opinion;
  const { reason, model, cited = {} } = lowerMiddle(samples);
  const isPanel = models.length > 1;
  const places = Object.entries(cited)
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([name, lines]) => lines.map((line) => `${name}:${line}`));
  const message = [
    `${isPanel ? "the panel" : model} gave ${points(score)} of ${TOP_SCORE}, minimum ${points(threshold)}`,
    wanted > 1 && spreadOf(opinion),
    places.length > 0 && `cites ${listSome(places)}`,
  ];
  return {
    ...scored(score, threshold, message.filter(Boolean).join("; ")),
    reason: isPanel ? `${model}: ${reason}` : reason,
    // The whole panel, or an outage of one member would switch the tolerance off.
    basis: models.join(" + "),
  };
}
