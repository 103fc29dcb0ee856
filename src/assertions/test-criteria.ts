// What the judge is asked about a pair's tests.
import type { Scope } from "../core/assertion.js";
import { CallError } from "../core/errors.js";
import { hashValue } from "../core/hash.js";
import type { AdvisorCommand, TestJudgeSettings } from "../core/ports.js";
import { sourceLines } from "../formats/stryker-report.js";
import type { Exhibit } from "./citations.js";
import type { WeighedCheck } from "./combined-score.js";
import { consult, type Question, verdictOfOpinion } from "./consult.js";
import type { Limits, Pair } from "./pair.js";
import type { PairFile } from "./pair-facts.js";

interface BuiltIn {
  id: string;
  /** Recordings hold the id and the revision. Raise it only when the meaning changes: every user then pays again. */
  revision: number;
  question: string;
}

const CRITERIA: readonly BuiltIn[] = [
  {
    id: "assertion-strength",
    revision: 1,
    question:
      "Would the assertions fail if the code returned a wrong value? Exact values and whole results score high. Checks for truthiness, type or mere absence of an exception score low, and a test with no assertion scores lowest.",
  },
  {
    id: "structure-and-independence",
    revision: 1,
    question:
      "Does each test check one behaviour, set up its own data, and pass alone and in any order? Shared state that tests change, and loops or branches that hide what is checked, score low.",
  },
  {
    id: "behaviour-coverage",
    revision: 1,
    question:
      "Is each behaviour that the source offers its callers tested with a realistic case? An exported function or a main branch that no test exercises scores low.",
  },
  {
    id: "boundaries",
    revision: 1,
    question:
      "Do the tests try the values at which the source's behaviour changes: on and beside each limit, and empty, zero or single-item input where it can occur? Only comfortable middle values score low.",
  },
  {
    id: "failure-paths",
    revision: 1,
    question:
      "Is each way in which the source rejects input or fails provoked by a test that checks which error it is? Accepting any error scores low. If the source cannot fail, give 5.",
  },
  {
    id: "determinism",
    revision: 1,
    question:
      "Will the tests give the same result on every run and machine? The real clock, randomness, the network, sleeps and promises that are not awaited score low, and so does mocking the very code under test.",
  },
  {
    id: "readability",
    revision: 1,
    question:
      "When a test fails, do its name and body tell a newcomer which promise was broken? Vague names, unexplained numbers and reliance on private details score low.",
  },
];

export interface Criterion {
  name: string;
  question: string;
  weight?: number | undefined;
  /** A built-in criterion has a revision, and a user's has a wording. */
  revision?: number;
  wording?: unknown;
  ratesSource?: boolean;
}

export const BUILT_IN_CRITERIA: readonly Criterion[] = CRITERIA.map(({ id, revision, question }) => ({
  name: id,
  revision,
  question: `Rate the tests, not the source. ${question}`,
}));

async function adviceOn(pair: Pair, command: AdvisorCommand, { ports, redactor }: Scope): Promise<string> {
  if (!ports.advisor) throw new CallError("an advisor needs Node");
  return ports.relativize(redactor.text(await ports.advisor(command, pair)));
}

/** All but the criterion is the same for each of a pair's calls. */
async function questionOn(
  pair: Pair,
  criterion: Criterion,
  runner: string | undefined,
  scope: Scope,
): Promise<Question> {
  const { advisor }: TestJudgeSettings = scope.judge ?? {};
  // It brings the readers of every language, which an output suite never needs.
  const { pairFacts, profileFacts } = await import("./pair-facts.js");
  const { question, ratesSource = false } = criterion;
  const read = (path: string): PairFile => ({ path, text: pair.read(path) });
  const [source, tests] = [read(pair.source), pair.tests.map(read)];
  const material: Exhibit[] = [
    { label: `source ${source.path}`, text: source.text, citedAs: ratesSource ? source.path : undefined },
  ];
  // The numbers run on from one test file to the next, since an answer has only numbers to point with.
  let firstLine = 1;
  for (const { path, text } of tests) {
    material.push({ label: `tests ${path}`, text, firstLine, citedAs: ratesSource ? undefined : path });
    firstLine += sourceLines(text).length;
  }
  // As material, since it may quote the files: no line of it can then pass for an instruction or a verdict.
  if (advisor)
    material.push({ label: "facts from static analysis", text: await adviceOn(pair, advisor, scope), firstLine });
  return {
    material,
    facts: [...pairFacts(source, tests, runner), ...(advisor === undefined ? profileFacts(source) : [])],
    criterion: `${question}\nCite lines of the ${ratesSource ? "source" : "tests"}.`,
  };
}

export type CriterionCheck = WeighedCheck & { criterion: Criterion };

export function criterionCheck(criterion: Criterion, limits: Limits, runner: string | undefined): CriterionCheck {
  const { name, revision, wording, weight } = criterion;
  const { threshold, tolerance } = limits;
  // As a part of `combined-score` the check is placed a second time, and must not make a second call.
  let firstPath: string | undefined;
  return {
    id: `judge(${name})`,
    kind: "semantic",
    params: { threshold, wording },
    tolerance,
    weight,
    criterion,
    async check(pair, scope, path) {
      firstPath ??= path;
      const files = [pair.source, ...pair.tests].map((file) => [`file:${file}`, scope.ports.files.hash(file)]);
      const opinion = await consult(scope, {
        // A user's name may hold anything, and the path is redacted and unique.
        slot: `judge/${revision === undefined ? firstPath : name}`,
        inputs: { criterion: hashValue(scope.ports, { id: name, revision, wording }), ...Object.fromEntries(files) },
        likeness: pair.likeness,
        layout: hashValue(scope.ports, files),
        question: () => questionOn(pair, criterion, runner, scope),
      });
      return verdictOfOpinion(opinion, threshold);
    },
  };
}
