// Mutation by function, with real Stryker and each real runner.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, test } from "node:test";
import { once } from "../../../core/basics/memo.js";
import { project } from "../../../e2e/support/project.js";
import { createFiles } from "../../../host/files.js";
import { cachedPackages } from "../../tool-cache.js";
import { strykerTools } from "./stryker.js";

const tools = { install: true, notify() {} };
const runners = once(() => cachedPackages(["jasmine@5.12.0", "jest@30.5.2", "mocha@11.8.0", "vitest@4.1.12"], tools));
const lines = (from, to = from) => ({ start: { line: from, column: 1 }, end: { line: to + 1, column: 1 } });
const WHOLE = lines(1, 999);

/** Mutates a project. `regions` are by source, with paths from the root. Each mutant comes back as one line of text. */
async function mutated(p, runner, regions, { home = "", needed = [], notify = tools.notify } = {}) {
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
  const tried = await mutate(job, requests, { needed: absolute(needed), onProgress: (...told) => progress.push(told) });
  const shown = ({ location, replacement, status, detectedBy, executedBy = [] }) =>
    [location.start.line, replacement, status, ...(detectedBy ? [detectedBy] : executedBy).map(short)].join(" ");
  const mutants = [...tried.mutants].map(([source, all]) => [short(source), all.message ?? all.map(shown).sort()]);
  const unsteady = Object.fromEntries([...tried.unsteady].map(([file, names]) => [short(file), names]));
  return { mutants: Object.fromEntries(mutants), unsteady, provenance: tried.provenance, progress };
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
