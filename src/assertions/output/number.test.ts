import assert from "node:assert/strict";
import { test } from "node:test";
import { resultOf } from "../../e2e/support/verdicts.js";
import { numbersIn } from "../../formats/numbers.js";
import { not } from "./combine.js";
import { number } from "./number.js";
import { outputOf } from "./output.js";

for (const [values, ...texts] of [
  [[1234.5], "$1,234.50", "1.234,50 €", "1 234,5", "CHF 1'234.50", "It is 1234.5.", "1,234.5,", "合计1234.5元"],
  [[-5], "-5", "−5 °C", "-$5", "$-5", "(-5)", "minus 5", "It is –5", "-US$5"],
  [[5], "- 5", "+5", "5%", "5kg", "5 m²", "Rs.5", "A17 or INV-42: 5", "v1.2: 5", "**5**"],
  [[1234], "1,234", "1 234", "1.234e3", "1.234k"],
  [[1.234], "1.234"],
  [[0.125], "0,125", ".125", "0.125"],
  [[12.5], "12,5"],
  [[1234567], "1,234,567", "1.234.567", "12,34,567"],
  [[1200000], "1.2 million", "$1.2M", "120万円"],
  [[3, 5], "3-5", "3 - 5", "3%-5%", "3, 5"],
  [[Number.NaN], "1.2.3", "1,2,3", "5½", "1,23.4"],
  [[], "five", ""],
]) {
  test(`reads ${texts.join(" | ")}`, () => {
    for (const text of texts) assert.deepEqual([text, numbersIn(text).flatMap((each) => each.values)], [text, values]);
  });
}

for (const [rules, passing, failing] of [
  [{ value: 42 }, ["42", "42.0, yes 42", 42], ["41, 42 or 43", "2 make 42", "-42", "420", "4.2", "42k", "none"]],
  [{ value: "1.234,50" }, ["$1,234.50"], ["1.23450"]],
  [{ value: 1234, decimal: "," }, ["1.234", "1,234.00"], ["1,234"]],
  [{ value: 0.7, within: 0.1 }, ["0.8", "0.6"], ["0.81"]],
  [{ value: -200, within: "1%" }, ["-202"], ["-203", "200"]],
  [{ min: 3, max: 5 }, ["3 to 5 days"], ["3 to 6 days", "1.2.3"]],
  [{ max: 0 }, ["0", "-1"], ["1"]],
  [
    { value: 5, unit: "$" },
    ["2 cost $5", "Item 2: $5", "2 cost 5 $"],
    ["5 cost $2", "$5, not $6", "$4-5", "5 €", "$5 or -$5"],
  ],
  [{ value: 5, unit: "days" }, ["Order 7: **5** Days"], ["3 to 5 days", "5 daysx"]],
  [{ value: 5, after: "total" }, ["Subtotal 4. Total: 5 for 2"], ["Total 5. Total 6", "Total: 5 or 6", "5 in total"]],
  [{ value: 5, which: "last" }, ["2 + 3 = 5"], ["5 + 1 = 6", "3, 4, 5", "4:05"]],
  [{ value: 5, which: "first" }, ["5, since 2 + 3"], ["5/6"]],
]) {
  test(`number(${JSON.stringify(rules)})`, () => {
    for (const text of passing) assert.equal(number(rules).check(outputOf(text)).status, "pass", text);
    for (const text of failing) assert.equal(number(rules).check(outputOf(text)).status, "fail", text);
  });
}

test("a failure says how to choose, and quotes no number", () => {
  assert.equal(
    number({ value: 42 }).check(outputOf("17 make 42")).message,
    "one of 2 numbers is too low. To choose among them, give unit, after or which",
  );
});

test("a rounded integer is no pass", () => {
  assert.equal(number({ value: "9007199254740992" }).check(outputOf("9007199254740993")).status, "unevaluable");
});

test("rules that check nothing or contradict each other are bad input", () => {
  for (const [rules, message] of [
    [{}, /either value, or min or max/],
    [{ value: 1, max: 2 }, /either value/],
    [{ min: 2, max: 1 }, /above max/],
    [{ min: 2, within: 1 }, /goes with value/],
    [{ value: "3 or 4" }, /value must be one number/],
    [{ value: 1, within: -1 }, /negative/],
  ])
    assert.throws(() => number(rules), message);
});

for (const [assertion, output, status] of [
  [number({ min: 1, max: 5 }), "I do not know [1].", "fail"],
  [number({ value: 5 }), "It takes 5 days [1, 2].", "pass"],
  [number({ value: 5 }), "[5]", "pass"],
  [not(number({ min: 100 })), "In 5 days you get 500 back.", "fail"],
  [not(number({ min: 100 })), "In 5 days you get 50 back.", "pass"],
]) {
  test(`${assertion.id} on "${output}" gives ${status}`, async () => {
    assert.equal((await resultOf(assertion, output)).status, status);
  });
}
