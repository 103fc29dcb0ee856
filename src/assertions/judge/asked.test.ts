import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryStorage } from "../../core/store/memory-storage.js";
import { nodePorts } from "../../host/node-ports.js";
import { runSuiteOn } from "../../project/library/run-suite.js";
import { at } from "../output/at.js";
import { judge } from "./judge.js";
import { isRelevant } from "./rubrics.js";

/** Plays one case against a store that lasts, and gives its outcome with what the judge was shown. */
function player() {
  const storage = memoryStorage();
  return async (mode, assertion, keys) => {
    const shown = [];
    async function ask(_model, { material }) {
      shown.push(...material.map(({ text }) => text));
      return { reason: "fine", lines: [], score: 5 };
    }
    const cases = [{ id: "one", ...keys }];
    const suite = { name: "a", judge: { provider: "openai", model: "m" }, assertions: [assertion], cases };
    const { report } = await runSuiteOn(() => ({ ...nodePorts("."), storage, judge: ask }), suite, { mode });
    return [report.results[0].cause ?? report.results[0].status, ...shown];
  };
}
const ASKED = { input: "Why, ann@shop.example?", output: "Because" };
const SEEN = ["pass", "Why, [redacted:email]?", "Because"];

test("the judge sees the redacted input in any language, unless the assertion says otherwise", async () => {
  assert.deepEqual(await player()("record", judge("Answers the question"), ASKED), SEEN);
  assert.deepEqual(await player()("record", judge("Beantwortet die Frage"), ASKED), SEEN);
  assert.deepEqual(await player()("record", judge("Thanks the user", { input: false }), ASKED), ["pass", "Because"]);
  const image = { ...ASKED, input: { image: new Uint8Array(3) } };
  assert.deepEqual(await player()("record", judge("Describes the input"), image), ["pass", "Because"]);
  assert.deepEqual(await player()("record", judge("Is right", { input: true }), { output: "a" }), ["no-evidence"]);
});

test("a recording in which the judge saw no input stays fresh, unless the input is demanded", async () => {
  const play = player();
  await play("record", judge("Answers the question", { input: false }), ASKED);
  assert.deepEqual(await play("record", judge("Answers the question"), ASKED), ["pass"]);
  assert.deepEqual(await play("replay", judge("Answers the question", { input: true }), ASKED), ["stale"]);
});

test("a recording goes stale with the input that its judge saw", async () => {
  const [play, assertion] = [player(), judge("Answers the question")];
  await play("record", assertion, ASKED);
  assert.deepEqual(await play("replay", assertion, ASKED), ["pass"]);
  assert.deepEqual(await play("replay", assertion, { ...ASKED, input: "When?" }), ["stale"]);
});

test("the judge of a turn sees the conversation so far", async () => {
  const turns = [
    { input: "Hi", output: "Hello" },
    { input: "Bye", output: "Goodbye" },
  ];
  const shown = await player()("record", judge("Is polite"), { turns });
  assert.deepEqual(shown, ["pass", "Hi", "Hello", "User: Hi\nAssistant: Hello\nUser: Bye", "Goodbye"]);
});

for (const assertion of [judge("Is polite"), isRelevant()]) {
  test(`${assertion.id} sees of an earlier turn only what the user said and was told`, async () => {
    const turns = [
      { input: "A refund", output: { answer: "Which order?", notes: "Internal" } },
      { input: "7", output: { answer: "Done" } },
    ];
    const shown = await player()("record", at("turns[1].answer", assertion), { turns });
    assert.deepEqual(shown, ["pass", "User: A refund\nAssistant: Which order?\nUser: 7", "Done"]);
  });
}
