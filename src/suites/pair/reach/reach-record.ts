// The recording of one test file's run: how it is made from what the tool saw, and how it is checked against today's
// files. Beside the schemes of the language's own tools, the name of an input can be:
//   code:PATH     a file that may have been loaded, of which all the code counts
//   loaded:PATH   a file that was loaded and not measured, of which all the code counts, such as the test itself
//   top:PATH      a file that was loaded, of which only what it does at that time counts
//   used:PATH     the functions and declarations of such a file that this test uses
import { TOP_LEVEL } from "../../../analysis/outline.js";
import { shortHash } from "../../../core/basics/hash.js";
import { canonical } from "../../../core/basics/json.js";
import { memoize, once } from "../../../core/basics/memo.js";
import { listSome } from "../../../core/basics/text.js";
import type { Hashes } from "../../../core/call.js";
import { isUnevaluable } from "../../../core/verdict.js";
import { pathFrom } from "../../../host/disk.js";
import { parseInputName } from "../../../tools/file-inputs.js";
import { type Reach, TYPES_OF_FILE } from "../../../tools/function-tools.js";
import { readList, testLists, writeList } from "../../hash-lists.js";
import { type CheckedRun, IN_RECEIPT, isChecked, receiptsIn } from "./check-receipts.js";
import {
  ANYWHERE,
  contentOf,
  type Detour,
  type Executed,
  type LoadedCode,
  loadedCodeReader,
  mentionsIn,
  wholeHash,
} from "./dependencies.js";
import { executedUnits } from "./executed-units.js";
import type { Launch, ReachSetup, TestFile } from "./setup.js";

/** Hashes, or the id of the stored list that holds them. */
type Inputs = Hashes | string;

export type ReachRecord = Reach["facts"] & {
  isLeftOut?: true | undefined;
  siblings?: Reach["siblings"] | undefined;
  /** For each file, the functions that ran. A function with parts that did not run has `:` and a hash of those. */
  executed: Record<string, string[]>;
  inputs: Record<"own" | "shared" | "installed" | "loaded", Inputs>;
  /**
   * A hash of the test file's exact text, and then what it mentions, with spaces between. While the text is the same,
   * the file need not be parsed. This only saves time: another text does not make the recording stale.
   */
  asWritten?: string | undefined;
};

/** What the other recordings need to know about a fresh one. */
export interface ReachView {
  /** For each file, the units that ran, each with a hash of its parts that did not. */
  executed: Map<string, Map<string, string>>;
  /** The files whose functions were measured. Tests that load the same files have the same object. */
  measured: ReadonlySet<string>;
  /** The loaded files of which everything counts as executed. */
  whole: string[];
  /** Says whether it depends on any code of a measured file, and not only on the file being there. */
  dependsOn(path: string): boolean;
  /**
   * Gives a hash of everything that decides what the test does on a mutant that takes no detour. No path and no package
   * is part of it.
   */
  stamp(): string;
  /** Gives a hash of the code on a detour, with the declarations that it mentions. */
  detourHash(detour: Detour): string;
  /** Gives a hash of which packages the executed code uses. With one in the place of another, the stamp is the same. */
  packages(): string | undefined;
  /** Gives a hash of the runner's settings. */
  settings(): string;
  /** Lists the project's files that it loaded or read. */
  files(): string[];
}

/** A longer list of inputs is stored by itself, where other recordings can share it. */
const MOST_INLINE = { shared: 0, installed: 0, loaded: 8 };
const NAMES_FILE = /^(?:file|code|loaded|top|typed):/;

const subjectsOf = (inputs: Hashes, scheme: string): string[] =>
  Object.keys(inputs).flatMap((name) => (name.startsWith(scheme) ? name.slice(scheme.length) : []));

function parseExecuted({ executed }: Pick<ReachRecord, "executed">): ReachView["executed"] {
  const entryOf = (text: string): [string, string] => {
    const [, name = text, missed = ""] = /^(.*):(\w{6})$/.exec(text) ?? [];
    return [name, missed];
  };
  return new Map(Object.entries(executed).map(([path, entries]) => [path, new Map(entries.map(entryOf))]));
}

function functionNames(executed: ReachView["executed"]): Executed {
  const names = [...executed].map(
    ([path, units]) => [path, [...units.keys()].filter((name) => name !== TOP_LEVEL)] as const,
  );
  return new Map(names.filter(([, some]) => some.length > 0));
}

export type ReachRecords = ReturnType<typeof reachRecords>;

/** What is worked out for one list of inputs serves every test that has it. */
export function reachRecords(setup: ReachSetup) {
  const { root, ports, read, suite, dependencies } = setup;
  const folder = testLists(ports, suite.name);
  const lists = new Map<string, Hashes>();
  const receipts = receiptsIn(ports, folder);
  const codeOf = loadedCodeReader(ports, read);
  const measuredIn = memoize((loaded: Hashes) => new Set(subjectsOf(loaded, "top:").sort()));
  const withEffectsIn = memoize(
    (loaded: Hashes) => new Set([...measuredIn(loaded)].filter((path) => contentOf(loaded[`top:${path}`] as string))),
  );
  const filesIn = memoize((inputs: Hashes) =>
    Object.keys(inputs).flatMap((name) => (NAMES_FILE.test(name) ? parseInputName(name).subject : [])),
  );
  const inReceipt = memoize((inputs: Hashes) => Object.keys(inputs).filter((name) => inputs[name] === IN_RECEIPT));
  const loadedCodeOf = memoize((loaded: Hashes): LoadedCode => codeOf([...measuredIn(loaded)]));
  const contentHash = memoize((inputs: Hashes) =>
    shortHash(ports, Object.values(inputs).map(contentOf).filter(Boolean).sort().join()),
  );

  const wholeHashOf = (paths: readonly string[]): string =>
    shortHash(
      ports,
      paths
        .map((path) => read(path).wholeHash())
        .sort()
        .join(),
    );

  const rehashFor = memoize(({ byFunction, runner }: Launch) =>
    memoize((name) => {
      const { scheme, subject } = parseInputName(name);
      if (scheme === "code" || scheme === "loaded") return wholeHash(ports, read(subject));
      // A hash with a place and no content leaves the results on mutants as they are.
      return (TYPES_OF_FILE.test(name) ? "/" : "") + shortHash(ports, byFunction.rehash(name, runner));
    }),
  );

  function listed(inputs: Inputs): Hashes | undefined {
    if (typeof inputs !== "string") return inputs;
    if (!lists.has(inputs)) {
      const list = readList(ports, folder, inputs);
      if (!isUnevaluable(list)) lists.set(inputs, list.inputs);
    }
    return lists.get(inputs);
  }

  /** Gives today's hashes of those of the inputs that have changed. */
  function changesAmong(launch: Launch, inputs: Hashes): (readonly [string, string])[] {
    return Object.entries(inputs).flatMap(([name, hash]) => {
      if (name.startsWith("used:") || hash === IN_RECEIPT) return [];
      const today = name.startsWith("top:")
        ? loadedCodeOf(inputs).topLevelHash(name.slice(4))
        : rehashFor(launch)(name);
      return today === hash ? [] : [[name, today] as const];
    });
  }
  const changesFor = memoize((launch: Launch) => memoize((inputs: Hashes) => changesAmong(launch, inputs)));

  /** Gives what a receipt is for, if the recording leaves any hash to one. */
  function checkedRun(
    { path, slot, launch }: TestFile,
    { inputs }: Pick<ReachRecord, "inputs">,
  ): CheckedRun | undefined {
    const { installed: list } = inputs;
    if (typeof list !== "string") return undefined;
    const names = inReceipt(listed(list) ?? {});
    if (names.length === 0) return undefined;
    const checked = Object.fromEntries(names.map((name) => [name, rehashFor(launch)(name)]));
    const ofTest = Object.entries(inputs.own).filter(([name]) => isChecked(name));
    return {
      test: `${path} ${slot}`,
      list,
      inputs: [inputs.shared, inputs.loaded, Object.fromEntries(ofTest)],
      checked,
    };
  }

  const textHash = (path: string): string => shortHash(ports, (ports.files.text(path) ?? "").replaceAll("\r\n", "\n"));
  const mentionsOf = memoize((path) => mentionsIn(read(path)));

  function asWritten(test: string): string | undefined {
    const mentions = mentionsOf(test).toSorted();
    const canBeStored = read(test).outline && !mentions.some((mention) => /\s/.test(mention));
    return canBeStored ? [textHash(test), ...mentions].join(" ") : undefined;
  }

  /** `known` are the mentions of a file that is left out of `own`. */
  function usedHashes(
    record: Pick<ReachRecord, "executed">,
    [own, shared, loaded]: [Hashes, Hashes, Hashes],
    known: readonly string[] = [],
  ): Hashes {
    const wholeFiles = [own, shared].flatMap((inputs) => [
      ...subjectsOf(inputs, "loaded:"),
      ...subjectsOf(inputs, "code:"),
    ]);
    const mentions = [...known, ...wholeFiles.flatMap(mentionsOf)];
    const hashes = loadedCodeOf(loaded).usedHashes(functionNames(parseExecuted(record)), mentions);
    return Object.fromEntries(Object.entries(hashes).map(([path, hash]) => [`used:${path}`, hash]));
  }

  /** Gives today's hashes of the inputs that have changed since the recording. */
  function changes(file: TestFile, record: ReachRecord): Hashes {
    const { path: test, launch } = file;
    const { own, shared, installed, loaded } = record.inputs;
    const all = [own, shared, installed, loaded].map(listed);
    if (all.includes(undefined)) return { "list:the stored list of its inputs": "missing" };
    const [ownInputs, sharedInputs, installedInputs, loadedInputs] = all as [Hashes, Hashes, Hashes, Hashes];
    const [recordedText, ...mentions] = record.asWritten?.split(" ") ?? [];
    const isSameText = recordedText === textHash(test);
    const { [`loaded:${test}`]: _, ...others } = ownInputs;
    const toCheck = isSameText ? others : ownInputs;
    const used = usedHashes(record, [toCheck, sharedInputs, loadedInputs], isSameText ? mentions : []);
    const usedNames = new Set([...Object.keys(used), ...subjectsOf(ownInputs, "used:").map((path) => `used:${path}`)]);
    const run = checkedRun(file, record);
    return Object.fromEntries([
      ...Object.entries(run ? receipts.changes(run) : {}),
      ...changesAmong(launch, toCheck),
      ...[sharedInputs, installedInputs, loadedInputs].flatMap(changesFor(launch)),
      ...[...usedNames].filter((name) => used[name] !== ownInputs[name]).map((name) => [name, used[name] ?? ""]),
    ]);
  }

  function make(testFile: TestFile, reach: Reach, isStored: boolean): ReachRecord {
    const { path: test, launch, listedFor, mayLoad } = testFile;
    const hashesOf = (names: readonly string[]): Hashes =>
      Object.fromEntries(names.map((name) => [name, rehashFor(launch)(name)]));
    const files = [...reach.loaded].map(([file, missed]) => ({ file: read(pathFrom(root, file)), missed }));
    // A test that failed may have stopped before code that it needs, so any edit to what it may load counts.
    const hasFailed = reach.facts.failures.length > 0;
    const isMeasured = ({ file, missed }: (typeof files)[number]) => missed && file.outline && file.path !== test;
    const measured = files.filter(isMeasured);
    // A command may run the tests in a way that cannot be watched. All that they may load then counts as executed.
    const isUnwatched = typeof launch.runner === "object" && measured.length === 0;
    const unmeasured = files.filter((each) => !isMeasured(each)).map(({ file }) => file.path);
    const whole = [test, ...unmeasured, ...(isUnwatched ? [...mayLoad(), ...listedFor] : [])];
    const paths = measured.map(({ file }) => file.path).sort();
    const entries = measured.map(({ file, missed = [] }) => [file.path, executedUnits(ports, file, missed)] as const);
    const executed = Object.fromEntries(entries.filter(([, units]) => units.length > 0));

    const { topLevelHash } = codeOf(paths);
    const loaded = Object.fromEntries(paths.map((path) => [`top:${path}`, topLevelHash(path)]));
    const shared = hashesOf([...reach.inputs.shared, ...Object.keys(dependencies)]);
    const unsure = (hasFailed ? [...mayLoad(), ...paths] : []).map((path) => `code:${path}`);
    const own = hashesOf([...reach.inputs.own, ...whole.map((path) => `loaded:${path}`), ...unsure]);
    const stored = (group: keyof typeof MOST_INLINE, inputs: Hashes): Inputs =>
      isStored && Object.keys(inputs).length > MOST_INLINE[group] ? writeList(ports, folder, { inputs }) : inputs;
    const checked = isStored && !hasFailed ? reach.inputs.installed.filter(isChecked) : [];
    const installed = {
      ...hashesOf(reach.inputs.installed),
      ...Object.fromEntries(checked.map((name) => [name, IN_RECEIPT])),
    };
    const inputs = {
      own: { ...own, ...usedHashes({ executed }, [own, shared, loaded]) },
      shared: stored("shared", shared),
      loaded: stored("loaded", loaded),
      installed: stored("installed", installed),
    };
    const run = checked.length > 0 && checkedRun(testFile, { inputs });
    if (run) receipts.write(run);
    const { facts, isLeftOut, siblings } = reach;
    return { ...facts, isLeftOut, siblings, executed, inputs, asWritten: asWritten(test) };
  }

  /** `record` must be fresh. */
  function view({ launch, mayLoad }: TestFile, record: ReachRecord): ReachView {
    const [own = {}, shared = {}, loaded = {}] = (["own", "shared", "loaded"] as const).map((group) =>
      listed(record.inputs[group]),
    );
    const executed = parseExecuted(record);
    const settings = once(() =>
      shortHash(ports, canonical([contentHash(shared), launch.runner, suite.nodeArgs ?? null])),
    );
    const [used, withEffects] = [new Set(subjectsOf(own, "used:")), withEffectsIn(loaded)];
    return {
      executed,
      measured: measuredIn(loaded),
      whole: subjectsOf(own, "loaded:"),
      dependsOn: (path) => used.has(path) || withEffects.has(path),
      settings,
      stamp: once(() => {
        const missed = [...executed.values()].flatMap((units) => [...units.values()]).sort();
        const parts = [contentHash(own), contentHash(loaded), settings(), missed, record.passed, record.skipped];
        return shortHash(ports, JSON.stringify(parts));
      }),
      detourHash(detour) {
        if (detour === ANYWHERE) return wholeHashOf([...new Set([...measuredIn(loaded), ...mayLoad()])]);
        const wholeFiles = Object.keys(detour).filter((path) => detour[path]?.includes(TOP_LEVEL));
        const used = loadedCodeOf(loaded).usedHashes(new Map(Object.entries(detour)), []);
        return shortHash(ports, `${contentHash(used)} ${wholeHashOf(wholeFiles)}`);
      },
      packages: once(() => loadedCodeOf(loaded).packagesHash(functionNames(executed))),
      files: () => [own, shared, loaded, listed(record.inputs.installed) ?? {}].flatMap(filesIn),
    };
  }

  function whatChanged(test: TestFile, record: ReachRecord): string | undefined {
    const subjects = Object.keys(changes(test, record)).map((name) => parseInputName(name).subject);
    return subjects.length > 0 ? `${listSome([...new Set(subjects)].sort())} changed` : undefined;
  }

  return { make, changes, whatChanged, view };
}
