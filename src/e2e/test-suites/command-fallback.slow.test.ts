// Set-ups that Stryker's plugins cannot run, so that its command runner stands in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { installed } from "../support/tarball.js";

const SOURCE = "export const next = (n) => n + 1;\n";
const weak = (from) => `import { next } from "${from}";\nit("runs", () => expect(next(1)).toBeDefined());`;
const strong = (from) => `import { next } from "${from}";\nit("adds", () => expect(next(1)).toBe(2));`;

const SET_UPS = {
  "jasmine@3.99.0": { "spec/support/jasmine.json": { jsLoader: "import" } },
  "jasmine@5.13.0": {
    "spec/support/jasmine.json": { spec_dir: "spec", helpers: ["reporters.js"] },
    "spec/reporters.js": "jasmine.getEnv().clearReporters();",
  },
  "vitest@1.6.1": { "vitest.config.js": 'export default { test: { globals: true, include: ["**/spec/*.js"] } };' },
};

for (const [runner, files] of Object.entries(SET_UPS)) {
  test(`${runner}: only the pair's own tests count`, async (t) => {
    const p = await installed(
      t,
      {
        "package.json": { type: "module", scripts: { test: runner.split("@")[0] } },
        "next.js": SOURCE,
        "spec/next.js": weak("../next.js"),
        "more/spec/next.js": strong("../../next.js"),
        "unit.suite.json": { name: "unit", pairs: { "next.js": "spec/next.js" }, coverage: false },
        ...files,
      },
      { packages: [runner] },
    );
    await p.expect(0, "record");
    const [passes, mutation] = (await p.report(1)).results;
    assert.equal(passes.status, "pass");
    assert.match(mutation.message, /^1 of 2 mutants/);
    assert.match(mutation.basis, /command/);
  });
}
