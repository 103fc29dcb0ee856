// What the judge is asked about a pair's tests, unless a suite has criteria of its own.

const QUESTIONS = {
  "assertion-strength":
    "Would the assertions fail if the code returned a wrong value? Exact values and whole results score high. Checks for truthiness, type or mere absence of an exception score low, and a test with no assertion scores lowest.",
  "structure-and-independence":
    "Does each test check one behaviour, set up its own data, and pass alone and in any order? Shared state that tests change, and loops or branches that hide what is checked, score low.",
  "behaviour-coverage":
    "Is each behaviour that the source offers its callers tested with a realistic case? An exported function or a main branch that no test exercises scores low.",
  boundaries:
    "Do the tests try the values at which the source's behaviour changes: on and beside each limit, and empty, zero or single-item input where it can occur? Only comfortable middle values score low.",
  "failure-paths":
    "Is each way in which the source rejects input or fails provoked by a test that checks which error it is? Accepting any error scores low. If the source cannot fail, give 5.",
  determinism:
    "Will the tests give the same result on every run and machine? The real clock, randomness, the network, sleeps and promises that are not awaited score low, and so does mocking the very code under test.",
  readability:
    "When a test fails, do its name and body tell a newcomer which promise was broken? Vague names, unexplained numbers and reliance on private details score low.",
};

export interface Criterion {
  name: string;
  question: string;
  weight?: number | undefined;
  /** A built-in criterion has a revision, and a user's has a wording. */
  revision?: number;
  wording?: unknown;
  ratesSource?: boolean;
}

export const BUILT_IN_CRITERIA: readonly Criterion[] = Object.entries(QUESTIONS).map(([name, question]) => ({
  name,
  // Recordings hold this. Raise it only for a criterion whose meaning changes, since every user then pays again.
  revision: 1,
  question: `Rate the tests, not the source. ${question}`,
}));
