// The request of this run, and the report that goes back to the supervisor.
"use strict";
// The tests may replace any global, so these are taken before the tests run.
const { Buffer, JSON, process } = globalThis;
const { readFileSync, writeSync } = require("node:fs");

const request = JSON.parse(readFileSync(0, "utf8"));

function emit(event) {
  const bytes = Buffer.from(`\n${request.token}${JSON.stringify(event)}\n`);
  for (let at = 0; at < bytes.length; ) at += writeSync(1, bytes, at);
}
function finish(event) {
  emit(event);
  process.reallyExit(0);
}

module.exports = { request, emit, finish };
