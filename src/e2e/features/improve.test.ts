// With no mutation and no coverage, so that only Node is needed.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { gitIn, gitProject } from "../support/git-project.js";
import { execute, project } from "../support/project.js";

const TEST = "test/a.test.js";
const tests = (...bodies) =>
  `import assert from "node:assert/strict";\r\nimport { test } from "node:test";\r\nimport { greet } from "../src/a.js";\r\n${bodies.map((body) => `${body}\r\n`).join("")}`;
const STRONG = 'test("greets", () => { assert.equal(greet("a"), "hi a"); });';
const WEAK = 'test("runs", () => { greet("b"); });';
const MENDED = 'test("runs", () => { assert.equal(greet("b"), "hi b"); });';
const SUITE = { name: "unit", runner: "node", pairs: { "src/a.js": TEST }, mutation: false, coverage: false };
const FILES = {
  "package.json": { type: "module" },
  "unit.suite.json": SUITE,
  "src/a.js": 'import word from "word";\nexport const greet = (name) => word + name;\n',
  "node_modules/word/index.js": 'module.exports = "hi ";',
  [TEST]: tests(STRONG, WEAK),
};
const writing = (...bodies) => ({ write: { [TEST]: tests(...bodies) } });

function setUp(t, files = {}, prefix = "") {
  const p = gitProject(
    t,
    Object.fromEntries(Object.entries({ ...FILES, ...files }).map(([path, text]) => [prefix + path, text])),
  );
  const temporary = p.path("../tmp");
  mkdirSync(temporary);
  p.env = { TMPDIR: temporary, SOME_TOKEN: "a-value-to-keep-out", SOME_KEY: "first-line\nsecond-line" };
  const words = ["improve", "--pair", `${prefix}src/a.js=${prefix}${TEST}`, "--criterion=every-test-asserts"];
  function scripted(script) {
    p.write({ "../script.json": script });
    return [...words, "--agent=script:../script.json", `--attempts=${script.length}`];
  }
  const report = async (code, script, ...more) =>
    JSON.parse((await p.expect(code, [...scripted(script), "--format=json", ...more])).stdout);
  return Object.assign(p, { words, scripted, report, leftBehind: () => readdirSync(temporary) });
}

test("what only looks like an improvement is none", async (t) => {
  const p = setUp(t);
  p.commit();
  const mended = writing(STRONG, MENDED).write;
  const fates = [
    [{ write: { ...mended, "src/a.js": "" } }, /^refused: it changed the source, src\/a\.js/],
    [{ write: { ...mended, "unit.suite.json": "{}" } }, /^refused: it changed unit\.suite\.json/],
    [{ delete: [TEST] }, /^refused: it removed test/],
    [writing(STRONG, "// replaygate-ignore every-test-asserts: fine", WEAK), /^refused: it added a replaygate-ignore/],
    [writing(STRONG, MENDED, "// a-value-to-keep-out"), /^refused: it wrote a credential/],
    [writing(STRONG, MENDED, `// ${btoa("a-value-to-keep-out")}`), /^refused: it wrote a credential/],
    [writing(STRONG, MENDED, "`first-line", "second-line`"), /^refused: it wrote a credential/],
    [writing(STRONG, MENDED, "// \0"), /^refused: git takes its test file for a binary/],
    [writing(STRONG), /^refused: it has 1 test fewer/],
    [writing(STRONG, MENDED.replace("test(", "test.skip(")), /^worse: no-skipped-tests is worse/],
    [
      { write: { [TEST]: tests('import "./new.js";', STRONG, MENDED), "test/new.js": "" } },
      /^worse: tests-pass is worse/,
    ],
    [{}, /^same: it did not change the tests/],
    [{ error: "no credit for a-value-to-keep-out" }, /^failed: no credit for \[redacted:credential\]/],
  ];
  const { attempts, best } = await p.report(
    1,
    fates.map(([script]) => script),
    "--apply",
  );
  for (const [index, [, fate]] of fates.entries())
    assert.match(`${attempts[index].outcome}: ${attempts[index].message}`, fate);
  assert.deepEqual([best, p.git("status --porcelain"), p.leftBehind()], [undefined, "", []]);
});

test("in a subfolder, with nothing committed, a submodule and CRLF, the offered patch applies", async (t) => {
  const p = setUp(t, { "lib/b.js": "", "built/c.js": "", ".gitignore": "built\n" }, "a pkg/");
  gitIn(p.path("a pkg/lib"))("init --quiet");
  p.write({ ".gitattributes": "* text=auto\n" });
  const imports = ['import "../lib/b.js";', 'import "../built/c.js";'];
  p.write({ [`a pkg/${TEST}`]: tests(...imports, STRONG, WEAK) });
  p.write({ "a pkg/.m2aitestkit/.gitignore": "" });
  const words = p
    .scripted([writing(...imports, STRONG, MENDED)])
    .map((word) => word.replace("script:../", "script:../../").replaceAll("a pkg/", ""));
  const improve = (...more) =>
    execute(process.execPath, [p.bin, ...words, ...more], { cwd: p.path("a pkg"), env: p.env });
  const unfit = await improve();
  assert.equal(unfit.code, 3);
  assert.match(unfit.stdout, /No attempt was made, because the tests of src\/a\.js do not pass .*--copy/);

  const objects = p.git("count-objects");
  const { code, stdout } = await improve("--copy=built");
  assert.equal(code, 0, stdout);
  assert.match(stdout, /^> every-test-asserts +1 finding +pass \+$/m);
  assert.match(stdout, /To take it: git -C \.\. apply \.git\/replaygate-improve\.patch/);
  assert.deepEqual([p.read(`a pkg/${TEST}`), p.git("count-objects")], [tests(...imports, STRONG, WEAK), objects]);
  p.git("apply .git/replaygate-improve.patch");
  assert.equal(p.read(`a pkg/${TEST}`), tests(...imports, STRONG, MENDED));
});

test("another source that shares the test file must not get worse", async (t) => {
  const half = 'export function half(n) { if (n > 9) throw new RangeError("big"); return n / 2; }';
  const [start, throws] = [
    'import { half } from "../src/b.js";',
    'test("refuses", () => { assert.throws(() => half(10), /big/); });',
  ];
  const p = setUp(t, {
    "unit.suite.json": { ...SUITE, pairs: { "src/a.js": TEST, "src/b.js": TEST } },
    "src/b.js": half,
    [TEST]: tests(start, STRONG, WEAK, throws),
  });
  const { attempts } = await p.report(1, [
    writing(start, STRONG, MENDED, 'test("halves", () => { assert.equal(half(4), 2); });'),
  ]);
  assert.match(attempts[0].message, /^unit › src\/b\.js: error-paths is worse/);
});

test("with auto, a test file that is named for no source is scored, and so is each source that it executes", async (t) => {
  const [FEATURE, IMPORT] = ["test/welcome.test.js", 'import { sign } from "../src/b.js";'];
  const signs = (...numbers) =>
    `test("signs", () => { assert.equal([${numbers}].map(sign).length, ${numbers.length}); });`;
  const p = setUp(t, {
    "unit.suite.json": { ...SUITE, pairs: "auto", coverage: true },
    "src/b.js": "export function sign(n) {\n  if (n < 0) {\n    return -1;\n  }\n  return 1;\n}\n",
    "src/untouched.js": "export const idle = () => 1;\n",
    [TEST]: tests(STRONG),
    [FEATURE]: tests(IMPORT, WEAK, signs(1, -1)),
  });
  p.words[2] = `src/a.js=${FEATURE}`;
  const script = [
    [MENDED.replace("hi b", "ho b"), signs(1, -1)],
    [MENDED, signs(1)],
    [MENDED, signs(1, -1)],
  ].map((bodies) => ({ write: { [FEATURE]: tests(IMPORT, ...bodies) } }));
  const { criterion, original, attempts, best, notes } = await p.report(0, script);
  assert.deepEqual([criterion.suite, criterion.case, best, notes], ["unit", FEATURE, 3, []]);
  assert.deepEqual([...new Set(original.map((result) => result.case))].sort(), ["src/a.js", "src/b.js", FEATURE]);
  assert.match(attempts[0].message, /^tests-pass is worse/);
  assert.match(attempts[1].message, /^unit › src\/b\.js: coverage\(lines\) is worse/);
  assert.deepEqual(p.store(), {});
});

test("a coverage command keeps the report that it writes", async (t) => {
  const lcov = "SF:src/a.js\nDA:2,1\nend_of_record\n";
  const p = setUp(t, {
    "unit.suite.json": { ...SUITE, coverage: { command: "node cover.cjs", report: "lcov.info" } },
    "cover.cjs": `require("fs").writeFileSync("lcov.info", ${JSON.stringify(lcov)});`,
  });
  assert.equal((await p.report(0, [writing(STRONG, MENDED)])).best, 1);
});

test("a command gets the findings in a worktree, and an edit made meanwhile stops --apply", async (t) => {
  const p = setUp(t, { "../mended.js": tests(STRONG, MENDED) });
  const away = (name) => JSON.stringify(p.path(name));
  const agent = `cat > ${away("../prompt")}; git worktree list > ${away("../list")}; cp ${away("../mended.js")} ${TEST}; echo >> ${away("src/a.js")}`;
  const { stderr } = await p.expect(2, [
    ...p.words,
    `--agent=command:${agent}`,
    "--attempts=1",
    "--apply",
    "--output=../p.patch",
  ]);
  assert.match(
    stderr,
    /src\/a\.js changed during the attempts, so nothing was applied\. The patch is in \.\.\/p\.patch/,
  );
  assert.match(p.read("../prompt"), /### every-test-asserts: 1 finding\n\* test\/a\.test\.js:5 {2}advice: test "runs"/);
  assert.match(p.read("../list"), /worktree .*detached HEAD/);
  assert.deepEqual([p.read(TEST), p.read("../p.patch").includes(`+${MENDED}`)], [FILES[TEST], true]);
});

test("Ctrl-C leaves no worktree behind", { skip: process.platform === "win32" }, async (t) => {
  const p = setUp(t);
  const running = p.cli([...p.words, `--agent=command:touch ${JSON.stringify(p.path("../started"))}; sleep 60`]);
  while (!existsSync(p.path("../started")) && running.child.exitCode === null) await pause(20);
  assert.notDeepEqual(p.leftBehind(), []);
  running.child.kill("SIGINT");
  assert.deepEqual(
    [(await running).signal, p.leftBehind(), existsSync(join(p.root, ".git/worktrees"))],
    ["SIGINT", [], false],
  );
});

test("a judge that cannot be reached stops it before any attempt", async (t) => {
  const p = setUp(t, {
    "unit.suite.json": {
      ...SUITE,
      judge: { provider: "command", command: "exit 9", model: "m" },
      advisory: ["judge(*)"],
    },
  });
  const { message, attempts } = await p.report(3, [{}]);
  assert.match(message, /judge\(.*\) is unevaluable for the original: .*--no-judge/);
  assert.deepEqual(attempts, []);
  assert.equal((await p.report(3, [{ error: "down" }], "--no-judge")).attempts[0].outcome, "failed");
});

test("bad input is exit 2", async (t) => {
  const p = setUp(t);
  const pair = `improve --pair src/a.js=${TEST} --agent scripted`;
  assert.match(
    (await p.expect(2, `${pair} --criterion every-test-assert`)).stderr,
    /Did you mean "every-test-asserts"/,
  );
  assert.match((await p.expect(2, `${pair} --output ${TEST}`)).stderr, /is part of the gate itself/);
  assert.match((await project(t, FILES).expect(2, pair)).stderr, /no git repository/);
});

for (const [flag, made] of [
  ["--max-cost=1", 2],
  ["--max-calls=1", 1],
]) {
  test(`the attempts stop at ${flag}`, async (t) => {
    const p = setUp(t);
    p.commit();
    const script = [0.01, 1, 1, 1].map((cost) => ({ usage: { cost } }));
    const { attempts } = await p.report(1, script, flag);
    assert.equal(attempts.filter(({ outcome }) => outcome === "same").length, made);
    assert.match(attempts.at(-1).message, /was not made: --max-\w+ 1 is reached/);
  });
}

test("EVALPILOT_RUNNER=mock starts no agent", async (t) => {
  const p = setUp(t);
  const { stderr } = await p.expect(2, [...p.words, "--agent=command:exit 1"], { EVALPILOT_RUNNER: "mock" });
  assert.match(stderr, /EVALPILOT_RUNNER rules out agents/);
});

test("the agent gets a value of .env only where --allow asks for it", async (t) => {
  const p = setUp(t, { ".gitignore": ".env\nnode_modules\n", ".env": "SHOP_HOST=host\nSHOP_PORT=80\n" });
  p.commit();
  const agent = `--agent=command:echo "$SHOP_HOST,$SHOP_PORT" > ${p.path("../seen")}`;
  await p.expect(1, [...p.words, agent, "--attempts=1", "--allow=env(SHOP_PORT)"]);
  assert.equal(p.read("../seen"), ",80\n");
});

test("--output replaces an earlier patch of improve, and no other", async (t) => {
  const p = setUp(t, { ".gitignore": "*.patch\nnode_modules\n", "mine.patch": "diff --git a/x b/x\n" });
  p.commit();
  const words = p.scripted([writing(STRONG, MENDED)]);
  assert.match((await p.expect(2, [...words, "--output=mine.patch"])).stderr, /is not a report of replaygate/);
  for (const _ of [1, 2]) await p.expect(0, [...words, "--output=best.patch"]);
  await p.expect(1, [...p.scripted([{}]), "--output=best.patch"]);
  assert.equal(existsSync(p.path("best.patch")), false);
});
