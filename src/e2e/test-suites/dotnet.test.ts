// C# suites against a stand-in for `dotnet`, and a suite's own commands that write reports.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { test } from "node:test";
import { project } from "../support/project.js";

const STAND_IN = `#!/usr/bin/env node
const fs = require("fs"), path = require("path");
const args = process.argv.slice(2), after = (flag) => args[args.indexOf(flag) + 1];
const root = path.join(__dirname, ".."), source = path.join(root, "src/Shop/Cart.cs"), mode = process.env.MODE;
const write = (file, text) => (fs.mkdirSync(path.dirname(file), { recursive: true }), fs.writeFileSync(file, text));
if (args[0] === "msbuild")
  console.log(JSON.stringify({ Properties: { TargetFrameworks: "net48;net8.0;net6.0", NETCoreSdkVersion: "8.0.408" } }, null, 2));
if (args[0] === "test") {
  write(path.join(root, "../test.json"), JSON.stringify([after("--filter"), after("--framework")]));
  if (mode === "unbuilt") console.log("error CS1002: ; expected"), process.exit(1);
  const out = after("--results-directory"), name = mode === "stranger" ? "BigCartTests" : "CartTests";
  write(out + "/run.trx", '<TestRun><UnitTestResult testId="1" testName="Adds" outcome="' + (mode === "red" ? "Failed" : "Passed") +
    '"/><UnitTest id="1"><TestMethod className="Shop.Tests.' + name + '" name="Adds"/></UnitTest></TestRun>');
  if (mode !== "bare") write(out + "/1/coverage.cobertura.xml", '<coverage><sources><source>' + root +
    '</source></sources><packages><package><classes><class filename="src/Shop/Cart.cs"><lines><line number="3" hits="1" branch="False"/></lines></class></classes></package></packages></coverage>');
  process.exit(mode === "red" || mode === "crashed" ? 1 : 0);
}
if (args[0] === "stryker") {
  fs.copyFileSync(after("--config-file"), path.join(root, "../stryker.json"));
  const location = { start: { line: 3, column: 35 }, end: { line: 3, column: 40 } };
  const mutants = [{ id: "1", mutatorName: "Arithmetic mutation", replacement: "a - b", location, status: mode === "weak" ? "Survived" : "Killed" }];
  write(after("--output") + "/reports/mutation-report.json", JSON.stringify({ schemaVersion: "2", files: { [source]: { language: "cs", source: fs.readFileSync(source, "utf8"), mutants } } }));
}
`;

const testsOf = (name) =>
  `namespace Shop.Tests;\npublic class ${name} {\n  [Fact] public void Adds() => Assert.Equal(3, new Cart().Add(1, 2));\n}\n`;

function solution(t) {
  const p = project(t, {
    ".git/HEAD": "",
    "tools/dotnet": STAND_IN,
    "lib/V.dll": "",
    "test/Shop.Tests/.data/a.json": "",
    "src/Shop/Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk" />',
    "src/Shop/Cart.cs": "namespace Shop;\npublic class Cart {\n  public int Add(int a, int b) => a + b;\n}\n",
    "src/Shop/Money.cs": "namespace Shop;\npublic record Money;\n",
    "test/Shop.Tests/Shop.Tests.csproj": String.raw`<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>
      <Content Include=".data/a.json" /><Reference Include="V"><HintPath>..\..\lib\V.dll</HintPath></Reference>
      <PackageReference Include="xunit" /><ProjectReference Include="..\..\src\Shop\Shop.csproj" /></ItemGroup></Project>`,
    "test/Shop.Tests/CartTests.cs": testsOf("CartTests"),
    "test/Shop.Tests/BigCartTests.cs": testsOf("BigCartTests"),
  });
  chmodSync(p.path("tools/dotnet"), 0o755);
  p.env = { PATH: p.path("tools") + delimiter + process.env.PATH };
  return p;
}

const resultOf = (report, id) => report.results.find(({ assertion }) => assertion === id);

test("a solution goes from init to a green run, and a weakened test names the mutant", async (t) => {
  const p = solution(t);
  await p.expect(0, "init --dotnet-test-project test/Shop.Tests/Shop.Tests.csproj");
  await p.expect(0, "record");
  const filter = "FullyQualifiedName~Shop.Tests.CartTests.";
  assert.deepEqual(JSON.parse(p.read("../test.json")), [filter, "net8.0"]);
  const settings = JSON.parse(p.read("../stryker.json"))["stryker-config"];
  assert.deepEqual(
    [settings.project, settings.mutate, settings["test-case-filter"]],
    ["Shop.csproj", ["**/Cart.cs"], filter],
  );
  await p.expect(0, "run --update-baseline");

  for (const [file, cause] of [
    ["test/Shop.Tests/BigCartTests.cs", undefined],
    ["src/Shop/Money.cs", "stale-import"],
    ["test/Shop.Tests/Shop.Tests.csproj", "stale"],
    ["test/Shop.Tests/.data/a.json", "stale"],
    ["lib/V.dll", "stale"],
  ]) {
    const text = p.read(file);
    p.write({ [file]: `${text}\n;` });
    assert.equal(resultOf(await p.report(cause ? 3 : 0), "mutation-score").cause, cause, file);
    p.write({ [file]: text });
  }
  for (const file of ["src/Shop/Cart.cs", "src/Shop/Money.cs", "test/Shop.Tests/CartTests.cs"]) {
    const text = p.read(file);
    p.write({ [file]: `// A note.\n\n${text}` });
    await p.expect(0, "run");
    p.write({ [file]: text });
  }
  p.write({ "global.json": {} });
  assert.match(resultOf(await p.report(3), "tests-pass").message, /global\.json changed/);
  p.edit("test/Shop.Tests/CartTests.cs", "3, new Cart().Add(1, 2)", "1, new Cart().Add(1, 0)");
  await p.expect(0, "record", { MODE: "weak" });
  assert.match((await p.expect(1, "run")).stdout, /Cart\.cs:3 +Arithmetic mutation survived: `a \+ b` → `a - b`/);
});

test("a run of dotnet that measured something else, or nothing, is never green", async (t) => {
  const p = solution(t);
  p.write({ "unit.suite.json": { name: "unit", pairs: "auto", mutation: false } });
  for (const [MODE, expected] of [
    ["unbuilt", /^unevaluable .*error CS1002/],
    ["stranger", /^unevaluable .*also ran Shop\.Tests\.BigCartTests\.Adds/],
    ["bare", /^unevaluable .*package coverlet\.collector/],
    ["crashed", /^unevaluable .*exited with 1/],
    ["red", /^fail 1 test failed: "Adds"/],
  ]) {
    await p.expect(MODE === "red" ? 0 : 3, "record", { MODE });
    const { status, message } = resultOf(await p.report(MODE === "red" ? 1 : 3), "tests-pass");
    assert.match(`${status} ${message}`, expected);
  }
});

test("a suite's own command gives coverage, and a report that it did not write is refused", async (t) => {
  const suite = (coverage) => ({
    "unit.suite.json": {
      ...{ name: "unit", pairs: { "cart.go": "cart_test.go" }, runner: { command: "node -e 0 {tests}" } },
      ...{ mutation: false, coverage },
    },
  });
  const p = project(t, {
    "cart.go": "func Add() {\n}\n",
    "cart_test.go": "",
    "old.info": "SF:cart.go\nDA:1,1\nend_of_record\n",
    cover: String.raw`require("fs").writeFileSync(process.argv[3], "SF:" + process.argv[2] + "\nDA:1,1\nDA:2,0\nend_of_record\n")`,
    ...suite({ command: "node ./cover {source} {report} > said" }),
  });
  await p.expect(0, "record");
  assert.equal(resultOf(await p.report(1), "coverage(lines)").score, 0.5);
  p.edit("cover", "DA:2,0", "DA:2,1");
  assert.match(resultOf(await p.report(3), "coverage(lines)").message, /\(cover changed\)/);

  p.write(suite({ command: "node -e 0", report: "old.info" }));
  assert.match((await p.expect(3, "record")).stdout, /wrote no new report/);
  p.write(suite({ command: "node -e 0" }));
  assert.match((await p.expect(2, "record")).stderr, /must either hold \{report\}/);
});
