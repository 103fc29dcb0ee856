// How real Stryker runs are shared and repeated.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/project.js";
import { resultNamed } from "../support/small-library.js";

const testOf = (name, body, more = "") =>
  `const assert = require("node:assert"), fs = require("node:fs"); const { f } = require("../src/${name}.js");\n${more}\nrequire("node:test").test("${name}", () => { ${body}; });`;
const scores = (report) =>
  report.results
    .filter(({ assertion }) => assertion === "mutation-score")
    .map(({ message }) => /^\d+ of \d+/.exec(message)?.[0] ?? message);

test("pairs share a start of Stryker, with the results that each gets alone", async (t) => {
  const logs = 'if (process.cwd().includes("sandbox")) fs.appendFileSync(process.env.LOG, process.cwd() + "\\n");';
  const p = project(t, {
    "package.json": {},
    "src/a.js": "exports.f = (n) => n + 1;",
    "src/b.js": "exports.f = (n) => n * 2;",
    "src/c.js": "exports.f = (n) => n - 1;",
    "test/a.test.js": testOf("a", "assert.equal(f(1), 2)", logs),
    "test/b.test.js": testOf("b", "assert.equal(f(3), 6)", logs),
    "test/c.test.js": testOf("c", "assert.notEqual(f(1), undefined)", logs),
    "unit.suite.json": { name: "unit", pairs: "auto", advisory: ["heuristic"], thresholds: { mutation: 0 } },
  });
  p.env = { LOG: p.path("starts") };
  const starts = () => new Set(p.read("starts").trim().split("\n")).size;
  await p.expect(0, "record");
  assert.equal(starts(), 1);
  const together = p.store();
  await p.expect(0, "record --force --case src/c.js");
  assert.deepEqual([p.store(), starts()], [together, 2]);

  // By a path that no import shows, b's test would kill the mutant that c's own lets through.
  p.edit(
    "test/b.test.js",
    "assert.equal",
    'assert.equal(require(["..", "src", "C".toLowerCase()].join("/")).f(1), 0); assert.equal',
  );
  await p.expect(0, "record --force");
  assert.deepEqual(scores(await p.report(0)), ["2 of 2", "2 of 2", "1 of 2"]);
});

test("a mutant that times out once is tried again, and one that hangs counts as detected", async (t) => {
  // Every mutant stalls in Stryker's first copy of the project, as on a machine that is busy for a while.
  const stall = `if (process.cwd().includes("sandbox") && !fs.existsSync(process.env.MARK)) fs.writeFileSync(process.env.MARK, process.cwd());
if (process.env.__STRYKER_ACTIVE_MUTANT__ && fs.readFileSync(process.env.MARK, "utf8") === process.cwd()) for (;;);`;
  const p = project(t, {
    "package.json": {},
    "src/a.js": "exports.f = (n) => n + 1;\nexports.g = (n) => n * 1;",
    "test/a.test.js": testOf(
      "a",
      'assert.notEqual(f(1), undefined); while (f(1) === 0 && process.hrtime()) for (;;); require("../src/a.js").g(1)',
      stall,
    ),
    "stryker.conf.json": { timeoutMS: 200 },
    "unit.suite.json": { name: "unit", pairs: "auto", advisory: ["heuristic"], thresholds: { mutation: 0 } },
  });
  assert.match((await p.expect(0, "record", { MARK: p.path("mark") })).stderr, /trying 4 timed-out mutants again/);
  const { findings, message } = resultNamed(await p.report(0), "mutation-score");
  assert.match(message, /^2 of 4/);
  assert.deepEqual(
    findings.map(({ line }) => line),
    [2, 2],
  );
});

test("a pin that this Node cannot run says so, and keeps the recording", {
  skip: !process.version.startsWith("v20."),
}, async (t) => {
  const p = project(t, {}, { fixture: "shop" });
  p.write({ "unit.suite.json": { ...JSON.parse(p.read("unit.suite.json")), mutation: { stryker: "10" } } });
  assert.match((await p.expect(3, "record --only mutation")).stdout, /Stryker 10\.0\.0 needs Node 22/);
  await p.expect(0, "run");
});
