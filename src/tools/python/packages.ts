// The installed distributions that tests loaded, as inputs that can be checked without running Python:
//   package:HOME#NAME==VERSION   one in the project's own environment
//   system:HOME#NAME==VERSION    one in the Python on PATH, of a project that had no environment of its own
//
// The hash says whether that environment now has another version, and what the lock and requirement files say about the
// distribution. So it is the same in a clone that has nothing installed, and changes with an upgrade of either.
//
// FROZEN: these names and hashes are stored in users' repositories.

import { readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type Hasher, hashValue } from "../../core/basics/hash.js";
import { memoize } from "../../core/basics/memo.js";
import { groupBy } from "../../core/basics/text.js";
import { isFolder, isInside, pathFrom, readIfThere } from "../../host/disk.js";
import { foldersAbove } from "../../host/python-modules.js";
import { parseInputName } from "../file-inputs.js";
import { onPath, ownProgram } from "./interpreter.js";
import type { PythonJob } from "./project-copy.js";

const METADATA = /^([^-]+)-([^-]+).*\.(?:dist|egg)-info$/;
const REQUIREMENTS = /(?:requirements|constraints).*\.(?:txt|in)$|^(?:pyproject\.toml|setup\.(?:cfg|py)|Pipfile)$/;
const LOCKFILE = /^(?:(?:uv|poetry|pdm|Pipfile)\.lock|pylock.*\.toml)$/;
/** A name with its version in a lockfile, in TOML and in JSON. */
const LOCKED = /^name = "(.+)"\r?\nversion = "(.+)"|^ +"([\w.-]+)": \{[^{}]*"version": "(.+)"/gm;
/** A name that starts a line or a string, with the constraint after it. */
const REQUIRED =
  /(?:^[ \t]*|["'])([A-Za-z][\w.-]*)(?:\[[^\]\n]*\])?[ \t]*(\(?[<>=!~@][^\r\n#;\\]*?)(?=["'](?:,|\]|[ \t]*\r?$)|[ \t]*(?:[#;\\]|\r?$))/gm;

const normalized = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");
const namesIn = (folder: string): string[] => (isFolder(folder) ? readdirSync(folder).sort() : []);
const pathsIn = (folder: string): string[] => namesIn(folder).map((name) => join(folder, name));

function distributionsIn(site: string): { name: string; version: string; folder: string }[] {
  return namesIn(site).flatMap((entry) => {
    const [, name, version = ""] = METADATA.exec(entry) ?? [];
    return name ? { name: normalized(name), version, folder: join(site, entry) } : [];
  });
}

/** Lists the folders of installed packages of the Python at a path, with those that `.pth` files add. */
function sitesOf(program: string): string[] {
  const prefix = dirname(dirname(program));
  const libraries = [...pathsIn(join(prefix, "lib")), join(prefix, "Lib"), join(dirname(program), "Lib")];
  const sites = libraries.map((folder) => join(folder, "site-packages")).filter(isFolder);
  const added = sites
    .flatMap(pathsIn)
    .filter((file) => file.endsWith(".pth"))
    .flatMap((file) => (readIfThere(file)?.match(/^.+$/gm) ?? []).map((line) => resolve(dirname(file), line)));
  return [...sites, ...added.filter(isFolder)];
}

export function pythonPackages(hasher: Hasher, root: string, chosen: string | undefined) {
  const foldersOf = (home: string) => foldersAbove(root, resolve(root, home, "any")) as [string, ...string[]];
  const ownPython = memoize((home: string) => ownProgram({ folders: foldersOf(home), chosen }));
  const installedFor = memoize((program: string) => sitesOf(program).flatMap(distributionsIn));

  const pinsFor = memoize((home: string) => {
    const files = foldersOf(home).flatMap((folder) => [
      ...pathsIn(folder).filter((file) => [REQUIREMENTS, LOCKFILE].some((name) => name.test(basename(file)))),
      ...pathsIn(join(folder, "requirements")),
    ]);
    const pins = files.flatMap((file) => {
      const pattern = LOCKFILE.test(basename(file)) ? LOCKED : REQUIRED;
      return Array.from((readIfThere(file) ?? "").matchAll(pattern), (match) => match.slice(1).filter(Boolean));
    });
    return groupBy(pins, ([name = ""]) => normalized(name));
  });

  function hasOtherVersion(input: string): boolean {
    const { scheme, subject } = parseInputName(input);
    const [, home = "", name, version] = /^(.*)#(.*)==(.*)$/s.exec(subject) ?? [];
    const program = ownPython(home) ?? (scheme === "system" ? ["python3", "python"].flatMap(onPath)[0] : undefined);
    const today = program === undefined ? undefined : installedFor(program).find((each) => each.name === name);
    return today !== undefined && today.version !== version;
  }

  /** Gives the distributions in a folder by the first part of the paths of their files. */
  const ownersIn = memoize((site: string) => {
    const owned = distributionsIn(site).flatMap((distribution) => {
      const [record, top] = ["RECORD", "top_level.txt"].map((name) => readIfThere(join(distribution.folder, name)));
      return [...new Set((record ?? top ?? "").match(/^[^/.,\r\n]+/gm))].map((first) => ({ first, distribution }));
    });
    return groupBy(owned, ({ first }) => first);
  });

  return {
    rehash(input: string): string {
      const [, home = "", name = ""] = /^\w+:(.*)#(.*)==/s.exec(input) ?? [];
      const pins = (pinsFor(home).get(name) ?? []).map(([, pin = ""]) => pin.replace(/\s/g, ""));
      return hashValue(hasher, [hasOtherVersion(input), [...new Set(pins)].sort()]);
    },

    /** Names the distributions that these files belong to. */
    inputsFor({ home, environment }: PythonJob, files: readonly string[]): string[] {
      const path = pathFrom(root, home);
      const owners = files.flatMap((file) => {
        const site = environment.sites.findLast((folder) => isInside(folder, file));
        return site ? (ownersIn(site).get(pathFrom(site, file).replace(/[/.].*/, "")) ?? []) : [];
      });
      const scheme = ownPython(path) === undefined ? "system" : "package";
      const names = owners
        .filter(({ distribution }) => distribution.name !== "coverage")
        .map(({ distribution: { name, version } }) => `${scheme}:${path}#${name}==${version}`);
      // Where `run` would look into another Python than the one that ran, the input could never hold in a clone.
      return [...new Set(names)].filter((name) => !hasOtherVersion(name)).sort();
    },
  };
}
