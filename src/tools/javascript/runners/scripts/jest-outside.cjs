// Lets jest measure the coverage of files outside its `rootDir`, for which it has no setting
// (https://github.com/jestjs/jest/issues/13994). Its instrumenter asks the package test-exclude, which has one.
const Module = require("node:module");

const load = Module._load;
Module._load = function (request, ...rest) {
  const loaded = load.call(this, request, ...rest);
  if (request !== "test-exclude") return loaded;
  return new Proxy(loaded, { construct: (Filter, [options]) => new Filter({ ...options, relativePath: false }) });
};
