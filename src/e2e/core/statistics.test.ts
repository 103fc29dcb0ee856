import assert from "node:assert/strict";
import { test } from "node:test";
import { signFlip } from "../../core/gate/statistics.js";
import { seeded } from "../support/random.js";

const repeat = (value, times) => new Array(times).fill(value);

test("40,000 differences of one size overflow nothing", () => {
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
