// The packed tarball, as users' tools load it.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createContext, runInContext } from "node:vm";
import { memoize } from "../core/basics/memo.js";
import { execute, project, suiteSource } from "./support/project.js";
import { REPO } from "./support/shared-data.js";
import { installed } from "./support/tarball.js";
import { typeScriptProbe } from "./support/typescript-probe.js";

test("it installs as one package with a command, the same exports everywhere, and types", async (t) => {
  const typed = `import { defineSuite, isJson, type RunReport } from "replaygate";
    import { runProject } from "replaygate/node";
    import { ask, echo, filesIn, javascript, restoreOrder, transformed } from "replaygate/promptfoo";
    const [prompts, providers] = [filesIn(".").prompts("a.txt"), { echo: echo() }];
    export const brought = defineSuite({ name: "b", run: (vars, context) => ask({ prompts, providers }, vars, context), parse: restoreOrder,
      cases: [{ id: "a", assertions: [transformed((output) => output.trim(), javascript((output, context) => output === context.vars.a))] }] });
    export const report: Promise<RunReport> = runProject(".");
    export default defineSuite({ name: "a", run: (n: number) => "x".repeat(n), parse: (raw) => raw.trim(), cases: [{ id: "a", input: 1, assertions: [isJson()] }] });
    // @ts-expect-error
    isJson({ fence: true });`;
  const p = await installed(t, { "package.json": {}, "a.mts": typed, "a.cts": typed });
  assert.deepEqual(
    readdirSync(p.path("node_modules")).filter((name) => !name.startsWith(".")),
    ["replaygate"],
  );
  assert.equal((await execute(p.path("node_modules/.bin/replaygate"), ["--help"])).code, 0);

  const node = async (...args) => (await execute(process.execPath, args, { cwd: p.root })).stdout;
  const loads = ['import("replaygate")', 'Promise.resolve(require("replaygate"))'].map(
    (load) => `${load}.then((m) => console.log(Object.keys(m).sort().join()))`,
  );
  const names = await Promise.all(
    loads.flatMap((script) => ["node", "browser", "module"].map((name) => node(`--conditions=${name}`, "-e", script))),
  );
  assert.match(names[0], /assertOutput.*runSuite/);
  assert.equal(new Set(names).size, 1);
  const same =
    'import("replaygate/promptfoo").then((m) => console.log(Object.keys(m).join() === Object.keys(require("replaygate/promptfoo")).sort().join()))';
  assert.equal(await node("-e", same), "true\n");
  const tsc = await execute(
    process.execPath,
    [join(REPO, "node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "a.mts", "a.cts"],
    { cwd: p.root },
  );
  assert.deepEqual([tsc.code, tsc.stdout], [0, ""]);

  const browser = createContext({
    TextEncoder,
    TextDecoder,
    performance,
    AbortController,
    setTimeout,
    clearTimeout,
  });
  // It finds the package's own files, and no module of Node.
  const required = memoize((file) => {
    const module = {};
    runInContext(`(module, require) => {${p.read(`node_modules/replaygate/dist/${file}`)}\n}`, browser)(
      module,
      required,
    );
    return module.exports;
  });
  const { runSuite, noPii } = required("index.cjs");
  const [suite, store] = [{ name: "a", run: () => "a@b.test", cases: [{ id: "a", assertions: [noPii()] }] }, new Map()];
  await runSuite(suite, { mode: "record", store });
  assert.equal((await runSuite(suite, { store })).report.results[0].message, "found: email");
});

test("a stack trace names our functions, in each build", async (t) => {
  const p = await installed(t, { "package.json": {} });
  for (const load of ['import("replaygate")', 'Promise.resolve(require("replaygate"))']) {
    for (const condition of ["node", "browser"]) {
      const script = `Error.stackTraceLimit = 50; ${load}.then((r) => r.contains(7)).catch((error) => console.log(error.stack))`;
      const { stdout } = await execute(process.execPath, [`--conditions=${condition}`, "-e", script], { cwd: p.root });
      // `reject` is no export, so only the build can have kept its name.
      assert.match(stdout, /^ +at reject \(.*replaygate.dist/m);
      // The bundler adds a number where two modules use one name.
      assert.match(stdout, /^ +at (?:\w+\.)?contains\d* \(.*replaygate.dist/m);
    }
  }
});

test("it unpacks to at most 5.8 MB", async (t) => {
  const folder = (await installed(t, { "package.json": {} })).path("node_modules/replaygate");
  const entries = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)));
  const bytes = entries.reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0);
  assert.ok(bytes <= 5.8e6, `${bytes} bytes`);
});

test("a program can be bundled with it, as an ES module too", async (t) => {
  const p = await installed(t, {
    "package.json": {},
    "a.suite.json": { name: "a", cases: [{ id: "a", output: "1", assertions: [{ type: "is-json" }] }] },
    "main.mjs": `import { assertOutput, isJson } from "replaygate"; import { runProject } from "replaygate/node";
      assertOutput("1", [isJson()]).then(() => runProject(".")).then(({ summary }) => console.log(summary.pass));`,
  });
  for (const [format, file] of [
    ["esm", "out.mjs"],
    ["cjs", "out.cjs"],
  ]) {
    const flags = ["main.mjs", "--bundle", "--platform=node", `--format=${format}`, `--outfile=${file}`];
    await execute(join(REPO, "node_modules/.bin/esbuild"), flags, { cwd: p.root });
    const { stdout, stderr } = await execute(process.execPath, [file], { cwd: p.root });
    assert.equal(stdout, "1\n", stderr);
  }
});

for (const loader of ["tsx@4.23", "jiti@2.7", "typescript@6.0", "typescript@7.1"]) {
  test(`a TypeScript suite loads through ${loader}`, async (t) => {
    const p = await installed(t, { "package.json": {} }, { packages: [loader] });
    for (const type of ["module", "commonjs"]) {
      p.write(typeScriptProbe(type));
      await p.expect(0, "record");
      assert.equal((await p.report(0)).summary.pass, 1);
    }
  });
}

test("with no compiler, a TypeScript suite loads on Node 22 and says what to install on Node 20", async (t) => {
  const suite =
    'const output: string = "{}";\nexport default { name: "a", cases: [{ id: "a", output, assertions: [{ type: "is-json" }] }] };';
  const { code, stderr } = await (await installed(t, { "package.json": {}, "a.suite.ts": suite })).cli("run");
  assert.deepEqual([code, /npm i -D tsx/.test(stderr)], process.version.startsWith("v20") ? [2, true] : [0, false]);
});

test("installed from a git URL, it records and replays a suite", async (t) => {
  const clone = project(t, {}, { linked: false });
  const tracked = (await execute("git", ["ls-files", "--cached", "--others", "--exclude-standard"], { cwd: REPO }))
    .stdout;
  for (const file of tracked.trim().split("\n"))
    if (existsSync(join(REPO, file))) cpSync(join(REPO, file), clone.path(file));
  const commit = "git init -q && git add -A && git -c user.name=test -c user.email=test@example.test commit -qm test";
  assert.equal((await execute("sh", ["-c", commit], { cwd: clone.root })).code, 0);

  const suite = suiteSource('{ name: "a", run: () => "1", cases: [{ id: "a", assertions: [r.isJson()] }] }');
  const p = project(t, { "package.json": {}, "a.suite.mjs": suite }, { linked: false });
  const words = ["install", "--no-audit", "--prefer-offline", `git+${pathToFileURL(clone.root)}`];
  const { code, stderr } = await execute("npm", words, { cwd: p.root });
  assert.equal(code, 0, stderr);
  await p.expect(0, "record");
  assert.equal((await p.report(0)).summary.pass, 1);
});
