// A reporter that only shows whether jasmine still has it when the run starts.
const { start } = require("./events.cjs");

module.exports = class {
  jasmineStarted() {
    start();
  }
};
