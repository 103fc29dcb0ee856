// The conventions of Python projects: what is a test, a package's folder and a tool's settings.

export { foldersAbove, homeOf } from "../../host/python-modules.js";

/** Files that several tools share, of which only some sections are an input. */
export const SHARED_SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini"];
export const PYTEST_SETTINGS = ["pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"];
export const COVERAGE_SETTINGS = [".coveragerc", ".coveragerc.toml"];

export const isTestName = (path: string): boolean => /(?:^|\/)(?:test[^/]*|[^/]*_tests?)\.py$/.test(path);

/** `path` is from the root. */
export const isForTests = (path: string): boolean =>
  /(?:^|\/)(?:(?:tests?|testing)\/|(?:conftest|tests?|test_[^/]*|[^/]*_tests?)\.py$)/.test(path);
