// Our reporter for mocha.
const realTimeout = require("node:timers").setTimeout;
const { events, start } = require("./events.cjs");

module.exports = function Reporter(runner, options) {
  start();
  for (const file of options.files) events.push({ type: "load", file });
  for (const type of ["pass", "fail", "pending"]) {
    runner.on(type, (test) => events.push({ type, name: test.fullTitle(), file: test.file }));
  }
  runner.on("end", () => {
    events.push({ type: "end" });
    // After the last test, mocha may swallow an error. A timer or a socket that is left open gets two seconds.
    function late() {
      events.push({ type: "fail", name: "an unhandled error after the last test" });
      process.exit(1);
    }
    process.once("uncaughtExceptionMonitor", late).prependOnceListener("unhandledRejection", late);
    realTimeout(() => process.exit(), 2000).unref();
  });
};
