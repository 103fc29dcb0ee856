// A copy of a Python package in which its tests run, so that neither they nor a mutant can change the project.

import { constants, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative, sep } from "node:path";
import { isTestPath } from "../../analysis/python/test-code.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { isFile, isFolder, isInside, pathFrom, walk } from "../../host/disk.js";
import { type Command, type Finished, runProcess } from "../../host/processes/process.js";
import { ignoredFolders, isPythonEnvironment } from "../../host/project-root.js";
import { foldersAbove } from "../../host/python-modules.js";
import type { TestsJob } from "../function-tools.js";
import { type Environment, pythonVariables } from "./environment.js";
import type { PythonGraph } from "./import-graph.js";
import TESTS_SCRIPT from "./scripts/replaygate_tests.py?raw";
import { SHARED_SETTINGS } from "./settings-files.js";
import { sortByFolder } from "./survey.js";

export interface PythonJob extends TestsJob {
  graph: PythonGraph;
  environment: Environment;
  /** Every file that is an input. Absolute. */
  needed: readonly string[];
  /** Those of the test files in which pytest looks for doctests and for no other tests. */
  doctestsOnly: readonly string[];
}

/** Compiled files among them could stand in for a mutated source. */
export const NOT_COPIED = /^(?:\.git|\.hg|\.[tn]ox|\.\w+_cache|\.hypothesis|__pycache__|node_modules)$/;

/** Copies some folders without what git ignores, and of the rest of the root only what the tests need. */
function copy(
  { root, tests, needed }: PythonJob,
  folders: readonly string[],
  mirrored: (path: string) => string,
): void {
  const isIgnored = ignoredFolders(root);
  const outermost = folders.filter((folder) => !folders.some((other) => other !== folder && isInside(other, folder)));
  const files = outermost.flatMap((start) => {
    const paths = walk(start, (path, name) => {
      const folder = join(start, path);
      if (NOT_COPIED.test(name) || name === STORE_FOLDER || isPythonEnvironment(folder)) return false;
      mkdirSync(mirrored(folder), { recursive: true });
      return !isIgnored(pathFrom(root, folder));
    });
    return paths.filter((path) => path !== ".git").map((path) => join(start, path));
  });
  const settings = tests
    .flatMap((test) => foldersAbove(root, test))
    .flatMap((folder) => SHARED_SETTINGS.map((name) => join(folder, name)));
  for (const file of new Set([...files, ...needed, ...settings])) {
    if (!isInside(root, file) || !isFile(file)) continue;
    mkdirSync(dirname(mirrored(file)), { recursive: true });
    copyFileSync(file, mirrored(file), constants.COPYFILE_FICLONE);
  }
}

/** Lists the folders from which the project is imported. Their copies must come before an install of it. */
function importRoots({ root, home, needed, graph, environment }: PythonJob): string[] {
  const isProduction = (path: string): boolean =>
    !isTestPath(path) && (sortByFolder(root, path)?.as ?? "script") === "script";
  const used = needed
    .filter((file) => isTestPath(pathFrom(root, file)))
    .flatMap((test) =>
      graph
        .linksOf(test)
        .imports.filter(
          ({ module, level }) => level === 0 && !environment.standard.includes(module.split(".")[0] ?? ""),
        )
        .flatMap((imported) => graph.modules.resolve(imported, test)),
    )
    .filter(({ files }) => files.some((file) => isProduction(pathFrom(root, file))));
  const src = join(home, "src");
  // Where the tests say `src.cart`, a `src/types.py` must not take the place of the standard library's.
  const isPackage =
    isFile(join(src, "__init__.py")) ||
    used.some(({ base, files }) => base === home && files.some((file) => isInside(src, file)));
  const usual = isFolder(src) && !isPackage ? [src] : [];
  const installed = environment.path.filter((folder) => isInside(root, folder) && !isInEnvironment(root, folder));
  return [...new Set([...used.map(({ base }) => base), ...usual, ...installed, home])];
}

export const isInEnvironment = (root: string, path: string): boolean =>
  foldersAbove(root, path).some(isPythonEnvironment);

/** What a run needs beside the copy. */
interface Extras {
  /** A folder for `PYTHONPATH`, in front of the project's. */
  first?: string;
  /** The folders of cached tools. */
  last?: readonly string[] | undefined;
  variables?: NodeJS.ProcessEnv;
}

/** Copies the package to `top`, inside `folder`, which also gets the scripts' answers. */
export function makeSandbox(job: PythonJob, folder: string, { first, last = [], variables }: Extras = {}) {
  const top = join(folder, "copy");
  const mirrored = (path: string): string => join(top, relative(job.root, path));
  const temporary = join(folder, "tmp");
  mkdirSync(temporary, { recursive: true });
  const roots = importRoots(job);
  copy(job, roots, mirrored);
  writeFileSync(join(folder, "replaygate_tests.py"), TESTS_SCRIPT);

  const { program } = job.environment;
  const usual = pythonVariables(job.root);
  const env = {
    ...usual,
    ...variables,
    PATH: [dirname(program), usual.PATH].join(delimiter),
    PYTHONPATH: [first, ...roots.map(mirrored), usual.PYTHONPATH, ...last].filter(Boolean).join(delimiter),
    TMPDIR: temporary,
  };
  const [tests, doctestsOnly] = [job.tests.map(mirrored), job.doctestsOnly.map(mirrored)];
  const common = { runner: job.runner, top, folder, tests, doctestsOnly };
  return {
    top,
    folder,
    mirrored,
    /** Gives the project's file that a file of the copy stands for. Any other path stays as it is. */
    original: (path: string): string => (isInside(top, path) ? join(job.root, relative(top, path)) : path),
    /** Takes the scratch folder out of a test's name. */
    plain: (text: string): string => text.replaceAll(top + sep, "").replaceAll(folder, "<scratch>"),
    /** Starts one of our scripts there. It gets the job and the `request` in a JSON file. */
    run(script: string, request: object, limits: Pick<Command, "seconds" | "signal" | "onOutput">): Promise<Finished> {
      const file = join(folder, "request.json");
      writeFileSync(file, JSON.stringify({ ...common, ...request }));
      const args = [join(folder, script), file];
      return runProcess({ name: String(job.runner), program, args, cwd: mirrored(job.home), env, ...limits });
    },
  };
}

export type Sandbox = ReturnType<typeof makeSandbox>;
