// What a test file executes under node:test, and what else it depends on.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { utimesSync } from "node:fs";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { project } from "../support/project.js";
import { checkRunner, missedIn, toolsFor } from "./reach-contract.js";

const IT = 'const { it } = require("node:test");';
const RIVALS = "rivals:the files that one import path can mean";
const ENTRY_POINTS = "keys:package.json#type,main,imports,exports";
const projectWith = (t, files) => project(t, { "package.json": {}, ...files }, { linked: false });

test("node:test", (t) => checkRunner(t, projectWith(t, {}), { runner: "node", header: IT }));

test("a module that is loaded twice, or in a worker, ran the union", async (t) => {
  const p = projectWith(t, {
    "a.mjs": 'export const one = () => "FIRST", two = () => "SECOND", three = () => "THIRD", four = () => "FOURTH";',
    "worker.mjs": 'import { three } from "./a.mjs"; three();',
    "a.test.js": `${IT} it("a", async () => {
      (await import("./a.mjs?1")).one();
      (await import("./a.mjs?2")).two();
      const worker = new (require("node:worker_threads").Worker)("./worker.mjs", { env: {} });
      await require("node:events").once(worker, "exit");
    });`,
  });
  assert.deepEqual(missedIn(p, await toolsFor(p).reach("a.test.js"), "a.mjs"), ["FOURTH"]);
});

test("nothing counts as missed in a file that a killed child loaded, or whose counters were read by another", async (t) => {
  const p = projectWith(t, {
    "a.js": 'exports.a = () => "AAAA";',
    "killed.test.js": `${IT} it("a", () => {
      require("./a.js");
      require("node:child_process").spawnSync(process.execPath, ["-e", "require('./a.js').a(); process.kill(process.pid, 9)"]);
    });`,
    "read.test.js": `${IT} it("a", () => {
      require("./a.js").a();
      const session = new (require("node:inspector").Session)();
      session.connect();
      session.post("Profiler.enable");
      session.post("Profiler.startPreciseCoverage");
      session.post("Profiler.takePreciseCoverage");
    });`,
  });
  for (const file of ["killed.test.js", "read.test.js"]) {
    const { loaded, failures } = await toolsFor(p).reach(file);
    assert.deepEqual([failures, "a.js" in loaded, loaded["a.js"]], [[], true, undefined]);
  }
});

test("a hang, an empty file and a missing import are failures, and the missing file is an input", async (t) => {
  const p = projectWith(t, {
    "a.js": "",
    "hang.test.js": `${IT} require("./a.js"); it("a", () => new Promise(() => setInterval(() => {}, 100)));`,
    "empty.test.js": IT,
    "lost.test.js": `${IT} require("./later"); require("./a.js");`,
  });
  const tools = toolsFor(p);
  assert.deepEqual((await tools.reach("hang.test.js", 1)).failures, ["the file did not finish in time"]);
  assert.deepEqual((await tools.reach("empty.test.js")).failures, ["the file has no test"]);
  const { own } = (await tools.reach("lost.test.js")).inputs;
  assert.ok(own.includes("code:a.js") && own.includes("found:lost.test.js > ./later"), own.join());
  const before = tools.rehash("found:lost.test.js > ./later");
  p.write({ "later.js": "" });
  assert.notEqual(tools.rehash("found:lost.test.js > ./later"), before);
});

test("code that a test reads is an input as text, and secrets and what the run wrote are none", async (t) => {
  const p = projectWith(t, {
    "a.js": "",
    ".env": "KEY=1",
    "a.test.js": `${IT} const fs = require("node:fs"); it("a", () => {
      require("./a.js");
      fs.writeFileSync("ma" + "de", "");
      for (const name of ["a" + ".j" + "s", ".env", "ma" + "de"]) fs.readFileSync(name);
    });`,
  });
  const { own } = (await toolsFor(p).reach("a.test.js")).inputs;
  assert.deepEqual(
    own.filter((name) => name.startsWith("file")),
    ["file:a.js"],
  );
});

test("a file that comes or goes changes an input, if the run looked for it or could load it", async (t) => {
  const p = projectWith(t, {
    "util/index.js": "",
    "views/home.html": "",
    "a.test.js": `${IT} const fs = require("node:fs"); it("a", () => {
      require("./util");
      for (const name of ["home", "gone"]) fs.existsSync("views/" + name + "." + "html");
      try { fs.readFileSync("settings/" + "own"); } catch {}
      try { require("./optional"); } catch {}
      try { require("./words/" + "fr"); } catch {}
      const folder = fs.mkdtempSync("scratch-");
      fs.existsSync(folder + "/a");
      fs.rmdirSync(folder);
    });`,
  });
  const tools = toolsFor(p);
  const { own, installed } = (await tools.reach("a.test.js")).inputs;
  assert.ok(!own.join().includes("scratch-"), own.join());
  const hashes = () => [...own, ...installed].map(tools.rehash).join();
  for (const path of ["views/gone.html", "settings/own", "optional.js", "words/fr.json", "util.js"]) {
    const before = hashes();
    p.write({ [path]: "" });
    assert.notEqual(hashes(), before, path);
  }
  const before = hashes();
  p.write({ "other.js": "", "views/other.html": "" });
  assert.equal(hashes(), before);
  p.remove("views/home.html");
  assert.notEqual(hashes(), before);
});

test("the folders of import.meta.glob and require.context are inputs", async (t) => {
  const p = projectWith(t, {
    "src/a.js": `// import.meta.glob<Page>(["./pages/*.js", "/content/**"]); require.context("../icons/", true)`,
    "a.test.js": `${IT} it("a", () => { require("./src/a.js"); });`,
  });
  const { installed } = (await toolsFor(p).reach("a.test.js")).inputs;
  assert.deepEqual(installed, ["files:content/**", "files:icons/**", "files:src/pages/**", ENTRY_POINTS, RIVALS]);
});

test("a path that is too long to exist is no input", async (t) => {
  const looks = 'require("node:fs").existsSync(__dirname + "/deep".repeat(10000));';
  const p = projectWith(t, {
    "a.test.js": `${IT} it("a", () => { ${looks} require("node:fs").existsSync("near"); });`,
  });
  const { own } = (await toolsFor(p).reach("a.test.js")).inputs;
  assert.deepEqual(
    own.filter((name) => name.startsWith("exists:")),
    ["exists:near"],
  );
});

test("of what a runner reads, only a snapshot's file is an input", async (t) => {
  const p = projectWith(t, {
    "node_modules/vitest/index.js": `const fs = require("node:fs");
      exports.readSnapshotFile = function readSnapshotFile(path) { return fs.readFileSync(path); };
      exports.readCache = (path) => fs.readFileSync(path);`,
    expected: "",
    cache: "",
    "a.test.js": `${IT} const runner = require("vitest");
      it("a", () => { runner.readSnapshotFile("expected"); runner.readCache("cache"); });`,
  });
  const { own } = (await toolsFor(p).reach("a.test.js")).inputs;
  assert.deepEqual(
    own.filter((name) => name.startsWith("file")),
    ["file:expected"],
  );
});

test("the results on mutants rest on which assert a test takes", async (t) => {
  const taking = (name) => `${IT} const assert = require("${name}"); it("a", () => assert.equal(null, null));`;
  const p = projectWith(t, { "a.test.js": taking("node:assert/strict"), "b.test.js": taking("assert") });
  const tools = toolsFor(p);
  const taken = async (file) => (await tools.reach(file)).inputs.own.filter((name) => name.startsWith("takes:"));
  assert.deepEqual((await taken("a.test.js")).map(tools.rehash), ["assert/strict test"]);
  assert.deepEqual((await taken("b.test.js")).map(tools.rehash), ["assert test"]);
});

test("a version in the project's own package.json is kept apart from the rest of it, and a fixture's is not", async (t) => {
  const p = projectWith(t, {
    "package.json": { version: "1.0.0", description: "one", devDependencies: { pad: "^3" } },
    "test/fixtures/package.json": { version: "1.0.0" },
    "a.test.js": `${IT} it("a", () => { require("./package.json"); require("./test/fixtures/package.json"); });`,
  });
  const tools = toolsFor(p);
  const reach = await tools.reach("a.test.js");
  const changed = (file, from, to) => tools.changedBy(reach, () => p.edit(file, from, to));
  assert.deepEqual(reach.inputs.installed, ["file:package.json", ENTRY_POINTS, RIVALS]);
  assert.ok(reach.inputs.own.includes("file:test/fixtures/package.json"));
  assert.deepEqual(changed("package.json", "1.0.0", "1.0.1"), ["file:package.json"]);
  assert.deepEqual(changed("package.json", "^3", "^4"), ["file:package.json"]);
  assert.deepEqual(changed("package.json", "one", "two"), ["manifest:package.json", "file:package.json"]);
});

test("a workspace's minified build is traced to its sources, and refused when it is older than they are", async (t) => {
  const p = projectWith(t, {
    ".gitignore": "dist\nnode_modules\n",
    "core/package.json": { name: "core", main: "dist/index.js" },
    "core/src/index.ts": 'export * from "./words";\n',
    "core/src/words.ts":
      'import { N } from "./n";\nexport const one = (): string => "FIRST" + N.One;\nexport function two(): string {\n  return "SECOND";\n}\n',
    "core/src/n.ts": "export const enum N { One = 1 }\n",
    "app/package.json": {},
    "app/a.test.js": `${IT} it("a", () => { require("core").one(); });`,
  });
  execFileSync("git", ["init", "-q"], { cwd: p.root });
  p.link("core", p.path("core"));
  const [entryPoints, outfile] = [[p.path("core/src/index.ts")], p.path("core/dist/index.js")];
  buildSync({ entryPoints, outfile, bundle: true, minify: true, sourcemap: true, format: "cjs" });
  const tools = toolsFor(p, "node", "app");
  const reach = await tools.reach("app/a.test.js");
  assert.deepEqual(missedIn(p, reach, "core/src/words.ts"), ["SECOND"]);
  assert.deepEqual(reach.inputs.installed, [
    "code:core/src/index.ts",
    "code:core/src/n.ts",
    "code:core/src/words.ts",
    "file:core/dist/index.js",
    "keys:app/package.json#type,main,imports,exports",
    "keys:core/package.json#type,main,imports,exports",
    RIVALS,
  ]);

  assert.ok(reach.inputs.own.includes("code:core/src/n.ts"));
  assert.equal(reach.siblings, undefined);
  assert.ok(reach.inputs.own.includes("keys:core/package.json#type,imports"));

  const later = new Date(Date.now() + 5000);
  utimesSync(p.path("core/src/words.ts"), later, later);
  assert.deepEqual((await tools.reach("app/a.test.js")).failures, []);
  p.edit("core/src/words.ts", "FIRST", "BROKEN");
  utimesSync(p.path("core/src/words.ts"), later, later);
  await assert.rejects(tools.reach("app/a.test.js"), /core\/dist, which is older than core\/src\/words\.ts\. Build it/);

  p.remove("core/dist");
  const unbuilt = await tools.reach("app/a.test.js");
  assert.deepEqual([unbuilt.failures, unbuilt.inputs.own.includes("found:app/a.test.js > core")], [["a"], true]);
});

test("a package counts with all that it needs, by what is installed or else by the lockfile", async (t) => {
  const lock = (inner, other) => ({
    packages: {
      "node_modules/outer": { version: "1.0.0", dependencies: { inner: "*" } },
      "node_modules/inner": { version: inner },
      "node_modules/other": { version: other },
    },
  });
  const p = projectWith(t, {
    "package.json": { version: "1.0.0", dependencies: { outer: "^1", other: "*" } },
    "package-lock.json": lock("1.0.0", "1.0.0"),
    "node_modules/outer/package.json": { name: "outer", version: "1.0.0", dependencies: { inner: "*" } },
    "node_modules/outer/index.js": "",
    "node_modules/inner/package.json": { name: "inner", version: "1.0.0" },
    "a.test.js": `${IT} it("a", () => { require("out" + "er"); });`,
  });
  const tools = toolsFor(p);
  const [, name, ...others] = (await tools.reach("a.test.js")).inputs.installed;
  assert.deepEqual([name.split("@")[0], others], ["package:. > outer", [RIVALS]]);
  const recorded = tools.rehash(name);
  p.edit("node_modules/inner/package.json", "1.0.0", "2.0.0");
  assert.notEqual(tools.rehash(name), recorded);
  p.remove("node_modules");
  p.edit("package.json", "1.0.0", "1.0.1");
  p.write({ "package-lock.json": lock("1.0.0", "2.0.0") });
  assert.equal(tools.rehash(name), recorded);
  p.write({ "package-lock.json": lock("2.0.0", "1.0.0") });
  assert.notEqual(tools.rehash(name), recorded);
});
