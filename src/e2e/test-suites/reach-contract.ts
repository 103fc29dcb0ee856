// Drives the JavaScript toolchain's `reach` and `cover` on a project, and holds what every runner must get right.
import assert from "node:assert/strict";
import { pathFrom } from "../../host/disk.js";
import { createFiles } from "../../host/files.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { openJavaScript } from "../../tools/javascript/toolchain.js";

/** Each call sees the project as it is then, as a new command would. */
export function toolsFor(p, runner = "node" as unknown, home = "") {
  const tools = () => openJavaScript({ root: p.root, files: createFiles(p.root), suite: {} }).byFunction;
  const jobOf = (tests) => ({
    ...{ root: p.root, home: p.path(home || "."), runner, nodeArgs: undefined },
    ...{ tests: tests.map(p.path), tools: { install: true, notify() {} } },
  });
  return {
    rehash: (name) => tools().rehash(name, runner),
    /** Makes an edit, and gives those of the inputs whose hashes it changes. The suite itself hashes `code:`. */
    changedBy({ inputs }, edit) {
      const names = Object.values<string[]>(inputs).flat();
      const hashes = ({ rehash } = tools()) => names.map((name) => rehash(name, runner));
      const before = hashes();
      edit();
      return hashes().flatMap((hash, index) => (hash === before[index] ? [] : names[index]));
    },
    async reach(test, seconds = 120) {
      const reach = await withScratchFolder((scratch) => tools().reach(jobOf([test]), { seconds, scratch }));
      const loaded = Object.fromEntries([...reach.loaded].map(([file, ranges]) => [pathFrom(p.root, file), ranges]));
      return { ...reach, loaded, failures: reach.facts.failures.map(({ name }) => name) };
    },
    cover(tests, sources) {
      const needed = sources.map(p.path);
      return withScratchFolder((scratch) => tools().cover(jobOf(tests), needed, { seconds: 120, scratch, needed }));
    },
  };
}

/** Gives the words in capitals that lie in a file's missed ranges. Sources mark their parts with such words. */
export function missedIn(p, { loaded }, file) {
  const lines = p.read(file).split("\n");
  const offsetOf = ({ line, column }) =>
    lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);
  return loaded[file]?.flatMap(
    ({ start, end }) =>
      p
        .read(file)
        .slice(offsetOf(start), offsetOf(end))
        .match(/[A-Z]{4,}/g) ?? [],
  );
}

const LIBRARY = `\uFEFFfunction used(n) {
  if (n > 1) {
    return "BRANCH";
  }
  return "USED";
}
/* istanbul ignore next */ /* c8 ignore next */
const unused = () => "UNUSED", also = () => "ALSO";
`.replaceAll("\n", "\r\n");

/** `header` gives a test file its `it`, and `only` is one that may hide other files' tests. The project's configuration must take the files of `test/` but for `left-out`. */
export async function checkRunner(t, p, { runner, header = "", isModule = false, filters = false, only = "it" }) {
  const take = (names, from) => (isModule ? `import ${names} from "${from}";` : `const ${names} = require("${from}");`);
  const start = `${header}\n${take("assert", "node:assert")} ${take("fs", "node:fs")} ${take("child", "node:child_process")}\n`;
  const body = (code) => `${start}${take("{ used, also }", "../lib/index.js")}\n${code}`;
  p.write({
    "lib/library.js": `${LIBRARY}${isModule ? "export" : "module.exports ="} { used, unused, also };\n`,
    "lib/index.js": isModule ? 'export * from "./library.js";\n' : 'module.exports = require("./library.js");\n',
    "lib/child.cjs": 'const idle = () => "IDLE";\nconsole.log((() => "CHILD")());\n',
    "lib/numbers.json": "[1]",
    "notes/a.txt": "a",
    "test/a.test.js": body(`${take("numbers", isModule ? "../lib/numbers.json" : '../lib/num" + "bers')}
      it("works", () => {
        assert.equal(used(numbers[0]) + also(), "USEDALSO");
        assert.equal(fs.readFileSync(["notes", fs.readdirSync("notes")[0]].join("/"), "utf8"), "a");
        assert.equal(String(child.execFileSync(process.execPath, ["lib/child.cjs"], { env: {} })), "CHILD\\n");
      });`),
    "test/b.test.js": body(`${only}("fails", () => { assert.equal(used(2), "other"); });`),
    "test/crash.test.js": body('throw new Error("connect ECONNREFUSED 127.0.0.1:" + (1024 + process.pid % 9000));'),
    "test/left-out.test.js": body('it("is left out", () => {});'),
  });
  const tools = toolsFor(p, runner);

  await t.test("what ran is known through a barrel, in a child process, and whatever comments say", async () => {
    const reach = await tools.reach("test/a.test.js");
    assert.deepEqual(reach.facts, { passed: 1, skipped: 0, failures: [] });
    assert.deepEqual(missedIn(p, reach, "lib/library.js"), ["BRANCH", "UNUSED"]);
    assert.deepEqual(missedIn(p, reach, "lib/child.cjs"), ["IDLE"]);
    assert.deepEqual(missedIn(p, reach, "lib/index.js"), []);
    assert.deepEqual(
      Object.keys(reach.loaded).filter((file) => file.endsWith(".test.js")),
      ["test/a.test.js"],
    );
    assert.deepEqual(
      reach.inputs.own.filter((name) => name.startsWith("file")),
      ["file:lib/numbers.json", "file:notes/a.txt", "files:notes/**"],
    );
  });

  await t.test("a file that does not load fails by a steady name, with what it loaded", async () => {
    const { failures, loaded } = await tools.reach("test/crash.test.js");
    assert.match(failures.join(), /ECONNREFUSED 127\.0\.0\.1:<port>/);
    assert.ok("lib/library.js" in loaded);
  });

  if (filters)
    await t.test("a file that the configuration leaves out is no failure", async () => {
      const { isLeftOut, failures } = await tools.reach("test/left-out.test.js");
      assert.deepEqual([isLeftOut, failures], [true, []]);
    });

  await t.test("coverage is that of all the files together, also when one fails", async () => {
    const { files, failures } = await tools.cover(["test/a.test.js", "test/b.test.js"], ["lib/library.js"]);
    const lines = files.get(p.path("lib/library.js"));
    assert.deepEqual([failures.length, lines.get(3).isCovered, lines.get(5).isCovered], [1, true, true]);
  });

  await t.test("coverage is also measured of a file outside the runner's folder", async () => {
    const start = isModule ? 'import { it } from "vitest";' : header;
    p.write({
      "app/package.json": isModule ? { type: "module" } : {},
      "app/c.test.js": `${start} ${take("{ used }", "../lib/library.js")} it("uses", () => { used(1); });`,
    });
    const { files } = await toolsFor(p, runner, "app").cover(["app/c.test.js"], ["lib/library.js"]);
    const lines = files.get(p.path("lib/library.js"));
    assert.deepEqual([lines.get(3).isCovered, lines.get(5).isCovered], [false, true]);
  });
}
