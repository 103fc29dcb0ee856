import assert from "node:assert/strict";
import { test } from "node:test";
import { resultOf } from "../e2e/support/verdicts.js";
import { contains, not, rouge } from "../index.node.js";
import { countWords } from "./words.js";

const THAI = "ฉันชอบกินข้าวกับไก่ที่ร้านใกล้บ้านมาก";

for (const [text, words] of [
  [THAI, 11],
  ["ຂ້ອຍຮັກເຈົ້າ", 3],
  ["ខ្ញុំស្រលាញ់អ្នក", 3],
  ["ราคา 500บาท ok", 4],
  ["ሰላም፡ዓለም", 2],
  ["我很好 don't", 4],
]) {
  test(`${text} has ${words} words`, () => assert.equal(countWords(text), words));
}

test("two Thai sentences that are one word apart have nearly the same words", async () => {
  const { score } = await resultOf(rouge(THAI, { threshold: 0.9 }), THAI.replace("มาก", ""));
  assert.equal(score, 20 / 21);
});

// biome-ignore format: a row a line
const WHOLE_WORDS = [
  ["5", ["5", "It is 5.", "5, then 6", "3-5 days", "- 5 items", "$5", "No.5", "...5", "1,5,7", "[1,5]", { a: [5, 500] }], ["-5", "−5", "-$5", "0.5", ".5", "5.75", "5,000", "5,75", "5\u202f000", "15", "1.5.2"]],
  ["500", ["500,", "[1,500]"], ["1,500", "1'500", "1,500,000"]],
  ["30", ["Days:30", { days: 30 }, "30: soon"], ["at 10:30", "30:15"]],
  ["can", ["I can.", "the can's lid"], ["I can't", "I can’t"]],
  ["-5", ["is -5."], ["-5.5", "3-5"]],
  ["$5", ["for $5."], ["$5.99", "-$5"]],
  ["5 days", ["in 5 days"], ["in 2.5 days"]],
  ["ข้าว", [THAI], ["ฉันชอบกิน"]],
  ["กินข้าว", [THAI], ["กิน"]],
  ["ตา", ["ตาของฉัน"], ["ตารางเวลา"]],
  ["退款", ["已退款5元"], ["退货"]],
];
for (const [word, within, without] of WHOLE_WORDS) {
  test(`${word} is found only as a whole word or number`, async () => {
    for (const output of [...within, ...without]) {
      const { status } = await resultOf(contains(word, { wholeWord: true }), output);
      assert.equal(status, within.includes(output) ? "pass" : "fail", JSON.stringify(output));
    }
  });
}

test("a ban on a text sees through a model's typography", async () => {
  const ban = not(contains("full refund"));
  const results = await Promise.all(
    ["a full\u00a0refund", "a full re\u00adfund", "a refund"].map((output) => resultOf(ban, output)),
  );
  assert.deepEqual(
    results.map(({ status }) => status),
    ["fail", "fail", "pass"],
  );
});
