// The inputs that stand for installed packages. There is one for each package that the project's own files use:
//
//   package:FOLDER > NAME@VERSION DIGEST
//
// FOLDER is that of the package.json that asks for it. DIGEST is a hash of the versions of all that it depends on, as
// they were installed. Optional dependencies are left out, because they differ between platforms. The input's own hash
// is of what the manifest and the lockfile say, so a clone with nothing installed can check it too.
//
// FROZEN: these names and hashes are stored in users' repositories.
import { isBuiltin } from "node:module";
import { join, resolve } from "node:path";
import { type Hasher, hashValue, shortValueHash } from "../../../core/basics/hash.js";
import { isRecord } from "../../../core/basics/json.js";
import { memoize } from "../../../core/basics/memo.js";
import { reachable } from "../../../core/basics/reachable.js";
import { readLockfile } from "../../../formats/tool-reports/lockfile.js";
import { isFile, isInside, pathFrom, readConfig, readIfThere, realPathOf, upwards } from "../../../host/disk.js";
import { isOwn } from "../../../host/typescript/resolve.js";
import type { Places } from "./builds.js";

const LOCKFILES = ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"];
const SECTIONS = ["dependencies", "devDependencies", "peerDependencies"];

const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});
const isTypes = (name: string): boolean => name.startsWith("@types/");

export function packagesOf(hasher: Hasher, { root, top, graph, packageOf, lacking }: Places) {
  const manifestIn = memoize((folder) => readConfig(join(folder, "package.json")));
  const foldersAbove = (folder: string): string[] => upwards(folder).filter((each) => isInside(top, each));

  const installedAt = memoize((path) => (isFile(join(path, "package.json")) ? realPathOf(path) : undefined));
  /** Gives the folder of an installed package. A linked one of the workspace is the project's own code. */
  function find(name: string, from: string): string | undefined {
    const path = upwards(from).find((folder) => installedAt(join(folder, "node_modules", name)));
    const folder = path && installedAt(join(path, "node_modules", name));
    return folder && !isOwn(folder) ? folder : undefined;
  }

  const needsOf = memoize((folder): string[] => {
    const { dependencies, peerDependencies, peerDependenciesMeta, optionalDependencies } = manifestIn(folder);
    const isOptional = (name: string): boolean =>
      name in recordOf(optionalDependencies) || recordOf(recordOf(peerDependenciesMeta)[name]).optional === true;
    const names = Object.keys({ ...recordOf(dependencies), ...recordOf(peerDependencies) });
    return names.filter((name) => !isOptional(name) && !isTypes(name)).flatMap((name) => find(name, folder) ?? []);
  });

  const stampOf = memoize((folder): string => {
    const all = [...reachable([folder], needsOf)].map(manifestIn).map(({ name, version }) => `${name}@${version}`);
    return `${manifestIn(folder).version} ${shortValueHash(hasher, [...new Set(all)].sort())}`;
  });

  const rangeIn = (folder: string, name: string): unknown =>
    SECTIONS.map((section) => recordOf(manifestIn(folder)[section])[name]).find((range) => range !== undefined);
  const askerOf = (name: string, from: string): string | undefined =>
    foldersAbove(from).find((folder) => rangeIn(folder, name) !== undefined);

  const lockedBy = memoize((file) => readLockfile(readIfThere(file) ?? ""));
  const lockfileOf = memoize((folder) =>
    foldersAbove(folder)
      .flatMap((each) => LOCKFILES.map((name) => join(each, name)))
      .find((file) => isFile(file) && !lacking(file)),
  );

  function lockedVersions(name: string, folder: string): string[] {
    const locked = lockedBy(lockfileOf(folder) ?? "");
    const names = reachable([name], (each) => [...(locked.get(each)?.needs ?? [])].filter((need) => !isTypes(need)));
    return [...names].flatMap((each) => [...(locked.get(each)?.versions ?? [])].map((one) => `${each}@${one}`)).sort();
  }

  function rehash(subject: string): string {
    const [, path = "", name = "", stamp] = /^(.*) > (.+)@(.*)$/s.exec(subject) ?? [];
    const folder = resolve(root, path);
    const installed = find(name, folder);
    if (installed !== undefined && stampOf(installed) !== stamp) return "another version";
    return hashValue(hasher, [rangeIn(folder, name) ?? null, lockedVersions(name, folder)]);
  }

  function inputOf(name: string, from: string): string[] {
    const folder = askerOf(name, from) ?? from;
    const installed = find(name, folder);
    return installed ? [`package:${pathFrom(root, folder) || "."} > ${name}@${stampOf(installed)}`] : [];
  }

  const importedBy = memoize((file) =>
    graph
      .linksOf(file)
      .modules.filter((specifier) => !isBuiltin(specifier))
      .flatMap((specifier) => /^(?:@[\w.-]+\/)?\w[\w.-]*/.exec(specifier)?.[0] ?? [])
      .flatMap((name) => inputOf(name, packageOf(file))),
  );

  /**
   * Names the packages that these files import, and of the loaded ones those that the project asks for, such as a
   * compiler. Which of the others load depends on the runner's cache, so they count only through those that need them.
   */
  function inputsFor(files: readonly string[], loaded: ReadonlySet<string>, runner: string, home: string): string[] {
    const homes = new Set([home, ...files.map(packageOf)]);
    const asked = [...homes].flatMap((from) =>
      [...loaded].filter((name) => askerOf(name, from)).flatMap((name) => inputOf(name, from)),
    );
    return [...files.flatMap(importedBy), ...asked, ...inputOf(runner, home)];
  }

  return { rehash, inputsFor };
}
