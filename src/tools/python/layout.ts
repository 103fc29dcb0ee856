// The conventions of Python projects: what is a test, a package's folder and a tool's settings.

import { dirname, join } from "node:path";
import { isFile, upwards } from "../../host/disk.js";
import { PYTHON_MANIFESTS } from "../../host/project.js";
import { isInside } from "../inside.js";

/** Files that several tools share, of which only some sections are an input. */
export const SHARED_SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini"];
export const PYTEST_SETTINGS = ["pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"];
export const COVERAGE_SETTINGS = [".coveragerc", ".coveragerc.toml"];

export const isTestName = (path: string): boolean => /(?:^|\/)(?:test[^/]*|[^/]*_tests?)\.py$/.test(path);

/** `path` is from the root. */
export const isForTests = (path: string): boolean =>
  /(?:^|\/)(?:(?:tests?|testing)\/|(?:conftest|tests?|test_[^/]*|[^/]*_tests?)\.py$)/.test(path);

/** From a file's folder up to the root. */
export const foldersAbove = (root: string, file: string): string[] =>
  upwards(dirname(file)).filter((folder) => isInside(root, folder));

export const homeOf = (root: string, file: string): string =>
  foldersAbove(root, file).find((folder) => PYTHON_MANIFESTS.some((name) => isFile(join(folder, name)))) ?? root;
