// Keeps mocha to the files that mocha-only.json lists, and to those of `--file`. mocha itself adds the `spec` of its
// configuration to the files that it is given. What is kept goes into mocha-kept.json.
const { writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join, resolve } = require("node:path");
const wanted = require("./mocha-only.json");

const exported = createRequire(join(wanted.mocha, "package.json"))(wanted.mocha);
const { prototype } = exported.Mocha ?? exported.default ?? exported;

for (const name of ["loadFiles", "loadFilesAsync"].filter((each) => each in prototype)) {
  const load = prototype[name];
  prototype[name] = function (...args) {
    const allowed = new Set([...wanted.files, ...(this.options.file ?? [])].map((file) => resolve(file)));
    this.files = [...new Set(this.files.map((file) => resolve(file)))].filter((file) => allowed.has(file));
    writeFileSync(join(__dirname, "mocha-kept.json"), JSON.stringify(this.files));
    // One file's `.only` would switch off the tests of the others.
    if (wanted.areSeveral) this.suite.hasOnly = () => false;
    return load.apply(this, args);
  };
}
