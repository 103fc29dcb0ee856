// Mutation by function, with real Stryker and each real runner.

import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, test } from "node:test";
import { once } from "../../../core/basics/memo.js";
import { project } from "../../../e2e/support/project.js";
import { createFiles } from "../../../host/files.js";
import { nodePorts } from "../../../host/node-ports.js";
import { codeReader } from "../../../suites/pair/reach/code.js";
import { cachedPackages } from "../../tool-cache.js";
import { strykerTools } from "./stryker.js";

const tools = { install: true, notify() {} };
const runners = once(() => cachedPackages(["jasmine@5.12.0", "jest@30.5.2", "mocha@11.8.0", "vitest@4.1.12"], tools));
const lines = (from, to = from) => ({ start: { line: from, column: 1 }, end: { line: to + 1, column: 1 } });
const WHOLE = lines(1, 999);

/** Mutates a project. `regions` are by source, with paths from the root. Each mutant comes back as one line of text. */
async function mutated(p, runner, regions, { home = "", needed = [], watched = [], notify = tools.notify } = {}) {
  const absolute = (files) => files?.map(p.path);
  const short = (file) => relative(p.root, file);
  const requests = Object.entries(regions).map(([source, list]) => ({
    source: p.path(source),
    regions: list.map(({ range = WHOLE, tests, only = {} }) => ({
      range,
      tests: absolute(tests),
      only: Object.fromEntries(Object.entries(only).map(([key, files]) => [key, absolute(files)])),
    })),
  }));
  const tests = [...new Set(requests.flatMap((each) => each.regions.flatMap((region) => region.tests ?? [])))];
  const job = {
    root: p.root,
    home: join(p.root, home),
    tests,
    runner,
    nodeArgs: undefined,
    tools: { ...tools, notify },
  };
  const progress = [];
  const { mutate } = strykerTools({ root: p.root, files: createFiles(p.root), suite: {} });
  const tried = await mutate(job, requests, {
    needed: absolute(needed),
    watched,
    onProgress: (...told) => progress.push(told),
  });
  const shown = ({ location, replacement, status, detectedBy, executedBy = [] }) =>
    [location.start.line, replacement, status, ...(detectedBy ? [detectedBy] : executedBy).map(short)].join(" ");
  const mutants = [...tried.mutants].map(([source, all]) => [short(source), all.message ?? all.map(shown).sort()]);
  const unsteady = Object.fromEntries([...tried.unsteady].map(([file, names]) => [short(file), names]));
  return { mutants: Object.fromEntries(mutants), unsteady, provenance: tried.provenance, progress, tried };
}

/** Gives the functions of these files as code to watch, and their names. */
function watchedIn(p, paths) {
  const read = codeReader(nodePorts(p.root));
  const functions = paths.flatMap((path) => read(path).outline.functions.map((each) => ({ ...each, path })));
  const watched = functions.map(({ path, span, body, isExpression }) => ({
    file: p.path(path),
    function: { range: read(path).rangeOf(span), body: read(path).rangeOf(body), isExpression },
  }));
  return [watched, functions.map(({ name }) => name)];
}

const HEADERS = {
  node: 'const { describe, it } = require("node:test");',
  vitest: 'import { describe, it } from "vitest"; import * as lib from "../lib.js";',
};

/** A project with one source, `lib.js`, whose lines are its exports. */
async function library(t, runner, exported, tests, more = {}) {
  const load = runner === "vitest" ? "" : 'const lib = require("../lib.js");';
  const header = `${HEADERS[runner] ?? ""} ${load} const assert = require("node:assert");\n`;
  const p = project(
    t,
    {
      "package.json": {},
      "lib.js": exported.map((line) => `${runner === "vitest" ? "export const " : "exports."}${line};`).join("\n"),
      ...Object.fromEntries(Object.entries(tests).map(([file, text]) => [file, header + text])),
      ...more,
    },
    { linked: false },
  );
  if (runner !== "node") symlinkSync(join(await runners(), "node_modules"), p.path("node_modules"), "junction");
  return p;
}

const [NEAR, FAR, OTHER] = ["test/a.test.js", "test/b.test.js", "sub-test/a.test.js"];

for (const runner of ["node", "jest", "vitest", "mocha", "jasmine"]) {
  describe(runner, () => {
    test("a mutant meets only its region's files, in their order", async (t) => {
      const exported = [
        "sum = (a, b) => a + b",
        "twice = (a) => a * 2",
        "unused = (a) => a + 1",
        'loaded = JSON.parse("1")',
        "known = () => 2",
        "unasked = () => 3",
      ];
      const p = await library(t, runner, exported, {
        [NEAR]: 'describe("a", () => { it("runs (#1)", () => { assert.ok(lib.sum(2, 1)); lib.twice(1); }); });',
        [FAR]: 'it("adds", () => { assert.equal(lib.sum(2, 1), 3); assert.equal(lib.known(), 2); });',
        // Its path contains that of the first, and it would detect what that one does not.
        [OTHER]: 'describe("a", () => { it("runs (#1)", () => { assert.equal(lib.twice(3), 6); }); });',
      });
      const column = runner === "vitest" ? 22 : 17;
      const only = { [`5:${column}-5:${column + 7} ArrowFunction () => undefined`]: [] };
      const { mutants, unsteady, provenance, progress } = await mutated(p, runner, {
        "lib.js": [
          { tests: [NEAR, FAR] },
          { range: lines(3), tests: [OTHER] },
          { range: lines(5), tests: [FAR], only },
          { range: lines(6) },
        ],
      });
      assert.deepEqual(mutants["lib.js"], [
        `1 () => undefined Killed ${NEAR}`,
        `1 a - b Killed ${FAR}`,
        // An arrow function is replaced while its module loads.
        `2 () => undefined Survived ${NEAR} ${FAR}`,
        `2 a / 2 Survived ${NEAR}`,
        `3 () => undefined Survived ${OTHER}`,
        "3 a - 1 NoCoverage",
        `4 "" Killed ${NEAR}`,
        "5 () => undefined NoCoverage",
      ]);
      assert.deepEqual([unsteady, progress.at(-1)], [{}, [7, 7]]);
      assert.equal(provenance, `stryker 9.6.1 ${runner === "node" ? "tap" : runner}`);
    });

    test("a run says which functions it entered, also in a file that has no mutants", async (t) => {
      const [isModule, exported] = [runner === "vitest", "pick = function (on) { return on[1 + 1]() }"];
      const p = await library(
        t,
        runner,
        [exported, "refuse = () => ({ code: 1 })"],
        {
          [NEAR]: `${isModule ? 'import * as on from "../on.js";' : 'const on = require("../on.js");'}
          it("picks", () => assert.equal(lib.pick([() => on.other(lib.refuse()), 0, on.usual]), 2));`,
        },
        {
          "on.js": ["usual = () => 2", 'other = function () { "use strict"; return 0 }']
            .map((line) => `${isModule ? "export const " : "exports."}${line};`)
            .join("\n"),
        },
      );
      const [watched, names] = watchedIn(p, ["lib.js", "on.js"]);
      const regions = { "lib.js": [{ range: lines(1), tests: [NEAR] }] };
      const { tried } = await mutated(p, runner, regions, { watched });
      const enteredBy = ({ entered }) => [...new Set(entered[p.path(NEAR)])].map((index) => names[index]).sort();
      const byMutant = tried.mutants.get(p.path("lib.js")).map((each) => `${each.replacement}: ${enteredBy(each)}`);
      // vitest retries a test with no mutant in the same run.
      const more = isModule ? ",usual" : "";
      assert.deepEqual(byMutant.sort(), [`1 - 1: other,pick,refuse${more}`, `{}: pick${more}`]);
    });

    test("a flaky and an order-dependent test are named and detect nothing, and their neighbours still count", async (t) => {
      const p = await library(t, runner, ["f = (a) => a + 1", "g = (a) => a * 2", "h = (a) => a - 1"], {
        [NEAR]: `let isReady = false;
          it("prepares", () => { isReady = true; });
          it("needs its neighbour", () => { const was = isReady; isReady = false; assert.equal(lib.g(3), 6); assert.ok(was); });
          it("is flaky", () => { lib.f(1); assert.ok(toss()); });
          it("is steady", () => { lib.f(1); lib.g(1); assert.equal(lib.h(3), 2); });
          // It passes the dry run, fails the next time, and then at random.
          function toss() {
            const fs = require("node:fs");
            fs.appendFileSync("tosses", ".");
            const turn = fs.statSync("tosses").size;
            return turn < 3 ? turn === 1 : Math.random() < 0.5;
          }`,
      });
      const { mutants, unsteady } = await mutated(p, runner, { "lib.js": [{ tests: [NEAR] }] });
      assert.deepEqual(unsteady, { [NEAR]: ["is flaky", "needs its neighbour"] });
      const statuses = mutants["lib.js"].map((line) => `${line[0]} ${line.split(" ").at(-2)}`);
      assert.deepEqual(statuses, ["1 Survived", "1 Survived", "2 Survived", "2 Survived", "3 Killed", "3 Killed"]);
    });
  });
}

const statusesOf = (mutants) => mutants.map((line) => /\w+(?= test|$)/.exec(line)[0]);
const onLib = (p, runner = "node", options = {}) => mutated(p, runner, { "lib.js": [{ tests: [NEAR] }] }, options);

test("a loop, a busy hang and a sleeping one are detected, and a mutant that stalls once is not", async (t) => {
  const p = await library(
    t,
    "node",
    ["busy = 1 + 1", "asleep = 1 + 1", "stalls = 1 + 1", "step = function (n) { return n + 1 }"],
    {
      [NEAR]: `const fs = require("node:fs"), sleep = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      it("a", () => {
        while (lib.step(1) !== 2) try { lib.step(1); } catch {}
        while (lib.busy !== 2);
        if (lib.asleep !== 2) sleep();
        if (lib.stalls !== 2 && !fs.existsSync("stalled")) sleep(fs.writeFileSync("stalled", ""));
      });`,
    },
    { "stryker.conf.json": { timeoutMS: 200, timeoutFactor: 0.5 } },
  );
  assert.deepEqual(statusesOf((await onLib(p)).mutants["lib.js"]), [
    "Timeout",
    "Timeout",
    "Survived",
    "Timeout",
    "Timeout",
  ]);
});

test("two runs that are in each other's way detect nothing by that", async (t) => {
  const exported = Array.from("abcd", (name) => `${name} = 1 + 1`);
  const p = await library(
    t,
    "node",
    exported,
    {
      [NEAR]: `const fs = require("node:fs");
      it("holds a lock", async () => {
        fs.mkdirSync("lock");
        await new Promise((go) => setTimeout(go, 150));
        fs.rmdirSync("lock");
      });`,
    },
    { "stryker.conf.json": { concurrency: 3 } },
  );
  const { mutants, unsteady } = await onLib(p);
  assert.deepEqual([statusesOf(mutants["lib.js"]), unsteady], [Array(4).fill("Survived"), {}]);
});

test("a test that has detected a mutant does not detect a survivor by failing once", async (t) => {
  const p = await library(t, "node", ["a = 1 + 1", "b = 1 + 1"], {
    [NEAR]: 'it("loads", () => {});',
    [FAR]: `const fs = require("node:fs");
      it("checks a", () => {
        assert.equal(lib.a, 2);
        if (lib.b !== 2 && !fs.existsSync("../failed")) assert.fail(fs.writeFileSync("../failed", ""));
      });`,
  });
  p.write({ "stryker.conf.json": { concurrency: 1 } });
  const { mutants } = await mutated(p, "node", { "lib.js": [{ tests: [NEAR, FAR] }] });
  assert.deepEqual(statusesOf(mutants["lib.js"]), ["Killed", "Survived"]);
});

test("a mutant that deletes a file of the tests is detected, and leaves the next ones a fair trial", async (t) => {
  const p = await library(
    t,
    "node",
    ["deletes = false", "a = 1 + 1", "b = 1 + 1"],
    {
      [NEAR]: `const fs = require("node:fs");
      it("reads", () => { if (lib.deletes) fs.rmSync("data"); fs.readFileSync("data"); });`,
    },
    { data: "", "stryker.conf.json": { concurrency: 1 } },
  );
  const { mutants, unsteady } = await onLib(p);
  assert.deepEqual([statusesOf(mutants["lib.js"]), unsteady], [["Killed", "Survived", "Survived"], {}]);
});

test("under mocha, state that an earlier mutant left behind decides nothing", async (t) => {
  const p = await library(
    t,
    "mocha",
    [
      "cached = function () { return exports.memo ??= 3 - 1 }",
      "next = function () { return exports.n = (exports.n || 0) + 1 }",
    ],
    {
      [NEAR]: 'it("caches", () => assert.equal(lib.cached(), 2)); it("runs once", () => assert.ok(lib.next() !== 2));',
    },
  );
  const { mutants, unsteady } = await onLib(p, "mocha");
  assert.deepEqual(unsteady, {});
  assert.ok(mutants["lib.js"].includes(`1 3 + 1 Killed ${NEAR}`));
  assert.ok(mutants["lib.js"].includes(`2 exports.n && 0 Survived ${NEAR}`));
});

for (const runner of ["mocha", "jasmine"]) {
  test(`under ${runner}, a mutant's further files run together, and one that fails is tried alone`, async (t) => {
    const files = Array.from("abcdefg", (name) => `test/${name}.test.js`);
    const hook = runner === "mocha" ? "before" : "beforeAll";
    const bodies = {
      2: 'it("runs", () => { lib.weak(); });',
      3: `describe("hook", () => { let n; ${hook}(() => { n = lib.inHook(); }); it("a", () => assert.equal(n, 2)); });`,
      4: 'it("checks", () => { lib.weak(); assert.equal(lib.far(), 2); });',
      // It would detect both, but is not among the region's files.
      6: 'it("runs", () => assert.equal(lib.weak() + lib.unused(), 4));',
    };
    const note = (file) => `require("node:fs").appendFileSync(${JSON.stringify(p.path("loads"))}, "${file} ");`;
    const exported = ["weak", "inHook", "far", "unused", "other"].map(
      (name) => `${name} = function () { return 1 + 1 }`,
    );
    const p = await library(
      t,
      runner,
      exported,
      Object.fromEntries(files.map((file, index) => [file, bodies[index] ?? `it("idles ${index}", () => {});`])),
    );
    p.write({ [files[1]]: p.read(files[1]) + note("b"), "stryker.conf.json": { concurrency: 1 } });
    const { mutants, unsteady } = await mutated(p, runner, {
      "lib.js": [{ tests: files.slice(0, 6) }, { range: lines(5), tests: [files[6]] }],
    });
    assert.deepEqual(
      mutants["lib.js"].filter((line) => line.includes("1 - 1")),
      [
        `1 1 - 1 Survived ${files[2]} ${files[4]}`,
        `2 1 - 1 Killed ${files[3]}`,
        `3 1 - 1 Killed ${files[4]}`,
        "4 1 - 1 NoCoverage",
        "5 1 - 1 NoCoverage",
      ],
    );
    // It is loaded for the dry run, and for each of the two mutants that a hook executes.
    // jasmine loads it once more, to see that it keeps its reporters.
    assert.deepEqual([unsteady, p.read("loads")], [{}, "b ".repeat(runner === "mocha" ? 3 : 4)]);
  });
}

test("a source that does not parse, or that breaks a test once instrumented, fails alone", async (t) => {
  const p = await library(
    t,
    "node",
    ["a = 1 + 1"],
    {
      [NEAR]: 'assert.equal(eval("(" + require("../sent.js") + ")")(), 2); it("a", () => assert.equal(lib.a, 2));',
    },
    {
      "bad.js": "exports.a = (;",
      "sent.js": "module.exports = function () { return 2; };",
      "untested.js": "exports.a = /\\v/u; exports.b = /^b/;",
    },
  );
  const notices = [];
  const tried = [{ tests: [NEAR] }];
  const regions = { "bad.js": tried, "sent.js": tried, "lib.js": tried, "untested.js": [{ tests: [] }] };
  const { mutants } = await mutated(p, "node", regions, { notify: (text) => notices.push(text) });
  assert.match(mutants["bad.js"], /^Stryker failed: SyntaxError: bad\.js: Unexpected token/);
  assert.match(mutants["sent.js"], /do not pass in its copy of the project: .*ReferenceError/);
  assert.deepEqual(mutants["lib.js"], [`1 1 - 1 Killed ${NEAR}`]);
  assert.deepEqual(mutants["untested.js"], ["1 /\\V/u Ignored", "1 /b/ NoCoverage"]);
  assert.match(notices.join(), /untested\.js: Stryker made a regular expression that does not parse/);
});

test("a command's TAP names its unsteady test, and the project's configuration is used", async (t) => {
  const script = `const lib = require("../built.js"), hasJunk = require("node:fs").existsSync("junk");
    const passes = [false, lib.a === 2 && !hasJunk];
    console.log(passes.map((ok, index) => (ok ? "ok " : "not ok ") + index + " test " + index).join("\\n") + "\\n1..2");
    process.exitCode = 1;`;
  const p = await library(
    t,
    "node",
    ["a = 1 + 1", "b = 1 + 1", 'c = "c"'],
    {},
    {
      [NEAR]: script,
      "junk/large": "",
      "stryker.conf.mjs": 'export { default } from "./settings.mjs";',
      "settings.mjs": `export default { ignorePatterns: ["junk"], mutator: { excludedMutations: ["StringLiteral"] },
      buildCommand: "node -e \\"fs.copyFileSync('lib.js', 'built.js')\\"" };`,
    },
  );
  const { mutants, unsteady, provenance } = await onLib(p, { command: "node {tests}" });
  assert.deepEqual(statusesOf(mutants["lib.js"]), ["Killed", "Survived", "Ignored"]);
  assert.deepEqual([unsteady, provenance], [{ [NEAR]: ["test 0"] }, "stryker 9.6.1 command"]);
  const { mutationConfig } = strykerTools({ root: p.root, files: createFiles(p.root), suite: {} });
  assert.ok(mutationConfig(p.root).includes("settings.mjs"));
});

test("the mutants of untested code are listed where the runner is not installed", async (t) => {
  const p = await library(t, "node", ["a = 1 + 1"], {});
  const { mutants, provenance } = await mutated(p, "vitest", { "lib.js": [{ tests: [] }] });
  assert.deepEqual([mutants["lib.js"], provenance], [["1 1 - 1 NoCoverage"], "stryker 9.6.1 vitest"]);
});

for (const home of ["", "packages/app"]) {
  test(`from "${home}", a test gets a sibling package's mutants through its link, also in a child process`, async (t) => {
    const test = "packages/app/a.test.js";
    const p = project(
      t,
      {
        "package.json": {},
        "packages/app/package.json": {},
        "packages/rates/package.json": {},
        "packages/rates/index.js": "exports.rate = 1 + 1;",
        [test]: `const printed = require("node:child_process").execFileSync(process.execPath, ["-p", 'require("@shop/rates").rate']);
        require("node:assert").equal(Number(printed), 2);`,
      },
      { linked: false },
    );
    p.link("@shop/rates", p.path("packages/rates"));
    const { mutants } = await mutated(p, "node", { "packages/rates/index.js": [{ tests: [test] }] }, { home });
    assert.deepEqual(Object.values(mutants), [[`1 1 - 1 Killed ${test}`]]);
    assert.equal(p.read("packages/rates/index.js"), "exports.rate = 1 + 1;");
  });
}
