import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { after, test } from "node:test";
import { gitProject } from "../../e2e/support/git-project.js";
import { within } from "../../host/app/surroundings.js";
import { installWorldHooks } from "../../host/app/world.js";
import { nodePorts } from "../../host/node-ports.js";
import { APP_LISTS, pruneLists } from "../hash-lists.js";
import { importSuites } from "../import-suites.js";
import { createTracer } from "./trace.js";

installWorldHooks();

const FILES = {
  "package.json": { type: "module" },
  ".gitignore": "node_modules\n.env\ncache\n",
  ".env": "MODEL=small\nUNUSED=1\nDB_PASSWORD=abc\nDB=pg://me:abc@db/x\n",
  "a.suite.js": `import { readdirSync } from "node:fs";
import { answer as ask, configure } from "./src/app.js";
import { read } from "./src/read.js";
import { isPolite } from "./checks.js";
import more from "./more-cases.js";
const TONE = read("tone.txt");
const MODELS = { one: "small", two: "large" };
const cases = [{ id: "one", input: 1 }, ...JSON.parse(read("cases.json")), ...more];
cases.push(...readdirSync(new URL("rows", import.meta.url)).map((name) => ({ id: read("rows/" + name) })));
configure({ retries: 1 });
const server = configure({ port: 80 });
for (const id of ["x"]) cases.push({ id });
const other = { name: "other", run: () => "other", cases: [] };
export default [{ name: "a", run: (input, { id }) => ask(input, TONE, MODELS[id]), assertions: [isPolite], cases }, other];`,
  "b.suite.js": `import { read } from "./src/read.js";
import { rules } from "./src/rules.js";
import { second } from "./src/second.js";
export default { name: "b", run: () => second(rules), cases: JSON.parse(read("b-cases.json")) };`,
  "src/app.js": `import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import "sdk";
import { prompt } from "./prompt.js";
import { at, read } from "./read.js";
import { rules } from "./rules.js";
import legacy from "./legacy.cjs";
export const configure = () => {};
export async function answer(page) {
  if (page === "never") await import("./unused.js");
  if (page === "tool") return execFileSync(process.execPath, ["tools/tool.js"], { cwd: at(".") });
  await import("./lazy.js");
  readdirSync(at("kb"), { recursive: true });
  return [prompt, rules, legacy, read("kb/" + page + ".md"), existsSync(at("override.md")), read("cache/index")];
}`,
  "src/read.js": `import { readFileSync } from "node:fs";
export const at = (path) => new URL("../" + path, import.meta.url);
export const read = (path) => readFileSync(at(path), "utf8");`,
  "src/rules.js": 'import { read } from "./read.js";\nexport const rules = read("rules.txt");',
  "src/prompt.js": 'export const prompt = "Be brief";',
  "src/legacy.cjs": 'module.exports = require("./settings.json");',
  "src/settings.json": { temperature: 0 },
  "src/lazy.js": "export default 1;",
  "src/unused.js": "export default 1;",
  "src/second.js": "export const second = () => 1;",
  "tools/tool.js": 'import "./part.js";',
  "tools/part.js": "void 1;",
  "checks.js": "export const isPolite = 1;",
  "more-cases.js": "export default [];",
  "cases.json": "[]",
  "b-cases.json": "[]",
  "rows/a.txt": "1",
  "tone.txt": "1",
  "rules.txt": "1",
  "kb/1.md": "1",
  "kb/2.md": "1",
  "kb/deep/3.md": "1",
  "cache/index": "1",
  "kb/cache": "1",
  "node_modules/sdk/package.json": { version: "1.0.0", dependencies: { inner: "1" } },
  "node_modules/sdk/index.js": 'require("inner");',
  "node_modules/sdk/node_modules/inner/package.json": { version: "1.0.0" },
  "node_modules/sdk/node_modules/inner/index.js": "",
  "node_modules/idle/package.json": { version: "1.0.0" },
};

const tracerOf = ({ root }, file = "a.suite.js") =>
  createTracer({ root, file, suiteName: "a", ports: nodePorts(root) });

/** Imports the suite files, and gives a function that runs a case of the last one and saves its trace. */
async function load(t, files, suites) {
  const p = gitProject(t, {}, { linked: false });
  p.write(files);
  const tracer = tracerOf(p, suites.at(-1));
  const traced = (action) => within({ files: tracer.files }, action);
  const [imported, ports] = [[], nodePorts(p.root)];
  for (const file of suites) imported.push(await traced(() => importSuites(file, { root: p.root, ports })));
  const [suite] = [imported.at(-1)].flat();
  async function record(id, input) {
    await traced(() => suite.run(input, { id }));
    return tracer.save(id);
  }
  return { p, tracer, record };
}

const { p, tracer, record } = await load({ after }, FILES, ["b.suite.js", "a.suite.js"]);
for (const name of ["MODEL", "DB_PASSWORD", "DB"]) tracer.noteVariable(name);
const ids = { one: await record("one", 1), again: await record("one", 1), two: await record("two", 2) };
ids.tool = await record("one", "tool");

/** Checks a trace after an edit, which is `[file, from, to]`, or `[file]` to add that file. */
async function checkAfter(t, [file, from, to], id = ids.one, caseId = "one") {
  t.after(() => (file in FILES ? p.write({ [file]: FILES[file] }) : p.remove(file)));
  if (from === undefined) p.write({ [file]: "new" });
  else p.edit(file, from, to);
  return (await tracerOf(p).check(id, caseId))?.message;
}

const RUN = "the code of run in a.suite.js";
for (const [name, edit, changed = edit[0]] of [
  ["an ES module", ["src/prompt.js", "brief", "kind"]],
  ["a module that is imported lazily", ["src/lazy.js", "1", "2"]],
  ["required JSON", ["src/settings.json", "0", "1"]],
  ["a file that the case read", ["kb/1.md", "1", "2"]],
  ["a file that the suite read for run", ["tone.txt", "1", "2"]],
  ["a file that a module read while another suite loaded it", ["rules.txt", "1", "2"]],
  ["a file that was looked for", ["override.md"]],
  ["a listed folder", ["kb/deep/4.md"], "the list of files in kb/deep/"],
  ["run", ["a.suite.js", "ask(input, TONE", "ask(input, !TONE"], RUN],
  ["what an import stands for", ["a.suite.js", "answer as ask", "reply as ask"], RUN],
  ["the app's set-up", ["a.suite.js", "retries: 1", "retries: 2"], RUN],
  ["a server that the suite starts", ["a.suite.js", "port: 80", "port: 81"], RUN],
  ["the case's row of a table", ["a.suite.js", '"small"', '"tiny"'], RUN],
  ["a package", ["node_modules/sdk/package.json", "1.0.0", "2.0.0"], "the version of sdk"],
  [
    "a package's dependency",
    ["node_modules/sdk/node_modules/inner/package.json", "1.0.0", "1.0.1"],
    "the version of inner",
  ],
  ["a value of .env", [".env", "small", "large"], "MODEL in .env"],
]) {
  test(`a change to ${name} is stale`, async (t) => {
    assert.equal(await checkAfter(t, edit), `recording is stale (${changed} changed)`);
  });
}

for (const [name, edit] of [
  ["a comment and quotes", ["src/prompt.js", '"Be brief";', "/* Why. */\n  'Be brief'"]],
  ["the layout of JSON", ["src/settings.json", ":", " : "]],
  ["a comment in run", ["a.suite.js", "ask(input,", "ask(/* The question. */ input,"]],
  ["the cases", ["a.suite.js", "input: 1 }", 'input: 1 }, { id: "new" }']],
  ["a loop that makes cases", ["a.suite.js", '["x"]', '["x", "y"]']],
  ["pushed cases", ["a.suite.js", "cases.push(", 'cases.push({ id: "new" }, ']],
  ["another case's row of a table", ["a.suite.js", 'two: "large"', 'two: "huge", three: "small"']],
  ["a file of cases", ["cases.json", "[]", "[{}]"]],
  ["a folder of cases", ["rows/b.txt"]],
  ["a module of cases", ["more-cases.js", "[]", "[{}]"]],
  ["the assertions", ["a.suite.js", "[isPolite]", "[isPolite, {}]"]],
  ["an assertion's module", ["checks.js", "1", "2"]],
  ["another suite in the file", ["a.suite.js", '=> "other"', '=> "else"']],
  ["another suite's file", ["b.suite.js", "second(rules)", "second()"]],
  ["another suite's app", ["src/second.js", "1", "2"]],
  ["another suite's cases", ["b-cases.json", "[]", "[{}]"]],
  ["a module that was never loaded", ["src/unused.js", "1", "2"]],
  ["a file that only a later case read", ["kb/2.md", "1", "2"]],
  ["an ignored file", ["cache/index", "1", "2"]],
  ["a package that was not loaded", ["node_modules/idle/package.json", "1.0.0", "2.0.0"]],
  ["a value of .env that was not read", [".env", "UNUSED=1", "UNUSED=2"]],
  ["the passwords in .env", [".env", /abc/g, "xyz"]],
]) {
  test(`a change to ${name} is not stale`, async (t) => assert.equal(await checkAfter(t, edit), undefined));
}

test("a later case rests on what earlier ones read, since a module may have kept it", async (t) => {
  assert.match(await checkAfter(t, ["kb/1.md", "1", "2"], ids.two, "two"), /kb\/1\.md changed/);
});

test("what the script of a child process imports is an input", async (t) => {
  assert.match(await checkAfter(t, ["tools/part.js", "1", "2"], ids.tool), /tools\/part\.js changed/);
});

test("each input is stored once, and what git ignores is only named", () => {
  const stored = Object.values(p.store());
  assert.equal(ids.again, ids.one);
  assert.deepEqual([stored.length, stored.join().split("src/prompt.js").length - 1], [3, 1]);
  assert.doesNotMatch(stored.join(), /cache|DB|small|replaygate/);
  assert.deepEqual(tracer.ignoredReads(), ["cache/index"]);
});

test("a clone with no .env, packages or ignored files agrees", async (t) => {
  const clone = gitProject(t, {}, { linked: false });
  clone.write(Object.fromEntries(Object.entries(FILES).filter(([file]) => !/^\.env|cache|node_modules/.test(file))));
  for (const [path, text] of Object.entries(p.store()))
    clone.write({ [`.m2aitestkit/${path}`]: text.replaceAll("\n", "\r\n") });
  assert.equal(await tracerOf(clone).check(ids.tool, "one"), undefined);

  const [first, second] = [ids.one, ids.two].map((id) => `apps/traces/${id.split(".")[0]}.json`);
  clone.write({ ".m2aitestkit/recordings/a/two.json": `<<<<<<< ours\n"trace": "${ids.two}"` });
  const ports = nodePorts(clone.root);
  pruneLists(ports, ports.storage.list(APP_LISTS));
  assert.deepEqual(Object.keys(clone.store()), [first, second, "recordings/a/two.json"].sort());

  clone.edit(`.m2aitestkit/${first}`, "src/prompt.js", "src/other.js");
  const causes = [ids.two, ids.tool, "../../x"].map(async (id) => (await tracerOf(clone).check(id, "two")).cause);
  assert.deepEqual(await Promise.all(causes), ["corrupt", "missing", "corrupt"]);
});

for (const [name, files, edited] of [
  [
    "a module that is loaded by a computed name",
    {
      "a.suite.mjs": 'export default { name: "a", run: (tool) => import("./" + tool + ".mjs"), cases: [] };',
      "tool.mjs": "void 1;",
    },
    "tool.mjs",
  ],
  [
    "TypeScript",
    {
      "a.suite.mts": 'import { app } from "./app.mjs";\nexport default { name: "a", run: app, cases: [] };',
      "app.mts": "export const app = (): number => 1;",
    },
    "app.mts",
  ],
  [
    "what a function that makes suites is given",
    {
      "a.suite.cjs": 'const make = require("./make.cjs");\nmodule.exports = make({ name: "a", level: 1, cases: [] });',
      "make.cjs": "module.exports = (suite) => ({ ...suite, run: () => suite.level });",
    },
    "a.suite.cjs",
  ],
]) {
  test(`${name} is an input`, async (t) => {
    const [file] = Object.keys(files);
    const { p, record } = await load(t, files, [file]);
    const id = await record("one", "tool");
    assert.equal(await tracerOf(p, file).check(id, "one"), undefined);
    p.edit(edited, "1", "2");
    assert.match((await tracerOf(p, file).check(id, "one")).message, new RegExp(`${edited} changed`));
  });
}

test("a file that is edited after the app has read it is stale at once", async (t) => {
  const suite =
    'export default { name: "a", run: () => fs.readFileSync(new URL("page.md", import.meta.url)), cases: [] };';
  const { p, tracer } = await load(t, { "a.suite.mjs": `import fs from "node:fs";\n${suite}`, "page.md": "1" }, [
    "a.suite.mjs",
  ]);
  within({ files: tracer.files }, () => p.read("page.md"));
  await new Promise((resolve) => setTimeout(resolve, 5));
  utimesSync(p.path("page.md"), new Date(), new Date());
  assert.match((await tracerOf(p, "a.suite.mjs").check(await tracer.save("one"), "one")).message, /page\.md changed/);
});
