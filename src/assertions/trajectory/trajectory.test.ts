import assert from "node:assert/strict";
import { test } from "node:test";
import { assertionOrSpec } from "../from-spec.js";
import { outputOf } from "../output/output.js";
import { maxSteps } from "./max-steps.js";
import { toolCalls } from "./tool-calls.js";
import { trajectory } from "./trajectory.js";

/** Makes OpenAI's messages from a line such as "a b1+c", where a plus joins parallel calls and a digit is an id. */
const messages = (line) => [
  { role: "user", content: "Hi" },
  ...line
    .split(" ")
    .filter(Boolean)
    .flatMap((step) => [
      {
        role: "assistant",
        tool_calls: step.split("+").map(([name, id = 0]) => ({
          type: "function",
          function: { name, arguments: JSON.stringify({ id: Number(id), page: 1 }) },
        })),
      },
      { role: "tool", content: "ok" },
    ]),
  { role: "assistant", content: "Done" },
];
const verdictOn = (assertion, value, origin) => assertion.check(outputOf(value, origin));
const a1 = { name: "a", args: { id: 1 } };

for (const [match, calls, passing, failing] of [
  ["exact", ["a", "b"], ["a b", "a+b", "b+a"], ["b a", "a", "a b b", "a c b", ""]],
  ["exact", ["a", "b", "c"], ["a c+b", "b+a c"], ["a+c b", "b a+c"]],
  ["exact", ["a", a1], ["a2 a1", "a1+a2"], ["a1 a2", "a2 a2"]],
  ["exact", [], [""], ["a"]],
  ["any-order", ["a", a1, "b"], ["b a1 a2", "a1 a1 b"], ["a1 b", "a2 a2 b", "a1 a2 b b"]],
  ["in-order", ["a", "b", "a"], ["c a c b b a", "b a b a", "a a+b"], ["a a b", "a+b"]],
  ["superset", ["*", "a", "a"], ["a a b", "a+a+a c"], ["a a", "a b c"]],
  ["subset", ["a", a1], ["", "a2", "a1 a2"], ["a2 a2", "b"]],
]) {
  test(`a trajectory of ${JSON.stringify(calls)} as ${match}`, () => {
    const statusOf = (line) => [line, verdictOn(trajectory(calls, { match }), messages(line)).status];
    assert.deepEqual([...passing, ...failing].map(statusOf), [
      ...passing.map((line) => [line, "pass"]),
      ...failing.map((line) => [line, "fail"]),
    ]);
  });
}

test("exactArgs refuses further arguments", () => {
  const statusOf = (call) => verdictOn(trajectory([call], { exactArgs: true }), messages("a1")).status;
  assert.deepEqual([a1, { name: "a", args: { id: 1, page: 1 } }, "a"].map(statusOf), ["fail", "pass", "pass"]);
});

test("each way of leaving the trajectory is a finding, and only an unlisted tool in a subset breaks a ban", () => {
  const { findings } = verdictOn(trajectory(["a", "b", "c"]), messages("b a d d"));
  assert.deepEqual(
    findings.map(({ message }) => message),
    [
      "there is no call for entry 3 (c)",
      "call 3 (d) is not expected",
      "call 4 (d) is not expected",
      "the call for entry 2 (b) comes too early",
    ],
  );
  assert.equal(new Set(findings.map(({ id }) => id)).size, 4);
  const bans = verdictOn(trajectory(["a"], { match: "subset" }), messages("a a b")).findings;
  assert.deepEqual(
    bans.map(({ forbidden }) => forbidden),
    [undefined, true],
  );
});

test("a trajectory that would always hold is bad input", () => {
  assert.throws(() => trajectory([], { match: "superset" }), /is empty, so "superset" would always hold/);
});

for (const [ban, passing, failing] of [
  [{ name: "b", before: "a" }, ["", "a", "a b", "a+c b b"], ["b", "b a", "b a b", "a+b", "b+a"]],
  [{ name: "b", before: a1 }, ["a1 b"], ["a2 b", "a2 b a1"]],
  [{ name: "b", args: { id: 1 }, before: "a" }, ["b2 a b1"], ["b1 a"]],
  [{ name: "*", before: "a" }, ["a b", "a+a b"], ["c a", "a+c"]],
]) {
  test(`the ban ${JSON.stringify(ban)}`, () => {
    const assertion = assertionOrSpec({ type: "tool-calls", forbid: [ban] }, "");
    for (const line of passing) assert.equal(verdictOn(assertion, messages(line)).status, "pass", line);
    for (const line of failing) assert.equal(verdictOn(assertion, messages(line)).findings[0].forbidden, true, line);
  });
}

const NOT_BEFORE = toolCalls({ forbid: [{ name: "b", before: "a" }] });
const both = (make) => ["a", "b"].map(make);
const plain = both((name) => ({ name, args: {} }));
const [a, b] = both((name) => ({ type: "function_call", name, arguments: "{}" }));
const result = { type: "function_call_output", output: "ok" };
const uses = both((name) => ({ type: "tool_use", name, input: {} }));
const parts = both((name) => ({ type: `tool-${name}`, state: "output-available", toolCallId: name, input: {} }));
const sdkStep = (...content) => ({ content, finishReason: "tool-calls" });
const sdkCalls = both((toolName) => ({ type: "tool-call", toolName, input: {} }));
const start = { type: "step-start" };
const loop = (toolCalls, more) => ({ activity: { requests: 3, toolCalls, ...more } });

for (const [title, value, origin, status, steps] of [
  ["an app's own list", { toolCalls: plain }, {}, "pass"],
  ["one message of Anthropic", { role: "assistant", content: uses }, {}, "fail"],
  ["one message of Gemini", { role: "model", parts: both((name) => ({ functionCall: { name } })) }, {}, "fail"],
  ["one response of OpenAI", { object: "response", output: [a, b] }, {}, "fail"],
  ["tools that the provider ran", { object: "response", output: [{ ...a, type: "mcp_call" }, b] }, {}, "pass"],
  ["items with results between", [a, result, b, result, { role: "assistant", content: "Done" }], {}, "pass", 3],
  ["items with results after", [a, b, result, result], {}, "fail", 1],
  ["two steps of the AI SDK", { steps: sdkCalls.map((call) => sdkStep(call)) }, {}, "pass", 2],
  ["one step of the AI SDK", { steps: [sdkStep(...sdkCalls)] }, {}, "fail", 1],
  ["a UI message", [{ role: "assistant", parts: [start, parts[0], start, parts[1]] }], {}, "pass", 2],
  ["messages", { messages: messages("a b+c") }, {}, "pass", 3],
  ["a loop", "Done", loop(plain), "pass", 3],
  ["a loop with embeddings", "Done", loop(plain, { sideRequests: 1 }), "pass", 2],
  ["a loop with parallel calls", { toolCalls: plain }, loop([plain[0], { ...plain[1], isParallel: true }]), "fail", 3],
  ["a loop that lost a call", "Done", loop([], { hasLostCall: true }), "unevaluable", 3],
  ["plain text", "Done", {}, "unevaluable"],
  ["the steps of a recipe", { steps: ["Boil", "Stir"] }, {}, "unevaluable"],
]) {
  test(`the steps of ${title}`, () => {
    assert.equal(verdictOn(NOT_BEFORE, value, origin).status, status);
    const capped = verdictOn(maxSteps(2), value, origin);
    if (steps === undefined) assert.equal(capped.status, "unevaluable");
    else assert.deepEqual([capped.status, Number.parseInt(capped.message, 10)], [steps > 2 ? "fail" : "pass", steps]);
  });
}

test("a trajectory is unevaluable where the calls cannot be known", () => {
  assert.equal(verdictOn(trajectory([]), "Done").status, "unevaluable");
  assert.equal(verdictOn(trajectory([]), "Done", loop([], { hasLostCall: true })).status, "unevaluable");
});
