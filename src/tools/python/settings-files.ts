// The files in which a Python project keeps the settings of its tools.

/** Files that several tools share, of which only some sections are an input. */
export const SHARED_SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini"];
export const PYTEST_SETTINGS = ["pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"];
export const COVERAGE_SETTINGS = [".coveragerc", ".coveragerc.toml"];
