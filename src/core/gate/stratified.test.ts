import assert from "node:assert/strict";
import { test } from "node:test";
import { testLosses, testTotal } from "./stratified.js";

const tally = (letters) => [letters.split("P").length - 1, letters.length];
const cases = (length, before, now) => new Array(length).fill({ before: tally(before), now: tally(now) });
const digits = ({ p, least }) => [p, least].map((value) => Number(value.toPrecision(6)));

for (const [name, strata, p, least] of [
  ["no cases", [], 1, 1],
  ["steady cases", cases(3, "PPP", "PPP"), 1, 1],
  ["one steady case that collapses", [...cases(1, "PPP", "FFF"), ...cases(19, "PPP", "PPP")], 0.05, 0.05],
  ["two that collapse", cases(2, "PPP", "FFF"), 0.0025, 0.0025],
  ["a gain", cases(1, "FFF", "PPP"), 1, 0.05],
  ["one trial, five flips", cases(5, "P", "F"), 1 / 32, 1 / 32],
  ["one trial, three flips and a gain", [...cases(3, "P", "F"), ...cases(1, "F", "P")], 5 / 16, 1 / 16],
  ["a collapse beside a flaky case", [...cases(1, "PPP", "FFF"), ...cases(1, "PPF", "PPF")], 0.13, 0.01],
  ["more trials than the baseline had", cases(2, "P", "FFF"), 1 / 16, 1 / 16],
]) {
  test(`the total of ${name} has p = ${p}`, () => assert.deepEqual(digits(testTotal(strata)), [p, least]));
}

test("with one trial the test is half the exact two-sided McNemar test", () =>
  assert.equal((2 * testTotal([...cases(47, "P", "F"), ...cases(9, "F", "P")]).p).toPrecision(2), "2.6e-7"));

test("many cases keep their exact p when the unlikely totals are dropped", () => {
  assert.equal(testTotal([...cases(600, "P", "F"), ...cases(600, "F", "P")]).p.toFixed(4), "0.5115");
  assert.equal(testTotal(cases(200, "F", "P")).p.toFixed(9), "1.000000000");
  assert.equal(testTotal(cases(200, "P", "F")).p, 2 ** -200);
  assert.equal(
    testTotal([...cases(89, "P", "F"), ...cases(1, "F", "P")]).p.toPrecision(4),
    (91 * 2 ** -90).toPrecision(4),
  );
});

test("a p-value never passes 1 through rounding", () => {
  const all = Array.from({ length: 30 }, (_, n) => testTotal(cases(n + 1, "FFF", "PPP")).p);
  assert.deepEqual(
    all.filter((p) => p > 1),
    [],
  );
});

// Of three passes in six trials, the new recording gets none in 5% of the deals and one in 45%. They count 4 and 1.
for (const [name, strata, p] of [
  ["a collapse", cases(1, "PPP", "FFF"), 0.05],
  ["a small drop", cases(1, "PPF", "PFF"), 0.5],
  ["a collapse and a gain", [...cases(1, "PPP", "FFF"), ...cases(1, "FFF", "PPP")], 0.0975],
  ["a collapse and a small drop", [...cases(1, "PPP", "FFF"), ...cases(1, "PPF", "PFF")], 0.0475],
  ["a gain alone", cases(1, "PFF", "PPF"), 1],
]) {
  test(`the losses of ${name} have p = ${p}`, () => assert.equal(digits(testLosses(strata))[0], p));
}

test("ten collapses are significant beside ten cases that were fixed", () => {
  const strata = [...cases(10, "PPP", "FFF"), ...cases(10, "FFF", "PPP")];
  assert.deepEqual([testTotal(strata).p > 0.5, testLosses(strata).p < 1e-5], [true, true]);
});

test("a total too unlikely to be kept gets the least p that the trials allow", () =>
  assert.equal(testTotal([...cases(199, "P", "F"), ...cases(1, "F", "P")]).p, 2 ** -200));

test("a case counts for at most 20 halvings, so steeper drops than that are not told apart", () => {
  // The p of going from 14 of 15 to 1 of 15 takes 19 halvings, and that of 17 of 19 to 2 of 19 takes 20.
  const lossOf = (passes, total) => testLosses([{ before: [total - passes, total], now: [passes, total] }]).p;
  assert.deepEqual([lossOf(1, 15) > lossOf(0, 15), lossOf(2, 19) === lossOf(0, 19)], [true, true]);
});
