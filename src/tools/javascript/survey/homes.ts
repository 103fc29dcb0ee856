// Finds the package that owns a file, and the folder in which a test's runner starts.
import { dirname, join, resolve } from "node:path";
import { memoize } from "../../../core/basics/memo.js";
import { findUp, isInside, readConfig, readIfThere, walk } from "../../../host/disk.js";
import { installedRunners, runnersIn } from "../runners/runners.js";
import { startsRunner, testScript } from "../test-script.js";

/** The folder of the nearest `package.json` inside the root. */
export function homeOf(root: string, file: string): string {
  const folder = resolve(findUp(resolve(file, ".."), "package.json") ?? root, "..");
  return isInside(root, folder) ? folder : root;
}

const RUNNER_CONFIG = /^(?:(?:vitest|jest|ava)\.config|vitest\.(?:workspace|projects)|\.mocharc)\.\w+$/;
/** What `npm init` writes, and other scripts that do nothing. */
const PLACEHOLDER = /^\s*(?:echo\b[^&|;]*|exit \d|true)?(?:&& exit \d)?\s*$/;

const namesIn = (folder: string): string[] => walk(folder, () => false);

function configuresRunner(folder: string): boolean {
  const manifest = readConfig(join(folder, "package.json"));
  return (
    ["jest", "mocha", "ava"].some((key) => key in manifest) || namesIn(folder).some((name) => RUNNER_CONFIG.test(name))
  );
}

/** Says whether the runner in a folder takes in the configurations of the packages below, as jest and vitest can. */
function hasProjects(folder: string): boolean {
  const names = namesIn(folder).filter((name) => /^(?:vite|vitest|jest)\.(?:config|workspace|projects)\./.test(name));
  const texts = names.map((name) => readIfThere(join(folder, name)));
  const settings = [...texts, JSON.stringify(readConfig(join(folder, "package.json")).jest)].join("\n");
  return names.some((name) => !name.includes(".config.")) || /\b(?:projects|workspace)["']?\s*[:,]/.test(settings);
}

/**
 * Gives a function that finds the folder in which a test's runner starts. That is the test's own package, unless the
 * package starts no runner itself and a folder above it has one for it.
 */
export function testHomes(root: string): (test: string) => string {
  const scriptOf = memoize(testScript);

  function serves(above: string, home: string): boolean {
    const script = scriptOf(above);
    const isSetUp = startsRunner(script) || (PLACEHOLDER.test(script) && configuresRunner(above));
    if (!isSetUp && !hasProjects(above)) return false;
    if (configuresRunner(home) || !PLACEHOLDER.test(scriptOf(home))) return hasProjects(above);
    const [own, theirs] = [installedRunners(home), [...runnersIn(script), ...installedRunners(above)]];
    return own.length === 0 || own.some((runner) => theirs.includes(runner));
  }

  const fromPackage = memoize((home: string): string => {
    if (startsRunner(scriptOf(home))) return home;
    for (let above = home; above !== root; ) {
      above = homeOf(root, above);
      if (serves(above, home)) return above;
    }
    return home;
  });
  const fromFolder = memoize((folder: string) => fromPackage(homeOf(root, join(folder, "test"))));
  return (test) => fromFolder(dirname(test));
}
