import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { test } from "node:test";
import { CART, CART_TEST, cartReport, resultNamed, smallLibrary } from "../support/small-library.js";

/** The reports here are on the cart only. */
const cartAlone = (t, suite, files = {}) => smallLibrary(t, { exclude: "src/money.js", ...suite }, files);

const HITS = [
  [2, 1],
  [3, 2],
  [4, 0],
  [6, 2],
];
const lcov = (path, branches = "BRDA:3,0,0,0\nBRDA:3,0,1,2\n") =>
  `SF:${path}\n${HITS.map((hit) => `DA:${hit}\n`).join("")}${branches}end_of_record\n`;
const istanbul = (path, column = 2) => ({
  [path]: {
    statementMap: Object.fromEntries(HITS.map(([line], id) => [id, { start: { line, column } }])),
    s: Object.fromEntries(HITS.map(([, hits], id) => [id, hits])),
    b: { 0: [0, 2] },
    f: { 0: 2 },
  },
});
const xmlLines = (hits) =>
  hits
    .map(
      ([line, n]) =>
        `<line number="${line}" hits="${n}"${line === 3 ? ' branch="True" condition-coverage="50% (1/2)"' : ""}/>`,
    )
    .join("");
const cobertura = (
  source,
  path,
) => `<?xml version="1.0"?><coverage><sources><source>${source}</source></sources><packages>
<class filename="${path}"><methods><method name="a&lt;b"><lines>${xmlLines(HITS)}</lines></method></methods><lines>${xmlLines(HITS)}</lines></class>
<class filename='${path}'><lines>${xmlLines([[6, 0]])}</lines></class></packages></coverage>`;

async function withCoverage(t, report, files = {}, more = {}) {
  const p = cartAlone(t, { coverage: { report: "out/report" }, thresholds: { lines: 0, branches: 0 }, ...more }, files);
  if (report !== undefined) p.write({ "out/report": report });
  return p;
}

const READ = {
  "LCOV with relative paths": lcov("./src/cart.js"),
  "two LCOV traces end to end": lcov("src/cart.js") + lcov("src/cart.js").replace("DA:6,2", "DA:6,0"),
  "LCOV from Windows": lcov("C:\\ci\\shop\\src\\cart.js").replaceAll("\n", "\r\n"),
  "Istanbul JSON from another machine": istanbul("/builds/shop/src/cart.js"),
  Cobertura: cobertura("/builds/r&amp;d/src", "cart.js"),
};
for (const [name, report] of Object.entries(READ)) {
  test(`${name} is imported, and replay does not need it`, async (t) => {
    const p = await withCoverage(t, report);
    await p.expect(0, "record");
    p.remove("out");
    assert.match((await p.expect(0, "record")).stdout, /Recorded 0 calls/);
    const replayed = await p.report(0);
    assert.match(resultNamed(replayed, "coverage(lines)").message, /^3 of 4 lines.*not run: 4;/);
    assert.match(resultNamed(replayed, "coverage(branches)").message, /^1 of 2 branches/);
    assert.match(JSON.stringify(replayed.notes), /every test of that run counts/);
  });
}

const REFUSED = [
  [undefined, /there is no report at out\/report/],
  ["", /not whole/],
  [lcov("src/cart.js").slice(0, -20), /not whole/],
  [cobertura("", "src/cart.js").slice(0, -20), /cut short/],
  [{ total: {} }, /not in Istanbul/],
  [lcov("src/cart.js").replace("DA:6", "DA:60"), /has lines that src\/cart\.js does not/],
  [istanbul("/a/src/cart.js", 70), /has lines that/],
  [lcov("/builds/shop/lib/cart.js"), /not in the coverage report/],
  [lcov("cart.js"), /not in the coverage report/],
  [lcov("src/cart.js", ""), /counts no branches/],
  ["SF:src/cart.js\nend_of_record\n", /not in the coverage report/],
];
for (const [index, [report, message]] of REFUSED.entries()) {
  test(`coverage report ${index} gives no figure: ${message.source}`, async (t) => {
    const p = await withCoverage(t, report);
    await p.cli("record");
    assert.match(resultNamed(await p.report(3), "coverage(branches)").message, message);
  });
}

test("a source that an imported report lacks is unevaluable, also where no test is named for it", async (t) => {
  const suite = { coverage: { report: "lcov.info" }, mutation: { report: "m.json" } };
  const p = smallLibrary(t, suite, { "lcov.info": lcov("src/cart.js"), "m.json": cartReport(["Killed", "Killed"]) });
  await p.expect(3, "record");
  const report = await p.report(3, "--case src/money.js");
  assert.match(resultNamed(report, "coverage(lines)").message, /src\/money\.js is not in the coverage report/);
  assert.match(resultNamed(report, "mutation-score").message, /src\/money\.js is not in m\.json.*"exclude"/);
});

test("an untested source that an imported report lacks has 0%, and a barrel passes", async (t) => {
  const suite = { coverage: { report: "lcov.info" }, mutation: { report: "m.json" } };
  const p = cartAlone(t, suite, {
    "src/index.js": 'export * from "./cart.js";\nexport * from "./idle.js";\n',
    "src/idle.js": "export const idle = (n) => n + 1;\n",
    "src/unloaded.js": "export const unloaded = (n) => n + 2;\n",
    "test/cart.test.js": CART_TEST.replace("src/cart.js", "src/index.js"),
    "lcov.info": lcov("src/cart.js"),
    "m.json": cartReport(["Killed", "Killed"]),
  });
  await p.expect(0, "record");
  const { results } = await p.report(1);
  const verdicts = (name) =>
    ["mutation-score", "coverage(lines)"].map((id) => {
      const { status, score } = results.find((each) => each.case === `src/${name}.js` && each.assertion === id);
      return [status, score].join(" ").trim();
    });
  assert.deepEqual(["idle", "unloaded", "index"].flatMap(verdicts), [...Array(4).fill("fail 0"), "pass", "pass"]);
});

test("one package's report is not taken for another's file of the same path", async (t) => {
  const other = { "out/package.json": {}, "out/src/cart.js": CART };
  const p = await withCoverage(t, lcov("src/cart.js"), other, { exclude: ["src/money.js", "out"] });
  await p.expect(0, "record");
  assert.match(resultNamed(await p.report(3), "coverage(lines)").message, /not in the coverage report/);
});

test("a report from before an edit is refused, and a newer one is taken", async (t) => {
  const p = await withCoverage(t, lcov("src/cart.js"));
  await p.expect(0, "record");
  p.edit("test/cart.test.js", "members", "all");
  assert.match((await p.expect(3, "record")).stdout, /out\/report is older than test\/cart\.test\.js/);
  await p.expect(3, "run");
  p.write({ "out/report": lcov("src/cart.js") });
  await p.expect(0, "record");
  p.write({ "out/report": lcov("src/cart.js").replace("DA:4,0", "DA:4,1") });
  await p.expect(0, "record");
  assert.equal(resultNamed(await p.report(0), "coverage(lines)").score, 1);
});

test("a mutation report is checked against the texts that it holds, whatever its age", async (t) => {
  const p = cartAlone(t, { mutation: { report: "m.json" }, coverage: false }, {});
  const testFiles = (source) => ({ "test/cart.test.js": { source, tests: [] } });
  const KILLED = ["Killed", "Killed"];
  for (const [report, message] of [
    [cartReport(KILLED, { source: CART.replace("- 1", "- 2") }), /another version of src\/cart\.js/],
    [cartReport(KILLED, { testFiles: testFiles("") }), /another version of test\/cart\.test\.js/],
    [cartReport(KILLED, { path: "src/money.js" }), /src\/cart\.js is not in m\.json/],
    [cartReport(["Killed", "Pending"]), /"Pending"/],
    [{ files: { "src/cart.js": { source: CART, mutants: [{}] } } }, /does not follow/],
  ]) {
    p.write({ "m.json": report });
    assert.match((await p.expect(3, "record")).stdout, message);
  }
  const framework = { name: "StrykerJS", version: "9.0.0" };
  p.write({
    "m.json": cartReport(KILLED, { source: CART.replaceAll("\n", "\r\n"), testFiles: testFiles(CART_TEST), framework }),
  });
  utimesSync(p.path("src/money.js"), 1, 1);
  utimesSync(p.path("m.json"), 2, 2);
  for (const command of ["record", "run --update-baseline"]) await p.expect(0, command);
  assert.equal(resultNamed(await p.report(0), "mutation-score").basis, "imported StrykerJS 9.0.0");
  p.write({ "m.json": cartReport(["Killed", "Survived"], { framework }) });
  await p.expect(0, "record");
  assert.match(
    (await p.expect(1, "run")).stdout,
    /- return round\(member \? net - 1 : net\);\n +\+ return round\(member \? net \+ 1/,
  );
});

test("a partial report keeps a fresh recording, and one from before a test was deleted is refused", async (t) => {
  const p = await withCoverage(t, lcov("src/cart.js"), { "test/cart.spec.js": CART_TEST });
  await p.expect(0, "record");
  p.write({ "out/report": lcov("src/money.js") });
  assert.match((await p.expect(0, "record")).stdout, /Recorded 0 calls/);
  p.write({ "out/report": lcov("src/cart.js") });
  await p.expect(0, "run");
  p.remove("test/cart.spec.js");
  assert.match((await p.expect(3, "record")).stdout, /older than the removal of test\/cart\.spec\.js/);
});

test("a report that several projects share gives each only its own files", async (t) => {
  const p = cartAlone(t, { coverage: { report: "../all.info" } });
  const sibling = ["cart", "money"].map((name) => lcov(`/ci/packages/other/src/${name}.js`)).join("");
  p.write({ "../all.info": sibling + lcov("/ci/packages/project/src/cart.js").replace("DA:6,2", "DA:6,0") });
  await p.expect(0, "record");
  assert.match(resultNamed(await p.report(1), "coverage(lines)").message, /^2 of 4/);
});

test("a secret that only its surroundings give away is in no finding and no recording", async (t) => {
  const secret = ["Tr0ub4dor", "horse", "91x"].join("-");
  const source = `${CART}export const login = { password: "${secret}" };\n`;
  const p = cartAlone(t, { mutation: { report: "m.json" }, coverage: false }, { "src/cart.js": source });
  const report = cartReport(["Killed", "Killed"], { source });
  const location = { start: { line: 8, column: 34 }, end: { line: 8, column: 36 + secret.length } };
  report.files["src/cart.js"].mutants.push({
    mutatorName: "StringLiteral",
    replacement: `"${secret}!"`,
    location,
    status: "Survived",
  });
  p.write({ "m.json": report });
  await p.expect(0, "record");
  const { stdout } = await p.expect(0, "run --verbose");
  assert.match(stdout, /cart\.js:8 +StringLiteral survived: `\[redacted:code\]`/);
  assert.ok(!(stdout + JSON.stringify(p.store())).includes(secret));

  // A recording that was made while the secret was allowed is cleaned with no new run.
  const suite = p.read("unit.suite.json");
  p.write({ "unit.suite.json": { ...JSON.parse(suite), redact: { allow: [secret] } } });
  await p.expect(0, "record --force");
  assert.ok(JSON.stringify(p.store()).includes(secret));
  p.write({ "unit.suite.json": suite });
  await p.expect(0, "record");
  assert.ok(!JSON.stringify(p.store()).includes(secret));
});

const gutted = (call) => `import { test } from "node:test";
import assert from "node:assert";
import { total } from "../src/cart.js";
test("a", () => assert.ok(${call}));`;
const WHOLE = lcov("src/cart.js", "BRDA:3,0,0,1\nBRDA:3,0,1,2\nFN:2,total\nFNDA:2,total\nFNF:1\nFNH:1\n").replace(
  "DA:4,0",
  "DA:4,1",
);

test("a copied coverage report is exact only where today's tests bear it out", async (t) => {
  const thorough = `${CART_TEST}test("refuses", () => assert.throws(() => total(-1)));`;
  const p = await withCoverage(t, WHOLE, { "test/cart.test.js": thorough });
  await p.expect(0, "record");
  assert.equal(resultNamed(await p.report(0), "coverage(lines)").kind, "exact");

  p.write({ "test/cart.test.js": gutted("total(5, true)") });
  p.write({ "out/report": WHOLE });
  assert.match(
    (await p.expect(3, "record")).stdout,
    /same as at the last recording, although the tests now cover less/,
  );
  p.remove(".m2aitestkit");
  await p.expect(0, "record");
  const report = await p.report(0);
  const { kind, caveat, message } = resultNamed(report, "coverage(lines)");
  assert.deepEqual([kind, caveat], ["heuristic", true]);
  assert.match(message, /the pair's own tests cover 5 of 7$/);

  p.write({ "test/cart.test.js": gutted("total") });
  p.write({ "out/report": WHOLE });
  p.remove(".m2aitestkit");
  assert.match((await p.expect(3, "record")).stdout, /today's tests call none of them/);
});

test("a copied mutation report is exact only where it holds the tests, and is not taken twice for other tests", async (t) => {
  const p = cartAlone(t, { mutation: { report: "m.json" }, coverage: false }, {});
  const testFiles = { "test/cart.test.js": { source: CART_TEST, tests: [] } };
  for (const [more, kind] of [
    [{ testFiles }, "exact"],
    [{}, "heuristic"],
  ]) {
    p.write({ "m.json": cartReport(["Killed", "Killed"], more) });
    await p.expect(0, "record --force");
    assert.equal(resultNamed(await p.report(0), "mutation-score").kind, kind);
  }
  p.write({ "test/cart.test.js": gutted("total(5, true)") });
  p.write({ "m.json": p.read("m.json") });
  assert.match((await p.expect(3, "record")).stdout, /same as at the last recording, although the tests have changed/);
  await p.expect(0, "record --force");
});
