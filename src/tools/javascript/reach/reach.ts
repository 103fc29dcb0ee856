// Runs one JavaScript test file under the watcher, and tells what it executed and what else it depends on. `cover`
// runs several with the project's own coverage tool.
import { dirname, join } from "node:path";
import { isCode, isTypeScript } from "../../../analysis/javascript/imports.js";
import { isCallError } from "../../../core/basics/errors.js";
import { sha256 } from "../../../core/basics/sha256.js";
import { lackingInClone, repositoryOf } from "../../../host/app/cloned-files.js";
import { isFile, isInside, pathFrom, upwards } from "../../../host/disk.js";
import { parseInputName } from "../../file-inputs.js";
import { type FunctionTools, type Reach, type TestsJob, TYPES_OF_FILE } from "../../function-tools.js";
import type { Limits } from "../../job.js";
import type { Project } from "../../toolchain.js";
import type { ImportGraph } from "../import-graph.js";
import { provenanceOf } from "../runners/run-tests.js";
import type { Ran, RunJob, Runner } from "../runners/runner.js";
import { runnerOf } from "../runners/runners.js";
import { ENDED_EARLY } from "../runners/test-events.js";
import { homeOf } from "../survey/homes.js";
import { testScript, variablesIn } from "../test-script.js";
import { buildsOf, type Places } from "./builds.js";
import { inputsOf } from "./inputs.js";
import { addMask, type Masks, masksOfFile, rangesOf, textOf, throughMap } from "./missed.js";
import { packagesOf } from "./packages.js";
import { TYPE_INPUT, typesOf } from "./types.js";
import { openWatcher, type Watched } from "./watch.js";

const sorted = (names: readonly string[]): string[] => [...new Set(names)].sort();

/** Runs a job's one test file. What goes wrong after the file has loaded is a fact about the file. */
async function runWatched(
  runner: Runner,
  job: RunJob,
  top: string,
  limits: Limits,
): Promise<Ran & { watched: Watched }> {
  const test = job.tests[0] as string;
  const watcher = openWatcher(top, limits.scratch);
  const NODE_OPTIONS = `${watcher.flag} ${job.env.NODE_OPTIONS ?? process.env.NODE_OPTIONS ?? ""}`.trim();
  const failing = (name: string): Ran["facts"] => ({
    passed: 0,
    skipped: 0,
    failures: [{ file: pathFrom(job.root, test), name }],
  });
  try {
    const ran = await runner.run({ ...job, env: { ...job.env, NODE_OPTIONS } }, { ...limits, watcher });
    const { passed, skipped, failures, uncounted } = ran.facts;
    const isEmpty = passed + skipped + failures.length === 0 && !uncounted && !ran.leftOut?.files.length;
    return { ...ran, ...(isEmpty && { facts: failing("the file has no test") }), watched: watcher.read() };
  } catch (error) {
    if (!isCallError(error)) throw error;
    const watched = watcher.read();
    if (error.verdictCause === "timeout") return { facts: failing("the file did not finish in time"), watched };
    if (!watched.loaded.has(test)) throw error;
    return { facts: failing(ENDED_EARLY), watched };
  }
}

type ReachTools = Pick<FunctionTools, "reach" | "cover" | "rehash" | "mayLoad">;

export function reachTools({ root, files }: Project, graph: ImportGraph): ReachTools {
  const ports = { sha256, files };
  const top = repositoryOf(root) ?? upwards(root).findLast((folder) => isFile(join(folder, "package.json"))) ?? root;
  const places: Places = { root, top, graph, packageOf: (file) => homeOf(top, file), lacking: lackingInClone(root) };
  const [inputs, packages, builds] = [inputsOf(ports, places), packagesOf(ports, places), buildsOf(places)];
  const types = typesOf(files, places, builds);
  const short = (file: string): string => pathFrom(root, file);

  function prepare({ runner: choice, ...given }: TestsJob, sources: readonly string[] = []) {
    const runner = runnerOf(choice);
    const source = [...sources, ...inputs.importedFrom(given.tests)].find(isTypeScript);
    const job: RunJob = { ...given, source, env: variablesIn(testScript(given.home), runner) };
    return { runner, job };
  }

  /** Gives the masks of the files as they are written. A build's are carried over to its sources where it has a map. */
  function masksOf(watched: Watched): Masks {
    const masks: Masks = new Map();
    for (const file of [...watched.loaded].filter(isCode).sort()) {
      let found = masksOfFile(file, watched);
      const [own, map] = [found.get(file), builds.buildOf(file) && builds.mapOf(file)];
      if (own && map && found.size === 1) found = throughMap(textOf(file), own, map);
      if (!found.has(file) && (found.size === 0 || !builds.buildOf(file)))
        found.set(file, found.size ? undefined : own);
      for (const [path, mask] of found) if (isInside(top, path) && isCode(path)) addMask(masks, path, mask);
    }
    return masks;
  }

  /** A mutant is in a source, so it never reaches a test that takes any of that package's code from a build. */
  function siblingsOf({ home }: RunJob, code: readonly string[], masks: Masks): string[] {
    const outside = code.filter((file) => !isInside(home, file));
    const mapped = [...masks.keys()].filter((file) => !code.includes(file));
    const isBuilt = (file: string): boolean => builds.buildOf(file) !== undefined || builds.isStub(file);
    const built = new Set(
      [...mapped, ...outside.filter(isBuilt)].map((file) => places.packageOf(builds.buildOf(file) ?? file)),
    );
    return sorted(
      outside
        .filter((file) => !isBuilt(file) && !built.has(places.packageOf(file)))
        .map(dirname)
        .map(short),
    );
  }

  async function reach(given: TestsJob, limits: Limits): Promise<Reach> {
    const { runner, job } = prepare(given);
    const provenance = runner.describe(job);
    await types.checkFirst(job, limits.seconds);
    const { facts, leftOut, watched } = await runWatched(runner, job, top, limits);
    const test = job.tests[0] as string;
    const isLeftOut = Boolean(leftOut?.files.length);
    const hasFailed = facts.failures.length > 0;
    // The tests ran where the watcher cannot go, as in a browser or another runtime.
    const wasUnseen = !watched.loaded.has(test) && !hasFailed && !isLeftOut;
    for (const file of wasUnseen ? inputs.importedFrom([test]) : [test]) watched.loaded.add(file);

    const code = [...watched.loaded].filter(isCode);
    const masks = masksOf(watched).set(test, undefined);
    const run = { job, runner, watched, isUnsure: hasFailed || watched.isPartial };
    const { own, shared, setUp, configs, ...others } = inputs.of(run);
    const written = [...masks.keys(), ...(run.isUnsure ? inputs.importedFrom(code).filter(isCode) : [])];
    const typed = await types.of(run, sorted([...code, ...written]), configs, limits.seconds);
    // A failed run may have stopped before it loaded a build that is to blame.
    const built = (hasFailed ? inputs.importedFrom(code) : code).filter((file) => isCode(file) && builds.buildOf(file));
    const sources = new Set(built.flatMap(builds.checkedSources));
    // A bundler leaves a file out of the build if it has put the file's constants where they are used.
    const inlined = inputs.importedFrom([...masks.keys()].filter((file) => sources.has(file)));
    const installed = [
      ...others.installed,
      ...typed.installed,
      ...packages.inputsFor(
        [...code, ...setUp],
        new Set([...watched.packages, ...typed.packages]),
        runner.package,
        job.home,
      ),
      ...inputs.newFileInputs(code),
      ...built.filter((file) => !masks.has(file)).map((file) => `file:${short(file)}`),
      ...[...sources].map((source) => `code:${short(source)}`),
    ];
    // The test's own entry is kept out of the list, so that the tests that load the same files can share it.
    const isOfTest = (name: string): boolean =>
      TYPES_OF_FILE.test(name) && parseInputName(name).subject === short(test);
    own.push(
      ...typed.own,
      ...installed.filter(isOfTest),
      ...inlined.filter((file) => sources.has(file) && !masks.has(file)).map((file) => `code:${short(file)}`),
    );
    const errors = isLeftOut ? [] : typed.errors.map((name) => ({ file: short(test), name }));
    const siblings = siblingsOf(job, code, masks);
    return {
      facts: { ...facts, failures: [...facts.failures, ...errors] },
      ...(siblings.length > 0 && { siblings }),
      ...(isLeftOut && { isLeftOut }),
      provenance,
      loaded: new Map([...masks].map(([file, mask]) => [file, mask && rangesOf(file, mask)])),
      inputs: {
        own: sorted(own),
        shared: sorted(shared),
        installed: sorted(installed.filter((name) => !isOfTest(name))),
      },
    };
  }

  return {
    reach,
    mayLoad: (test) => inputs.importedFrom([test]).filter((file) => file !== test),
    rehash(name, runner) {
      if (TYPE_INPUT.test(name)) return types.rehash(name);
      const { scheme, subject } = parseInputName(name);
      return scheme === "package" ? packages.rehash(subject) : inputs.rehash(name, runnerOf(runner));
    },
    async cover(given, sources, { needed, ...limits }) {
      const { runner, job } = prepare(given, sources);
      const ran = await runner.run(job, { ...limits, sources });
      const covered = sources.flatMap((source) => {
        const { lines, coverage } = ran.measured?.files.get(source) ?? {};
        // jest and vitest also report on the sources that they were asked for and never loaded.
        const wasLoaded = needed.includes(source) || coverage?.lines.covered !== 0;
        return lines && wasLoaded ? [[source, lines] as const] : [];
      });
      return { failures: ran.facts.failures, files: new Map(covered), provenance: provenanceOf(runner, job, ran) };
    },
  };
}
