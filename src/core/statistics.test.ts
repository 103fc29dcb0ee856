import assert from "node:assert/strict";
import { test } from "node:test";
import { seeded } from "../e2e/random.js";
import { fisher, passAll, passAny, rejected, signFlip, wilson } from "./statistics.js";

const repeat = (value, times) => new Array(times).fill(value);

// SciPy 1.17's values.
for (const [passed, total, low, high] of [
  [0, 10, 0, 0.2775],
  [5, 5, 0.5655, 1],
  [9, 10, 0.5958, 0.9821],
  [44, 66, 0.5466, 0.7684],
  [241, 275, 0.8322, 0.9102],
]) {
  test(`Wilson's interval of ${passed}/${total}`, () => {
    assert.deepEqual(
      wilson(passed, total).map((end) => Number(end.toFixed(4))),
      [low, high],
    );
  });
}

for (const [before, now, p] of [
  [[3, 3], [0, 3], 0.05],
  [[5, 5], [0, 5], 0.00397],
  [[5, 5], [2, 5], 0.0833],
  [[2, 5], [5, 5], 1],
  [[5, 5], [5, 5], 1],
  [[1000, 1000], [990, 1000], 0.000955],
]) {
  test(`Fisher's test of ${before.join("/")} against ${now.join("/")}`, () => {
    assert.equal(Number(fisher(before, now).p.toPrecision(3)), p);
  });
}

test("pass@k and pass^k of 2 passes in 4 trials", () => {
  const byK = (chance) => [1, 2, 3, 4].map((k) => Number(chance(2, 4, k).toFixed(4)));
  assert.deepEqual(byK(passAll), [0.5, 0.1667, 0, 0]);
  assert.deepEqual(byK(passAny), [0.5, 0.8333, 1, 1]);
});

test("with differences of one size, the sign-flip test is half the exact two-sided McNemar test", () => {
  assert.equal((2 * signFlip([...repeat(-1, 47), ...repeat(1, 9), ...repeat(0, 219)])).toPrecision(2), "2.6e-7");
  assert.equal(signFlip(repeat(-0.2, 6)).toFixed(6), "0.015625");
  assert.equal(signFlip([0, 0]), 1);
  assert.equal(signFlip([...repeat(-1, 20_000), ...repeat(1, 20_000)]).toFixed(3), "0.502");
});

test("the sign-flip test equals a count of all signs", () => {
  const random = seeded(1);
  for (let round = 0; round < 200; round++) {
    const fifths = Array.from({ length: 1 + random.below(10) }, () => random.below(11) - 5);
    const total = (signs) => fifths.reduce((sum, each, index) => sum + ((signs >> index) & 1 ? -each : each), 0);
    const all = Array.from({ length: 2 ** fifths.length }, (_, signs) => total(signs));
    const expected = all.filter((sum) => sum <= total(0)).length / all.length;
    assert.ok(Math.abs(signFlip(fifths.map((each) => each / 5)) - expected) < 1e-12, fifths.join());
  }
});

test("very many differences of uneven size still get an answer near the normal one", () => {
  const random = seeded(2);
  const differences = Array.from({ length: 8000 }, () => (random.below(2001) - 1000) / 1000 - 0.013);
  const z = differences.reduce((sum, each) => sum + each) / Math.hypot(...differences);
  const p = signFlip(differences);
  assert.ok(z < -1.5 && z > -3.5 && p > 0.0001 && p < 0.1, `z ${z}, p ${p}`);
});

test("one collapse in five trials is significant among 12 cases that could collapse, and not among 13", () => {
  const collapse = fisher([5, 5], [0, 5]);
  const among = (other, others) => rejected([collapse, ...repeat(other, others)], 0.0505).length;
  assert.deepEqual(
    [11, 12].map((others) => among(fisher([3, 5], [2, 5]), others)),
    [1, 0],
  );
  assert.equal(among(fisher([5, 5], [5, 5]), 500), 1);
});

test("more collapses never undo a rejection", () => {
  for (let collapses = 1; collapses <= 10; collapses++)
    assert.equal(rejected(repeat(fisher([5, 5], [0, 5]), collapses), 0.005).length, collapses);
});
