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

/** From version 5, vitest puts source maps into the code only for a debugger, and the watcher is one. */
function startCoverage() {
  const inspector = globalThis.__vitest_worker__?.config?.inspector;
  if (inspector) inspector.openInMainProcess = true;
}

export default {
  getProvider,
  startCoverage,
  takeCoverage: () => process[Symbol.for("replaygate.flush")]?.(),
  stopCoverage: nothing,
};
