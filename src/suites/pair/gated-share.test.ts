import assert from "node:assert/strict";
import { test } from "node:test";
import { gatedShareNotes } from "./gated-share.js";

const left = (as, ...paths) => paths.map((path) => ({ path, as }));

test("excluded sources and other languages lower the share, and comments, brackets and examples do not", () => {
  const texts = { "a.js": "// A note.\nif (a) {\n  b();\n}\n", "b.js": "b();\n", "c.py": "# A note.\nc()\n" };
  const leftOut = [
    ...left("excluded by the suite", "b.js"),
    ...left("another language", "c.py"),
    ...left("example", "demo.js", "web/examples/a/1.js", "web/examples/b/2.js", "web/examples/3.js"),
    ...left("story", "a.stories.js", "b.stories.js"),
  ];
  assert.deepEqual(
    gatedShareNotes({ sources: ["a.js"], tests: [], leftOut }, (path) => texts[path]),
    [
      "gated: 1 of 3 source files, 50% of the production lines",
      'not gated, because of the suite\'s "include" or "exclude": b.js',
      "not gated, because a suite takes one language: c.py",
      "left out as not production code: 4 examples (demo.js, web/examples/), 2 stories (a.stories.js, b.stories.js)",
    ],
  );
});
