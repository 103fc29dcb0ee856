// The inputs of a pair's mutation and coverage calls. A name says how to check it again:
//   file:PATH        the pair's own files, test support code and configuration
//   import:PATH      production code that they import
//   list:GLOB        which files match, so that a new configuration or snapshot file counts
//   keys:PATH#A,B    some keys of a package.json
//   flags:PATH       the flags in its test script that decide how tests load
//   env:PATH         the variables that the script sets for the runner
//   executable:PATH  a script that the tests name can be started

import { readFileSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { isCode, isTypeScript } from "../../analysis/javascript/imports.js";
import { isLikelySupport, isTestPath } from "../../analysis/javascript/test-code.js";
import { hashValue } from "../../core/basics/hash.js";
import { once } from "../../core/basics/memo.js";
import { type Hashes, IMPORT } from "../../core/call.js";
import type { Ports } from "../../core/ports.js";
import { isFile, isInside, pathFrom, readConfig } from "../../host/disk.js";
import { filesAt } from "../../host/typescript/resolve.js";
import { modeInputs, parseInputName, rehashFile } from "../file-inputs.js";
import type { Job } from "../job.js";
import type { PairTracer } from "../toolchain.js";
import type { ImportGraph, Links } from "./import-graph.js";
import type { Runner } from "./runners/runner.js";
import { testScript, variablesIn } from "./test-script.js";

const PATH_WORD = /[\w./-]*[./][\w./-]*\w/g;

const everything = ({ imported, mentioned }: Links): string[] => [...imported, ...mentioned];
/** An alias or a computed path, and not a missing optional package or words in a comment. */
const looksLocal = (specifier: string): boolean => /^(?:[@~#$]|\..*\$\{)/.test(specifier);

/** Gives today's hash of an input of one of the schemes above. */
export function rehashInput(
  ports: Pick<Ports, "sha256" | "files">,
  root: string,
  runner: Runner,
  name: string,
): string {
  const hash = rehashFile(root, ports.files, name);
  if (hash !== undefined) return hash;
  const { scheme, subject } = parseInputName(name);
  if (scheme === "list") return hashValue(ports, ports.files.glob([subject]));
  if (scheme === "flags" || scheme === "env") {
    const script = testScript(dirname(resolve(root, subject)));
    return hashValue(ports, scheme === "env" ? variablesIn(script, runner) : runner.flagsIn(script));
  }
  if (scheme !== "keys") return "unknown";
  const split = subject.lastIndexOf("#");
  const manifest = readConfig(resolve(root, subject.slice(0, split)));
  const keys = subject.slice(split + 1).split(",");
  return hashValue(ports, Object.fromEntries(keys.map((key) => [key, manifest[key]])));
}

/** Set-up files that a configuration names in a way that the import graph does not read. */
export function namedIn(home: string, runner: Runner, configs: readonly string[]): string[] {
  const manifest = readConfig(join(home, "package.json"));
  const texts = configs
    .map((file) => ({ folder: dirname(file), text: readFileSync(file, "utf8"), isData: !isCode(file) }))
    .filter(({ text, isData }) => isData || text.includes("rootDir"));
  return [{ folder: home, text: JSON.stringify(runner.manifestKeys.map((key) => manifest[key])) }, ...texts].flatMap(
    ({ folder, text }) => {
      const rootDir = /rootDir["']?\s*:\s*["']([^"']*)/.exec(text)?.[1] ?? ".";
      const words = text.match(PATH_WORD) ?? [];
      return words
        .flatMap((word) => [home, resolve(folder, rootDir)].flatMap((base) => filesAt(join(base, word))))
        .filter(isCode);
    },
  );
}

/** Gives the files that the flags for Node and for the runner name. */
export function flaggedFiles({ home, nodeArgs }: Pick<Job, "home" | "nodeArgs">, runner: Runner): string[] {
  const args = [...(nodeArgs ?? []), ...runner.flagsIn(testScript(home))];
  return args
    .filter((arg, index) => !`${args[index - 1]} ${arg}`.includes("--env-file"))
    .flatMap((arg) => filesAt(resolve(home, arg.replace(/^--[\w-]+=/, ""))));
}

export function snapshotGlobs(test: string): string[] {
  const [folder, name] = [posix.dirname(test), posix.basename(test)];
  const files = [`__snapshots__/${name}.snap`, `${name}.snapshot`];
  // Between braces, a comma or a brace in the path would be syntax.
  return (/[,{}]/.test(test) ? files : [`{${files.join()}}`]).map((each) => posix.join(folder, each));
}

/** Names the keys of a package.json that decide how its files load, and the given ones. */
export const keysInput = (manifest: string, more: readonly string[] = []): string =>
  `keys:${manifest}#${["type", "main", "imports", "exports", ...more].join(",")}`;

/** Takes `main` and `exports` out of the name of such an input. Any other name stays as it is. */
export const withoutEntryPoints = (name: string): string =>
  name.replace(/^(keys:.*#type),main(,imports),exports/, "$1$2");

export const manifestInputs = (manifest: string, runner: Runner): string[] => [
  keysInput(manifest, runner.manifestKeys),
  `flags:${manifest}`,
  `env:${manifest}`,
];

export function pairTracer(
  ports: Ports,
  graph: ImportGraph,
  job: Omit<Job, "env">,
  runner: Runner,
  toolConfigs: readonly string[],
): PairTracer {
  const { root, home, source, tests } = job;
  const short = (file: string): string => pathFrom(root, file);

  const fromRoot = (glob: string): string => posix.join(short(home), glob);

  const matching = (globs: readonly string[]): string[] => ports.files.glob(globs).map((path) => resolve(root, path));

  const rehash = (name: string): string => rehashInput(ports, root, runner, name);

  function globs(): string[] {
    const snapshots = tests.map(short).flatMap(snapshotGlobs);
    const mocks = [...new Set([home, dirname(source)])].map((folder) => posix.join(short(folder), "__mocks__/**"));
    const configs = [...runner.configFiles.map(fromRoot), ...toolConfigs];
    return [...configs, ...(runner.supportGlobs?.(home) ?? []).map(fromRoot), ...snapshots, ...mocks];
  }

  /** The files that the runner loads beside the tests. */
  function setUp(): string[] {
    const flagged = flaggedFiles(job, runner);
    return [
      ...matching(globs().filter((glob) => !toolConfigs.includes(glob))),
      ...flagged,
      ...(runner.companions?.(job) ?? []),
      ...namedIn(home, runner, [...matching(runner.configFiles.map(fromRoot)), ...flagged]),
    ];
  }

  function classify(): Map<string, string> {
    const production = graph.reach([source], everything);
    const loaded = setUp();
    const support = new Set([source, ...tests, ...loaded, ...loaded.flatMap((file) => graph.linksOf(file).mentioned)]);
    const names = new Map<string, string>();
    for (const file of graph.reach([source, ...tests, ...loaded], everything)) {
      const links = graph.linksOf(file);
      const path = short(file);
      // Keys differ from machine to machine.
      if (/(?:^|\/)\.env(?:\.|$)/.test(path) || !isFile(file)) continue;
      const isForTests = isTestPath(path) || (!production.has(file) && isLikelySupport(path, links));
      names.set(file, `${support.has(file) || isForTests ? "file:" : IMPORT}${path}`);
      for (const lost of links.lost.filter(looksLocal)) {
        job.tools.notify(
          `${path}: cannot follow the import "${lost}". Name its files in dependsOn, or edits to them go unseen.`,
        );
      }
    }
    // Stryker's configuration also lists sources and tests, and those are no inputs of other pairs.
    for (const config of matching(toolConfigs)) {
      const named = isCode(config) ? graph.linksOf(config).mentioned : namedIn(home, runner, [config]);
      const commands = readFileSync(config, "utf8").match(/buildCommand.*|testRunnerNodeArgs[^\]]*/g) ?? [];
      const settings = [
        config,
        ...(commands.join().match(PATH_WORD) ?? []).flatMap((word) => filesAt(join(home, word))).filter(isCode),
        ...named.filter((file) => /conf|set-?up|register|rc\b/i.test(posix.basename(short(file)))),
      ];
      for (const file of graph.reach(settings, ({ imported }) => imported))
        names.set(file, names.get(file) ?? `file:${short(file)}`);
    }
    if ([...names.keys()].some(isTypeScript)) {
      const configs = graph
        .tsconfigIn(dirname(source))
        .files.filter((file) => isInside(root, file) && !short(file).includes("node_modules"));
      for (const file of configs) names.set(file, `file:${short(file)}`);
    }
    return names;
  }

  const namesByFile = once(classify);

  function trace(): Hashes {
    const files = [...namesByFile().keys()];
    const named = new Set(files.flatMap((file) => graph.linksOf(file).mentioned));
    const mayBeStarted = files.filter((file) => named.has(file));
    const names = [
      ...namesByFile().values(),
      ...modeInputs(root, mayBeStarted),
      ...globs().map((glob) => `list:${glob}`),
      ...manifestInputs(short(join(home, "package.json")), runner),
    ];
    return Object.fromEntries(names.map((name) => [name, rehash(name)]));
  }

  return { trace, rehash, files: () => [...namesByFile().keys()] };
}
