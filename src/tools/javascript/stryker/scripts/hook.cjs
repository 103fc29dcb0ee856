// Loaded into each Node process of a run of node:test. In a dry run it writes down which mutants are executed, and
// with a mutant it ends a loop that passes the hit limit. ../process-runs.ts reads the lines.
const { appendFileSync } = require("node:fs");

const { REPLAYGATE_HITS: file, REPLAYGATE_HIT_LIMIT: limit } = process.env;
const kill = process.kill.bind(process);
const stryker = {};
Object.defineProperty(globalThis, "__stryker__", { value: stryker, writable: true, configurable: true });

if (limit) {
  stryker.hitCount = 0;
  // Stryker's own guard throws, and the code under test may catch that for ever.
  Object.defineProperty(stryker, "hitLimit", {
    get() {
      if (stryker.hitCount <= Number(limit)) return Number.POSITIVE_INFINITY;
      appendFileSync(file, "limit\n");
      kill(process.pid, "SIGKILL");
    },
  });
} else if (file) {
  // Only a mutant's first hit reaches the prototype. It is written at once, since a test may kill a process it started.
  const set = (_, id, value, counts) => {
    appendFileSync(file, `${id} 0\n`);
    return Reflect.defineProperty(counts, id, { value, writable: true, enumerable: true });
  };
  const counts = Object.create(new Proxy({}, { set }));
  stryker.mutantCoverage = { static: counts, perTest: {} };
  process.on("exit", () => {
    const lines = Object.entries(counts).map(([id, hits]) => `${id} ${hits}\n`);
    appendFileSync(file, lines.join(""));
  });
}
