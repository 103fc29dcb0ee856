import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { judgeMetric, withReferenceAndLimit } from "../gate/metric.js";
import { appendHistory, historyPath, onceAccepted, parseHistory, readHistory, seriesIn } from "./metric-history.js";

const PATH = "history/shop.jsonl";
const RULE = { name: "spend", measure: "m", direction: "lower", against: "last", tolerance: 0 };
const entry = (value, more = {}) => ({ formatVersion: 1, measure: "m", metric: "spend", value, ...more });
const line = (value, more) => `${JSON.stringify(entry(value, more))}\n`;
const measured = (value, more = {}) => ({ metric: { ...RULE, value }, ...more });
const CONFLICT = `${line(5)}<<<<<<< ours\n${line(4)}||||||| base\n${line(9)}=======\n${line(3)}>>>>>>> theirs\n${line(2)}`;

function portsWith(content) {
  const ports = memoryPorts();
  if (content !== undefined) ports.stored.set(PATH, content);
  return ports;
}

test("a suite's history is read from its own file, past blank lines", () => {
  const ports = portsWith(`${line(1).replace("\n", "\r\n")} \r\n\n${line(2, { variant: "v" })}`);
  assert.equal(historyPath(ports, "shop"), PATH);
  assert.deepEqual(readHistory(ports, "shop", false), [entry(1), entry(2, { variant: "v" })]);
  assert.deepEqual(readHistory(ports, "other", false), []);
});

const damaged = (problem) => `is damaged: ${problem} Restore it from git.`;
const NOT_JSON = damaged("it is not JSON with a formatVersion.");
const CONFLICTED = "has a merge conflict. Run: replaygate run --update-baseline";

for (const [text, problem] of [
  ['{"formatVersion":1,"meas', NOT_JSON],
  [line(null).trim(), damaged("value must be a number.")],
  [line(1, { variant: 2 }).trim(), damaged("variant must be text that is not empty.")],
  ['{"formatVersion":2}', "has format version 2, and this replaygate reads up to 1. Upgrade replaygate."],
  ...[..."<|=>"].flatMap((mark) => [
    [mark.repeat(7), CONFLICTED],
    [mark.repeat(6), NOT_JSON],
  ]),
  [" =======", NOT_JSON],
]) {
  test(`the line ${text} is refused by its number`, () =>
    assert.throws(() => parseHistory(`${line(1)}${text}\n`, PATH, false), {
      code: "REPLAYGATE_INPUT",
      message: `.m2aitestkit/${PATH}:2 ${problem}`,
    }));
}

test("a merge takes both sides of a conflict, and not their base", () =>
  assert.deepEqual(readHistory(portsWith(CONFLICT), "shop", true), [entry(5), entry(4), entry(3), entry(2)]));

test("a series has the values of one metric, measure and variant", () => {
  const lines = [entry(1), entry(2, { metric: "x" }), entry(3, { measure: "x" }), entry(4, { variant: "v" }), entry(5)];
  assert.deepEqual([seriesIn(lines, RULE, undefined), seriesIn(lines, RULE, "v")], [[1, 5], [4]]);
});

test("once accepted, a value is its own reference", () => {
  assert.deepEqual(onceAccepted({ case: "(metrics)", ...judgeMetric(RULE, 5, [1, 5, 3]) }), {
    case: "(metrics)",
    status: "pass",
    message: "5, last 5, maximum 5",
    metric: { ...RULE, value: 5, reference: 5, limit: 5, history: [1, 5, 3, 5] },
  });
});

for (const [name, result] of [
  ["is no metric", { status: "pass" }],
  ["has no value", { status: "unevaluable", metric: withReferenceAndLimit(RULE, [1]) }],
  ["repeats the last value", judgeMetric(RULE, 3, [1, 2, 3])],
]) {
  test(`a result that ${name} stays as it is`, () => assert.equal(onceAccepted(result), result));
}

for (const [name, before, accepted, after] of [
  ["the first value starts the file", undefined, [measured(1)], line(1)],
  ["a value is appended", line(1) + line(2), [measured(1)], line(1) + line(2) + line(1)],
  ["a repeat adds no line", line(1), [measured(1)], line(1)],
  [
    "each variant has its own last value",
    line(1),
    [measured(1, { variant: "v" })],
    line(1) + line(1, { variant: "v" }),
  ],
  ["no value makes no file", undefined, [measured(undefined)], undefined],
  ["an update mends a conflict", CONFLICT, [], line(5) + line(4) + line(3) + line(2)],
]) {
  test(name, () => {
    const ports = portsWith(before);
    appendHistory(ports, "shop", accepted);
    assert.equal(ports.stored.get(PATH), after);
  });
}
