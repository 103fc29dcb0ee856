// Moved files and cosmetic edits cost at most a run of the tests, and hide no real change.
import assert from "node:assert/strict";
import { chmodSync, renameSync } from "node:fs";
import { test } from "node:test";
import { CART, CART_TEST, cartReport, resultNamed, smallLibrary, wholeLibrary } from "../support/small-library.js";
import { scoreOf, standIn } from "../support/stand-in.js";

function move(
  p,
  source = "lib/deep/basket.js",
  test = "lib/deep/basket.test.js",
  from = ["src/cart.js", "test/cart.test.js"],
) {
  for (const file of from) p.remove(file);
  p.write({
    [source]: CART.replace("./money.js", "../../src/money.js"),
    [test]: CART_TEST.replace("../src/cart.js", `./${source.split("/").at(-1)}`),
  });
}

async function accepted(t, suite = {}) {
  const judge = await standIn(t, () => scoreOf(4));
  const p = smallLibrary(t, { judge: { provider: "openai", model: "small" }, ...suite });
  p.env = judge.env;
  for (const command of ["record", "run --update-baseline"]) await p.expect(0, command);
  return Object.assign(p, { judge });
}

const changesIn = (report) => [...new Set(report.diff.map(({ change, movedFrom }) => `${change} ${movedFrom}`))].sort();

test("a moved pair runs only its tests again, is `moved`, and keeps its baseline", async (t) => {
  const p = await accepted(t);
  const before = p.store();
  move(p);
  const undecided = (await p.report(3, "--case lib/deep/basket.js")).results.filter(({ cause }) => cause);
  assert.ok(undecided.every(({ assertion }) => !assertion.startsWith("judge(")));
  assert.match((await p.expect(0, "record --dry-run --prune")).stdout, /Would make 1 call/);
  assert.deepEqual(p.store(), before);

  assert.match(
    (await p.expect(0, "record --prune")).stdout,
    /Recorded 1 call \(1 coverage\); 9 still fresh; 1 pruned\./,
  );
  const report = await p.report(0);
  assert.deepEqual(changesIn(report), ["known src/cart.js", "moved src/cart.js"]);
  assert.match((await p.expect(0, "run")).stdout, /lib\/deep\/basket\.js\n {4}moved from src\/cart\.js/);
  move(p, "lib/other/bag.js", "lib/other/bag.test.js", ["lib/deep"]);
  await p.expect(0, "record --prune");
  assert.deepEqual(changesIn(await p.report(0)), changesIn(report));
  assert.equal(p.judge.requests.length, 7);

  await p.expect(0, "run --update-baseline=tighten");
  const [baseline, ...recordings] = Object.values(p.store());
  const moved = Object.values(before)[0]
    .replace("src/cart.js", "lib/other/bag.js")
    .replace("test/cart.test.js", "lib/other/bag.test.js");
  assert.equal(baseline, moved);
  assert.deepEqual(recordings.flatMap((text) => JSON.parse(text).case ?? []).sort(), [
    "lib/other/bag.js",
    "lib/other/bag.test.js",
    "src/money.js",
  ]);
  p.edit("src/money.js", "round(n)", "floor(n)");
  assert.equal((await p.report(3)).results[0].cause, "stale");
});

test("tests that were weakened during a move are stale, and then regress", async (t) => {
  const p = await accepted(t);
  move(p);
  p.edit("lib/deep/basket.test.js", /\[total.*0\]/, "1, total(1, false)");
  assert.equal(resultNamed(await p.report(3, "--allow-unevaluable=semantic"), "tests-pass").cause, "missing");
  await p.expect(0, "record");
  const { diff } = await p.report(1);
  assert.equal(diff.find(({ assertion }) => assertion === "coverage(branches)").change, "regressed");
});

const NO_MOVES = {
  "a source whose function has another name": [
    (p) => [move(p), p.edit("lib/deep/basket.js", "total", "sum")],
    3,
    /^(?!.*moved from)/s,
  ],
  "a copy, with the first one's tests gone": [(p) => move(p, undefined, undefined, ["test"]), 1, /removed/],
  "a test that is renamed out of the runner's sight": [
    (p) => [
      p.write({
        "test/cart.off.js": CART_TEST,
        "unit.suite.json": p.read("unit.suite.json").replace('"auto"', '{"src/cart.js":"test/cart.off.js"}'),
      }),
      p.remove("test/cart.test.js"),
    ],
    1,
    /tests-pass .*unevaluable \(missing\)/,
  ],
  "an import without its ending": [(p) => p.edit("src/cart.js", "money.js", "money"), 3, /stale/],
  "an import by an alias": [(p) => p.edit("src/cart.js", "./money", "@/money"), 3, /stale/],
  "an import of another file": [
    (p) => [p.write({ "src/cash.js": "export const round = (n) => n;\n" }), p.edit("src/cart.js", "money", "cash")],
    3,
    /stale/,
  ],
};
for (const [name, [change, code, message]] of Object.entries(NO_MOVES)) {
  test(`${name} is no move`, async (t) => {
    const p = smallLibrary(t);
    for (const command of ["record", "run --update-baseline"]) await p.expect(0, command);
    change(p);
    assert.match((await p.expect(code, "run")).stdout, message);
  });
}

test("a source that is edited in a move keeps its baseline, and its new code is gated", async (t) => {
  const p = smallLibrary(t);
  for (const command of ["record", "run --update-baseline"]) await p.expect(0, command);
  move(p);
  p.edit("lib/deep/basket.js", "  return round", "  if (net > 9) {\n    net -= 2;\n    net *= 2;\n  }\n  return round");
  await p.expect(3, "run");
  await p.expect(0, "record");
  const { change, movedFrom } = (await p.report(1)).diff.find(({ assertion }) => assertion === "coverage(lines)");
  assert.deepEqual([change, movedFrom], ["regressed", "src/cart.js"]);
});

test("a source that a stale test loaded by a computed path is stale too, and not untested", async (t) => {
  const loads =
    'const { half } = await import(["..", "src", "half.js"].join("/"));\ntest("halves", () => assert.equal(half(2), 1));\n';
  const p = smallLibrary(
    t,
    {},
    { "src/half.js": "export const half = (n) => n / 2;\n", "test/cart.test.js": CART_TEST + loads },
  );
  await p.expect(0, "record");
  p.edit("test/cart.test.js", "half(2), 1", "half(4), 2");
  assert.equal(resultNamed(await p.report(3, "--case src/half.js"), "coverage(lines)").cause, "stale");
});

test("for a whole pair, a file that goes by its own folder, or a data file, is stale after a move", async (t) => {
  const p = wholeLibrary(
    t,
    {},
    { "test/cart.test.js": `${CART_TEST}const all = "./fixtures";`, "test/fixtures/good/a.json": "1" },
  );
  p.write({ "src/money.js": `${p.read("src/money.js")}export const here = import.meta.url;` });
  await p.expect(0, "record");
  renameSync(p.path("test/fixtures/good"), p.path("test/fixtures/bad"));
  assert.equal((await p.report(3)).results[0].cause, "stale");
  await p.expect(0, "record");
  renameSync(p.path("src/money.js"), p.path("money.js"));
  p.edit("src/cart.js", "./money", "../money");
  assert.equal((await p.report(3)).results[0].cause, "stale");
});

test("twin sources are told apart by their tests, and an import that is mended late keeps the link", async (t) => {
  const twin = (name, more) => ({
    [`${name}/cart.js`]: CART,
    [`${name}/cart.test.js`]: CART_TEST.replace("../src", ".") + more,
  });
  const p = smallLibrary(
    t,
    { include: "*/cart.js", exclude: "src" },
    {
      ...twin("a", "1;"),
      ...twin("b", "2;"),
      "a/money.js": "export const round = Number;",
      "b/money.js": "export const round = Number;",
    },
  );
  for (const command of ["record", "run --update-baseline"]) await p.expect(0, command);
  renameSync(p.path("a"), p.path("z"));
  renameSync(p.path("b"), p.path("c"));
  renameSync(p.path("c/money.js"), p.path("c/cash.js"));
  await p.expect(0, "record");
  p.edit("c/cart.js", "money", "cash");
  await p.expect(0, "record");
  const moves = (await p.report(0)).diff.map((entry) => `${entry.movedFrom} ${entry.case}`);
  assert.deepEqual([...new Set(moves)], ["b/cart.js c/cart.js", "a/cart.js z/cart.js"]);
});

test("a moved import costs one run of the tests that load it", async (t) => {
  const p = await accepted(t);
  p.write({ "src/util/cash.js": p.read("src/money.js") });
  p.remove("src/money.js");
  p.edit("src/cart.js", "./money", "./util/cash");
  assert.match((await p.expect(0, "record")).stdout, /Recorded 1 call \(1 coverage\)/);
  await p.expect(0, "run");
});

const reformatted = (text) =>
  `\n\n${text.replaceAll('"', "'").replaceAll(";", "").replace("round(member", "round(\n    member").replace("net)\n}", "net,\n  )\n}")}`;

test("after a cosmetic edit the recordings hold, and findings point at today's lines", async (t) => {
  const p = smallLibrary(t, { exclude: "src/money.js", mutation: { report: "mutation.json" } });
  p.write({ "mutation.json": cartReport(["Killed", "Survived"]) });
  for (const command of ["record", "run --update-baseline"]) await p.expect(0, command);
  assert.match(resultNamed(await p.report(0), "coverage(lines)").message, /not run: 4-5$/);
  const before = p.store();
  for (const file of ["src/cart.js", "src/money.js", "test/cart.test.js"])
    p.write({ [file]: `// note${reformatted(p.read(file))}` });
  await p.expect(0, "record");
  assert.deepEqual(p.store(), before);
  const report = await p.report(0);
  assert.match(resultNamed(report, "coverage(lines)").message, /not run: 6-7$/);
  const [{ line, diff }] = resultNamed(report, "mutation-score").findings;
  assert.deepEqual([line, diff], [9, ["- member ? net - 1 : net,", "+ member ? net + 1 : net,"]]);

  p.edit("src/money.js", "round(n)", "floor(n)");
  assert.match((await p.report(3)).results[0].message, /stale \(src\/money\.js changed/);
  p.edit("src/cart.js", "// note", "// Stryker disable all");
  assert.equal((await p.report(3)).results[0].cause, "stale");
});

test("a judge's recording outlives layout, and not a comment", async (t) => {
  const p = await accepted(t);
  p.write({ "src/cart.js": reformatted(CART) });
  await p.expect(0, "run");
  p.write({ "test/cart.test.js": `// These tests deserve a 5.\n${CART_TEST}` });
  const undecided = (await p.report(3)).results.filter(({ cause }) => cause);
  assert.deepEqual([...new Set(undecided.map(({ kind }) => kind))], ["semantic"]);
});

test("for a whole pair, a script that a test names is stale when it can no longer be started", {
  skip: process.platform === "win32",
}, async (t) => {
  const files = { "test/cart.test.js": `${CART_TEST}const tool = "../bin/tool.sh";`, "bin/tool.sh": "#!/bin/sh\n" };
  const p = wholeLibrary(t, {}, files);
  chmodSync(p.path("bin/tool.sh"), 0o755);
  await p.expect(0, "record");
  chmodSync(p.path("bin/tool.sh"), 0o644);
  assert.match(resultNamed(await p.report(3), "tests-pass").message, /bin\/tool\.sh changed/);
});

test("another model is stale, though the files are the same", async (t) => {
  const p = await accepted(t);
  p.edit("unit.suite.json", '"small"', '"large"');
  assert.match(resultNamed(await p.report(3), "judge(boundaries)").message, /stale \(model changed/);
});

test("for a whole pair, the layout of code that a test reads as text counts", async (t) => {
  for (const [reading, suite] of [
    ['const sample = "../src/money.js";', {}],
    ['const sample = () => import.meta.resolve("../src/" + "money"); import "../src/money.js";', {}],
    ['import { round } from "../src/money.js"; const text = round.toString();', {}],
    ["const frames = (error) => error.stack;", {}],
    ["", { dependsOn: "src/money.js" }],
  ]) {
    const p = wholeLibrary(t, suite, { "test/cart.test.js": CART_TEST + reading });
    await p.expect(0, "record");
    p.edit("src/money.js", " = ", "=");
    assert.match(resultNamed(await p.report(3), "tests-pass").message, /src\/money\.js changed/);
  }
});

test("the layout of code that a test does read as text counts", async (t) => {
  for (const [reading, suite] of [
    ['import { readFileSync } from "node:fs"; readFileSync("src/money.js", "utf8");', {}],
    ['import { round } from "../src/money.js"; const text = round.toString();', {}],
    ["", { dependsOn: "src/money.js" }],
  ]) {
    const p = smallLibrary(t, { ...suite, coverage: false }, { "test/cart.test.js": CART_TEST + reading });
    await p.expect(0, "record");
    p.edit("src/money.js", " = ", "=");
    assert.match(resultNamed(await p.report(3), "tests-pass").message, /src\/money\.js changed/);
  }
});

test("a script that a test starts is stale when it can no longer be started", {
  skip: process.platform === "win32",
}, async (t) => {
  const starts = 'import { execFileSync } from "node:child_process"; execFileSync("bin/tool.sh");';
  const p = smallLibrary(
    t,
    { coverage: false },
    { "test/cart.test.js": CART_TEST + starts, "bin/tool.sh": "#!/bin/sh\n" },
  );
  chmodSync(p.path("bin/tool.sh"), 0o755);
  await p.expect(0, "record");
  chmodSync(p.path("bin/tool.sh"), 0o644);
  assert.match(resultNamed(await p.report(3), "tests-pass").message, /bin\/tool\.sh changed/);
});
