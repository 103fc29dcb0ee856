// A copy of a Python package in which its tests run, so that neither they nor a mutant can change the project.

import { constants, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { isTestPath } from "../../analysis/python/test-code.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { isFile, isFolder, isInside, pathFrom, walk } from "../../host/disk.js";
import { type Finished, runProcess } from "../../host/processes/process.js";
import { ignoredFolders, isPythonEnvironment } from "../../host/project-root.js";
import { foldersAbove } from "../../host/python-modules.js";
import type { PairJob } from "../toolchain.js";
import { type Environment, pythonVariables } from "./environment.js";
import type { PythonGraph } from "./import-graph.js";
import TESTS_SCRIPT from "./scripts/replaygate_tests.py?raw";
import { SHARED_SETTINGS } from "./settings-files.js";

export interface PythonJob extends PairJob {
  graph: PythonGraph;
  environment: Environment;
  /** Every file that is an input. Absolute. */
  needed: readonly string[];
}

/** Compiled files among them could stand in for a mutated source. */
const NOT_COPIED = /^(?:\.git|\.hg|\.[tn]ox|\.\w+_cache|\.hypothesis|__pycache__|node_modules)$/;

/** The package without what git ignores, and of the rest of the root only what the pair needs. */
function copy({ root, home, tests, needed }: PythonJob, mirrored: (path: string) => string): void {
  const isIgnored = ignoredFolders(root);
  const files = walk(home, (path, name) => {
    const folder = join(home, path);
    if (NOT_COPIED.test(name) || name === STORE_FOLDER || isPythonEnvironment(folder)) return false;
    mkdirSync(mirrored(folder), { recursive: true });
    return !isIgnored(pathFrom(root, folder));
  });
  const settings = tests
    .flatMap((test) => foldersAbove(root, test))
    .flatMap((folder) => SHARED_SETTINGS.map((name) => join(folder, name)));
  const wanted = [...files.filter((path) => path !== ".git").map((path) => join(home, path)), ...needed, ...settings];
  for (const file of new Set(wanted)) {
    if (!isInside(root, file) || !isFile(file)) continue;
    mkdirSync(dirname(mirrored(file)), { recursive: true });
    copyFileSync(file, mirrored(file), constants.COPYFILE_FICLONE);
  }
}

/** The folders from which the package is imported. Their copies must come before an install of it, editable or not. */
function importRoots({ root, home, source, needed, graph, environment }: PythonJob): string[] {
  const used = needed
    .filter((file) => isTestPath(pathFrom(root, file)))
    .flatMap((test) =>
      graph.linksOf(test).imports.flatMap((imported) => {
        const name = imported.level === 0 ? (imported.module.split(".")[0] as string) : undefined;
        const bases = graph.modules.resolve(imported, test).map(({ base }) => base);
        return bases.filter(
          (base) => name && (isInside(join(base, name), source) || source === join(base, `${name}.py`)),
        );
      }),
    );
  const src = join(home, "src");
  // Where the tests say `src.cart`, a `src/types.py` must not take the place of the standard library's.
  const isPackage = isFile(join(src, "__init__.py")) || (used.includes(home) && isInside(src, source));
  const usual = isFolder(src) && !isPackage ? [src] : [];
  return [...new Set([...used, ...usual, ...environment.path.filter((folder) => isInside(home, folder)), home])];
}

/** Copies the package to `top`, inside `folder`, which also gets the scripts' answers. `extraPath` is for a cached tool. */
export function makeSandbox(job: PythonJob, folder: string, extraPath: readonly string[] = []) {
  const top = join(folder, "copy");
  const mirrored = (path: string): string => join(top, relative(job.root, path));
  const temporary = join(folder, "tmp");
  mkdirSync(temporary, { recursive: true });
  copy(job, mirrored);
  writeFileSync(join(folder, "replaygate_tests.py"), TESTS_SCRIPT);

  const { program } = job.environment;
  const usual = pythonVariables(job.root);
  const env = {
    ...usual,
    PATH: [dirname(program), usual.PATH].join(delimiter),
    PYTHONPATH: [...importRoots(job).map(mirrored), usual.PYTHONPATH, ...extraPath].filter(Boolean).join(delimiter),
    TMPDIR: temporary,
  };
  const pair = { runner: job.runner, top, folder, source: mirrored(job.source), tests: job.tests.map(mirrored) };
  return {
    top,
    folder,
    /** Starts one of our scripts there. It gets the pair and the `request` in a JSON file. */
    run(script: string, request: object, limits: { seconds: number; signal?: AbortSignal }): Promise<Finished> {
      const file = join(folder, "request.json");
      writeFileSync(file, JSON.stringify({ ...pair, ...request }));
      const args = [join(folder, script), file];
      return runProcess({ name: String(job.runner), program, args, cwd: mirrored(job.home), env, ...limits });
    },
  };
}
