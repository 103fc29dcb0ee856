// The words of findings, and the readings of titles, that are the same in every language.
import type { Complaint } from "./language.js";

export const NO_TEST: Complaint = {
  key: "no-test",
  problem: "has no test or assertion that could be recognised",
  fix: "Add a test, or take the file out of the pair",
};

/** `mayBeUnknown`: it looks as if it asserts in a way that is not known. */
export const assertsNothing = (mayBeUnknown: boolean): Complaint => ({
  key: "",
  problem: "asserts nothing",
  fix: `Assert on the result or the effect${mayBeUnknown ? ', or list the function that asserts in "assertionFunctions"' : ""}`,
});

export const SKIPPED: Complaint = { key: "", problem: "is skipped", fix: "Make it run, or delete it" };

export const EMPTY_TABLE: Complaint = {
  key: "table",
  problem: "never runs, as its table is empty",
  fix: "Add a row, or delete it",
};

export const NOT_AWAITED: Complaint = {
  key: "assertion",
  problem: "does not wait for an asynchronous assertion",
  fix: "Await it or return it",
};

export const cannotFail = (key: string, why: string, fix: string): Complaint => ({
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

export const WEAK: Complaint = {
  key: "",
  problem: "only checks that there is a result, so a wrong one passes",
  fix: "Compare it with the expected value",
};

export const ONLY_IN_HANDLER: Complaint = {
  key: "catch",
  problem: "asserts on an error in a handler, and passes too when there is no error",
  fix: "Assert that it throws or rejects",
};

export const ONLY_UNDER_IF: Complaint = {
  key: "if",
  problem: "asserts only under a condition, and passes too when that is false",
  fix: "Assert the condition as well",
};

export const SLEEPS: Complaint = {
  key: "",
  problem: "waits for a fixed time",
  fix: "Wait for the event itself, or use fake timers",
};

export const COPIED: Complaint = {
  key: "",
  problem: "has the code of an earlier test in its group",
  fix: "Give it inputs of its own, or delete it",
};

export const MOCKED_SOURCE: Complaint = {
  key: "module",
  problem: "mocks the source that it is paired with",
  fix: "Mock what the source imports instead",
};

export const OWN_STUB: Complaint = {
  key: "stub",
  problem: "asserts only on what its own stub returns",
  fix: "Call the real function",
};

/** A title or a comment which says that something does not happen. */
export const DENIES = /\b(?:no|not|nothing|never|without|cannot)\b|n['’]t\b|\b(?:does|do|wo)nt\b/i;

/** A title for which a sleep is the point. */
export const ABOUT_TIME =
  /\btim(?:e|ed|ers?|ing)\b|times? ?out|timestamp|expir|\bttl|delay|debounc|throttl|slow|interval|\bhang|\bidle|\bage\b/i;

/** A title for which a sleep gives something the time not to happen. */
export const HOLDS_BACK =
  /\b(?:only|once|still|ignor|prevent|stop|cancel|abort|disabl|keep|remain|stay|skip|paus|block)/i;

/** A comment by which either outcome of an attempt will do. */
export const TOLERATES =
  /\b(?:acceptable|either|is (?:fine|ok|okay)|(?:may|might) (?:or|not|throw|fail|reject|succeed))\b/i;

const ABOUT_ORDER = /\b(?:again|twice|second|still|subsequent|after|next|reset|repeat)\w*/gi;

/** Whether the later of two tests with the same code says that it is meant to run again. */
export const isRerun = (title: string, earlier: string): boolean =>
  !!title.match(ABOUT_ORDER)?.some((word) => !earlier.includes(word));

/** `test_addsUp_twice` as `test adds Up twice`, for the readings above. */
export const asWords = (name: string): string => name.replace(/_+|(?<=[a-z\d])(?=[A-Z])/g, " ").trim();
