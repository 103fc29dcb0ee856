// Has Node report on the raw coverage in the JSON file that is this script's argument. Under
// --experimental-test-coverage, Node reads each file with such a name in the folder that it has put into the variable.
const { readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { test } = require("node:test");

test("hands over the coverage", () => {
  for (const [index, coverage] of JSON.parse(readFileSync(process.argv[2], "utf8")).entries())
    writeFileSync(
      join(process.env.NODE_V8_COVERAGE, `coverage-0-${Date.now()}-${index}.json`),
      JSON.stringify(coverage),
    );
});
