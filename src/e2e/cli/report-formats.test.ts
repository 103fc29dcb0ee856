import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { formatJson } from "../../reports/json.js";
import { project, suiteSource } from "../support/project.js";
import { reportOf, result } from "../support/sample-reports.js";
import { sheetsOf } from "../support/unzip.js";

const SUITE = suiteSource(`{
  name: "bills",
  parse(raw) { console.log("  ::error::forged"); process.stderr.write("#"); console.error("#[error]forged"); return raw; },
  cases: [{ id: "a ##[group]", output: "sorry", assertions: [r.isJson()] }],
}`);
const FILES = { ".git": "", "web/.m2aitestkit/.keep": "", "web/a.suite.mjs": SUITE };
const inActions = (p, summary = "summary") => ({ GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: p.path(summary) });
const commandsIn = (log) => log.match(/^\s*::.*|.*##\[.*/gm) ?? [];

test("one run writes every format, and show gives the same bytes from its JSON", async (t) => {
  const p = project(t, FILES);
  const endings = ["json", "xml", "md", "sarif", "csv", "xlsx"];
  const outputs = (name) => endings.map((ending) => `--output ${name}.${ending}`).join(" ");
  const { stdout, stderr } = await p.expect(1, `run ${outputs("web/ran")} web`);
  assert.deepEqual([stdout, stderr.match(/BLOCKED/g).length, commandsIn(stderr)], ["", 1, []]);
  assert.match(p.read("web/ran.sarif"), /"uri": "web\/a\.suite\.mjs"/);
  assert.equal(sheetsOf(readFileSync(p.path("web/ran.xlsx"))).Results[1][1], "a ##[group]");

  const shown = await p.expect(0, `show web/ran.json ${outputs("shown")}`, inActions(p));
  assert.deepEqual([commandsIn(shown.stderr), existsSync(p.path("summary"))], [[], false]);
  // The other two repeat the run's path in the next command.
  for (const ending of ["json", "xml", "sarif", "csv"])
    assert.equal(p.read(`shown.${ending}`), p.read(`web/ran.${ending}`));
  assert.equal(p.read("shown.md"), p.read("web/ran.md").replace("run web", "run"));
  assert.match((await p.expect(2, "show web/ran.json --output web/../web/ran.json")).stderr, /the report itself/);
});

test("GitHub Actions gets annotations and a summary, and nothing else reads as a command", async (t) => {
  const p = project(t, { ...FILES, summary: "earlier" });
  const { stdout, stderr } = await p.expect(1, "run web --format json", inActions(p));
  assert.deepEqual([JSON.parse(stdout).results[0].case, commandsIn(stdout)], ["a ##[group]", []]);
  assert.equal(commandsIn(stderr).length, 1);
  assert.match(stderr, /: :error::forged.*^::error file=web\/a\.suite\.mjs,/ms);
  assert.match(p.read("summary"), /^earlier\n\n## ❌ BLOCKED/);

  const off = await p.expect(1, "run web --no-github", inActions(p, "off"));
  assert.deepEqual([commandsIn(off.stderr), existsSync(p.path("off"))], [[], false]);
});

test("nothing is said twice, and a summary that cannot be written leaves the verdict", async (t) => {
  const p = project(t, { ...FILES, full: "x".repeat(1024 * 1024 - 50) });
  const unwritable = await p.expect(1, "run web --format github", inActions(p, "web"));
  assert.deepEqual([commandsIn(unwritable.stdout).length, commandsIn(unwritable.stderr)], [1, []]);
  assert.match(unwritable.stderr, /no job summary: .*it is a folder/);
  assert.match((await p.expect(1, "run web", inActions(p, "full"))).stderr, /summary is full/);

  const stdout = openSync(p.path("summary"), "a");
  const options = { cwd: p.root, env: inActions(p), stdio: ["ignore", stdout, "ignore"] };
  spawnSync(process.execPath, [p.bin, "run", "web", "--format", "markdown"], options);
  closeSync(stdout);
  assert.equal(p.read("summary").match(/BLOCKED/g).length, 1);
});

test("show --open hands a page to the browser, and says where it is if there is none", async (t) => {
  const p = project(t, {
    "r.json": formatJson(reportOf([result("a", "fail")])),
    "browser.cjs": 'require("node:fs").copyFileSync(process.argv[2], "seen");',
    "tmp/.keep": "",
  });
  const opened = await p.expect(0, "show r.json --open", { BROWSER: "node browser.cjs", TMPDIR: p.path("tmp") });
  assert.equal(opened.stdout, "");
  assert.match(opened.stderr, /Opened .*tmp.replaygate-\w+.report\.html/);
  const { stderr } = await p.expect(0, "show r.json --open --output a.html", { BROWSER: p.path("no-browser") });
  assert.ok(stderr.includes(`or open ${p.path("a.html")}`));
  const deadline = Date.now() + 20_000;
  while (Date.now() < deadline && !(existsSync(p.path("seen")) && p.read("seen") === p.read("a.html")))
    await new Promise((resume) => setTimeout(resume, 50));
  assert.equal(p.read("seen"), p.read("a.html"));
});
