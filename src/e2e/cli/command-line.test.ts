import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { recordProject, runProject } from "../../node.js";
import { execute, project, suiteSource } from "../support/project.js";

const CASE = { id: "a", output: "{}", assertions: [{ type: "is-json" }] };
const GOOD = { "a.suite.json": { name: "a", cases: [CASE] } };
const withCases = (...cases) => ({ "a.suite.json": { name: "a", cases } });
const PAIR = { "a.js": "", "a.test.js": 'import "node:test";' };

const BAD_INPUT = [
  [{}, "run", /no suite was found.*replaygate init/],
  [GOOD, "run nowhere", /nowhere: there is no such file/],
  [GOOD, "rnu", /Did you mean "run"/],
  [GOOD, "run --stict", /Did you mean --strict/],
  [GOOD, "run --strict=no", /takes no value/],
  [GOOD, "run --format", /needs a value/],
  [GOOD, "run --format xml", /--format cannot be "xml"/],
  [GOOD, "run --allow-unevaluable=stal", /Did you mean "stale"/],
  [GOOD, ["audit", "--min", " "], /--min must be a number from 0 to 100/],
  [{}, "score --filter --timeout soon", /--timeout must be a number/],
  [{}, "score --list-tasks --level 1,9", /--level must be/],
  [{}, "score --filter --isolation jail", /--isolation cannot be "jail"/],
  [{}, "new a b", /new takes one NAME, and got 2/],
  [GOOD, "init a.suite.json --ci github", /is a file\. Give init a folder/],
  [GOOD, "run --update-baseline=loosen", /cannot be "loosen"/],
  [GOOD, "run --update-baseline --output .", /is a folder/],
  [GOOD, "run --case a --case b", /--case "b" matches no case/],
  [GOOD, "run --output a.suite.json", /part of the gate itself/],
  [GOOD, "run --output .m2aitestkit/baselines/a.json", /Name another file/],
  [
    withCases({ ...CASE, assertions: [{ type: "contains", text: "{{banned}}" }] }),
    "run",
    /Did you mean \{\{input\.banned\}\}/,
  ],
  [
    { "a.suite.json": { name: "a", run: { url: "http://127.0.0.1/", body: "{{inptu}}" }, cases: [CASE] } },
    "run",
    /Did you mean \{\{input\}\}/,
  ],
  [
    { "a.suite.mjs": 'export const b = { name: "b", cases: [] }; export default { name: "a" };' },
    "run",
    /exported as "b" would not run/,
  ],
  [
    { ...GOOD, ".gitignore": "build/\n!evals/build/", "evals/build/b.suite.YAML": "name: b" },
    "run",
    /evals\/build\/b\.suite\.YAML: cases is missing/,
  ],
  [GOOD, "run --tag fast", /matches no tag/],
  [GOOD, "record --only judges", /Did you mean "judge"/],
  [GOOD, "record --force --stale", /Give one of them/],
  [GOOD, "record --concurrency 0", /1 or more/],
  [{ ...GOOD, "b.suite.json": GOOD["a.suite.json"] }, "run", /b\.suite\.json: the suite name "a" is also used/],
  [withCases(CASE, CASE), "run", /two cases have the id "a"/],
  [withCases(), "run", /cases is empty/],
  [
    withCases({ id: "a", output: "", asserts: [] }),
    "run",
    /a\.suite\.json: cases\[0\]: unknown key "asserts". Did you mean "assertions"/,
  ],
  [withCases({ id: "a", output: "" }), "run", /case "a": it has no assertions/],
  [withCases({ ...CASE, output: undefined }), "record", /no output, and the suite has no run/],
  [withCases({ ...CASE, assertions: [{ type: "judge", rubric: "x" }] }), "record", /the suite has none/],
  [
    { "a.suite.json": { ...GOOD["a.suite.json"], dependsOn: ["promts/**"] } },
    "record",
    /"promts\/\*\*" matches no file/,
  ],
  [{ "a.suite.json": '{\n"name": "a"\n"cases": []}' }, "run", /a\.suite\.json: line 3: /],
  [{ "a.suite.mjs": "export const suite = {};" }, "run", /exports no suite/],
  [{ "a.suite.cjs": "" }, "run", /exports no suite/],
  [{ "a.suite.mjs": suiteSource("\n[r.hasFields([])]") }, "run", /a\.suite\.mjs:3: hasFields: paths is empty/],
  [{ "a.suite.mjs": "await new Promise(() => {});" }, "run", /a\.suite\.mjs: the file gave no answer/],
  [{ "a.suite.ts": "\nconst a: = 1;" }, "run", /a\.suite\.ts:2/],
  [{ "a.suite.json": { name: "a", pair: {} } }, "run", /Did you mean "pairs"/],
  ...[
    [{ "a.js": "a.test.js" }, "a.js", /--output a\.js is part of the gate/],
    ["auto", "./a.js", /--output \.\/a\.js is part of the gate/],
    ["auto", "a.test.js", /--output a\.test\.js is part of the gate/],
  ].map(([pairs, file, message]) => [
    { ...PAIR, "a.test.js": 'import "node:test";\nimport "./a.js";\n', "a.suite.json": { name: "a", pairs } },
    `run --output ${file}`,
    message,
  ]),
  [{ "a.suite.json": { name: "a", pairs: {} } }, "run", /no source with a test/],
  [{ ...PAIR, "a.suite.json": { name: "a", pairs: { "a.js": "b.test.js" } } }, "record", /"b\.test\.js" is not a file/],
  [
    { ...PAIR, "a.suite.json": { name: "a", pairs: "auto", thresholds: { judge: 60 } } },
    "record",
    /thresholds\.judge must be a number from 0 to 5/,
  ],
  [
    { ...PAIR, "a.test.js": "", "a.suite.json": { name: "a", pairs: { "a.js": "a.test.js" } } },
    "record",
    /cannot tell what runs/,
  ],
];

for (const [files, command, message] of BAD_INPUT) {
  test(`exit 2, with no stack and nothing written: ${message.source}`, async (t) => {
    const p = project(t, files);
    const before = readdirSync(p.root);
    const { stdout, stderr } = await p.expect(2, command);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /\n\s+at |internal error/);
    assert.deepEqual([stdout, readdirSync(p.root)], ["", before]);
  });
}

test("each command's help has examples, and no command at all is exit 2", async (t) => {
  const p = project(t);
  for (const command of ["init", "record", "run", "audit", "list", "lint", "profile", "calibrate"])
    assert.match((await p.expect(0, `${command} --help`)).stdout, new RegExp(`Examples\n.*\n  replaygate ${command}`));
  assert.match(
    (await p.expect(0, "--help")).stdout,
    /\nCommands\n {2}init .*\n {2}record .*\n {2}run .*\n\nExamples\n/,
  );
  assert.match((await p.expect(0, "--version")).stdout, /^\d+\.\d+\.\d+\n$/);
  assert.match((await p.expect(2, [])).stderr, /Usage/);
});

test("--output takes its format from the ending, and leaves standard output empty", async (t) => {
  const p = project(t, GOOD);
  const { stdout, stderr } = await p.expect(0, "run --output out/report.xml");
  assert.match(p.read("out/report.xml"), /^<\?xml/);
  assert.deepEqual([stdout, /PASSED/.test(stderr)], ["", true]);
});

test("colour is for a terminal, and not with NO_COLOR", async (t) => {
  const p = project(t, { ...GOOD, "terminal.cjs": "process.stdout.isTTY = true;" });
  const isColoured = async (env) => {
    const { stdout } = await execute(process.execPath, ["-r", "./terminal.cjs", p.bin, "run"], {
      cwd: p.root,
      env: { TERM: "xterm", ...env },
    });
    return stdout.includes("\u001b[");
  };
  assert.deepEqual([await isColoured({ NO_COLOR: "" }), await isColoured({ NO_COLOR: "1" })], [true, false]);
});

test("dependencies, ignored builds and nested projects are not searched", async (t) => {
  const broken = {
    "node_modules/x/b.suite.json": "{",
    "dist/b.suite.json": "{",
    "inner/b.suite.json": "{",
    "inner/.m2aitestkit/.gitignore": "",
  };
  const p = project(t, { ...GOOD, ...broken, ".gitignore": "dist/\n" });
  assert.equal((await p.report(0)).results.length, 1);
  await p.expect(2, "run inner");
});

test("init writes an example that works, and never writes over a suite", async (t) => {
  const p = project(t, { "package.json": {} });
  for (const command of ["init", "record", "run --update-baseline", "run"]) await p.expect(0, command);
  p.edit("example.suite.mjs", "You asked", "Mine");
  assert.match((await p.expect(0, "init")).stdout, /no suite was written/);
  assert.match(p.read("example.suite.mjs"), /Mine/);
});

test("init writes a suite for all the sources and tests", async (t) => {
  const p = project(t, { "test/all.test.js": 'import "node:test";' }, { fixture: "shop" });
  p.remove("unit.suite.json");
  assert.match(
    (await p.expect(0, "init")).stdout,
    /Gated: 3 of 3 source files, 100% .*4 test files are run by node\. Wrong\? Set "runner"/s,
  );
  const $schema = "./node_modules/replaygate/docs/suite.schema.json";
  assert.deepEqual(JSON.parse(p.read("unit.suite.json")), {
    $schema,
    name: "unit",
    runner: "node",
    pairs: "auto",
    mutation: { stryker: "9.6.1" },
  });
});

test("a test that imports a barrel is a case of its own, and so is each source behind it", async (t) => {
  const importing = (names) => `import "node:test";\nimport { ${names} } from "../src";\ntest("a", () => {});`;
  const p = project(t, {
    "src/index.ts": 'export * from "./one";\nexport * from "./two";',
    "src/one.ts": "export function a() {}\nexport const b = 1;",
    "src/two.ts": "export class C {}",
    "test/most.test.ts": importing("a, b as x, C"),
    "test/tie.test.ts": importing("a, C"),
    "test/types.test-d.ts": importing("a"),
  });
  assert.match((await p.expect(0, "init")).stdout, /Gated: 3 of 3 source files/);
  const [{ cases }] = JSON.parse((await p.expect(0, "list --format json")).stdout).suites;
  assert.deepEqual(
    cases.map(({ id, assertions }) => `${id} ${assertions[0].id}`),
    [
      ...["index", "one", "two"].map((name) => `src/${name}.ts mutation-score`),
      ...["most", "tie"].map((name) => `test/${name}.test.ts tests-pass`),
    ],
  );
});

test("the functions of replaygate/node refuse a mistyped option", async (t) => {
  const { root } = project(t, GOOD);
  await assert.rejects(runProject(root, { stict: true }), {
    code: "REPLAYGATE_INPUT",
    message: /Did you mean "strict"/,
  });
  await assert.rejects(recordProject(root, { suite: "a" }), { message: /options\.suite must be a list/ });
});

test("the commands are functions of replaygate/node", async (t) => {
  const script = `const { recordProject, runProject } = require("replaygate/node");
    recordProject().then(() => runProject(".", { updateBaseline: true })).then((report) => console.log(report.exitCode, report.summary.pass));`;
  const p = project(t, {
    "main.cjs": script,
    "a.suite.mjs": suiteSource('{ name: "a", run: () => "x", cases: [{ id: "a", assertions: [r.equals("x")] }] }'),
  });
  assert.equal((await execute(process.execPath, ["main.cjs"], { cwd: p.root })).stdout, "0 1\n");
  assert.deepEqual(Object.keys(p.store()), ["baselines/a.json", "recordings/a/a.json"]);
});

test("-h asks for help, unless it is a flag's value", async (t) => {
  const p = project(t, { "a.suite.json": { name: "a", cases: [{ id: "a", output: "x", expected: "y" }] } });
  assert.match((await p.expect(0, "run --strict -h")).stdout, /^Usage/m);
  assert.match((await p.expect(2, "run --case -h")).stderr, /"-h" matches no case/);
});
