// A coverage provider for vitest that measures nothing itself. It makes a worker's watcher, which
// ../../reach/scripts/watch.cjs is, write down what ran after the worker's last test.
const nothing = () => {};

function getProvider() {
  let vitest;
  return {
    name: "replaygate",
    initialize(given) {
      vitest = given;
    },
    resolveOptions: () => vitest._coverageOptions ?? vitest.config.coverage,
    clean: nothing,
    onAfterSuiteRun: nothing,
    generateCoverage: nothing,
    reportCoverage: nothing,
  };
}

export default {
  getProvider,
  startCoverage: nothing,
  takeCoverage: () => process[Symbol.for("replaygate.flush")]?.(),
  stopCoverage: nothing,
};
