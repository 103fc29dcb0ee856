// The manual's examples of test suites, and of the commands that work on pairs.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readJsonc } from "../../formats/jsonc.js";
import { recordProject, runProject } from "../../node.js";
import { withGit } from "../support/git-project.js";
import { project } from "../support/project.js";
import { CART, CART_TEST, cartReport, resultNamed, smallLibrary } from "../support/small-library.js";
import { completion, scoreOf, standIn } from "../support/stand-in.js";
import {
  assertHasKeys,
  assertShows,
  block,
  gated,
  keysIn,
  linesOf,
  loads,
  program,
  runs,
  shell,
  slow,
  swap,
  verdictsOf,
} from "./pages.js";

const lcov = (file) => `SF:${file}\nDA:1,1\nBRDA:1,0,0,1\nend_of_record\n`;
const criteriaOf = (report) => verdictsOf(report).filter((verdict) => verdict.startsWith("judge("));

/** One pair with two mutants, so that real Stryker is quick. */
const tiny = (t, ending, files = {}) =>
  project(t, {
    "package.json": { type: "module" },
    [`src/cart.${ending}`]: "export function total(net) {\n  return net + 1;\n}\n",
    [`test/cart.test.${ending}`]: `import assert from "node:assert";\nimport { test } from "node:test";\nimport { total } from "../src/cart.js";\ntest("adds one", () => assert.equal(total(1), 2));\n`,
    ...files,
  });

/**
 * One pair of the shop, whose mutation tool gives the mutants that Stryker recorded. The one with this replacement
 * survives unless the tests hold `killer`. stryker.slow.test.ts and improve.slow.test.ts do the same with Stryker.
 */
function shopPair(t, name, replacement, killer) {
  const p = project(t, {}, { fixture: "frozen/shop" });
  const [source, tests] = [`src/${name}.js`, `test/${name}.test.js`];
  const [, recording] = Object.entries(p.store()).find(([file]) => file.includes(`src-${name}-js`));
  const mutants = JSON.parse(recording).slots.mutation.recording.result.mutants.map((mutant, id) => {
    const [start, end] = mutant.at.split("-").map((place) => place.split(":").map(Number));
    const location = { start: { line: start[0], column: start[1] }, end: { line: end[0], column: end[1] } };
    return { id: String(id), mutatorName: mutant.mutator, replacement: mutant.replacement, location, status: "Killed" };
  });
  const report = () => ({ schemaVersion: "2", files: { [source]: { source: p.read(source), mutants } } });
  p.remove(".m2aitestkit");
  p.write({ "killed.json": report() });
  mutants.find((mutant) => mutant.replacement === replacement).status = "Survived";
  p.write({
    "survived.json": report(),
    "mutate.sh": `if grep -q '${killer}' "$1"; then cp killed.json "$2"; else cp survived.json "$2"; fi`,
    "unit.suite.json": {
      name: "unit",
      pairs: { [source]: tests },
      mutation: { command: "sh mutate.sh {tests} {report}" },
    },
  });
  return p;
}

/** In place of Claude Code, its nth start writes the nth set of files. */
function withAgent(p, attempts) {
  withGit(p).commit();
  p.write({ "../attempts.json": attempts });
  const agent = `const fs = require("fs"), list = ${JSON.stringify(p.path("../attempts.json"))};
    const [files, ...rest] = JSON.parse(fs.readFileSync(list));
    fs.writeFileSync(list, JSON.stringify(rest));
    for (const file in files) fs.writeFileSync(file, files[file]);
    console.log(JSON.stringify({ type: "result", subtype: "success", is_error: false, result: "Done." }));`;
  program(p.path("node_modules/.bin/claude"), agent, process.execPath);
  return p;
}

async function withJudge(t, keys, files = {}, reply = undefined) {
  const judge = await standIn(t, reply);
  const p = smallLibrary(t, { coverage: false, ...keys }, { ".env": `OPENAI_BASE_URL=${judge.url}`, ...files });
  return { p, judge };
}
const OPENAI = { judge: { provider: "openai", model: "m" } };
const withOwnCriteria = (t, reply = undefined) =>
  withJudge(t, keysIn(block("judges", "criteria.yaml")), { "criteria.yaml": block("judges", "What we want") }, reply);

const SOLUTION = {
  ".git/HEAD": "",
  "src/Shop/Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk" />',
  "src/Shop/Cart.cs": "public class Cart { public int Add(int a, int b) => a + b; }\n",
  "test/Shop.Tests/Shop.Tests.csproj":
    '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="xunit" /><ProjectReference Include="../../src/Shop/Shop.csproj" /></ItemGroup></Project>',
  "test/Shop.Tests/CartTests.cs":
    "public class CartTests { [Fact] public void Adds() => Assert.Equal(3, new Cart().Add(1, 2)); }\n",
};

export const TEST_SUITES = [
  slow(
    runs("README", ["Changes that block"], async (t, sample) => {
      const p = project(t, {}, { fixture: "shop" });
      p.edit("test/shipping.test.js", /subtotal: 5000/g, "subtotal: 6000");
      await recordProject(p.root, { only: ["coverage", "mutation"] });
      assertShows((await p.expect(1, "run")).stdout, sample);
    }),
  ),

  loads(
    "README",
    ['"runner": "vitest"'],
    "it needs vitest from a registry, as in stryker.slow.test.ts",
    async (t, suite) => {
      const report = await runProject(project(t, { "unit.suite.json": suite }, { fixture: "vitest" }).root);
      assert.deepEqual(
        verdictsOf(report).filter((verdict) => /^(?:mutation-score|every-test-asserts) /.test(verdict)),
        ["mutation-score missing", "every-test-asserts pass", "every-test-asserts pass"],
      );
    },
  ),

  slow(
    runs("measured-projects", ["replaygate init", ["test-suites", '"pairs": "auto"']], async (t, lines, suite) => {
      const p = tiny(t, "js");
      await shell(p, lines);
      p.write({
        ".env": `OPENAI_BASE_URL=${(await standIn(t)).url}`,
        "unit.suite.json": suite,
        "src/generated/api.js": "export const api = 1;",
        "src/generated/api.test.js": 'import "node:test"; import "./api.js";',
        "test/e2e/cart.test.js": 'import "node:test"; import "../../src/cart.js"; throw 1;',
      });
      p.remove(".m2aitestkit/baselines");
      const report = await gated(p);
      assert.deepEqual([report.exitCode, criteriaOf(report).length], [0, 7]);
      assert.deepEqual([...new Set(report.results.map((result) => result.case))], ["src/cart.js"]);
      assert.match(resultNamed(report, "mutation-score").message, /^2 of 2 mutants.*minimum 60%/);
    }),
  ),

  runs("runners", ['"report"'], async (t, keys) => {
    const p = smallLibrary(t, { ...JSON.parse(keys), include: "src/cart.js" });
    p.write({
      "reports/mutation/mutation.json": cartReport(["Killed", "Survived"]),
      "coverage/lcov.info": lcov("src/cart.js"),
    });
    const report = await gated(p);
    assert.deepEqual(
      ["mutation-score", "coverage(lines)"].map((id) => resultNamed(report, id).score),
      [0.5, 1],
    );
  }),

  slow(
    runs("python", ["npm install --global", '"python": ".venv"'], async (t, lines, suite) => {
      const p = project(t, {
        ".git/HEAD": "",
        "cart.py": "def total(net):\n    return net + 1\n",
        "test_cart.py":
          "import unittest\nfrom cart import total\n\n\nclass Cart(unittest.TestCase):\n    def test_adds(self):\n        self.assertEqual(total(1), 2)\n",
      });
      p.env = { VIRTUAL_ENV: "" };
      await shell(p, `python3 -m venv --without-pip .venv\n${lines}`);
      const mutants = async () => resultNamed(await runProject(p.root), "mutation-score").message;
      assert.match(await mutants(), /^2 of 2 mutants/);
      p.edit("cart.py", "def", "import functools\n\n\n@functools.cache\ndef");
      // The block's other runner, which needs no install. python.slow.test.ts has pytest.
      p.write({ "unit.suite.json": swap(suite, '"runner": "pytest"', '"runner": "unittest"') });
      p.remove(".m2aitestkit/baselines");
      await p.expect(0, "record");
      assert.match(await mutants(), /^2 of 2 mutants/);
    }),
  ),

  loads(
    "dotnet",
    ["dotnet add", '"runner": "dotnet"'],
    "it needs .NET, for which dotnet.test.ts has a stand-in",
    async (t, lines, suite) => {
      const p = project(t, SOLUTION);
      const [, , planned] = await shell(p, swap(lines, "record", "record --dry-run"));
      assert.match(planned.stdout, /src\/Shop\/Cart\.cs: mutation/);
      p.write({ "unit.suite.json": suite });
      assert.ok(verdictsOf(await runProject(p.root)).includes("every-test-asserts pass"));
    },
  ),

  runs("dotnet", ["cart.rb"], async (t, suite) => {
    const p = project(t, {
      "unit.suite.json": suite,
      "lib/cart.rb": CART,
      "test/cart_test.rb": "",
      "cover.sh": `test -f "$1" && printf '${lcov("lib/cart.rb")}' > "$2"`,
      "mutate.sh": 'test -f "$1" && test -f "$2" && cp made.json "$3/mutation.json"',
      "made.json": cartReport(["Killed", "Killed"], { path: "lib/cart.rb" }),
    });
    program(p.path("node_modules/.bin/ruby"), '[ "$*" = "-Ilib test/cart_test.rb" ]');
    await p.expect(0, "record");
    assert.deepEqual(verdictsOf(await runProject(p.root)).slice(0, 4), [
      "tests-pass pass",
      "mutation-score pass",
      "coverage(lines) pass",
      "coverage(branches) pass",
    ]);
  }),

  runs(
    "static-criteria",
    ["assertionFunctions", "benefit of the doubt", "replaygate-ignore"],
    async (t, suite, doubt, silenced) => {
      const p = smallLibrary(t);
      async function messageWith(tests) {
        p.write({
          "test/cart.test.ts": `${CART_TEST}import { checkCart } from "checks";\nconst load = () => total(1);\n${tests}`,
        });
        return resultNamed(await runProject(p.root), "every-test-asserts").message;
      }
      p.remove("test/cart.test.js");
      const outOfSight = ["a", "b"].map((title) => `test("${title}", () => checkCart(total(1), 1));\n`).join("");
      assertShows(await messageWith(outOfSight), doubt, { figures: true });
      assert.equal(await messageWith(silenced), "no findings; 1 silenced by a comment");
      p.write({ "unit.suite.json": suite });
      assert.equal(await messageWith(outOfSight), "no findings");
    },
  ),

  runs("profile", ["export async function price", "$ replaygate profile"], async (t, source, session) => {
    const [, line, printed] = /^\$ (.*?)\n(.*)/s.exec(session);
    const [{ stdout }] = await shell(project(t, { "package.json": {}, "src/price.ts": source }), line);
    assert.equal(stdout, printed);
  }),

  runs("judges", ["criteria.yaml", "What we want"], async (t) => {
    const { p } = await withOwnCriteria(t);
    assert.deepEqual(
      criteriaOf(await gated(p)),
      ["Precise assertions", "Real collaborators", "boundaries", "determinism"].map((name) => `judge(${name}) pass`),
    );
  }),

  runs("judges", ["the panel gave"], async (t, sample) => {
    const judge = { provider: "openai", panel: ["a", "b"], runs: 2, seed: 0, criteria: ["boundaries"] };
    const files = { "test/cart.test.js": "\n".repeat(8) + CART_TEST };
    const { p } = await withJudge(t, { judge }, files, ({ body }) => {
      const score = { a: [1, 5], b: [4, 5] }[body.model][body.seed];
      return completion(JSON.stringify({ reason: "", lines: [12], score }));
    });
    assertShows(resultNamed(await gated(p), "judge(boundaries)").message, sample);
  }),

  slow(
    runs("judges", ["--advisor-command"], async (t, lines) => {
      const p = tiny(t, "ts", {
        "unit.suite.json": { name: "unit", pairs: "auto", mutation: false, coverage: false, ...OPENAI },
        "advisor/cli.py": 'import json, sys\nprint(json.dumps([" ".join(["python3 -m advisor.cli", *sys.argv[1:]])]))',
      });
      const judge = await standIn(t);
      p.env = judge.env;
      await shell(p, lines);
      assert.ok(judge.requests[0].body.messages[1].content.includes(/# runs: (.*)/.exec(lines)[1]));
    }),
  ),

  runs("calibrate", ["--dry-run", "--damage"], async (t, lines, narrowed) => {
    const blind = await withJudge(t, OPENAI);
    const [planned, measured] = await shell(blind.p, swap(lines, "--min 80", "--min 80 # exit 1"));
    assert.match(planned.stdout, new RegExp(`\\b${blind.judge.requests.length} (?:judge )?calls`));
    assert.match(measured.stdout, /WEAK/);
    const { p } = await withOwnCriteria(t, ({ body }) =>
      scoreOf(/deepStrictEqual/.test(body.messages[1].content) ? 5 : 1),
    );
    assert.match((await shell(p, narrowed))[0].stdout, /STRONG.*2 of 2|2 of 2.*STRONG/);
  }),

  slow(
    runs("evaluate", ["--pair src/cart.ts"], async (t, lines) => {
      const judge = await standIn(t);
      const p = tiny(t, "js", { "pairs.json": { "src/cart.js": "test/cart.test.js" } });
      p.write({ "src/cart.ts": CART, "test/cart.test.ts": CART_TEST });
      p.env = { ...judge.env, AZURE_OPENAI_ENDPOINT: new URL(judge.url).origin };
      const [judged, measured] = linesOf(lines);
      await shell(p, judged);
      assert.equal(JSON.parse(p.read("output/evaluation-results.json")).results.overallAverage, 4);
      for (const file of ["src/cart.ts", "test/cart.test.ts"]) p.remove(file);
      await shell(p, measured);
      assert.match(p.read("scores.csv"), /^src\/cart\.js,.*,100\b/m);
    }),
  ),

  runs("evaluate", ['"evaluations"'], async (t, sample) => {
    const p = smallLibrary(t);
    p.write({ "reports/mutation/mutation.json": cartReport(["Killed", "Survived"]) });
    const flags = "--provider openai --model m --coverage-dir . --use-existing-mutation-report -o out.json";
    await p.expect(0, `evaluate --pair src/cart.js=test/cart.test.js ${flags}`, (await standIn(t)).env);
    assertHasKeys(JSON.parse(p.read("out.json")), readJsonc(sample));
  }),

  runs("evaluate", ["init-stryker"], async (t, line) => {
    const p = project(t, { "package.json": {} });
    await shell(p, line);
    const { testRunner, mutate } = JSON.parse(p.read("stryker.conf.json"));
    assert.deepEqual([testRunner, mutate], ["jest", ["src/**/*.ts"]]);
  }),

  slow(
    runs("improve", ["replaygate improve", "Attempt 3 is the best"], async (t, line, sample) => {
      const p = shopPair(t, "money", '""', "whole cents");
      const file = "test/money.test.js";
      const better = swap(p.read(file), "TypeError)", '{ name: "TypeError", message: /whole cents/ })');
      const attempts = [{ "src/money.js": "" }, { [file]: swap(better, "200", "199") }, { [file]: better }];
      const [{ stdout }] = await shell(withAgent(p, attempts), line);
      assertShows(stdout, sample);
      await shell(p, /To take it: (.*)/.exec(sample)[1]);
      assert.equal(resultNamed(await runProject(p.root), "mutation-score").score, 1);
    }),
  ),

  runs("skills/improve-tests/SKILL", ["replaygate improve"], async (t, line) => {
    const file = "test/cart.test.js";
    const p = smallLibrary(t, { coverage: false }, { [file]: `${CART_TEST}test("runs", () => { total(1); });` });
    const mended = { [file]: `${CART_TEST}test("runs", () => assert.equal(total(1), 1));` };
    const [{ stdout }] = await shell(withAgent(p, [{}, mended, {}]), swap(line, "SOURCE=TEST", `src/cart.js=${file}`));
    assert.match(stdout, /Attempt 2 is the best/);
  }),

  runs("improve", ["cp -r"], async (t, lines) => {
    const p = project(t);
    await shell(p, lines);
    assert.ok(existsSync(p.path(".claude/skills/improve-tests/SKILL.md")));
  }),
];
