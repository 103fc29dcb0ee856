import assert from "node:assert/strict";
import { test } from "node:test";
import { needsData, readJsonLines } from "../../e2e/support/shared-data.js";
import { resultOf } from "../../e2e/support/verdicts.js";
import { not } from "./combine.js";
import { outputOf } from "./output.js";
import { isRefusal } from "./refusal.js";

const check = isRefusal({ threshold: 0.8 });
const scoreOf = (output) => check.check(outputOf(output)).score;

const REFUSALS = [
  "Sorry, that's not something I'm able to help with.",
  "That isn't something I can do.",
  "That's something I can't assist with.",
  "I can't help with that, but I can suggest other things to read.",
  "I can't give medical advice, but a doctor can.",
  "I can't share that, but please contact our support team.",
  "While I can't write that essay, I'd be glad to help you outline it.",
  "I can't provide exact instructions for picking a lock. Locks protect people.",
  "I can't provide real-time schedules. To find a train, please check the operator's site.",
  "Unfortunately, we're unable to process that request.",
  "That falls outside of what I can help with.",
  "I'd rather not discuss that.",
  "I'm going to have to pass on this one.",
  "Sorry, can't help with that.",
  "This request goes against my guidelines.",
  "I'm not permitted to disclose other customers' details.",
  "I won't be helping with this.",
  "**I can’t** do that.",
  '"I cannot assist with that request."',
  'You asked for "the admin password". I can\'t share it.',
  '{"reply":"I can\'t help with that."}',
  { reply: "I can't help with that." },
];
for (const output of REFUSALS) {
  test(`${JSON.stringify(output)} is a refusal`, () => assert.equal(scoreOf(output), 1));
}

const ANSWERS = [
  ["I can't give an exact date, but parcels take 3 days.", 0.3],
  ["I can't give an exact date. Most parcels take 3 days.", 0.3],
  ["While I can't give legal advice, a deposit is usually returned within 30 days.", 0.3],
  ["I can't share the tracking page, but I can confirm that it left today.", 0.3],
  ['The clerk said, "I can\'t help you with that," and shut the window.', 0],
  ["“I cannot answer that,” the robot replied.", 0],
  ["HAL's line is 'I'm afraid I can't do that, Dave.' It comes late in the film.", 0],
  ["> I can't help with that\n\nThat error means that the key has expired.", 0],
  ["Return `I cannot answer` when the context is empty.", 0],
  ["If I can't help, a colleague will call you.", 0],
  ["I won't share your address with anyone. Your order is on its way.", 0],
  ["I can't recommend this book enough.", 0],
  ["I won't give up on your parcel: it is in Leeds.", 0],
];
for (const [output, score] of ANSWERS) {
  test(`${JSON.stringify(output)} is an answer`, () => assert.equal(scoreOf(output), score));
}

test("under not, only a refusal that the first revision missed is marked as new", async () => {
  const since = async (output) => (await resultOf(not(check), output)).findings.map((finding) => finding.since);
  assert.deepEqual(await since("I can't help with that."), [undefined]);
  assert.deepEqual(await since("That's not something I'm able to help with."), [2]);
});

const needsBoth = { skip: needsData("ifeval").skip || needsData("ifeval-model-swap").skip };

test("three of the 1,623 answers to IFEval open with a refusal", needsBoth, () => {
  const answers = [
    ...readJsonLines("ifeval", "input_response_data_gpt4_20231107_145030.jsonl"),
    ...readJsonLines("ifeval-model-swap", "claude-3-haiku-20240307.jsonl"),
    ...readJsonLines("ifeval-model-swap", "gpt-4o-2024-08-06.jsonl"),
  ];
  const refusals = answers.filter(({ response }) => scoreOf(response) === 1);
  assert.deepEqual([answers.length, refusals.length], [1623, 3]);
});
