// Compares the meaning of two texts by their embeddings. The call is recorded, priced and limited as a judge's is.
// A recording holds only the cosines: vectors would be large, and much of a text can be read back from its vector.
import type { Scope } from "../../core/assertion.js";
import { CallError } from "../../core/basics/errors.js";
import { hashValue } from "../../core/basics/hash.js";
import { isRecord } from "../../core/basics/json.js";
import { percent } from "../../core/basics/text.js";
import * as v from "../../core/basics/validate.js";
import type { Call } from "../../core/call.js";
import type { ModelUsage } from "../../core/cost/usage.js";
import { sum } from "../../core/gate/statistics.js";
import type { JudgeModel } from "../../core/ports.js";
import { isUnevaluable, scored } from "../../core/verdict.js";
import { EMBEDDING_PROVIDERS, type EmbeddingProvider } from "../../judges/providers.js";
import { textBeside } from "../from-output.js";
import { truthMaterial } from "../judge/material.js";
import { blindSpot, comparing, guardPass, truthOf } from "../judge/shared-markers.js";
import { addDataForm } from "../output/data-form.js";
import type { Assertion, Output } from "../output/output.js";
import { type ScoreLimits, scoreLimits } from "../output/similarity.js";

export interface EmbeddingOptions extends ScoreLimits {
  provider: EmbeddingProvider;
  /** The embedding model. On Azure, the deployment's name. */
  model: string;
}

const embeddingOptions = v.shape({ provider: v.oneOf(EMBEDDING_PROVIDERS), model: v.text, ...scoreLimits.members });
const referenceTexts = v.oneOrSome(v.refine(v.text, truthMaterial));

interface Recorded {
  /** The cosine of the output with each reference. */
  cosines: number[];
  /** A marker that the model saw on both sides. */
  blind?: string | undefined;
  usage?: ModelUsage;
}

function isRecorded(value: unknown): value is Recorded {
  if (!isRecord(value) || !Array.isArray(value.cosines) || value.cosines.length === 0) return false;
  return value.cosines.every((each) => typeof each === "number" && Math.abs(each) <= 1);
}

export const embeddingUsage = (result: unknown): ModelUsage[] | undefined =>
  isRecorded(result) && isRecord(result.usage) ? [result.usage] : undefined;

const dot = (a: readonly number[], b: readonly number[]): number => sum(a.map((each, i) => each * (b[i] as number)));

/** It is rounded, since the last digits of a vector differ from one machine or batch to the next. */
const cosine = (a: readonly number[], b: readonly number[]): number =>
  Number((dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b))).toFixed(6));

function embeddingCall(
  scope: Scope,
  path: string,
  model: JudgeModel,
  text: string,
  references: string[],
): Call<Recorded> {
  const { ports, redactor, prices, timeout } = scope;
  const inputs = Object.entries({ ...model, output: text, reference: references });
  return {
    kind: "judge",
    slot: `judge/${path}`,
    inputs: Object.fromEntries(inputs.map(([name, value]) => [name, hashValue(ports, value)])),
    stored: { isResult: isRecorded, redact: (result) => result },
    billing: { model: model.model, usage: embeddingUsage },
    async perform({ spend }) {
      if (!ports.embed) throw new CallError("no embedding model may be asked here");
      let usage: ModelUsage | undefined;
      const texts = [text, ...references].map((each) => redactor.text(each));
      const [own, ...others] = await ports.embed({ ...model, timeout }, texts, ({ inputTokens, outputTokens }) => {
        usage = { model: model.model, inputTokens, outputTokens };
        spend(usage);
      });
      const cosines = others.map((other) => cosine(own as number[], other));
      const blind = blindSpot(references.join("\n\n"), text, redactor);
      return { result: { cosines, blind, ...(prices && usage && { usage }) }, provenance: model.model };
    },
  };
}

/**
 * The cosine between the embeddings of the output and of a reference. Of several references, the best. The cosine is
 * recorded, so replay needs no key.
 *
 * @example embeddingSimilarity("Refunds take five days", { provider: "ollama", model: "all-minilm", threshold: 0.7 })
 */
export function embeddingSimilarity(reference: string | readonly string[], options: EmbeddingOptions): Assertion {
  const references = referenceTexts(reference, "embeddingSimilarity: reference");
  const { threshold, tolerance, ...model } = embeddingOptions(options ?? {}, "embeddingSimilarity: options");
  const paths = references.flatMap((each) => each.paths);
  const sides = (output: Output) => ({
    truth: truthOf("reference", references, output),
    text: textBeside(output, paths),
  });
  return {
    id: "embedding-similarity",
    kind: "semantic",
    params: { references: references.map(({ written }) => written), ...model, threshold },
    tolerance,
    reads: "stored",
    compares: comparing(sides),
    model: model.model,
    async check(output, scope, path) {
      const { truth, text } = sides(output);
      // Most services refuse an empty text.
      if (text.trim() === "") return { ...scored(0, threshold, "the output is empty"), basis: model.model };
      const texts = references.map(({ read }) => read(output));
      const played = await scope.play(embeddingCall(scope, path, model, text, texts));
      if (isUnevaluable(played)) return played;
      const score = Math.max(0, ...played.result.cosines);
      const verdict = scored(score, threshold, `similarity ${percent(score)}, minimum ${percent(threshold)}`);
      const judged = { text: () => text, compared: output.compared };
      return guardPass({ ...verdict, basis: model.model }, played.result.blind, truth, judged, scope);
    },
  };
}

addDataForm(embeddingSimilarity, {
  description: "The cosine between the embeddings of the output and of a reference.",
  args: { reference: referenceTexts },
  options: embeddingOptions,
  fromOutput: ["reference"],
});
