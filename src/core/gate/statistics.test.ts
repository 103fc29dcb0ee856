import assert from "node:assert/strict";
import { test } from "node:test";
import { mean, passAll, passAny, signFlip, significantTests, sum, wilson } from "./statistics.js";
import { testTotal } from "./stratified.js";

const fisher = (before, now) => testTotal([{ before, now }]);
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
  assert.equal(signFlip([...repeat(-1, 600), ...repeat(1, 600)]).toFixed(4), "0.5115");
});

test("one collapse in five trials is significant among 12 cases that could collapse, and not among 13", () => {
  const collapse = fisher([5, 5], [0, 5]);
  const among = (other, others) => significantTests([collapse, ...repeat(other, others)], 0.0505).length;
  assert.deepEqual(
    [11, 12].map((others) => among(fisher([3, 5], [2, 5]), others)),
    [1, 0],
  );
  assert.equal(among(fisher([5, 5], [5, 5]), 500), 1);
});

test("more collapses never undo a rejection", () => {
  for (let collapses = 1; collapses <= 10; collapses++)
    assert.equal(significantTests(repeat(fisher([5, 5], [0, 5]), collapses), 0.005).length, collapses);
});

const digits = (value) => Number(value.toPrecision(9));

test("a sum and a mean", () => assert.deepEqual([sum([]), sum([1, 2, 6]), mean([1, 2, 6])], [0, 9, 3]));

test("Wilson's interval ends at exactly 0 with no pass, and at exactly 1 with no failure", () => {
  const totals = Array.from({ length: 30 }, (_, at) => at + 1);
  assert.deepEqual(
    totals.map((total) => [wilson(0, total)[0], wilson(total, total)[1]]),
    repeat([0, 1], 30),
  );
});

test("pass^k is exactly 0 with fewer than k passes", () => assert.equal(passAll(1, 5, 3), 0));

// Sums of hypergeometric terms.
for (const [before, now, p, least] of [
  [[3, 5], [2, 5], 126 / 252, 1 / 252],
  [[4, 5], [3, 5], 60 / 120, 10 / 120],
  [[2, 6], [1, 4], 80 / 120, 20 / 120],
  [[6, 7], [1, 3], 22 / 120, 1 / 120],
  [[1, 2], [2, 8], 64 / 120, 8 / 120],
  [[1, 9], [0, 1], 0.9, 0.9],
  [[0, 4], [0, 4], 1, 1],
]) {
  test(`${before.join("/")} against ${now.join("/")} has its exact p, and the least that its totals allow`, () => {
    const found = fisher(before, now);
    assert.deepEqual([found.p, found.least].map(digits), [p, least].map(digits));
  });
}

test("Fisher's test of large counts overflows nothing", () => {
  assert.equal(fisher([600, 1200], [600, 1200]).p.toFixed(4), "0.5163");
});

// At 0.5 the level is 0.25. A test is its p, and the least that it could have given.
for (const [name, tests, expected] of [
  ["no tests reject nothing", [], []],
  ["a lone test rejects at the level", [[0.25, 0]], [0.25]],
  ["a lone test does not reject above it", [[0.26, 0]], []],
  [
    "the smallest of two is held to half the level",
    [
      [1, 0],
      [0.125, 0],
    ],
    [0.125],
  ],
  [
    "the smallest of two does not reject above that",
    [
      [1, 0],
      [0.13, 0],
    ],
    [],
  ],
  [
    "a larger p that rejects takes the smaller along",
    [
      [0.25, 0],
      [0.2, 0],
    ],
    [0.2, 0.25],
  ],
  [
    "a larger p that does not reject stays out",
    [
      [0.3, 0],
      [0.1, 0],
    ],
    [0.1],
  ],
  [
    "a test that could not give so small a p does not count",
    [
      [1, 0.21],
      [0.2, 0.2],
    ],
    [0.2],
  ],
  [
    "one that could but for rounding counts",
    [
      [1, 0.2 + 1e-12],
      [0.2, 0.2],
    ],
    [],
  ],
  [
    "tests count in whatever order they come",
    [
      [1, 1],
      [0.2, 0],
      [1, 0],
    ],
    [],
  ],
]) {
  test(name, () => {
    const found = significantTests(
      tests.map(([p, least]) => ({ p, least })),
      0.5,
    );
    assert.deepEqual(
      found.map(({ p }) => p),
      expected,
    );
  });
}

// Counts of the signs that give a sum as low.
for (const [differences, p] of [
  [[], 1],
  [[-1e-9], 1],
  [[-2e-9], 1 / 2],
  [[1], 1],
  [[-1, -1, 1, 0], 4 / 8],
  [[-2, 1], 2 / 4],
  [[-1, 2], 3 / 4],
  [[-3, -2, -1], 1 / 8],
  [[3, 2, 1], 1],
  [[-0.1, -0.2, 0.3], 5 / 8],
  [[-5, -4, -3, 2, 1], 5 / 32],
  [[-5, 4, -3, 2, -1], 13 / 32],
  [[-1000, -1e-8], 1 / 4],
  [[-4000, -2000, 5000], 4 / 8],
  [[-0.0001, -0.0001, 0.0002], 5 / 8],
])
  test(`the sign-flip test of [${differences}] gives ${p}`, () => assert.equal(digits(signFlip(differences)), p));

test("sizes that nearly agree count as one only where there are very many", () => {
  const among = (pairs) => signFlip([...repeat(-2520, pairs), ...repeat(2519, pairs)]).toFixed(4);
  assert.deepEqual([among(1), among(65)], ["0.5000", "0.5349"]);
});

test("a chance never passes 1 through rounding", () => {
  const chances = Array.from({ length: 30 }, (_, n) => [signFlip(repeat(1, n + 1)), fisher([0, n + 1], [n, n]).p]);
  assert.deepEqual(
    chances.flat().filter((chance) => chance > 1),
    [],
  );
});
