// Which files pytest collects when it is given none, by the project's settings.

import { join, posix, resolve } from "node:path";
import { nameGlob, pathGlob } from "../../core/basics/glob.js";
import { memoize } from "../../core/basics/memo.js";
import { sectionsOf } from "../../formats/config-sections.js";
import { pathFrom, readIfThere, statOf } from "../../host/disk.js";
import { foldersAbove, homeOf } from "../../host/python-modules.js";
import { PYTEST_SETTINGS } from "./settings-files.js";

const SETTINGS = [...PYTEST_SETTINGS, "pyproject.toml", "tox.ini", "setup.cfg"];
const DEFAULTS = {
  files: ["test_*.py", "*_test.py"],
  doctests: ["test*.txt"],
  skipped: ["*.egg", "build", "dist", "venv"],
};
/** A value is a list or a string of TOML, or else runs on over the indented lines, as in INI. */
const VALUE = String.raw`\[(?:"[^"]*"|'[^']*'|#.*|[^\]"'#])*\]|"""[^]*?"""|'''[^]*?'''|".*?"|'.*?'|.*(?:\n[ \t]+.*)*`;

function wordsOf(settings: string, key: string): string[] | undefined {
  const value = new RegExp(`^[ \\t]*(?:[\\w.]+\\.)?${key}[ \\t]*[=:][ \\t]*(${VALUE})`, "m").exec(settings)?.[1];
  const text = value?.startsWith("[") ? value.replace(/\s#.*/g, "").slice(1, -1).replaceAll(",", " ") : value;
  return text?.split(/[\s"']+/).filter(Boolean);
}

/** pytest matches a pattern with a slash against the end of a path, and any other against its last name. */
function matcherOf(pattern: string): (path: string) => boolean {
  const matches = nameGlob(pattern.includes("/") ? `*/${pattern}` : pattern);
  return (path) => matches(pattern.includes("/") ? `/${path}` : posix.basename(path));
}

/** Reads the settings that hold in a package's folder. */
function rulesFor(root: string, home: string) {
  const found = foldersAbove(root, join(home, "any")).flatMap((folder) =>
    SETTINGS.flatMap((name) => {
      const text = readIfThere(join(folder, name));
      const settings = sectionsOf(text ?? "", ["pytest"]).join("\n");
      const counts = PYTEST_SETTINGS.includes(name) ? text !== undefined : settings.includes("pytest");
      return counts ? { folder, settings } : [];
    }),
  );
  const { folder = home, settings = "" } = found[0] ?? {};
  const options = wordsOf(settings, "addopts")?.join(" ") ?? "";
  const ignored = Array.from(options.matchAll(/--ignore(-glob)?[= ](\S+)/g), ([, isGlob, path = ""]) =>
    isGlob ? nameGlob(path) : pathGlob(posix.join(path, ".").replace(/\/$/, "")),
  );
  const doctestGlobs = Array.from(options.matchAll(/--doctest-glob[= ]+(\S+)/g), ([, glob = ""]) => glob);
  const doctests = [
    ...(doctestGlobs.length > 0 ? doctestGlobs : DEFAULTS.doctests),
    ...(/--doctest-modules\b/.test(options) ? ["*.py"] : []),
  ];
  // pytest looks everywhere if none of the `testpaths` exists.
  const listed = (wordsOf(settings, "testpaths") ?? [])
    .map((path) => pathFrom(folder, resolve(folder, path)))
    .filter((path) => /[*?]/.test(path) || statOf(join(folder, path)));
  return {
    folder,
    ignored,
    listed: listed.map((path) => pathGlob(path)),
    files: (wordsOf(settings, "python_files") ?? DEFAULTS.files).map(matcherOf),
    doctests: (/-p ?no:doctest\b/.test(options) ? [] : doctests).map(matcherOf),
    skipped: (wordsOf(settings, "norecursedirs") ?? DEFAULTS.skipped).map(matcherOf),
    hasOwnTestNames: ["python_functions", "python_classes"].some((key) => wordsOf(settings, key)),
  };
}

/** Gives a function that says how pytest treats a file, by its path from the root. */
export function pytestCollection(root: string) {
  const rulesAt = memoize((home: string) => rulesFor(root, home));
  const rulesIn = memoize((folder: string) => rulesAt(homeOf(root, resolve(root, folder, "any"))));
  return (path: string) => {
    const { folder, ignored, listed, files, doctests, skipped, hasOwnTestNames } = rulesIn(posix.dirname(path));
    const parts = pathFrom(folder, resolve(root, path)).split("/");
    const way = ["", ...parts.map((_, index) => parts.slice(0, index + 1).join("/"))];
    const start = listed.length === 0 ? 0 : way.findLastIndex((step) => listed.some((matches) => matches(step)));
    const below = way.slice(start + 1);
    const isSkipped = (step: string): boolean => skipped.some((matches) => matches(step));
    const isNamed = below.length === 0 || files.some((matches) => matches(parts.join("/")));
    const isIgnored = below.some((step) => ignored.some((matches) => matches(step)));
    const isSearched = start >= 0 && !isIgnored && !below.slice(0, -1).some(isSkipped);
    const isListedText = below.length === 0 && /\.(?:txt|rst)$/.test(path);
    const isForDoctests = isListedText || doctests.some((matches) => matches(parts.join("/")));
    return {
      collects: isSearched && isNamed,
      /** It runs the examples in the file's text, or in a module's docstrings. */
      collectsDoctests: isSearched && isForDoctests && !/(?:^|\/)(?:setup|__main__)\.py$/.test(path),
      /** `testpaths` names it or a folder above it. */
      isListed: start > 0,
      /** The settings change which functions and classes are tests. */
      hasOwnTestNames,
    };
  };
}
