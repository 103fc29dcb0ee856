// Tells whether pytest or unittest runs a project's tests.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isTestPath } from "../../analysis/python/test-code.js";
import { sectionsOf } from "../../formats/config-sections.js";
import { isFile, pathFrom } from "../../host/disk.js";
import { foldersAbove } from "../../host/python-modules.js";
import type { PythonGraph } from "./import-graph.js";
import { PYTEST_SETTINGS, SHARED_SETTINGS } from "./settings-files.js";

/** pytest runs unittest's tests too, and unittest passes over plain functions unseen. So in doubt it is pytest. */
export function detectPythonRunner(root: string, graph: PythonGraph, tests: readonly string[]): string {
  const isSetUpIn = (folder: string): boolean =>
    ["conftest.py", ...PYTEST_SETTINGS].some((name) => isFile(join(folder, name))) ||
    SHARED_SETTINGS.map((name) => join(folder, name))
      .filter(isFile)
      .some((file) => sectionsOf(readFileSync(file, "utf8"), ["pytest"]).some((line) => line.includes("pytest")));
  function isForUnittest(test: string): boolean {
    const imports = [...graph.reach([test], ({ imported }) => imported)]
      .filter((file) => file === test || isTestPath(pathFrom(root, file)))
      .flatMap((file) => graph.linksOf(file).imports.map(({ module }) => module.split(".")[0]));
    const isPlain = /^(?:(?:async )?def test|class Test\w*(?:\((?:object)?\))?:)/m.test(readFileSync(test, "utf8"));
    return !isPlain && imports.includes("unittest") && !imports.includes("pytest");
  }
  const isUnittest =
    tests.length > 0 &&
    tests.every(isForUnittest) &&
    !tests.flatMap((test) => foldersAbove(root, test)).some(isSetUpIn);
  return isUnittest ? "unittest" : "pytest";
}
