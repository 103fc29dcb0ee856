// The messages of the findings that are the same in every language.
import type { FindingMessage } from "./language.js";

export const NO_TEST: FindingMessage = {
  key: "no-test",
  problem: "has no test or assertion that could be recognised",
  fix: "Add a test, or take the file out of the pair",
};

/** `mayBeUnknown` says that the test seems to assert through a function which we do not know. */
export const assertsNothing = (mayBeUnknown: boolean): FindingMessage => ({
  key: "",
  problem: "asserts nothing",
  fix: `Assert on the result or the effect${mayBeUnknown ? ', or list the function that asserts in "assertionFunctions"' : ""}`,
});

export const SKIPPED: FindingMessage = { key: "", problem: "is skipped", fix: "Make it run, or delete it" };

export const EMPTY_TABLE: FindingMessage = {
  key: "table",
  problem: "never runs, as its table is empty",
  fix: "Add a row, or delete it",
};

export const NOT_AWAITED: FindingMessage = {
  key: "assertion",
  problem: "does not wait for an asynchronous assertion",
  fix: "Await it or return it",
};

export const cannotFail = (key: string, why: string, fix: string): FindingMessage => ({
  key,
  problem: `has an assertion that cannot fail, as ${why}`,
  fix,
});

export const CANNOT_FAIL = {
  constant: cannotFail("constant", "its result is fixed", "Assert on what the code gives"),
  self: cannotFail("self", "it compares a variable with itself", "Compare with the expected value"),
  length: cannotFail("length", "no length is below 0", "Compare with the expected length"),
  swallowed: cannotFail("swallowed", "a catch swallows its failure", "Move it out of the try"),
  unreachable: cannotFail("unreachable", "it comes after a return", "Remove the return"),
  never: cannotFail("never", "its condition never holds", "Remove the condition"),
  noRounds: cannotFail("no-rounds", "it is in a loop over nothing", "Give the loop its cases"),
};

export const WEAK: FindingMessage = {
  key: "",
  problem: "only checks that there is a result, so a wrong one passes",
  fix: "Compare it with the expected value",
};

export const ONLY_IN_HANDLER: FindingMessage = {
  key: "catch",
  problem: "asserts on an error in a handler, and passes too when there is no error",
  fix: "Assert that it throws or rejects",
};

export const ONLY_UNDER_IF: FindingMessage = {
  key: "if",
  problem: "asserts only under a condition, and passes too when that is false",
  fix: "Assert the condition as well",
};

export const SLEEPS: FindingMessage = {
  key: "",
  problem: "waits for a fixed time",
  fix: "Wait for the event itself, or use fake timers",
};

export const COPIED: FindingMessage = {
  key: "",
  problem: "has the code of an earlier test in its group",
  fix: "Give it inputs of its own, or delete it",
};

export const MOCKED_SOURCE: FindingMessage = {
  key: "module",
  problem: "mocks the source that it is paired with",
  fix: "Mock what the source imports instead",
};

export const OWN_STUB: FindingMessage = {
  key: "stub",
  problem: "asserts only on what its own stub returns",
  fix: "Call the real function",
};
