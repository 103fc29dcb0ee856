// The toolchain of Python: pytest and unittest, coverage.py, and mutmut's mutants.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { isPython } from "../../analysis/python/imports.js";
import { memoize } from "../../core/basics/memo.js";
import { sha256 } from "../../core/basics/sha256.js";
import { WHOLE_FILE } from "../../formats/tool-reports/stryker-report.js";
import { isFile, pathFrom } from "../../host/disk.js";
import { homeOf } from "../../host/python-modules.js";
import type { TestsJob } from "../function-tools.js";
import type { Project, Toolchain } from "../toolchain.js";
import { pytestCollection } from "./collection.js";
import { detectPythonRunner } from "./detect-runner.js";
import { inspect } from "./environment.js";
import { allLinks, pythonGraph } from "./import-graph.js";
import { pythonTracer, setUpOf } from "./inputs.js";
import { pythonLikeness } from "./likeness.js";
import { mutate } from "./mutate.js";
import type { PythonJob } from "./project-copy.js";
import { reach } from "./reach.js";
import { reachInputs } from "./reach-inputs.js";
import { cover, runTests } from "./run-tests.js";
import { surveyPython } from "./survey.js";

// These are fitted to small public projects.
const SECONDS_TO_START = 4;
const SECONDS_PER_LINE: Readonly<Record<string, number>> = { pytest: 0.1, unittest: 0.02 };

const DOCSTRING = /^[ \t]*[rR]?("""|''')[\s\S]*?\1/gm;
const LINE_IN_A_BLOCK = /^[ \t]+[^\s#]/gm;

const DECORATOR = /^[ \t]*@\w/m;
/** An assignment or a block at the top level, or an assignment that opens a class. */
const OUTSIDE_FUNCTIONS = /^(?:(?!__)\w+(?::.*)? *=|if |try:|class .*\s+\w+(?::.*)? *=)/m;

export function openPython(project: Project): Toolchain {
  const { root, files, suite } = project;
  const graph = pythonGraph(root);
  const inputs = reachInputs(project, { files, sha256 }, graph);
  const collection = pytestCollection(root);
  const environmentOf = memoize((home: string) => inspect(root, home, suite.python));

  /** Lists the files that tests import or name, directly or through what their runner sets up. */
  function linkedTo(job: Pick<TestsJob, "root" | "home" | "tests" | "runner">): string[] {
    return [...graph.reach([...job.tests, ...setUpOf(graph, job).files], allLinks)].filter(isFile);
  }

  /** A copy of the package gets what is `needed` too, wherever that lies. */
  async function prepared(job: TestsJob, needed: readonly string[]): Promise<PythonJob> {
    const linked = linkedTo(job);
    const folders = linked.flatMap((file) => graph.linksOf(file).folders).map((folder) => pathFrom(root, folder));
    const data = files.glob([...folders, ...(suite.dependsOn ?? [])]).map((path) => resolve(root, path));
    const isFound = suite.pairs === "auto" && job.runner === "pytest";
    const doctestsOnly = job.tests.filter((test) => isFound && !collection(pathFrom(root, test)).collects);
    const environment = await environmentOf(job.home);
    return { ...job, graph, needed: [...linked, ...data, ...needed], doctestsOnly, environment };
  }

  return {
    homeOf: (file) => homeOf(root, file),
    survey: (filter, runner) => surveyPython(root, graph, filter, runner),
    detectRunner: (_home, tests) => detectPythonRunner(root, graph, tests),
    secondsFor({ source, runner }) {
      const lines = readFileSync(source, "utf8").replace(DOCSTRING, "").match(LINE_IN_A_BLOCK)?.length ?? 0;
      return SECONDS_TO_START + lines * (SECONDS_PER_LINE[String(runner)] ?? 0);
    },
    trace(job, tracing) {
      const tracer = pythonTracer(tracing.ports, graph, job);
      return { tracer, likeness: pythonLikeness(job, graph, tracer, tracing) };
    },
    runTests: async (job, options) => runTests(await prepared(job, options.needed()), job.source, options),
    byFunction: {
      rehash: inputs.rehash,
      mayLoad: (test) => linkedTo({ root, home: homeOf(root, test), tests: [test], runner: "pytest" }).filter(isPython),
      reach: async (job, limits) => reach(await prepared(job, []), suite, inputs, limits),
      cover: async (job, sources, options) => cover(await prepared(job, options.needed), sources, options),
      async mutate(job, requests, options) {
        const sources = requests.map(({ source }) => source);
        return mutate(await prepared(job, [...options.needed, ...sources]), requests, suite.mutation || {}, options);
      },
      mutationConfig: () => [],
      outdated: () => undefined,
    },
    mutator: (job) => ({
      configGlobs: [],
      outdated(provenance) {
        if (provenance.endsWith(WHOLE_FILE)) return undefined;
        const text = readFileSync(job.source, "utf8");
        const { decorated } = suite.mutation || {};
        const isDecoratedLeftOut = decorated === undefined && DECORATOR.test(text);
        return isDecoratedLeftOut || OUTSIDE_FUNCTIONS.test(text) ? "part of the source was not mutated" : undefined;
      },
    }),
  };
}
