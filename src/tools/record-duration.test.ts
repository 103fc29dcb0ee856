import assert from "node:assert/strict";
import { test } from "node:test";
import { secondsFor } from "./record-duration.js";

const priceOf = (source, file = "a.test.js") => secondsFor(source, [file], { secondsPerMutant: 1 });

for (const idle of [
  "  // a note",
  "/**\n * A note.\n */",
  "  /*\n    A licence.\n  */",
  'import a from "a";',
  "  });",
]) {
  test(`${JSON.stringify(idle)} adds nothing to the estimate`, () =>
    assert.equal(priceOf(`${idle}\n  a += 1;`), priceOf("a += 1;")));
}

test("code adds to the estimate, and more so with JSX in its tests", () => {
  assert.ok(priceOf("a += 1;") > priceOf(""));
  assert.ok(priceOf("a += 1;", "a.test.tsx") > priceOf("a += 1;"));
});
