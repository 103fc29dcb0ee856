// The toolchain of Python: pytest and unittest, coverage.py, and mutmut's mutants.

import { readFileSync } from "node:fs";
import { memoize } from "../../core/basics/memo.js";
import { WHOLE_FILE } from "../../formats/tool-reports/stryker-report.js";
import { homeOf } from "../../host/python-modules.js";
import type { PairJob, Project, Toolchain } from "../toolchain.js";
import { inspect } from "./environment.js";
import { detectPythonRunner, findPythonPairs } from "./find-pairs.js";
import { pythonGraph } from "./import-graph.js";
import { pythonTracer } from "./inputs.js";
import { pythonLikeness } from "./likeness.js";
import { mutate } from "./mutate.js";
import type { PythonJob } from "./project-copy.js";
import { runTests } from "./run-tests.js";

// Fitted to the projects in docs/measured-projects.md.
const SECONDS_TO_START = 4;
const SECONDS_PER_LINE: Readonly<Record<string, number>> = { pytest: 0.1, unittest: 0.02 };

const DOCSTRING = /^[ \t]*[rR]?("""|''')[\s\S]*?\1/gm;
const LINE_IN_A_BLOCK = /^[ \t]+[^\s#]/gm;

const DECORATOR = /^[ \t]*@\w/m;
/** An assignment or a block at the top level, or an assignment that opens a class. */
const OUTSIDE_FUNCTIONS = /^(?:(?!__)\w+(?::.*)? *=|if |try:|class .*\s+\w+(?::.*)? *=)/m;

export function openPython(project: Project): Toolchain {
  const { root, suite } = project;
  const graph = pythonGraph(root);
  const environmentOf = memoize((home: string) => inspect(root, home, suite.python));
  async function prepared(job: PairJob, needed: string[]): Promise<PythonJob> {
    return { ...job, graph, needed, environment: await environmentOf(job.home) };
  }

  return {
    homeOf: (file) => homeOf(root, file),
    findPairs: (filter) => findPythonPairs(root, graph, filter),
    detectRunner: (_home, tests) => detectPythonRunner(project, graph, tests),
    secondsFor({ source, runner }) {
      const lines = readFileSync(source, "utf8").replace(DOCSTRING, "").match(LINE_IN_A_BLOCK)?.length ?? 0;
      return SECONDS_TO_START + lines * (SECONDS_PER_LINE[String(runner)] ?? 0);
    },
    trace(job, tracing) {
      const tracer = pythonTracer(tracing.ports, graph, job);
      return { tracer, likeness: pythonLikeness(job, graph, tracer, tracing) };
    },
    runTests: async (job, options) => runTests(await prepared(job, options.needed()), options),
    mutator: (job, needed) => ({
      configGlobs: [],
      outdated(provenance) {
        if (provenance.endsWith(WHOLE_FILE)) return undefined;
        const text = readFileSync(job.source, "utf8");
        const { decorated } = suite.mutation || {};
        const isDecoratedLeftOut = decorated === undefined && DECORATOR.test(text);
        return isDecoratedLeftOut || OUTSIDE_FUNCTIONS.test(text) ? "part of the source was not mutated" : undefined;
      },
      mutate: async () => mutate(await prepared(job, needed()), suite.mutation || {}),
    }),
  };
}
