// What the judge is asked about a pair's tests.
import { hashValue } from "../core/hash.js";
import { consult, verdictOfOpinion } from "./consult.js";
import type { Limits, PairCheck } from "./pair.js";

interface Criterion {
  id: string;
  /** Recordings hold the id and the revision. Raise it only when the meaning changes: every user then pays again. */
  revision: number;
  question: string;
}

const CRITERIA: readonly Criterion[] = [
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

export function judgedCriteria({ threshold, tolerance }: Limits): PairCheck[] {
  return CRITERIA.map(({ id, revision, question }) => ({
    id: `judge(${id})`,
    kind: "semantic",
    params: { threshold },
    tolerance,
    async check(pair, scope) {
      const paths = [pair.source, ...pair.tests];
      const files = paths.map((path) => [`file:${path}`, scope.ports.files.hash(path)]);
      const opinion = await consult(scope, {
        slot: `judge/${id}`,
        inputs: { criterion: hashValue(scope.ports, { id, revision }), ...Object.fromEntries(files) },
        question: () => ({
          criterion: `Rate the tests, not the source. ${question}`,
          material: paths.map((path, index) => ({
            label: `${index === 0 ? "source" : "tests"} ${path}`,
            text: pair.read(path),
          })),
        }),
      });
      return verdictOfOpinion(opinion, threshold);
    },
  }));
}
