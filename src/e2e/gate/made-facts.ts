// A test suite whose facts are written by hand, and which goes through the real assertions, diff and baseline files.
//
// A source is `{ NAME: LINES }`, with one word for each line of a function. The word is the line's code, after a sign:
// none if it is covered and its two mutants are detected, `-` if they survive, `?` if one does, `!` if no test reaches
// it, and `~` if they are switched off. `a:1/2` has one of two branches taken. LINES that start with `later` are deferred.
import { existsSync, rmSync } from "node:fs";
import { TOP_LEVEL } from "../../analysis/outline.js";
import { shortHash } from "../../core/basics/hash.js";
import { diffResults } from "../../core/gate/diff.js";
import { overdueMarker } from "../../core/gate/function-changes.js";
import { blocks } from "../../core/gate/gate.js";
import { createRedactor } from "../../core/redaction/redact.js";
import { buildReport, resultsOf } from "../../core/report.js";
import { createSelection, select } from "../../core/selection.js";
import { readBaselines } from "../../core/store/baseline.js";
import { asOfToday, baselineRenamer } from "../../core/store/former-names.js";
import { updateBaselines } from "../../core/store/update-baseline.js";
import { nodePorts } from "../../host/node-ports.js";
import { playPlans } from "../../project/engine.js";
import { baselineFitter } from "../../suites/pair/fit-baseline.js";
import { testSuiteAssertions } from "../../suites/pair/pair-criteria.js";
import { testSuite } from "../../suites/pair/spec.js";
import { gitProject } from "../support/git-project.js";

const STATUSES = {
  "": ["detected", "detected"],
  "-": ["survived", "survived"],
  "?": ["detected", "survived"],
  "!": ["uncovered", "uncovered"],
  "~": ["ignored", "ignored"],
};
const tally = (flags) => ({ covered: flags.filter(Boolean).length, total: flags.length });

function functionsIn(source, hash) {
  let line = 0;
  return Object.entries({ [TOP_LEVEL]: "", ...source }).map(([name, text]) => {
    const words = [...text.replace(/^later/, "").matchAll(/([-?!~]?)(\w+)(?::(\d)\/(\d))?/g)];
    const lines = words.map(([, sign, code, covered, total]) => ({
      id: hash(code),
      line: ++line,
      isCovered: sign !== "!",
      branches: total && { covered: Number(covered), total: Number(total) },
    }));
    const mutants = words.flatMap(([, sign, code], index) =>
      STATUSES[sign].map((status, nth) => {
        const kin = hash(`${code} ${nth}`);
        const at = `${lines[index].line}:1-${lines[index].line}:2`;
        const id = `${kin.slice(0, 8)}/${hash(code).slice(0, 6)}/1~${kin.slice(0, 6)}`;
        return { id, at, mutator: "Made", replacement: "x", status };
      }),
    );
    const test = lines.some(({ isCovered }) => isCovered) ? "closest.test.js" : undefined;
    const code = hash(words.map((word) => word[2]).join());
    const lineIds = () => lines.map(({ id }) => id);
    return { name, code, test, lines, lineIds, mutants, isDeferred: text.startsWith("later") || undefined };
  });
}

function measuresOf(functions, { isRelease, tool = "tool 1" }) {
  const lines = functions.flatMap((each) => each.lines);
  const taken = lines.flatMap(({ branches: { covered = 0, total = 0 } = {} }) =>
    Array.from({ length: total }, (_, index) => index < covered),
  );
  const called = tally(functions.slice(1).map(({ test }) => test));
  const coverage = {
    lines: tally(lines.map((each) => each.isCovered)),
    branches: tally(taken),
    functions: called,
    missedLines: "",
  };
  const untested = called.total > 0 && called.covered === 0 ? "loaded" : undefined;
  const covered = functions.map(({ isDeferred: _deferred, ...each }) => each);
  const mutants = functions.flatMap((each) => each.mutants);
  return {
    coverage: async () => ({
      provenance: tool,
      result: { coverage, ...(!isRelease && { functions: covered, untested }) },
    }),
    mutation: async () => ({ provenance: tool, result: { mutants, ...(!isRelease && { functions }) } }),
  };
}

/** Gives the text of a test file with one test. */
export const testText = (call = "test", title = "works") =>
  `import assert from "node:assert";\nimport { test } from "node:test";\n${call}("${title}", () => assert.equal(f(), 1));\n`;

/**
 * A state has `sources`, and `tests` as `{ PATH: { of, text, fails } }`. It may have the `suite`'s keys, `leftOut`, a
 * `tool`, and `isRelease` for facts that know no functions.
 */
export function madeProject(t) {
  const app = gitProject(t, {}, { linked: false });
  let written = [];
  const notices = [];
  const notify = (message) => notices.push(message);

  function planOf(state) {
    const { sources = {}, tests = {}, leftOut = [], isRelease } = state;
    const files = Object.fromEntries([
      ...leftOut.map(({ path }) => [path, "left out"]),
      ...Object.entries(sources).map(([path, source]) => [
        path,
        `// ${JSON.stringify(source).replace(/[-?!~]|:\d\/\d/g, "")}`,
      ]),
      ...Object.entries(tests).map(([path, { text = testText() }]) => [path, text]),
    ]);
    for (const path of written.filter((each) => !(each in files) && existsSync(app.path(each)))) rmSync(app.path(path));
    app.write(files);
    written = Object.keys(files);
    const ports = nodePorts(app.root);
    const assertionsFor = testSuiteAssertions(testSuite({ name: "unit", pairs: "auto", ...state.suite }, ""));
    const read = (source) => source && functionsIn(source, (text) => shortHash(ports, text));
    const functionsOf = (id) => read(sources[id]);
    const ungated = (id) => read(leftOut.find(({ path }) => path === id)?.source);
    const caseOfTest = (path) => (tests[path].of in sources ? tests[path].of : path);
    const cases = [...new Set([...Object.keys(sources), ...Object.keys(tests).map(caseOfTest)])].map((id) => {
      const own = Object.keys(tests).filter((path) => caseOfTest(path) === id);
      const failures = own.flatMap((file) => (tests[file].fails ?? []).map((name) => ({ file, name })));
      const evidence = {
        source: id,
        tests: own,
        followsFiles: !isRelease,
        read: app.read,
        resolve: () => [],
        testRun: async () => ({ result: { passed: 1, skipped: 0, failures } }),
        ...(id in sources && measuresOf(functionsOf(id), state)),
      };
      const all = assertionsFor({ isSource: id in sources, hasTests: own.length > 0, isJudged: true });
      const assertions = all.filter(({ id, kind }) => kind === "exact" || id === "no-focused-tests");
      return { id, tags: [], assertions, files: { app: [id, ...own], tests: own }, gather: async () => ({ evidence }) };
    });
    const fitBaseline = isRelease
      ? undefined
      : baselineFitter({ root: app.root, ports, notify, cases, functionsOf, functionsIn: ungated, leftOut });
    const redactor = createRedactor(() => []);
    return { ports, plan: { name: "unit", cases, redactor, advisory: [], waive: [], fitBaseline } };
  }

  /** Does what `replaygate run` does. The report also has `blocking`, with a `CASE ASSERTION` for each row that blocks. */
  async function run(state, { update = undefined, only = undefined, policy = {} } = {}) {
    const { ports, plan } = planOf(state);
    const loaded = [{ file: "unit.suite.json", plan }];
    const baselines = new Map(
      [...readBaselines(ports, Boolean(update))].map(([name, each]) => [name, asOfToday(ports, plan, each)]),
    );
    const { suites, accepted } = select(loaded, baselines, createSelection("", { case: only }));
    const runs = await playPlans(
      suites.map((each) => each.plan),
      ports,
      { mode: "replay" },
    );
    const results = resultsOf(runs).map(overdueMarker(accepted));
    let diff = diffResults(accepted, results);
    const places = new Map([["unit", { file: "unit.suite.json", tags: new Map() }]]);
    if (update)
      diff = updateBaselines(ports, update, {
        results,
        diff,
        suites: places,
        renamed: baselineRenamer({ ports, loaded }),
      });
    const blocking = diff.filter((entry) => blocks(entry, policy)).map((entry) => `${entry.case} ${entry.assertion}`);
    return { ...buildReport({ results, diff, notes: [], policy }), blocking, accepted };
  }

  async function accept(state) {
    await run(state, { update: "all" });
    app.commit();
  }

  return Object.assign(app, { run, accept, notices, baseline: () => app.read(".m2aitestkit/baselines/unit.json") });
}
