// Narrows the project's configuration of jasmine to one pair, which jasmine-pair.json describes. Its paths start at the
// working folder, which may be Stryker's copy of the project.
const { posix, resolve } = require("node:path");
const { configFile, tests, last, helpers, requires } = require("./jasmine-pair.json");

exports.configPath = configFile && resolve(configFile);

exports.forPair = (own) => ({
  ...own,
  spec_files: [...tests.map((test) => posix.relative(own.spec_dir ?? ".", test)), ...last],
  helpers: [...(own.helpers ?? []), ...helpers],
  requires: [...(own.requires ?? []), ...requires.map((name) => (name[0] === "." ? resolve(name) : name))],
  reporters: [],
});
