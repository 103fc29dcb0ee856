// The inputs of a test file's run, apart from the code that it loaded. Beside the schemes of ../inputs.ts and of
// packages.ts there are these:
//   code:PATH               a file's code without layout and types, which the suite hashes
//   files:GLOB              which files match, of those that a fresh clone has
//   exists:PATH             whether a fresh clone has a file that the run looked for
//   found:FILE > SPECIFIER  whether an import leads to a file or a package, where it did not at the time
//   rivals:…                which files one import path can mean, as `./a` can `a.js`, `a.ts` and `a/index.js`
//   manifest:PATH           a package's own package.json that the run read, without the versions in it
//   takes:A B               the packages that a test and its helpers import. The name is its own hash
//   companions:HOME#FOLDER  which files the runner loads beside the tests of a folder
import { readFileSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { isCode, isTypeScript } from "../../../analysis/javascript/imports.js";
import { isTestPath } from "../../../analysis/javascript/test-code.js";
import { hashValue } from "../../../core/basics/hash.js";
import { isRecord, parseJson } from "../../../core/basics/json.js";
import { once } from "../../../core/basics/memo.js";
import { groupBy } from "../../../core/basics/text.js";
import type { Ports } from "../../../core/ports.js";
import { isDotenv } from "../../../host/app/cloned-files.js";
import { isFile, isFolder, isInside, LONGEST_PATH, pathFrom } from "../../../host/disk.js";
import { installedPackage, isOwn, resolveAnywhere } from "../../../host/typescript/resolve.js";
import { modeInputs, parseInputName } from "../../file-inputs.js";
import {
  flaggedFiles,
  keysInput,
  manifestInputs,
  namedIn,
  rehashInput,
  snapshotGlobs,
  withoutEntryPoints,
} from "../inputs.js";
import { seesLayout } from "../likeness.js";
import type { RunJob, Runner } from "../runners/runner.js";
import type { Places } from "./builds.js";
import { asksVitestToCheck, checksInScript } from "./type-check.js";
import type { Watched } from "./watch.js";

export interface Run {
  job: RunJob;
  runner: Runner;
  watched: Watched;
  /** The run may have loaded more than the watcher saw, or would have if it had not failed. */
  isUnsure: boolean;
}

const RIVALS = "rivals:the files that one import path can mean";

function withoutVersions(manifest: unknown): unknown {
  if (!isRecord(manifest)) return manifest;
  return Object.entries(manifest).map(([key, value]) => {
    if (key === "version") return [key];
    return [key, /^(?:d|(?:dev|peer|optional)D)ependencies$/.test(key) && isRecord(value) ? Object.keys(value) : value];
  });
}

export function inputsOf(ports: Pick<Ports, "sha256" | "files">, { root, top, graph, packageOf, lacking }: Places) {
  const short = (file: string): string => pathFrom(root, file);
  const matching = (globs: readonly string[]): string[] => ports.files.glob(globs).map((path) => resolve(root, path));
  const isLasting = (file: string): boolean =>
    isInside(top, file) && isOwn(file) && isFile(file) && !isDotenv(file) && !lacking(file);
  const named = (scheme: string, files: Iterable<string>): string[] =>
    [...files].filter(isLasting).map((file) => `${isCode(file) ? scheme : "file"}:${short(file)}`);
  const importedFrom = (files: readonly string[]): string[] => [...graph.reach(files, ({ imported }) => imported)];
  const tsconfigsOf = (folders: readonly string[]): string[] =>
    [...new Set(folders)].flatMap((folder) => graph.tsconfigIn(folder).files);

  /** A workspace's package that is not built yet is linked, but leads to no file. */
  function isFound(file: string, specifier: string): boolean {
    const folder = dirname(file);
    const files = resolveAnywhere(specifier, folder, graph.tsconfigIn(folder));
    const linked = installedPackage(/^(?:@[^/]+\/)?[^/]*/.exec(specifier)?.[0] ?? "", folder);
    return files !== undefined && (files.length > 0 || !linked || !isOwn(linked.folder));
  }

  const rivals = once(() => {
    const modules = ports.files.glob(["**"]).filter((path) => isCode(path) || path.endsWith(".json"));
    const groups = [...groupBy(modules, (path) => path.replace(/(?:\/index)?\.\w+$/, "")).values()];
    const areRivals = (paths: readonly string[]): boolean => paths.length > 1;
    const cloned = groups.filter(areRivals).map((paths) => paths.filter((path) => !lacking(resolve(root, path))));
    return hashValue(ports, cloned.filter(areRivals));
  });

  function rehash(name: string, runner: Runner): string {
    const { scheme, subject } = parseInputName(name);
    if (scheme === "takes") return subject;
    if (scheme === "rivals") return rivals();
    if (scheme === "exists") return isLasting(resolve(root, subject)) ? "yes" : "no";
    if (scheme === "files")
      return hashValue(
        ports,
        matching([subject])
          .filter((file) => !lacking(file) && !isDotenv(file))
          .map(short),
      );
    if (scheme === "found") {
      const [file = "", specifier = ""] = subject.split(" > ");
      return isFound(resolve(root, file), specifier) ? "yes" : "no";
    }
    if (scheme === "manifest") {
      const parsed = parseJson(ports.files.text(subject) ?? "");
      return parsed ? hashValue(ports, withoutVersions(parsed.value)) : ports.files.hash(subject);
    }
    if (scheme === "flags") {
      // A type check is told with the flags, so that a script without one needs no further input.
      const home = dirname(resolve(root, subject));
      const checks = [...checksInScript(home), ...(asksVitestToCheck(home) ? ["--typecheck"] : [])];
      return [rehashInput(ports, root, runner, name), ...checks].join(" ");
    }
    if (scheme !== "companions") return rehashInput(ports, root, runner, name);
    const [home = root, folder = root] = subject.split("#").map((path) => resolve(root, path));
    return hashValue(ports, runner.companions?.({ home, tests: [join(folder, "any")] }).map(short) ?? []);
  }

  /** Gives the runner's configuration, which is the same for all of its test files. */
  function sharedBy({ job, runner }: Run): { names: string[]; code: string[]; configs: string[] } {
    const { home } = job;
    const fromRoot = (glob: string): string => posix.join(short(home), glob);
    const configGlobs = runner.configFiles.map(fromRoot);
    const supportGlobs = (runner.supportGlobs?.(home) ?? []).map(fromRoot);
    const [configs, flagged] = [matching(configGlobs), flaggedFiles(job, runner)];
    // vite bundles a configuration with what it imports, so the watcher sees none of those files.
    const code = importedFrom(configs);
    const data = [...configs, ...flagged].flatMap((file) => graph.linksOf(file).mentioned);
    const names = [
      ...named("file", configs),
      ...named(
        "code",
        code.filter((file) => !configs.includes(file)),
      ),
      ...named(
        "file",
        [...flagged, ...data, ...matching(supportGlobs)].filter((file) => !isCode(file)),
      ),
      // A runner reads the files that its flags name as its configuration, where it does not load them.
      ...named(
        "file",
        flagged.filter((file) => /conf|rc\b/i.test(posix.basename(short(file)))),
      ),
      ...named("file", tsconfigsOf([home])),
      ...[...configGlobs, ...supportGlobs].map((glob) => `list:${glob}`),
      ...(runner.needsDeclaredTests ? [`files:${fromRoot("**/__mocks__/**")}`] : []),
      ...manifestInputs(fromRoot("package.json"), runner),
    ];
    const setUp = namedIn(home, runner, [...configs, ...flagged]);
    return { names, code: [...code, ...flagged, ...setUp], configs: [...configs, ...flagged] };
  }

  /** Gives the loaded code that a test may see as text, so that its layout counts. */
  function seenAsText(loaded: readonly string[]): string[] {
    const isWatching = (file: string): boolean => isTestPath(short(file)) && seesLayout(readFileSync(file, "utf8"));
    if (loaded.some(isWatching)) return [...loaded];
    return loaded.flatMap((file) => {
      const { modules, imported } = graph.linksOf(file);
      const asText = modules
        .filter((name) => name.includes("?"))
        .map((name) => posix.basename(name).replace(/[.?].*/, ""));
      return imported.filter((each) => asText.some((name) => posix.basename(short(each)).startsWith(name)));
    });
  }

  const missingFor = (file: string): string[] =>
    graph
      .linksOf(file)
      .modules.filter((specifier) => !isFound(file, specifier))
      .map((specifier) => `found:${short(file)} > ${specifier}`);

  /**
   * No hash of code holds an import's path, so that results outlive a move. But with `assert` in the place of
   * `assert/strict`, the same code detects fewer mutants.
   */
  function packagesTakenBy(files: readonly string[]): string {
    const isForeign = (file: string, name: string): boolean =>
      resolveAnywhere(name, dirname(file), graph.tsconfigIn(dirname(file)))?.length === 0;
    const names = files.flatMap((file) => graph.linksOf(file).modules.filter((name) => isForeign(file, name)));
    return `takes:${names
      .map((name) => name.replace(/^node:/, ""))
      .sort()
      .join(" ")}`;
  }

  /** Gives the inputs that change when a new file may come to be loaded by code that is the same. */
  function newFileInputs(loaded: readonly string[]): string[] {
    const folders = loaded.flatMap((file) =>
      graph
        .linksOf(file)
        .moduleFolders.map((path) => join(path.startsWith("/") ? packageOf(file) : dirname(file), path)),
    );
    return [
      RIVALS,
      ...loaded.filter(isLasting).flatMap((file) => missingFor(file).filter((name) => / > \.[^$]*$/.test(name))),
      ...folders.filter((folder) => isInside(top, folder)).map((folder) => `files:${posix.join(short(folder), "**")}`),
    ];
  }

  function ownOf({ job, runner, watched, isUnsure }: Run, setUp: readonly string[]): string[] {
    const test = job.tests[0] as string;
    const loaded = [...new Set([test, ...watched.loaded])].filter(isCode);
    const isUnseen = (file: string): boolean => !loaded.includes(file);
    const links = loaded.map(graph.linksOf);
    const data = [...watched.loaded, ...links.flatMap(({ imported, mentioned }) => [...imported, ...mentioned])];
    const testCode = loaded.filter((file) => file === test || isTestPath(short(file)));
    const testLinks = loaded.filter((file) => isTestPath(short(file))).map(graph.linksOf);
    // A module that is mocked with a factory never loads, but it must exist.
    const mocked = testLinks.flatMap(({ imported }) => imported).filter((file) => isUnseen(file) && isCode(file));
    // A test may hand code that it names to a program that is not Node.
    const mentioned = testLinks.flatMap((each) => each.mentioned);
    const programs = [...mentioned, ...watched.started].filter(isLasting);
    const suspects = importedFrom([...programs.filter(isUnseen), ...(isUnsure ? [...loaded, ...setUp] : [])]);
    const snapshots = snapshotGlobs(short(test));
    const otherPackages = [...new Set(loaded.map((file) => packageOf(lacking(file) ?? file)))].filter(
      (home) => home !== job.home,
    );
    const folders = [...watched.listed].filter((folder) => isInside(top, folder) && !lacking(folder));
    const sought = [...watched.sought].filter(
      (path) =>
        path.length <= LONGEST_PATH && isInside(top, path) && !isFolder(path) && !lacking(path) && !isDotenv(path),
    );
    return [
      packagesTakenBy(testCode),
      ...sought.filter(isUnseen).map((path) => `exists:${short(path)}`),
      ...named(
        "file",
        data.filter((file) => !isCode(file)),
      ),
      ...named("file", [...watched.read, ...programs.filter(isUnseen), ...seenAsText(loaded), ...matching(snapshots)]),
      ...named("file", tsconfigsOf(loaded.filter(isTypeScript).map(dirname))),
      ...named(
        "code",
        suspects.filter((file) => isUnsure || isUnseen(file)),
      ),
      ...(isUnsure ? suspects.filter(isLasting).flatMap(missingFor) : []),
      ...mocked.filter(isLasting).map((file) => `files:${short(file)}`),
      ...modeInputs(root, programs),
      ...snapshots.map((glob) => `list:${glob}`),
      ...folders.map((folder) => `files:${folder === root ? "*" : `${short(folder)}/**`}`),
      ...otherPackages.map((home) => keysInput(short(join(home, "package.json")))),
      ...(runner.companions ? [`companions:${short(job.home)}#${short(dirname(test))}`] : []),
    ];
  }

  /** Names the package.json of each package whose code ran. One among the tests is their data, and counts exactly. */
  function manifestsOf({ job, watched }: Run): Set<string> {
    const homes = [root, job.home, ...[...watched.loaded].filter(isCode).map(packageOf)];
    const paths = homes.map((home) => short(join(home, "package.json")));
    return new Set(
      paths.filter((path) => !isTestPath(path) && !/fixtures?_*\//.test(path)).map((path) => `file:${path}`),
    );
  }

  /** `setUp` is the code that the runner's configuration names, and `configs` are the files of that configuration. */
  function of(run: Run): Record<"own" | "shared" | "installed" | "setUp" | "configs", string[]> {
    const { names: shared, code: setUp, configs } = sharedBy(run);
    const own = ownOf(run, setUp).filter((name) => !shared.includes(name));
    const manifests = manifestsOf(run);
    // A package's version and entry points matter to its mutants only if the tests then execute other code.
    const forMutants = (name: string): string =>
      manifests.has(name) ? name.replace("file:", "manifest:") : withoutEntryPoints(name);
    const installed = [...own, ...shared].filter((name) => forMutants(name) !== name);
    return { own: own.map(forMutants), shared: shared.map(forMutants), installed, setUp, configs };
  }

  return { rehash, of, importedFrom, newFileInputs };
}
