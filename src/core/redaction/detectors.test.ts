import assert from "node:assert/strict";
import { test } from "node:test";
import { atRevision, PERSONAL_DETECTORS, SECRET_DETECTORS } from "./detectors.js";
import { findSpans } from "./spans.js";

const ALL = [...SECRET_DETECTORS, ...PERSONAL_DETECTORS];

test("every pattern is global, or a search would not end", () => {
  assert.deepEqual(
    ALL.filter(({ pattern }) => !pattern.global),
    [],
  );
});

test("the two halves of the table have their own markers", () => {
  const types = (detectors) => [...new Set(detectors.map(({ type }) => type))].sort();
  assert.deepEqual(types(SECRET_DETECTORS), ["credential", "key", "private-key", "token"]);
  assert.deepEqual(types(PERSONAL_DETECTORS), ["card", "email", "iban", "id-number", "phone", "ssn"]);
});

test("the first revision has no later detector, and lets nothing go", () => {
  const typesAt = (revision) =>
    findSpans("x@self.weight GB82WEST12345698765432", atRevision(revision, ALL)).map(({ type }) => type);
  assert.deepEqual([typesAt(1), typesAt(2)], [["email"], ["iban"]]);
});
