// What the judge is asked about a pair's tests, unless a suite has criteria of its own.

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
