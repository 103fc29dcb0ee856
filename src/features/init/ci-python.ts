// What the CI jobs need for a project with Python pairs, or with a Python app that is replayed.
import { join } from "node:path";
import { shellWord } from "../../core/basics/text.js";
import { isFile, pathFrom, readUserText } from "../../host/disk.js";
import { createFiles } from "../../host/files.js";

export const PYTHON_REMARK = "The jobs guess how to install the Python project. Check their lines before record.";

const REQUIREMENTS = ["*requirements*.txt", "requirements/{base,dev,test}*.txt", "{test,tests}/requirements.txt"];
const PYTHON_PAIRS = /runner["']?\s*:\s*["']?(?:pytest|unittest)\b|\.py["']?\s*:/;

/** Says whether a suite's text has a Python command as its app, which `run` executes. */
export const replaysPython = (suite: string): boolean =>
  /\breplay["']?\s*:\s*["']?app\b/.test(suite) && /\bpython3?\b|\.py\b/.test(suite);

function pipLines(folder: string): string[] {
  const lists = createFiles(folder)
    .glob(REQUIREMENTS)
    .filter((file) => !/doc|lint/i.test(file));
  const manifest = join(folder, "pyproject.toml");
  const isPackage =
    isFile(join(folder, "setup.py")) ||
    (isFile(manifest) && /^\[(?:project|build-system)\]/m.test(readUserText(manifest)));
  // pip passes over an extra that the project does not have.
  const wanted = [...lists.map((file) => `-r ${shellWord(file)}`), ...(isPackage ? ["-e '.[dev,test,tests]'"] : [])];
  return ["python3 -m venv .venv", `.venv/bin/python -m pip install ${[...wanted, "pytest"].join(" ")}`];
}

/**
 * Shell lines that make a `.venv` in the root, if the text of one of the `suites` needs it. `folders` go from the root
 * to the top of the repository.
 */
export function pythonInstall(
  root: string,
  suites: readonly string[],
  folders: readonly string[],
): string[] | undefined {
  if (!suites.some((suite) => PYTHON_PAIRS.test(suite) || replaysPython(suite))) return undefined;
  if (folders.some((folder) => isFile(join(folder, "uv.lock"))))
    return ['UV_PROJECT_ENVIRONMENT="$PWD/.venv" pipx run uv sync --locked'];
  return isFile(join(root, "poetry.lock"))
    ? ["POETRY_VIRTUALENVS_IN_PROJECT=true pipx run poetry install"]
    : pipLines(root);
}

/** With no `package.json` to name it in, replaygate comes from a committed tarball. It is in no registry. */
export function standalone(root: string, folders: readonly string[]): { lines: string[]; remarks: string[] } {
  const [tarball] = folders.flatMap((folder) =>
    createFiles(folder)
      .glob(["replaygate-*.tgz", "*/replaygate-*.tgz"])
      .map((path) => join(folder, path)),
  );
  const path = tarball ? shellWord(`./${pathFrom(root, tarball)}`) : "./replaygate-*.tgz";
  const remark =
    "The jobs fail until replaygate's tarball, replaygate-VERSION.tgz, is committed in the project's root.";
  return { lines: [`npm install --global ${path}`], remarks: tarball ? [] : [remark] };
}
