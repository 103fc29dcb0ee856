// The events of a run, for the reporters beside this file. ../test-events.ts reads them.
const { writeFileSync } = require("node:fs");
const { join } = require("node:path");

const events = [];

/** A reporter calls this when the runner takes it into use. If no file is written, it never did. */
function start() {
  process.on("exit", () => writeFileSync(join(__dirname, "events.json"), JSON.stringify(events)));
}

module.exports = { events, start };
