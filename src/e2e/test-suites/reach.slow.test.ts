// What a test file executes, under each runner that must be installed. reach.test.ts has node:test.
import { test } from "node:test";
import { project } from "../support/project.js";
import { npm } from "../support/tarball.js";
import { checkRunner } from "./reach-contract.js";

const RUNNERS = {
  jest: {
    fixture: "runners",
    files: { "jest.config.json": { testPathIgnorePatterns: ["left-out"], coveragePathIgnorePatterns: ["lib"] } },
    filters: true,
  },
  vitest: {
    fixture: "vitest",
    files: { "vitest.config.ts": 'export default { test: { globals: true, exclude: ["**/left-out*"] } };' },
    filters: true,
    isModule: true,
  },
  mocha: {
    only: "it.only",
    fixture: "runners",
    files: { ".mocharc.json": { spec: "test/*.js", ignore: "**/left-out*" } },
    filters: true,
  },
  jasmine: { only: "fit", fixture: "jasmine" },
  tape: {
    fixture: "command",
    runner: { command: "tape {tests}" },
    header: `const it = (name, body) => require("tape")(name, (t) => {
      try { body(); t.pass(name); } catch { t.fail(name); }
      t.end();
    });`,
  },
};

for (const [name, { fixture, files = {}, ...settings }] of Object.entries(RUNNERS)) {
  test(name, async (t) => {
    const p = project(t, files, { fixture, linked: false });
    await npm(p.root, "ci");
    await checkRunner(t, p, { runner: name, ...settings });
  });
}
