// For tests of detectors. In a sample, what must be found stands between « and ».
import assert from "node:assert/strict";
import { findSpans } from "../../core/redaction/spans.js";

/** Checks that the detectors find just the marked parts, as that type. Several may find the same part. */
export function assertFinds(detectors, type, samples) {
  for (const sample of samples) {
    const text = sample.replace(/[«»]/g, "");
    const spans = findSpans(text, detectors).sort((a, b) => a.start - b.start || b.end - a.end);
    const widest = spans.filter((span, index) => spans.slice(0, index).every(({ end }) => end < span.end));
    const expected = Array.from(sample.matchAll(/«([^»]*)»/g), ([, part]) => [type, part]);
    assert.deepEqual(
      widest.map((span) => [span.type, text.slice(span.start, span.end)]),
      expected,
      sample,
    );
  }
}

/** The type of the first detector that takes a JSON value by its key. */
export const typeUnder = (detectors, key, value) =>
  detectors.find(({ member, unless }) => member?.(key, value) && !unless?.(value, `${key}: "`, ""))?.type;
