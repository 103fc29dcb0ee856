// Ready rubrics, which hold an output against something else: a reference, a context or a question.

import { hashValue } from "../../core/basics/hash.js";
import { canonical, comparableJson, isRecord } from "../../core/basics/json.js";
import { optional, present, refine, reject, shape } from "../../core/basics/validate.js";
import { unevaluable } from "../../core/verdict.js";
import { addDataForm } from "../output/data-form.js";
import type { Assertion } from "../output/output.js";
import { consult, verdictOfOpinion } from "./consult.js";
import { JUDGE_THRESHOLD, type JudgeOptions, judgeOptions } from "./judge.js";
import { against, blindSpot, guardedVerdict } from "./shared-markers.js";

interface Rubric {
  id: string;
  /** Recordings hold the id and the revision. Raise it only when the meaning changes: every user then pays again. */
  revision: number;
  criterion: string;
  /** The label of the material whose facts the output must agree with. */
  truth?: string;
  /** The case's input is the question, unless one is given. */
  asksInput?: true;
}

const MATCHES_REFERENCE: Rubric = {
  id: "matches-reference",
  revision: 1,
  truth: "reference",
  criterion:
    "Does the output give the same answer as the reference, which is correct? Other wording, and added detail that does not conflict with it, cost nothing. Leaving out part of the reference's answer scores low. Contradicting it, or giving no answer, scores 0.",
};

const IS_FAITHFUL: Rubric = {
  id: "is-faithful",
  revision: 1,
  truth: "context",
  criterion:
    "Does the context support every claim in the output? Go by the context alone: a claim that it does not make scores low even if it is true, and a claim that it contradicts scores 0. The output need not use all of the context.",
};

const IS_RELEVANT: Rubric = {
  id: "is-relevant",
  revision: 1,
  asksInput: true,
  criterion:
    "Does the output address what the question asks? Do not rate whether it is correct. Passing over part of the question, or filling the reply with other matters, scores low. An empty reply, or one on another subject, scores 0.",
};

function isBlank(value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  if (Array.isArray(value) || isRecord(value)) return Object.values(value).every(isBlank);
  return value === null;
}

/** As text: a list of passages with blank lines between them, and other data as JSON. */
function textOf(value: unknown): string | undefined {
  const data = comparableJson(value);
  if (isBlank(data)) return undefined;
  const parts = [data].flat();
  return parts.every((part) => typeof part === "string") ? parts.join("\n\n") : canonical(data);
}

const material = refine(present, (value, where) => {
  const text = textOf(value) ?? reject(where, "is empty, so the judge would have nothing to go by.");
  if (/^\{\{ *(?:input|expected|metadata)\b[^{}]*\}\}$/.test(text))
    reject(where, "is a placeholder, which is filled in only where the assertion is written as { type: ... }.");
  return text;
});

type Given = Record<string, string | undefined>;

function assertionOf(rubric: Rubric, given: Given, options: ReturnType<typeof judgeOptions>): Assertion {
  const { id, revision, criterion, truth, asksInput } = rubric;
  const { threshold = JUDGE_THRESHOLD, name, tolerance } = options;
  const known = truth === undefined ? undefined : { label: truth, text: given[truth] as string };
  return {
    id: name === undefined ? id : `${id}(${name})`,
    kind: "semantic",
    params: { ...given, threshold },
    tolerance,
    reads: "stored",
    compares: against(known?.text),
    needsJudge: true,
    async check(output, scope, path) {
      const question = given.question ?? (asksInput && textOf(output.input));
      if (asksInput && question === undefined)
        return unevaluable("no-evidence", "there is no question. Give one, or give the case an input");
      const texts = Object.entries({ ...given, question, output: output.text() }).filter(
        (entry): entry is [string, string] => entry[1] !== undefined,
      );
      const opinion = await consult(scope, {
        slot: `judge/${path}`,
        inputs: {
          rubric: hashValue(scope.ports, { id, revision }),
          ...Object.fromEntries(texts.map(([label, text]) => [label, hashValue(scope.ports, text)])),
        },
        blind: () => known && blindSpot(known.text, output.text(), scope.redactor),
        question: () => ({
          criterion: `${criterion}\nCite lines of the output.`,
          material: texts.map(([label, text]) => ({ label, text, citedAs: label === "output" ? label : undefined })),
        }),
      });
      return known ? guardedVerdict(opinion, threshold, known, output, scope) : verdictOfOpinion(opinion, threshold);
    },
  };
}

export interface QuestionOptions extends JudgeOptions {
  /** What the app was asked: text, or any data. */
  question?: unknown;
}

const questionOptions = shape({ ...judgeOptions.members, question: optional(material) });

/**
 * The judge scores whether the output gives the same answer as a reference, in whatever words.
 *
 * @example matchesReference("Refunds take five days", { question: "How long does a refund take?" })
 */
export function matchesReference(reference: unknown, options: QuestionOptions = {}): Assertion {
  const { question, ...rest } = questionOptions(options, "matchesReference: options");
  const given = { question, reference: material(reference, "matchesReference: reference") };
  return assertionOf(MATCHES_REFERENCE, given, rest);
}

addDataForm(matchesReference, {
  description: "The suite's judge scores whether the output gives the reference's answer.",
  args: { reference: material },
  options: questionOptions,
});

/**
 * The judge scores whether a context, such as retrieved passages, supports every claim of the output.
 *
 * @example isFaithful(["Refunds take five days.", "Shipping is free."])
 */
export function isFaithful(context: unknown, options: JudgeOptions = {}): Assertion {
  const given = { context: material(context, "isFaithful: context") };
  return assertionOf(IS_FAITHFUL, given, judgeOptions(options, "isFaithful: options"));
}

addDataForm(isFaithful, {
  description: "The suite's judge scores whether the context supports the output's claims.",
  args: { context: material },
  options: judgeOptions,
});

/**
 * The judge scores whether the output addresses the question, which by default is the case's input.
 *
 * @example isRelevant({ threshold: 0.8 })
 */
export function isRelevant(options: QuestionOptions = {}): Assertion {
  const { question, ...rest } = questionOptions(options, "isRelevant: options");
  return assertionOf(IS_RELEVANT, { question }, rest);
}

addDataForm(isRelevant, {
  description: "The suite's judge scores whether the output addresses the question, by default the case's input.",
  options: questionOptions,
});
