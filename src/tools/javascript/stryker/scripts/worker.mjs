// A process that holds Stryker's plugin for a test runner, and has it run one test file at a time. ../plugin-runs.ts
// sends the requests. A plugin cannot be told which file to run, so `ADAPTERS` reaches into those of jest and vitest.
import { copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative, resolve } from "node:path";
import { importFrom, pluginHost } from "./plugin-host.mjs";

const send = process.send.bind(process);
const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
let [runner, adapter, request, owners] = [];

const ADAPTERS = {
  jest(plugin) {
    const jest = runner.jestTestAdapter.jestWrapper;
    const runCLI = jest.runCLI.bind(jest);
    jest.runCLI = (argv, projects) => {
      const testNamePattern = request.tests && `^\\s*(?:${request.tests.map(literal).join("|")})$`;
      return runCLI({ ...argv, _: [request.file], runTestsByPath: true, watchman: false, testNamePattern }, projects);
    };
    const { instrumenterContext } = createRequire(plugin)("./jest-plugins/messaging.cjs").state;
    return {
      reset() {
        for (const key of Object.keys(instrumenterContext)) delete instrumenterContext[key];
      },
    };
  },

  vitest() {
    const { ctx } = runner;
    const start = ctx.start.bind(ctx);
    const wanted = () => request.file.replaceAll("\\", "/");
    // vitest runs every file whose path contains a filter, and every test whose name contains the pattern.
    for (const project of ctx.projects) project.filterFiles = (files) => files.filter((file) => file === wanted());
    // From the copy of the project, it finds the project's vitest.
    const retries = resolve(`stryker-retries-${process.env.STRYKER_MUTATOR_WORKER}.mjs`);
    copyFileSync(new URL("vitest-retries.mjs", import.meta.url), retries);
    const hasRetries = ctx.projects.some(({ config }) => config.retry);
    for (const { config } of ctx.projects) config.setupFiles.splice(1, 0, retries);
    const testsIn = (task) => task.tasks?.flatMap(testsIn) ?? [task];
    ctx.start = async () => {
      const isRetried = !hasRetries && request.mayRetry === true && !request.mutant.isStatic;
      ctx.provide("replaygateRetries", isRetried);
      ctx.config.bail = request.isDry ? 0 : 1;
      for (const { config } of ctx.projects) {
        const names = config.testNamePattern;
        config.testNamePattern = names && new RegExp(`^\\s*(?:${names.source})\\s*$`);
        config.bail = ctx.config.bail;
        if (!hasRetries) config.retry = isRetried ? 2 : 0;
      }
      await start([wanted()]);
    };
    return {
      retried() {
        const failed = ctx.state
          .getFiles()
          .flatMap(testsIn)
          .find(({ result }) => result?.state === "fail");
        const passes = failed?.meta.passes;
        return passes?.length === 2 ? { failsAgain: !passes[0], passesWithout: passes[1] } : undefined;
      },
      /** The plugin passes over a file that did not load. */
      failure() {
        const files = ctx.state.getFiles();
        const other = files.find(({ filepath }) => filepath !== wanted());
        if (other) throw new Error(`vitest also ran ${other.filepath}`);
        const failed = files.find(({ result }) => result?.state === "fail");
        return failed && { kind: "failed", message: failed.result.errors?.[0]?.message ?? "" };
      },
    };
  },
};

/**
 * In a group of files, these tell `note` the file of each test. They also end a test's coverage with the test, since
 * the plugins would give it what the next file's hooks execute.
 */
const GROUP_ADAPTERS = {
  mocha(note) {
    const { suite } = runner.mocha;
    suite.afterEach(endCoverage);
    suite.beforeAll(() => {
      suite.eachTest((test) => note(test.fullTitle(), test.file));
    });
  },

  jasmine(note) {
    const create = runner.createAndConfigureJasmineRunner.bind(runner);
    runner.createAndConfigureJasmineRunner = async (...args) => {
      const jasmine = await create(...args);
      const { env, loader } = jasmine;
      const load = loader.load.bind(loader);
      const specsIn = (node) => node.children?.flatMap(specsIn) ?? [node];
      env.afterEach(endCoverage);
      loader.load = async (file) => {
        const known = env.topSuite().children.length;
        const loaded = await load(file);
        for (const { id } of env.topSuite().children.slice(known).flatMap(specsIn)) note(id, file);
        return loaded;
      };
      return jasmine;
    };
  },
};

function endCoverage() {
  globalThis.__stryker__.currentTestId = undefined;
}

/** Finds the files of the tests, as paths in the project. */
function watchGroup(name, home) {
  const copy = process.cwd();
  owners = Object.create(null);
  GROUP_ADAPTERS[name]((id, file) => {
    if (file) owners[id] = [...new Set(owners[id]).add(join(home, relative(copy, resolve(copy, file))))];
  });
}

async function start({ core, plugin, options, homeOfGroup }) {
  const create = await pluginHost(core, [await importFrom(core, plugin)], options);
  runner = create("TestRunner", options.testRunner);
  await runner.init?.();
  adapter = ADAPTERS[options.testRunner]?.(plugin);
  if (homeOfGroup) watchGroup(options.testRunner, homeOfGroup);
  return { ran: 0 };
}

const errorOf = ({ errorMessage }) => ({ kind: "error", message: String(errorMessage?.stack ?? errorMessage) });

async function dryRun() {
  const result = await runner.dryRun({ coverageAnalysis: "perTest", disableBail: true, timeout: 0 });
  if (result.status !== "complete") return { ran: 0, failure: errorOf(result) };
  // The statuses are 0 for a pass, 1 for a failure and 2 for a skipped test.
  const ran = result.tests.filter(({ status }) => status !== 2);
  const tests = ran.map(({ id, name, status }) => ({ id, name, passed: status === 0 }));
  const failed = ran.find(({ status }) => status === 1);
  const failure = failed ? { kind: "failed", test: failed.id, message: failed.failureMessage } : adapter?.failure?.();
  return { ran: ran.length, tests, owners, failure, coverage: result.mutantCoverage ?? { static: {}, perTest: {} } };
}

async function mutantRun({ file, tests, mutant = { id: "none" } }) {
  const result = await runner.mutantRun({
    activeMutant: { id: mutant.id },
    mutantActivation: mutant.isStatic ? "static" : "runtime",
    hitLimit: mutant.hitLimit,
    testFilter: tests,
    sandboxFileName: file,
    disableBail: false,
  });
  const failure = {
    killed: () => ({
      kind: "failed",
      test: result.killedBy[0],
      files: owners?.[result.killedBy[0]],
      message: result.failureMessage,
    }),
    timeout: () => ({ kind: "loop", message: result.reason }),
    error: () => errorOf(result),
    survived: () => adapter?.failure?.(),
  }[result.status]();
  return { ran: result.nrOfTests ?? 0, failure, retried: adapter?.retried?.(), hits: globalThis.__stryker__?.hitCount };
}

function answer(message) {
  if (message.core) return start(message);
  request = message;
  adapter?.reset?.();
  process.__replaygate__?.clear();
  return message.isDry ? dryRun() : mutantRun(message);
}

// As in Stryker's own workers, it is for the test runner to say whether this fails a test.
process.on("unhandledRejection", () => {});
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
process.on("message", ({ replaygate }) =>
  answer(replaygate).then(
    (outcome) => send({ outcome }),
    (error) => send({ outcome: { ran: 0, failure: errorOf({ errorMessage: error }) } }),
  ),
);
