// Tells which files a package's runner would run, from its defaults, its configuration and the test script.
import { join, posix } from "node:path";
import { escapeRegex } from "../../../core/basics/text.js";
import { wordsOf } from "../../../formats/command-line.js";
import { isFile, isFolder, readConfig, readIfThere } from "../../../host/disk.js";
import type { RunnerChoice } from "../../job.js";
import { runnerOf } from "../runners/runners.js";
import { commandsOf, testScript, valuesOf } from "../test-script.js";
import { regexOf, runnerGlob } from "./runner-glob.js";
import { type Setting, settingsIn } from "./runner-settings.js";

/** The files that one command runs, by their paths from the package's folder. */
export interface Selection {
  include: RegExp[];
  exclude?: RegExp[];
  /** If there are any, a file must match one of these too. */
  filters?: RegExp[];
  /** The patterns could not all be read, so whatever looks like a test counts too. */
  isOpen?: boolean;
}

interface Invocation {
  home: string;
  /** The words after the runner's program. */
  words: string[];
  /** Those of the words that are no flag and no flag's value. */
  paths: string[];
}

const CODE = "{js,mjs,cjs,jsx,ts,mts,cts,tsx}";
const SCRIPT_EXTENSIONS = ["js", "mjs", "cjs", "ts", "mts", "cts", "json"];
const TAKES_VALUE =
  /^-[rRcCtugfnpPsjO]$|^--(?:require|import|(?:experimental-)?loader|conditions|env(?:-file.*|ironment)?|config|opts|file|package|ui|timeout|slow|retries|jobs|f?grep|filter|helper|ignore|exclude|extension|spec|globals?|node-option|project|dir|root(?:Dir|s)?|mode|pool|shard|workspace|match|concurrency|maxWorkers|outputFile.*|watch-.*|reporters?(?:-options?)?|test-(?:reporter.*|concurrency|timeout|.*-pattern|coverage-.*|global-setup|shard|isolation)|test[A-Z]\w+|coverage(?:Directory|Provider|Reporters|\.(?!enabled).*)|collectCoverageFrom|selectProjects|setupFiles\w*)$/;

/** Reads the first of these files that is there, or else a key of `package.json`. */
function configuration(home: string, files: readonly string[], manifestKey = "") {
  const path = files.find((file) => isFile(join(home, file)));
  const own = readConfig(join(home, "package.json"))[manifestKey];
  const text = path === undefined ? JSON.stringify(own ?? {}) : (readIfThere(join(home, path)) ?? "");
  return { text, setting: settingsIn(text, path ?? "package.json") };
}

const named = (stem: string): string[] => SCRIPT_EXTENSIONS.map((extension) => `${stem}.${extension}`);
const configFlag = (words: readonly string[]): string[] => valuesOf(words, /^(?:--config|-c)$/);
const orBelow = (glob: string): RegExp => runnerGlob(`${glob.replace(/\/$/, "")}?(/**)`);

/** Sorts globs by whether they start with `!`. A folder stands for `inFolder` below it. */
function globsOf(
  home: string,
  globs: readonly string[],
  inFolder: string,
): Required<Pick<Selection, "include" | "exclude">> {
  const widened = (glob: string): string => (isFolder(join(home, glob)) ? posix.join(glob, inFolder) : glob);
  return {
    include: globs.filter((glob) => !glob.startsWith("!")).map((glob) => runnerGlob(`${widened(glob)}?(.js)`)),
    exclude: globs.filter((glob) => glob.startsWith("!")).map((glob) => orBelow(glob.slice(1))),
  };
}

const orDefault = (values: string[], ...defaults: string[]): string[] => (values.length > 0 ? values : defaults);
const isUnknown = ({ values, isComputed }: Setting): boolean => isComputed || values.length === 0;

function vitest({ home, words, paths }: Invocation): Selection {
  const { text, setting } = configuration(home, [
    ...configFlag(words),
    ...named("vitest.config"),
    ...named("vite.config"),
  ]);
  const hasProjects =
    /\b(?:projects|workspace)\s*[:,]/.test(text) || named("vitest.workspace").some((name) => isFile(join(home, name)));
  const include = setting("include", "test");
  const isMoved = hasProjects || /\b(?:root|dir)\s*:/.test(text) || valuesOf(words, /^(?:--root|-r|--dir)$/).length > 0;
  const globs = [...include.values, ...(isUnknown(include) || hasProjects ? [`**/*.{test,spec}.${CODE}`] : [])];
  const selected = globsOf(
    home,
    globs.map((glob) => (isMoved ? glob.replace(/^(?!!)(?:\.\/)?/, "**/") : glob)),
    "**",
  );
  const excluded = [...(hasProjects ? [] : setting("exclude", "test").values), ...valuesOf(words, /^--exclude$/)];
  const filters = [...paths.filter((word) => !/^(?:run|watch|dev)$/.test(word)), ...valuesOf(words, /^--dir$/)];
  return {
    include: selected.include,
    exclude: [...(hasProjects ? [] : selected.exclude), ...excluded.map(orBelow)],
    filters: filters.map((word) => runnerGlob(`**${word.replace(/^\.\//, "")}**`.replace("**/", "**"))),
    isOpen:
      hasProjects || include.isComputed || (isUnknown(include) && /mergeConfig|\.\.\.|["']\.\.?\/.*conf/.test(text)),
  };
}

function jest({ home, words, paths }: Invocation): Selection {
  const { text, setting } = configuration(home, [...configFlag(words), ...named("jest.config")], "jest");
  const hasProjects = /\bprojects\b/.test(text);
  const [globs, regexes] = [setting("testMatch"), setting("testRegex")];
  const isDefault = isUnknown(globs) && isUnknown(regexes);
  const defaults = isDefault || hasProjects ? [`**/__tests__/**/*.${CODE}`, `**/?(*.){test,spec}.${CODE}`] : [];
  const anywhere = (glob: string): string => glob.replace(/^(!?)(?:<rootDir>\/|\.\/)?/, "$1**/");
  const selected = globsOf(
    home,
    [...globs.values, ...valuesOf(words, /^--testMatch$/), ...defaults].map(anywhere),
    "**",
  );
  // jest matches its regular expressions with absolute paths, so a leading slash also matches at the start of ours.
  const onPath = (source: string): RegExp =>
    regexOf(source.replace(/^(?:<rootDir>|\.)\//, "^").replace(/(^|\(|\|)(?:\.\*)?\\?\//g, "$1(?:^|.*/)"));
  const ignored = [
    ...(hasProjects ? [] : setting("testPathIgnorePatterns").values),
    ...valuesOf(words, /^--testPathIgnorePatterns$/),
  ];
  const roots =
    hasProjects || /\brootDir["']?\s*:/.test(text) || setting("roots").isComputed ? [] : setting("roots").values;
  const filters = [...paths, ...valuesOf(words, /^--testPathPatterns?$/)];
  return {
    include: [...selected.include, ...[...regexes.values, ...valuesOf(words, /^--testRegex$/)].map(onPath)],
    exclude: [...(hasProjects ? [] : selected.exclude), ...ignored.map(onPath)],
    filters:
      filters.length > 0
        ? filters.flatMap((word) => [onPath(word), runnerGlob(word)])
        : roots.map((folder) => runnerGlob(posix.join(folder.replace("<rootDir>", "."), "**"))),
    isOpen:
      hasProjects || globs.isComputed || regexes.isComputed || (isDefault && /preset|\.\.\.|require|import/.test(text)),
  };
}

function mocha({ home, words: given, paths: givenPaths }: Invocation): Selection {
  const files = ["cjs", "js", "mjs", "yaml", "yml", "jsonc", "json"].map((extension) => `.mocharc.${extension}`);
  const { text, setting } = configuration(home, [...valuesOf(given, /^--config$/), ...files], "mocha");
  const options = wordsOf(readIfThere(join(home, valuesOf(given, /^--opts$/)[0] ?? "test/mocha.opts")) ?? "");
  const words = [...given, ...options];
  const all = (key: string): string[] => [...valuesOf(words, new RegExp(`^--${key}$`)), ...setting(key).values];
  const isRecursive = words.includes("--recursive") || /\brecursive["']?\s*:\s*true/.test(text);
  const extensions = orDefault(all("extension"), "js,cjs,mjs")
    .join()
    .replace(/(^|,)\./g, "$1");
  const specs = orDefault([...givenPaths, ...pathsAmong(options), ...all("spec")], "test");
  const { include } = globsOf(home, specs, `${isRecursive ? "**/" : ""}*.{${extensions}}`);
  return { include, exclude: [...all("ignore"), ...all("exclude")].map(orBelow), isOpen: setting("spec").isComputed };
}

function jasmine({ home, words, paths }: Invocation): Selection {
  if (paths.length > 0) return globsOf(home, paths, "**");
  const files = ["mjs", "json", "js"].map((extension) => `spec/support/jasmine.${extension}`);
  const { setting } = configuration(home, [
    ...configFlag(words),
    ...valuesOf(words, /^JASMINE_CONFIG_PATH$/),
    ...files,
  ]);
  const [folder, specs] = [setting("spec_dir"), setting("spec_files")];
  const inFolder = (glob: string): string => glob.replace(/[^!].*/, (rest) => posix.join(folder.values[0] ?? "", rest));
  return { ...globsOf(home, specs.values.map(inFolder), "**"), isOpen: folder.isComputed || isUnknown(specs) };
}

/** Node 20 runs every file below a folder named `test`, and later versions keep that as a default. */
const NODE_DEFAULT = `**/{test/**/*,test,test-*,*[._-]test}.${CODE}`;

function node({ home, paths }: Invocation): Selection {
  const globs = paths.map((path) => (/(?:^|\/)test\/?$/.test(path) ? posix.join(path, "**") : path));
  return globsOf(home, orDefault(globs, NODE_DEFAULT), NODE_DEFAULT);
}

function ava({ home, paths }: Invocation): Selection {
  const files = configuration(home, named("ava.config"), "ava").setting("files");
  const defaults = `{test,{src,source}/test,**/test-*,**/*.{spec,test},**/{test,tests,__tests__}/**/*}.${CODE}`;
  const given = orDefault(paths, ...files.values);
  const globs = given.every((glob) => glob.startsWith("!")) ? [defaults, ...given] : given;
  const helpers = ["!**/_!(_*)", "!**/{test,tests,__tests__}/**/{helper,helpers,fixture,fixtures}"];
  return { ...globsOf(home, [...globs, ...helpers], "**"), isOpen: files.isComputed };
}

const anyCommand = ({ home, paths }: Invocation): Selection => ({
  ...globsOf(home, paths, "**"),
  isOpen: paths.length === 0,
});

const SELECTIONS: Record<string, (invocation: Invocation) => Selection> = {
  vitest,
  jest,
  mocha,
  jasmine,
  ava,
  "node:test": node,
};

const pathsAmong = (words: readonly string[]): string[] =>
  words.filter((word, at) => !/^-|^\w+=|^(?:\d+|true|false)$/.test(word) && !TAKES_VALUE.test(words[at - 1] ?? ""));

/** Gives what each command of the test script that starts the runner selects. */
export function selectionsOf(home: string, choice: RunnerChoice): Selection[] {
  const runner = runnerOf(choice);
  const select = SELECTIONS[runner.package] ?? anyCommand;
  const program = new RegExp(`^--test$|(?:^|/)_?${escapeRegex(runner.package)}(?:\\.m?js)?$`);
  const commands = commandsOf(testScript(home)).filter((script) => runner.isUsed({ script, testImports: [] }));
  // Nothing says how the project starts this runner, so its defaults are only a guess.
  if (commands.length === 0) return [{ ...select({ home, words: [], paths: [] }), isOpen: true }];
  return commands.map((command) => {
    const all = wordsOf(command.replace(/\s(?:\||\d?>).*/s, ""));
    const words = all.slice(all.findIndex((word) => program.test(word)) + 1);
    // A shell would fill in a variable or the output of `find`.
    if (all.includes("xargs") || words.some((word) => /^\$|\$[({A-Z]|`/.test(word)))
      return { include: [], isOpen: true };
    return select({ home, words: [...all.filter((word) => /^\w+=/.test(word)), ...words], paths: pathsAmong(words) });
  });
}
