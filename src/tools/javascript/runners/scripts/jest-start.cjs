// Starts jest with the arguments in jest-start.json, and then hides them. jest runs a single file in its own process,
// where a test that parses `process.argv` would meet our flags. In one of jest's workers it meets none.
process.argv.splice(1, Number.POSITIVE_INFINITY, ...require("./jest-start.json"));
require(process.argv[1]);
process.argv.length = 2;
