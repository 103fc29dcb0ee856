import assert from "node:assert/strict";
import { test } from "node:test";
import { readLockfile } from "./lockfile.js";

const LOCKFILES = {
  "npm 1":
    '{"dependencies":{"@s/a":{"version":"1.2.0","requires":{"b":"^2"},"dependencies":{"b":{"version":"2.0.0"}}}}}',
  "npm 3":
    '{"packages":{"node_modules/@s/a":{"version":"1.2.0","dependencies":{"b":"^2"}},"node_modules/@s/a/node_modules/b":{"version":"2.0.0"}}}',
  "pnpm 6":
    "packages:\n\n  /@s/a@1.2.0(b@2.0.0):\n    dependencies:\n      b: 2.0.0\n    optionalDependencies:\n      c: 1.0.0\n\n  /b@2.0.0:\n    dev: true\n",
  "pnpm 9":
    "importers:\n\n  .:\n    dependencies:\n      b:\n        version: 2.0.0\n\nsnapshots:\n\n  '@s/a@1.2.0':\n    dependencies:\n      b: 2.0.0\n\n  b@2.0.0: {}\n",
  "Yarn 1": '"@s/a@^1", "@s/a@^1.1":\n  version "1.2.0"\n  dependencies:\n    b "^2"\n\nb@^2:\n  version "2.0.0"\n',
  "Yarn 4": '"@s/a@npm:^1":\n  version: 1.2.0\n  dependencies:\n    b: "npm:^2"\n\n"b@npm:^2":\n  version: 2.0.0\n',
  Bun: '{\n  "packages": {\n    "@s/a": ["@s/a@1.2.0", "", { "dependencies": { "b": "^2" } }, "x"],\n    "b": ["b@2.0.0", "", {}, "x"],\n  }\n}',
};

for (const [format, text] of Object.entries(LOCKFILES)) {
  test(`a lockfile of ${format} gives each package's versions and needs`, () => {
    const entries = [...readLockfile(text)].map(([name, { versions, needs }]) => [name, [...versions], [...needs]]);
    assert.deepEqual(entries, [
      ["@s/a", ["1.2.0"], ["b"]],
      ["b", ["2.0.0"], []],
    ]);
  });
}
