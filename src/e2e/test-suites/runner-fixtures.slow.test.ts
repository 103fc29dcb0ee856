// Real Stryker and coverage on the fixture of each runner, from `init` on. The shop and vitest have theirs beside this.
import assert from "node:assert/strict";
import { test } from "node:test";
import { resultNamed } from "../support/small-library.js";
import { installed } from "../support/tarball.js";

const FIXTURES = {
  jest: [
    "stryker 9.6.1 jest",
    { "src/Badge.jsx": ["6 of 9", "2 of 2", "1 of 2"], "src/level.ts": ["10 of 12", "4 of 5", "3 of 4"] },
  ],
  // With its own Stryker, whose configuration leaves out strings and would break the run at any score under 100.
  mocha: [
    "stryker 9.6.1 mocha",
    { "src/level.js": ["8 of 10", "4 of 6", "4 of 5"], "src/price.js": ["6 of 7", "3 of 3", "4 of 4"] },
  ],
  jasmine: [
    "stryker 9.6.1 jasmine",
    { "src/level.js": ["10 of 12", "4 of 6", "4 of 5"], "src/price.js": ["6 of 7", "3 of 3", "4 of 4"] },
  ],
  command: [
    "stryker 9.6.1 command",
    { "src/level.js": ["10 of 12", "6 of 8", "4 of 5"], "src/price.js": ["6 of 7", "3 of 3", "4 of 4"] },
  ],
};
const LEVEL_TEST = {
  jest: "test/level.test.ts",
  mocha: "test/level.test.js",
  jasmine: "spec/levelSpec.js",
  command: "test/level.js",
};
const FURTHER_INPUT = {
  jest: ["babel.config.json", '"element"', '"other"', "tests-pass"],
  mocha: ["stryker.config.mjs", "StringLiteral", "Regex", "mutation-score"],
  jasmine: ["spec/setup/limits.js", "5", "6", "tests-pass"],
  command: ["package.json", "\"tape '", "\"TZ=UTC tape '", "tests-pass"],
};

for (const [fixture, [basis, expected]] of Object.entries(FIXTURES)) {
  test(`${fixture}: the counts, its further inputs, and a failing test beside a sound pair`, async (t) => {
    const p = await installed(t, {}, { fixture });
    await p.expect(0, "init");
    // This fixture's other spec executes level.js too, which must not count where the pairs are listed.
    const listed = { "src/level.js": "spec/levelSpec.js", "src/price.js": "spec/priceSpec.js" };
    if (fixture === "jasmine") p.edit("unit.suite.json", '"auto"', JSON.stringify(listed));
    const { stderr } = await p.expect(0, "record");
    if (fixture === "mocha") assert.doesNotMatch(stderr, /Installing @stryker/);
    await p.expect(0, "run --update-baseline");
    const report = await p.report(0);
    const counts = (source) =>
      report.results
        .filter((result) => result.case === source && /^(?:mutation|coverage)/.test(result.assertion))
        .map(({ message }) => /^\d+ of \d+/.exec(message)[0]);
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((source) => [source, counts(source)])), expected);
    assert.equal(resultNamed(report, "mutation-score").basis, basis);

    const [file, from, to, first] = FURTHER_INPUT[fixture];
    p.edit(file, from, to);
    assert.equal((await p.report(3)).results.find(({ cause }) => cause === "stale").assertion, first);
    p.edit(file, to, from);

    if (fixture === "jest") {
      // ts-jest checks types.
      p.edit("src/level.ts", ": number", ": string");
      assert.match((await p.expect(3, "run")).stdout, /src\/level\.ts changed/);
      p.edit("src/level.ts", ": string", ": number");
    }

    p.edit(LEVEL_TEST[fixture], '"fine"', '"good"');
    assert.match((await p.expect(0, "record")).stdout, /Recorded 1 call/);
    const broken = (await p.report(1)).results.filter(({ cause }) => cause);
    assert.match(broken[0].message, /1 test failed: ".*is low under five"/);
    assert.deepEqual([...new Set(broken.map((result) => result.case.replace(/\.\w+$/, "")))], ["src/level"]);
  });
}

test("mocha: an error after the last test fails, an open timer does not hang, and a test that mocha would not run is none", async (t) => {
  const p = await installed(t, {}, { fixture: "mocha" });
  const suite = { name: "unit", pairs: "auto", include: "src/level.js", mutation: false, coverage: false };
  const tests = p.read("test/level.test.js");
  for (const [ending, expected] of [
    ['setTimeout(() => { throw new Error("late"); }, 200)', /^fail .*an unhandled error after the last test/],
    ['setTimeout(() => Promise.reject(new Error("late")), 200)', /^fail .*an unhandled error after the last test/],
    ["setInterval(() => {}, 100)", /^pass/],
  ]) {
    p.write({ "unit.suite.json": suite, "test/level.test.js": `${tests}\nafter(() => { ${ending}; });\n` });
    await p.expect(0, "record");
    const { status, message } = resultNamed(JSON.parse((await p.cli("run --format json")).stdout), "tests-pass");
    assert.match(`${status} ${message}`, expected);
  }
  p.write({ "spec/level.test.js": p.read("test/level.test.js") });
  p.remove("test/level.test.js");
  assert.match((await p.expect(2, "run")).stderr, /has no source with a test/);
});
