import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../support/project.js";
import { REPO } from "../support/shared-data.js";
import { typeScriptProbe } from "../support/typescript-probe.js";

for (const compiler of ["esbuild", "typescript"]) {
  for (const type of ["module", "commonjs"]) {
    test(`a TypeScript suite loads through ${compiler} in a ${type} package`, async (t) => {
      const p = project(t, typeScriptProbe(type));
      p.link(compiler, join(REPO, "node_modules", compiler));
      await p.expect(0, "record");
      const [{ suite, status }] = (await p.report(0)).results;
      assert.deepEqual([suite, status], ["a.suite.ts", "pass"]);
      p.write({ "app/size.ts": "\nexport const a: = 1;" });
      assert.match((await p.expect(2, "run")).stderr, /app\/size\.ts:2/);
    });
  }
}

test("import.meta is filled in where esbuild compiles a suite to CommonJS", async (t) => {
  const suite = '{ name: "a", cases: [{ id: "a", output: import.meta.url, assertions: [r.endsWith("/a.suite.ts")] }] }';
  const p = project(t, {
    "package.json": {},
    "a.suite.ts": `import * as r from "replaygate";\nexport default ${suite};`,
  });
  p.link("esbuild", join(REPO, "node_modules/esbuild"));
  assert.equal((await p.report(0)).summary.pass, 1);
});
