import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../../e2e/support/project.js";
import { jasmine } from "./jasmine.js";

const TABLE = [
  ["json", '{ "spec_dir": "t", "helpers": ["a/**/*.?(m)js", "!a/x.js"] }', "t/a/**/*.*js"],
  ["mjs", "export default { helpers: [\n// shared data\n`a.js`] };", "a.js"],
  ["js", 'module.exports = { spec_dir: "t", helpers: [...more] };', "t/**/{helpers,helper,support,setup}/**"],
];
for (const [ending, config, glob] of TABLE) {
  test(`the helpers of jasmine.${ending} are inputs`, (t) => {
    const file = `spec/support/jasmine.${ending}`;
    assert.deepEqual(jasmine.supportGlobs(project(t, { [file]: config }).root).slice(0, 2), [file, glob]);
  });
}
