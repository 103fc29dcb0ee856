// The smallest plans, cases and assertions that the engine can run, for the tests of core/run.ts and its parts.
import { hashAssertion } from "../../core/assertion.js";
import { runPlans } from "../../core/run.js";
import { createSession } from "../../core/session.js";
import { fail, pass, unevaluable } from "../../core/verdict.js";
import { memoryPorts } from "./memory-ports.js";
import { testCall } from "./test-call.js";

export const hasher = memoryPorts();
export const short = (text) => hasher.sha256(text).slice(0, 12);
export const redactor = {
  text: (text) => text.replace("secret", "[x]"),
  name: String,
  formerName: String,
  refresh() {},
};
export const KEY = { suite: "s", case: "c" };
export const HASH = hashAssertion(hasher, { id: "a" });
export const RESULT = { ...KEY, assertion: "a", kind: "exact", hash: HASH };

export const checkOf = (check, more) => ({ id: "a", kind: "exact", check, ...more });
export const giving = (...verdicts) => checkOf((_evidence, { trialKey }) => verdicts[trialKey.trial]);
export const allOf = (...parts) => ({ id: "all", kind: "exact", parts, combine: pass });
export const gathering =
  (more) =>
  async ({ trialKey }) => ({ evidence: trialKey, ...more });
export const caseOf = (more) => ({ id: "c", assertions: [checkOf(pass)], gather: gathering(), ...more });
export const planOf = (cases, more) => ({ name: "s", cases, redactor, advisory: [], waive: [], ...more });
export const sessionOf = (options) => createSession(memoryPorts(), { mode: "live", ...options });
export const callOf = (slot, more) =>
  testCall({
    kind: "judge",
    slot,
    inputs: {},
    perform: async () => ({ result: 1 }),
    ...more,
  });
export const asking = (...calls) =>
  checkOf(async (_evidence, { play }) => {
    for (const call of calls) await play(call);
    return pass();
  });

export const runOf = async (planned, plan, options) =>
  (await runPlans([planOf([caseOf(planned)], plan)], sessionOf(options), (run) => run))[0];
export const resultOf = async (assertion, planned, plan) =>
  (await runOf({ assertions: [assertion], ...planned }, plan)).results[0];

export const malformed = unevaluable("malformed", "not JSON");
export const BLAME = {
  ...fail("malformed output: not JSON"),
  findings: [{ id: "malformed", message: "malformed output: not JSON", inMessage: true }],
};
export const BLAMED = { ...RESULT, ...BLAME };

export const usage = () => ({ cost: 2 });
