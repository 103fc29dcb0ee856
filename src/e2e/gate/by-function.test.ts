import assert from "node:assert/strict";
import { test } from "node:test";
import { weakenedSince } from "../../core/gate/since-base.js";
import { keyText } from "../../core/result.js";
import { gitProject } from "../support/git-project.js";
import { madeProject, testText } from "./made-facts.js";

const MUTANTS = "mutation-score";
const LINES = "coverage(lines)";
const BRANCHES = "coverage(branches)";
const both = (id) => [`${id} ${MUTANTS}`, `${id} ${LINES}`];
const many = (prefix, n) => Array.from({ length: n }, (_, index) => `${prefix}${index}`).join(" ");
const only = (source, more = {}) => ({ sources: { "a.js": source }, tests: { "t.test.js": {} }, ...more });
const BIG = { big: many("l", 60) };
const FOCUSED = { text: testText("test.only") };
const BOTH_OFF = { suite: { mutation: false, coverage: false } };
const TWO = { "a.js": { f: "a b" }, "b.js": { g: "c d" } };
const MOVING = { sources: { "a.js": { f: "a b", g: "c d ?e" } }, tests: { "f.test.js": {}, "g.test.js": {} } };

const CHANGES = [
  [
    "one of two feature tests behind a facade is deleted",
    { sources: { "index.js": {}, "app.js": { ...BIG, g: "c" } }, tests: { "f.test.js": {}, "g.test.js": {} } },
    { sources: { "index.js": {}, "app.js": { ...BIG, g: "!c" } }, tests: { "f.test.js": {} } },
    both("app.js"),
  ],
  [
    "a function moves to a new file and its test is deleted",
    MOVING,
    { sources: { "a.js": { f: "a b" }, "b.js": { g: "!c !d !e" } }, tests: { "f.test.js": {} } },
    [...both("b.js")],
  ],
  [
    "a function moves with its test",
    MOVING,
    { ...MOVING, sources: { "a.js": { f: "a b" }, "b.js": { g: "c d ?e" } } },
    [],
  ],
  [
    "a function moves, is edited, and loses one mutant",
    MOVING,
    { ...MOVING, sources: { "a.js": { f: "a b" }, "b.js": { g: "?c d ?e x y z" } } },
    [`b.js ${MUTANTS}`],
  ],
  [
    "an untested function moves",
    { sources: { ...TWO, "a.js": { f: "a b", h: "!x !y" } } },
    { sources: { ...TWO, "b.js": { g: "c d", renamed: "!x !y" } } },
    [],
  ],
  [
    "weakly tested lines are extracted to a new file",
    only({ f: "a b -c -d !e" }),
    { ...only({}), sources: { "a.js": { f: "a b call" }, "b.js": { g: "head -c -d !e" } } },
    [],
  ],
  [
    "weakly tested lines are extracted in their file",
    only({ f: "a b -c -d !e" }),
    only({ f: "a b call", g: "head -c -d !e" }),
    [],
  ],
  [
    "extracted lines lose a mutant",
    only({ f: "a b c d" }),
    only({ f: "a b call", g: "head ?c d" }),
    [`a.js ${MUTANTS}`],
  ],
  [
    "lines are extracted to a new file, and one of them is no longer tested",
    only({ f: `a b ${many("l", 9)}` }),
    { ...only({}), sources: { "a.js": { f: "a b call" }, "b.js": { g: `head !${many("l", 9)}` } } },
    both("b.js"),
  ],
  [
    "the same, into a function that was there",
    { sources: { ...TWO, "a.js": { f: `a b ${many("l", 9)}` } } },
    { sources: { "a.js": { f: "a b call" }, "b.js": { g: `c d !${many("l", 9)}` } } },
    both("b.js"),
  ],
  [
    "lines are copied from an edited function, and one of the copies is not tested",
    only({ f: `a ${many("l", 9)}` }),
    { ...only({}), sources: { "a.js": { f: `a b ${many("l", 9)}` }, "b.js": { g: `head !${many("l", 9)}` } } },
    [],
  ],
  [
    "weakly tested lines are copied from an edited function",
    only({ ...BIG, f: "a -c -d -e" }),
    { ...only({}), sources: { "a.js": { ...BIG, f: "a b -c -d -e" }, "b.js": { g: "head -c -d -e" } } },
    [`b.js ${MUTANTS}`],
  ],
  ["a new source has no test", { sources: TWO }, { sources: { ...TWO, "c.js": { h: "!x" } } }, both("c.js")],
  ["a new source is well tested", { sources: TWO }, { sources: { ...TWO, "c.js": { h: "x y" } } }, []],
  ["an untested export joins a large file", only(BIG), only({ ...BIG, h: "!x" }), both("a.js")],
  ["it comes with much tested code", only(BIG), only({ ...BIG, g: many("n", 30), h: "!x" }), both("a.js")],
  [
    "a tested function is deleted, and the score falls through the threshold",
    only({ ...BIG, f: "a !b -c" }),
    only({ f: "a !b -c" }),
    [],
  ],
  [
    "that takes the combined score through its threshold too",
    only({ ...BIG, f: "a !b" }, { suite: { thresholds: { combined: 90 }, tolerance: { combined: 1 } } }),
    only({ f: "a !b" }, { suite: { thresholds: { combined: 90 }, tolerance: { combined: 1 } } }),
    [],
  ],
  [
    "a source is deleted with its test",
    { sources: TWO, tests: { "b.test.js": { of: "b.js" } } },
    { sources: { "a.js": TWO["a.js"] } },
    [],
  ],
  [
    "a source now holds only types",
    { sources: TWO },
    { sources: { "a.js": TWO["a.js"] }, leftOut: [{ path: "b.js", as: "types only" }] },
    [],
  ],
  [
    "a source is excluded",
    { sources: TWO },
    { sources: { "a.js": TWO["a.js"] }, leftOut: [{ path: "b.js", as: "excluded by the suite" }] },
    ["b.js combined-score", `b.js ${BRANCHES}`, `b.js ${LINES}`, `b.js ${MUTANTS}`],
  ],
  ["a new test reveals branches to V8", only({ f: "a:1/1 !b:0/1 !c" }), only({ f: "a:1/1 b:1/1 c:0/3" }), []],
  ["a new test calls an inner function", only({ f: "a:1/1 b" }), only({ f: "a:1/1 b:1/3" }), []],
  ["a branch is no longer taken", only({ f: "a:2/2 b" }), only({ f: "a:1/2 b" }), [`a.js ${BRANCHES}`]],
  ["another tool counts other branches", only({ f: "a:2/2 b" }), only({ f: "a:1/2 b:0/2" }, { tool: "tool 2" }), []],
  ["a mutant is switched off", only(BIG), only({ big: BIG.big.replace("l0", "~l0") }), [`a.js ${MUTANTS}`]],
  ["a small change has one survivor", only({ f: "a b" }), only({ f: "a b ?c" }), []],
  ["a small change has two", only({ ...BIG, f: "a b" }), only({ ...BIG, f: "a b -c" }), [`a.js ${MUTANTS}`]],
  [
    "one line of a function that was never tested is edited",
    only({ ...BIG, f: "!a !b" }),
    only({ ...BIG, f: "!a !c" }),
    [],
  ],
  ["that function grows", only({ ...BIG, f: "!a !b" }), only({ ...BIG, f: "!a !b !c !d" }), both("a.js")],
  [
    "a tolerance allows a lost line",
    only(BIG, { suite: { mutation: false, tolerance: { lines: 2 } } }),
    only({ big: BIG.big.replace("l0", "!l0") }, { suite: { mutation: false, tolerance: { lines: 2 } } }),
    [],
  ],
  ["a deferred function is measured", only({ ...BIG, f: "later a b" }), only({ ...BIG, f: "-a -b" }), []],
  ["a test file gets .only", only(BIG), only(BIG, { tests: { "t.test.js": FOCUSED } }), ["t.test.js no-focused-tests"]],
  [
    "a test file fails",
    only(BIG),
    only(BIG, { tests: { "t.test.js": { fails: ["works"] } } }),
    ["t.test.js tests-pass"],
  ],
  ["a named test is renamed", only(BIG, { tests: { "a.test.js": { of: "a.js" } } }), only(BIG), []],
  [
    "a named test is excluded",
    only(BIG, { tests: { "a.test.js": { of: "a.js" } } }),
    only(BIG, { tests: {}, leftOut: [{ path: "a.test.js", as: "excluded by the suite" }] }),
    ["a.js no-focused-tests", "a.js tests-pass"],
  ],
  [
    "a test is deleted with mutation and coverage off",
    { ...BOTH_OFF, sources: TWO, tests: { "a.test.js": { of: "a.js" }, "t.test.js": {}, "u.test.js": {} } },
    { ...BOTH_OFF, sources: TWO, tests: { "u.test.js": {} } },
    ["a.js no-focused-tests", "a.js tests-pass", "t.test.js no-focused-tests", "t.test.js tests-pass"],
  ],
  [
    "a test with known faults is renamed",
    only(BIG, { tests: { "a.test.js": { ...FOCUSED, of: "a.js", fails: ["works"] } } }),
    only(BIG, { tests: { "t.test.js": { ...FOCUSED, fails: ["works"] } } }),
    [],
  ],
  [
    "it gains another fault on the way",
    only(BIG, { tests: { "a.test.js": { of: "a.js", fails: ["works"] } } }),
    only(BIG, { tests: { "t.test.js": { fails: ["works", "other"] } } }),
    ["t.test.js tests-pass"],
  ],
  [
    "a known fault is copied to a new test file",
    only(BIG, { tests: { "t.test.js": FOCUSED } }),
    only(BIG, { tests: { "t.test.js": FOCUSED, "u.test.js": FOCUSED } }),
    ["u.test.js no-focused-tests"],
  ],
];

const weakenings = (before, { accepted, results, diff }) =>
  weakenedSince({ before, after: accepted, results, diff, lenienciesOf: () => [] }, []).filter(({ minor }) => !minor);

for (const [name, before, after, blocking] of CHANGES) {
  test(`${name}: ${blocking.length > 0 ? "blocks" : "passes"}`, async (t) => {
    const app = madeProject(t);
    await app.accept(before);
    const report = await app.run(after);
    assert.deepEqual([report.blocking, report.exitCode], [blocking, blocking.length > 0 ? 1 : 0]);
    await app.run(after, { update: "tighten" });
    assert.deepEqual((await app.run(after)).blocking, blocking, "tighten changed the verdict");
    await app.run(after, { update: "all" });
    const updated = await app.run(after);
    assert.deepEqual(
      updated.diff.filter(({ change }) => change !== "known"),
      [],
    );
    const listed = weakenings(report.accepted, updated).filter(
      ({ from, change }) => from !== "fail" || change !== "removed",
    );
    assert.deepEqual(listed.map((each) => `${each.case} ${each.assertion}`).sort(), [...blocking].sort());
  });
}

test("the diff says how the changed code did, with its survivors and the test that should have caught them", async (t) => {
  const app = madeProject(t);
  await app.accept(only({ f: "a -b" }));
  const { diff } = await app.run(only({ f: "a -b c ?d" }));
  const { change, changedCode } = diff.find(({ assertion }) => assertion === MUTANTS);
  const shown = changedCode.findings.map(({ line, test, function: name }) => [line, test, name]);
  assert.deepEqual(
    [change, changedCode.sound, changedCode.total, shown],
    ["fixed", 3, 4, [[4, "closest.test.js", "f"]]],
  );
});

test("a moved function is followed in a run of one case, and after an update of the case that it left", async (t) => {
  const app = madeProject(t);
  await app.accept(MOVING);
  const after = { ...MOVING, sources: { "a.js": { f: "a b" }, "b.js": { g: "?c d ?e" } } };
  assert.deepEqual((await app.run(after, { only: ["b.js"] })).blocking, [`b.js ${MUTANTS}`]);
  await app.run(after, { only: ["a.js"], update: "all" });
  assert.deepEqual((await app.run(after)).blocking, [`b.js ${MUTANTS}`]);
});

test("tighten takes new, well-tested code, whose mutants can then be lost", async (t) => {
  const app = madeProject(t);
  await app.accept(only(BIG));
  await app.run(only({ ...BIG, g: "a b ?c" }), { update: "tighten" });
  assert.deepEqual((await app.run(only({ ...BIG, g: "?a b ?c" }))).blocking, [`a.js ${MUTANTS}`]);
});

test("--strict blocks on a score that fell through the threshold", async (t) => {
  const app = madeProject(t);
  await app.accept(only({ ...BIG, f: "a -b" }));
  assert.deepEqual((await app.run(only({ f: "a -b" }), { policy: { strict: true } })).blocking, [`a.js ${MUTANTS}`]);
});

for (const [name, after] of [
  ["was measured", { f: "later a b", g: "later c" }],
  ["has been edited", { f: "a b", g: "later d" }],
  ["is new", { f: "a b", g: "later c", h: "later e" }],
]) {
  test(`a deferred function that ${name} is never green, and cannot be accepted`, async (t) => {
    const app = madeProject(t);
    await app.accept(only({ f: "a b", g: "later c" }));
    assert.equal((await app.run(only({ f: "a b", g: "later c" }))).exitCode, 0);
    await app.run(only(after), { update: "all" });
    assert.equal((await app.run(only(after))).exitCode, 3);
  });
}

async function branches(t, base, ours, theirs) {
  const app = madeProject(t);
  app.write({ ".gitignore": "*.js\n" });
  await app.accept(only(base));
  app.git("checkout --quiet -b theirs");
  await app.accept(only(theirs));
  app.git("checkout --quiet main");
  await app.accept(only(ours));
  return app;
}

test("two branches that edit neighbouring functions of one source merge with no conflict", async (t) => {
  const [f, g] = ["a:1/2 x y", "b:2/2 ?z"];
  const app = await branches(t, { f: "a:1/2", g: "-b:1/2" }, { f, g: "-b:1/2" }, { f: "a:1/2", g });
  app.git("merge --quiet theirs");
  const merged = app.baseline();
  assert.deepEqual((await app.run(only({ f, g }), { update: "all" })).diff, []);
  assert.equal(app.baseline(), merged);
});

test("where two branches add a function at one place, the conflict is resolved with the items of both", async (t) => {
  const app = await branches(t, { f: "a" }, { f: "a", g: "b c d" }, { f: "a", h: "x y z" });
  app.git("merge --quiet theirs", 1);
  const { diff } = await app.run(only({ f: "a", g: "?b c d", h: "?x y z" }), { update: "tighten" });
  assert.match(diff.find(({ assertion }) => assertion === MUTANTS).message, /^2 mutants that the baseline detected/);
  assert.doesNotMatch(app.baseline(), /<<<</);
});

const RELEASE = {
  isRelease: true,
  sources: { "a.js": { f: `${many("l", 9)} -m:1/1` }, "b.js": { g: "c d" }, "helper.js": { h: "e" } },
  tests: { "a.test.js": { of: "a.js" }, "guess.test.js": { ...FOCUSED, of: "b.js" }, "h.test.js": { of: "helper.js" } },
};
const UPGRADED = {
  sources: { "a.js": { f: `${many("l", 9)} -m:1/4` }, "b.js": { g: "c d" }, "unpaired.js": { u: "!x !y" } },
  tests: {
    "a.test.js": { of: "a.js" },
    "guess.test.js": FOCUSED,
    "h.test.js": {},
    "lone.test.js": { text: testText("test.only", "lone") },
  },
  leftOut: [{ path: "helper.js", as: "test helper" }],
};
const withSource = (path, source) => ({ ...UPGRADED, sources: { ...UPGRADED.sources, [path]: source } });
const withTest = (path, given) => ({ ...UPGRADED, tests: { ...UPGRADED.tests, [path]: given } });
const { f: PAIRED } = UPGRADED.sources["a.js"];

for (const [name, after, blocking] of [
  ["nothing has changed", UPGRADED, []],
  ["a mutant is lost", withSource("a.js", { f: PAIRED.replace("l0", "?l0") }), [`a.js ${MUTANTS}`]],
  ["line coverage falls", withSource("a.js", { f: PAIRED.replace("l0", "!l0") }), both("a.js")],
  ["a paired source gains weak code", withSource("a.js", { f: PAIRED, n: "-p -q" }), [`a.js ${MUTANTS}`]],
  ["a source is new", withSource("new.js", { n: "!p" }), both("new.js")],
  ["an unpaired source is edited", withSource("unpaired.js", { u: "!x !y !z" }), both("unpaired.js")],
  [
    "a test file is new",
    withTest("new.test.js", { text: testText("test.only", "new") }),
    ["new.test.js no-focused-tests"],
  ],
  [
    "an edit to a source breaks a test file that the baseline lacks",
    {
      ...withTest("h.test.js", { fails: ["adds"] }),
      sources: withSource("b.js", { g: "c d e" }).sources,
    },
    ["h.test.js tests-pass"],
  ],
  ["a test file that was paired by a guess is edited", withTest("guess.test.js", { text: `${FOCUSED.text}\n` }), []],
]) {
  test(`against a baseline of the release, ${name}: ${blocking.length > 0 ? "blocks" : "passes"}`, async (t) => {
    const app = madeProject(t);
    await app.run(RELEASE, { update: "all" });
    await app.run(UPGRADED, { only: ["nothing"] });
    app.commit();
    const report = await app.run(after);
    assert.deepEqual([report.blocking, report.exitCode], [blocking, blocking.length > 0 ? 1 : 0]);
    await app.run(after, { update: "all" });
    const listed = weakenings(report.accepted, await app.run(after));
    assert.deepEqual(
      listed.map(keyText).sort(),
      report.diff
        .filter((each) => blocking.includes(`${each.case} ${each.assertion}`))
        .map(keyText)
        .sort(),
    );
  });
}

/** Makes a shallow clone of a repository, as `git clone --depth` does. */
const keepCommits = (app, depth) => app.git(`fetch --quiet --update-shallow --depth=${depth} file://${app.root} main`);

for (const [name, depth, blocking] of [
  ["reaches the baseline's commit excuses only old files", 3, both("new.js")],
  [
    "does not reach it excuses no file",
    1,
    [...both("new.js"), ...both("unpaired.js"), "lone.test.js no-focused-tests"],
  ],
]) {
  test(`against a baseline of the release, a shallow clone that ${name}`, async (t) => {
    const app = madeProject(t);
    app.write({ "README.md": "first" });
    app.commit();
    await app.run(RELEASE, { update: "all" });
    await app.run(UPGRADED, { only: ["nothing"] });
    app.commit();
    const after = withSource("new.js", { n: "!p" });
    await app.run(after);
    app.commit();
    keepCommits(app, depth);
    app.notices.length = 0;
    assert.deepEqual((await app.run(after)).blocking.sort(), blocking.sort());
    assert.equal(/does not reach back to it/.test(app.notices.join()), depth === 1);
  });
}

test('against a baseline of the release with "auto" and no mutation, an edited test may lose no branch', async (t) => {
  const app = madeProject(t);
  const state = (f, title) => ({
    suite: { mutation: false },
    sources: { "a.js": { f } },
    tests: { "a.test.js": { of: "a.js", text: testText("test", title) } },
  });
  await app.accept({ ...state("a:3/3", "works"), isRelease: true });
  assert.deepEqual((await app.run(state("a:3/4", "works"))).blocking, []);
  assert.deepEqual((await app.run(state("a:2/3", "edited"))).blocking, [`a.js ${BRANCHES}`]);
});

test("a weakly tested source that moves to an excluded folder blocks, also in a shallow clone", async (t) => {
  const app = madeProject(t);
  const weak = { g: "c:1/3 !d !e" };
  await app.accept({ sources: { ...TWO, "b.js": weak } });
  const after = {
    sources: { "a.js": TWO["a.js"] },
    leftOut: [{ path: "old/b.js", as: "excluded by the suite", source: weak }],
  };
  const blocking = [`b.js ${BRANCHES}`, `b.js ${LINES}`, `b.js ${MUTANTS}`];
  assert.deepEqual((await app.run(after, { update: "tighten" })).blocking, blocking);
  assert.deepEqual((await app.run(after)).blocking, blocking);
  app.commit();
  keepCommits(app, 1);
  assert.deepEqual((await app.run(after)).blocking, blocking);
});

test("a function that is edited or renamed as it leaves the gate blocks, and a mere namesake does not", async (t) => {
  const app = madeProject(t);
  await app.accept(only({ f: "a b", g: "c d e" }));
  async function blocks(source, rest = {}) {
    const leftOut = [{ path: "old/b.js", as: "excluded by the suite", source }];
    return (await app.run(only({ f: "a b", ...rest }, { leftOut }))).blocking.includes(`a.js ${MUTANTS}`);
  }
  // The file is written with no function in it, so git shows each to be new.
  assert.equal(await blocks({ g: "x y" }), true);
  assert.equal(await blocks({ h: "c d x" }), true);
  assert.equal(await blocks({ h: "c d e" }, { g: "x" }), true);
  assert.equal(await blocks({ h: "c x y" }), false);
  assert.equal(await blocks({ h: "c d e" }, { g: "c d e x" }), false);
  app.commit();
  keepCommits(app, 1);
  assert.equal(await blocks({ g: "c x y" }), true);
  assert.equal(await blocks({ g: "x y" }), false);
});

test("with real coverage, --base wants a reason for a lost line and none for deleted code", async (t) => {
  const source = (name) => `export function ${name}(x) {\n  if (x) {\n    return "${name}";\n  }\n  return 0;\n}\n`;
  const tested = (name, file, ...inputs) =>
    `import assert from "node:assert";\nimport { test } from "node:test";\nimport { ${name} } from "../src/${file}.js";\n` +
    `test("${name}", () => {\n${inputs.map((x) => `  assert.equal(${name}(${x}), ${x ? `"${name}"` : 0});\n`).join("")}});\n`;
  const app = gitProject(t, {
    "package.json": { type: "module", scripts: { test: "node --test" } },
    "unit.suite.json": { name: "unit", pairs: "auto", mutation: false },
    "src/a.js": source("f") + source("g"),
    "src/old.js": source("h"),
    "test/a.test.js": tested("f", "a", 0, 1),
    "test/feature.test.js": tested("g", "a", 0, 1),
    "test/old.test.js": tested("h", "old", 0, 1),
  });
  await app.expect(0, "record");
  await app.expect(0, "run --update-baseline");
  app.commit();
  for (const file of ["src/old.js", "test/old.test.js"]) app.remove(file);
  app.write({ "src/a.js": source("f"), "src/b.js": source("g"), "test/feature.test.js": tested("g", "b", 0) });
  await app.expect(0, "record");
  await app.expect(1, "run --shard 1/1 --case src/b.js");
  const { base } = await app.report(1, "--update-baseline --base main --forbid-weakening");
  assert.deepEqual(new Set(base.weakenings.map((each) => each.case)), new Set(["src/b.js"]));
  await app.expect(0, "run --update-baseline --reason meant --base main --forbid-weakening");
  await app.expect(0, "run --base main --forbid-weakening");
});
