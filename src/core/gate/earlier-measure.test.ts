import assert from "node:assert/strict";
import { test } from "node:test";
import { byEarlierMeasure } from "./earlier-measure.js";

const [old, added] = [{ id: "old" }, { id: "added", wider: true }];
const NOW = { hash: "h", status: "fail", score: 0.2, basis: "wide" };

test("an entry of the earlier basis gets the earlier verdict, without the findings that it did not look for", () => {
  const narrower = { status: "pass", score: 1, basis: "narrow" };
  assert.deepEqual(byEarlierMeasure({ basis: "narrow" }, { ...NOW, narrower, findings: [old, added] }), {
    hash: "h",
    ...narrower,
    findings: [old],
  });
  assert.deepEqual(byEarlierMeasure({}, { ...NOW, narrower: { status: "pass" } }), {
    hash: "h",
    status: "pass",
    findings: [],
  });
});

test("any other entry is compared with today's verdict", () => {
  assert.equal(byEarlierMeasure({ basis: "wide" }, { ...NOW, narrower: { status: "pass" } }), undefined);
  assert.equal(byEarlierMeasure({}, NOW), undefined);
  assert.equal(byEarlierMeasure({}, { status: "unevaluable", narrower: { status: "pass" } }), undefined);
});
