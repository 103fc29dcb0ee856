// Ready rubrics, which hold an output or its retrieved context against a reference, a context or a question.

import { hashValue } from "../../core/basics/hash.js";
import { optional, shape } from "../../core/basics/validate.js";
import { unevaluable } from "../../core/verdict.js";
import { textBeside } from "../from-output.js";
import { addDataForm } from "../output/data-form.js";
import type { Assertion, Output } from "../output/output.js";
import { askedIn } from "./asked.js";
import { consult, verdictOfOpinion } from "./consult.js";
import { JUDGE_THRESHOLD, type JudgeOptions, judgeOptions } from "./judge.js";
import { type Material, material, textOf, truthMaterial } from "./material.js";
import { aboutOutput } from "./sdk-result.js";
import { blindSpot, comparing, guardedVerdict, truthOf } from "./shared-markers.js";

interface Rubric {
  id: string;
  /** Recordings hold the id and the revision. Raise it only when the meaning changes: every user then pays again. */
  revision: number;
  criterion: string;
  /** The label of the material whose facts the output must agree with. */
  truth?: string;
  /** The case's input is the question, unless one is given. */
  asksInput?: true;
  /** The context is what is rated, and the judge does not see the answer. */
  ratesContext?: true;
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

const CONTEXT_RECALL: Rubric = {
  id: "context-recall",
  revision: 1,
  truth: "reference",
  ratesContext: true,
  criterion:
    "The context is what a search returned, and the reference is the correct answer. Does the context state every fact in the reference, in whatever words? Score by the share of those facts that it states. Other matter in the context costs nothing. A context that states none of them, or contradicts them, scores 0.",
};

const CONTEXT_RELEVANCE: Rubric = {
  id: "context-relevance",
  revision: 1,
  asksInput: true,
  ratesContext: true,
  criterion:
    "The context is what a search returned for the question. Do its passages help to answer that question? Score by the share of the passages that do. Do not rate whether they are correct or complete. A context in which no passage helps scores 0.",
};

/** The materials of an assertion, by their labels. */
type Given = Record<string, Material | undefined>;

function assertionOf(rubric: Rubric, given: Given, options: ReturnType<typeof judgeOptions>): Assertion {
  const { id, revision, criterion, truth: truthLabel, asksInput, ratesContext } = rubric;
  const { threshold = JUDGE_THRESHOLD, name, tolerance } = options;
  const materials = Object.entries(given).filter((entry): entry is [string, Material] => entry[1] !== undefined);
  const paths = materials.flatMap(([, each]) => each.paths);
  const rated = ratesContext ? "context" : "output";
  const sides = (output: Output) => ({
    truth: truthLabel === undefined ? undefined : truthOf(truthLabel, [given[truthLabel] as Material], output),
    text: ratesContext ? (given.context as Material).read(output) : textBeside(output, paths),
  });
  return {
    id: name === undefined ? id : `${id}(${name})`,
    kind: "semantic",
    params: { ...Object.fromEntries(materials.map(([label, { written }]) => [label, written])), threshold },
    tolerance,
    reads: "stored",
    compares: comparing(sides),
    needsJudge: true,
    async check(output, scope, path) {
      const asksCase = asksInput && !given.question;
      // A later turn, such as "It is 7.", asks nothing without those before it.
      const question = asksCase && ((output.turns ?? output.earlier)?.length ? askedIn(output) : textOf(output.input));
      if (asksCase && question === undefined)
        return unevaluable("no-evidence", "there is no question. Give one, or give the case an input");
      const { truth, text } = sides(output);
      const texts = Object.entries<string>({
        ...(question && { question }),
        ...Object.fromEntries(materials.map(([label, { read }]) => [label, read(output)])),
        [rated]: text,
      });
      const consultation = aboutOutput(output, scope.ports, {
        slot: `judge/${path}`,
        inputs: {
          rubric: hashValue(scope.ports, { id, revision }),
          ...Object.fromEntries(texts.map(([label, each]) => [label, hashValue(scope.ports, each)])),
        },
        blind: () => truth && blindSpot(truth.text, text, scope.redactor),
        question: () => ({
          criterion: `${criterion}\nCite lines of the ${rated}.`,
          material: texts.map(([label, each]) => ({ label, text: each, citedAs: label === rated ? label : undefined })),
        }),
      });
      const opinion = await consult(scope, consultation);
      if (!truth) return verdictOfOpinion(opinion, threshold);
      return guardedVerdict(opinion, threshold, truth, { text: () => text, compared: output.compared }, scope);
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
  const given = { question, reference: truthMaterial(reference, "matchesReference: reference") };
  return assertionOf(MATCHES_REFERENCE, given, rest);
}

addDataForm(matchesReference, {
  description: "The suite's judge scores whether the output gives the reference's answer.",
  args: { reference: truthMaterial },
  fromOutput: ["reference", "question"],
  options: questionOptions,
});

/**
 * The judge scores whether a context, such as retrieved passages, supports every claim of the output.
 *
 * @example at("answer", isFaithful("{{output.context}}"))
 */
export function isFaithful(context: unknown, options: JudgeOptions = {}): Assertion {
  const given = { context: truthMaterial(context, "isFaithful: context") };
  return assertionOf(IS_FAITHFUL, given, judgeOptions(options, "isFaithful: options"));
}

addDataForm(isFaithful, {
  description: "The suite's judge scores whether the context supports the output's claims.",
  args: { context: truthMaterial },
  fromOutput: ["context"],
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
  fromOutput: ["question"],
});

/**
 * The judge scores whether the retrieved context holds the facts of the correct answer.
 *
 * @example contextRecall("{{output.context}}", "Refunds take five days")
 */
export function contextRecall(context: unknown, reference: unknown, options: JudgeOptions = {}): Assertion {
  const given = {
    reference: truthMaterial(reference, "contextRecall: reference"),
    context: material(context, "contextRecall: context"),
  };
  return assertionOf(CONTEXT_RECALL, given, judgeOptions(options, "contextRecall: options"));
}

addDataForm(contextRecall, {
  description: "The suite's judge scores whether the context holds the facts of the reference.",
  args: { context: material, reference: truthMaterial },
  options: judgeOptions,
  fromOutput: ["context", "reference"],
});

/**
 * The judge scores how much of the retrieved context bears on the question, which by default is the case's input.
 *
 * @example contextRelevance("{{output.context}}", { threshold: 0.6 })
 */
export function contextRelevance(context: unknown, options: QuestionOptions = {}): Assertion {
  const { question, ...rest } = questionOptions(options, "contextRelevance: options");
  return assertionOf(CONTEXT_RELEVANCE, { question, context: material(context, "contextRelevance: context") }, rest);
}

addDataForm(contextRelevance, {
  description: "The suite's judge scores how much of the context bears on the question, by default the case's input.",
  args: { context: material },
  options: questionOptions,
  fromOutput: ["context", "question"],
});
