import assert from "node:assert/strict";
import { test } from "node:test";
import { outputOf } from "../output/output.js";
import { toolCalls } from "./tool-calls.js";

const [find, refund] = [
  { name: "find", args: { id: 7 } },
  { name: "refund", args: { id: 7, amount: 5 } },
];
const loop = (...calls) => ({ activity: { toolCalls: calls } });
const lost = { activity: { toolCalls: [find], hasLostCall: true } };
const lastResponse = { choices: [{ message: { role: "assistant", content: "Done" } }] };
const own = (...calls) => ({ answer: "Done", toolCalls: calls });
const BAN = { forbid: ["refund"] };
const long = { name: "find", args: { id: 2 ** 60 + 512 } };

for (const [title, rules, value, origin, expected] of [
  ["a ban is broken behind plain text", BAN, "Done", loop(find, refund), "fail"],
  ["a ban is broken behind the last response", BAN, lastResponse, loop(refund), "fail"],
  ["a ban is broken behind null", BAN, null, loop(refund), "fail"],
  ["a ban is broken beside parse", BAN, { ok: true }, { ...loop(refund), raw: lastResponse }, "fail"],
  ["a ban holds behind plain text", BAN, "Done", loop(find), "pass"],
  ["a ban holds behind the app's own data", BAN, { answer: "Done", pages: [1] }, loop(), "pass"],
  [
    "a ban on arguments sees the loop's",
    { forbid: [{ name: "refund", args: { amount: 5 } }] },
    "",
    loop(refund),
    "fail",
  ],
  ["garbled arguments may be banned", { forbid: [find] }, own(refund), loop({ name: "find" }), "unevaluable"],
  ["a lost call passes no ban", BAN, "Done", lost, "unevaluable"],
  ["a lost call passes no list of allowed tools", { allow: ["find"] }, lastResponse, lost, "unevaluable"],
  ["a lost call passes no count of 0", { count: { refund: 0 } }, "Done", lost, "unevaluable"],
  ["a required call is found", { require: [find] }, lastResponse, loop(find), "pass"],
  ["a required call is missed", { require: ["refund"] }, "Done", loop(find), "fail"],
  ["the order holds", { order: ["find", "refund"] }, own(refund), loop(find, refund), "pass"],
  ["the order is the loop's", { order: ["find", "refund"] }, own(find, refund), loop(refund, find), "fail"],
  ["schemas see the loop", { schemas: { find: { required: ["name"] } } }, "Done", loop(find), "fail"],
  ["a call on both sides counts once", { count: { "*": 3 } }, own(find, refund), loop(find, find, refund), "pass"],
  [
    "so does one with default arguments",
    { count: { find: 1 } },
    own({ ...find, args: { id: 7, n: 1 } }),
    loop(find),
    "pass",
  ],
  ["other arguments make another call", { count: { find: 2 } }, own({ ...find, args: { id: 8 } }), loop(find), "pass"],
  ["a call that parse repeats counts once", { count: { "*": 1 } }, [find], { ...loop(), raw: own(find) }, "pass"],
  ["the app's own list counts", BAN, own(refund), loop(), "fail"],
  ["the app's own list counts as text", BAN, JSON.stringify(own(refund)), loop(find), "fail"],
  ["the app's own list counts where parse drops it", BAN, "Done", { ...loop(), raw: own(refund) }, "fail"],
  ["the app's own call keeps its place", { order: ["find", "refund"] }, own(find, refund), loop(refund), "pass"],
  ["a list in an unknown shape passes no ban", BAN, { toolCalls: [{ tool: "refund" }] }, loop(), "unevaluable"],
  ["a stray call passes no ban", BAN, { log: [{ type: "tool_use", name: "refund" }] }, loop(find), "unevaluable"],
  ["a rounded id is not trusted", { require: [long] }, "Done", loop(long), "unevaluable"],
  ["plain text with no loop has no evidence", BAN, { answer: "Done" }, {}, "unevaluable"],
]) {
  test(title, () => assert.equal(toolCalls(rules).check(outputOf(value, origin)).status, expected));
}
