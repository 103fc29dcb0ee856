// Our reporter for jasmine. It is loaded after the tests, since a helper that sets up another reporter usually clears
// those that are there.
const { events, start } = require("./events.cjs");

const TYPES = { passed: "pass", failed: "fail" };
const blame = (name, { failedExpectations = [] }) =>
  failedExpectations.length > 0 && events.push({ type: "fail", name });
jasmine.getEnv().addReporter({
  jasmineStarted() {
    start();
  },
  specDone({ status, fullName }) {
    events.push({ type: TYPES[status] ?? "pending", name: fullName });
  },
  suiteDone(suite) {
    blame(`${suite.fullName}, outside any test`, suite);
  },
  jasmineDone(run) {
    blame("an error outside any test", run);
    events.push({ type: "end" });
  },
});
