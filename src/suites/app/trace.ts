// Ties the stored output of a case that is not replayable to what its app loaded and read. The recording holds an id
// of two parts: the list of inputs, which the cases share, and a hash of the code of `run`, which may differ by case.
//
// host/app/trace.ts hears what is read, trace-reach.ts and run-code.ts tell what of it belongs to the suite,
// trace-inputs.ts hashes it, and ../hash-lists.ts stores it.
import { join } from "node:path";
import { isCode } from "../../analysis/javascript/imports.js";
import { type Module, type Place, readModule } from "../../analysis/javascript/user-code/module.js";
import { isPython } from "../../analysis/python/imports.js";
import { ABSENT, shortHash } from "../../core/basics/hash.js";
import { memoize, once } from "../../core/basics/memo.js";
import { escapeRegex, listSome } from "../../core/basics/text.js";
import type { Ports } from "../../core/ports.js";
import { credentialValues } from "../../core/redaction/credentials.js";
import { createRedactor, type Redactor } from "../../core/redaction/redact.js";
import { isUnevaluable, type Unevaluable, unevaluable } from "../../core/verdict.js";
import { isDotenv, lackingInClone, repositoryOf } from "../../host/app/cloned-files.js";
import { unobserved } from "../../host/app/intercept.js";
import type { FileView } from "../../host/app/surroundings.js";
import { heardIn, loadedModules, namedModules, type Reading } from "../../host/app/trace.js";
import { isInside, pathFrom, readIfThere, realPathOf, statOf } from "../../host/disk.js";
import { dotenvOf } from "../../host/dotenv.js";
import { GENERATED } from "../../host/files.js";
import { importedBy, pythonModules } from "../../host/python-modules.js";
import { isOwn } from "../../host/typescript/resolve.js";
import { codeReader } from "../../host/user-code.js";
import { APP_LISTS, readList, writeList } from "../hash-lists.js";
import { runCode, runPlaces } from "./run-code.js";
import { inputsOf, labelOf } from "./trace-inputs.js";
import { importGraph, isOurs, modulesOfRun, waysToPackages } from "./trace-reach.js";

export interface TraceOptions {
  root: string;
  /** The suite's file, from the root. */
  file: string;
  suiteName: string;
  ports: Ports;
  /** The suite's redactor. No hash is stored of a value that it hides. */
  redactor?: Redactor | undefined;
}

export interface AppTracer {
  files: FileView;
  noteVariable(name: string): void;
  /** Stores what has been loaded and read so far, and gives the id for the case's recording. */
  save(caseId: string): Promise<string>;
  /** Says why the recording with this id no longer holds, if it does not. With no case, the code of `run` is left out. */
  check(id: string, caseId?: string): Promise<Unevaluable | undefined>;
  /** Lists the files that the app used and git ignores, by their paths from the root. No trace has them. */
  ignoredReads(): string[];
}

const SORT_OF_USE = { read: "file", probe: "path", list: "folder", run: "module" };
/** This stands for the hash of a file that was edited after the app had read it, and equals no hash. */
const EDITED = "edited";
/** A value that passes for a credential under any name that may hold one. */
const LIKE_A_KEY = "q7Zk2Xw9Rb4Tn6Vd";

interface SuiteCode {
  module: Module;
  places: Place[];
}

/** Gives a function that tells the files, such as one of cases, which the suite file names and `run` does not. */
function namedElsewhere(
  { root, ports, suiteName }: TraceOptions,
  { module, places }: SuiteCode,
): (path: string) => boolean {
  const { closure } = codeReader(root, ports, () => false);
  const [ofRun = "", ofFile = ""] = [places, [{ module, node: module.program }]].map((roots) => {
    const { own, other } = closure(roots, [module], [suiteName]);
    return [...own, ...other].join("\n");
  });
  return (path) => {
    const mentions = path.split("/").map((part) => new RegExp(`["/]${escapeRegex(part)}["/]`));
    return mentions.findLast((each) => each.test(ofFile))?.test(ofRun) === false;
  };
}

/** Gives a function that finds the inputs which it has not found before. It adds to `ignored` what git ignores. */
function collector(
  options: TraceOptions,
  code: SuiteCode | undefined,
  ignored: Set<string>,
): () => Map<string, string> {
  const { ports, suiteName, redactor = createRedactor(ports.variables) } = options;
  const root = realPathOf(options.root);
  const [file, top] = [realPathOf(join(root, options.file)), repositoryOf(root) ?? root];
  const [heard, graph, lacking, inputs] = [
    heardIn(options.root),
    importGraph(),
    lackingInClone(root),
    inputsOf(root, ports),
  ];
  const specifiers = code ? runCode(code.module, code.places, [suiteName]).specifiers : undefined;
  const imported = specifiers?.flatMap((each) => graph.resolve(each, file)) ?? [...graph.closure([file])];
  const isForCases = once(() => (code ? namedElsewhere(options, code) : () => false));
  const isProjects = memoize((path) => isOwn(path) && isInside(top, realPathOf(path)) && !isOurs(path));
  const dotenvs = new Set([".env"]);
  const known = new Set<string>();
  let found = new Map<string, string>();
  let [modules, loadedCount, readCount] = [new Set<string>(), -1, 0];

  function add(name: string, hashOf = (): string | undefined => inputs.today(name)): void {
    const hash = known.has(name) ? undefined : hashOf();
    if (hash !== undefined) found.set(name, hash);
    known.add(name);
  }

  function addPath(sort: string, absolute: string, readAt: number): void {
    // A link in the project keeps its own name, since it may come to lead elsewhere.
    const path =
      (isInside(options.root, absolute) ? pathFrom(options.root, absolute) : pathFrom(root, realPathOf(absolute))) ||
      ".";
    if (!isProjects(absolute) || path.split("/").some((part) => GENERATED.has(part))) return;
    if (lacking(absolute)) {
      (isDotenv(path) ? dotenvs : ignored).add(path);
      return;
    }
    const name = `${sort}:${path}`;
    add(name, () => {
      const stats = statOf(absolute);
      // The name of a file that was not found may have been made from a private input, and `.env` is traced by value.
      if (!stats && (redactor.text(path) !== path || isDotenv(path))) return undefined;
      const changedAt = Math.floor(stats?.mtimeMs ?? 0);
      const wasEdited = stats?.isFile() && sort !== "path" && changedAt > readAt && changedAt <= Date.now();
      return wasEdited ? EDITED : inputs.today(name);
    });
  }

  function addModules(): void {
    const { files: loaded, isComplete } = loadedModules();
    // An app may come to use a module that a check has loaded already.
    const count = loaded.size + namedModules().ofApps.size;
    if (count === loadedCount) return;
    modules = modulesOfRun(graph, file, imported, [...loaded].filter(isProjects));
    [loadedCount, readCount] = [count, 0];
    for (const each of modules)
      if (loaded.has(each) || !isCode(each) || !isComplete) addPath("module", each, heard.since);
    for (const way of waysToPackages(root, [file, ...modules], loaded)) add(`package:${way}`);
  }

  function isOfSuite({ path, files, loading }: Reading): boolean {
    if (loading === file) return !isForCases()(pathFrom(root, realPathOf(path)));
    if (loading !== undefined && isProjects(loading)) return modules.has(loading);
    const readers = files.filter(isProjects);
    return readers.length === 0 || readers.some((each) => each === file || modules.has(each));
  }

  function addReading({ path, use, at }: Reading): void {
    const imports = use !== "run" ? [] : isPython(path) ? importedBy(path, pythonModules(root)) : graph.closure([path]);
    for (const each of new Set([path, ...imports])) addPath(SORT_OF_USE[use], each, at);
  }

  /** Even the hash of a short password would give it away. */
  const isSecret = (name: string, value: string): boolean =>
    credentialValues([[name, LIKE_A_KEY]]).length > 0 ||
    /:\/\/[^/]*@|(?:password|pwd)=/i.test(value) ||
    redactor.text(value) !== value;

  return () => {
    found = new Map();
    addModules();
    for (const reading of heard.readings.slice(readCount)) if (isOfSuite(reading)) addReading(reading);
    readCount = heard.readings.length;
    for (const dotenv of dotenvs) {
      for (const [name, value] of dotenvOf(root, dotenv))
        if (heard.variables.has(name) && !isSecret(name, value)) add(`variable:${name} in ${dotenv}`);
    }
    return found;
  };
}

/** Gives a function that lists the changed inputs of a list and of those that it extends. Each is checked once. */
function listChecker({ root, ports }: TraceOptions): (id: string) => string[] | Unevaluable {
  const { hasChanged } = inputsOf(root, ports);
  const checked = new Map<string | undefined, string[] | Unevaluable>([[undefined, []]]);
  return (id) => {
    const unchecked: [id: string, changed: string[]][] = [];
    let at: string | undefined = id;
    while (at !== undefined && !checked.has(at)) {
      const list = readList(ports, APP_LISTS, at);
      if (isUnevaluable(list)) checked.set(at, list);
      else {
        unchecked.push([
          at,
          Object.entries(list.inputs).flatMap(([name, hash]) => (hasChanged(name, hash) ? labelOf(name) : [])),
        ]);
        at = list.extends;
      }
    }
    let result = checked.get(at) ?? [];
    for (const [each, changed] of unchecked.reverse()) {
      if (Array.isArray(result) && changed.length > 0) result = [...new Set([...result, ...changed])].sort();
      checked.set(each, result);
    }
    return result;
  };
}

export function createTracer(options: TraceOptions): AppTracer {
  const { root, file, suiteName, ports } = options;
  const heard = unobserved(() => heardIn(root));
  const code = once((): SuiteCode | undefined => {
    const module = isCode(file) ? readModule(file, readIfThere(join(root, file)) ?? "") : undefined;
    return module && { module, places: runPlaces(module, suiteName) };
  });
  const runHashFor = (labels: string[]): { hash: string; isByCase: boolean } => {
    const suite = code();
    // A suite that is data has no code, and where the code cannot be parsed the whole file stands for it.
    const whole = { text: isCode(file) ? ports.files.hash(file) : ABSENT, isByCase: false };
    const { text, isByCase } = suite ? runCode(suite.module, suite.places, labels) : whole;
    return { hash: shortHash(ports, text), isByCase };
  };
  const shared = once(() => runHashFor([suiteName]));
  const runHash = memoize((caseId) => (shared().isByCase ? runHashFor([suiteName, caseId]) : shared()).hash);

  const ignored = new Set<string>();
  const collect = once(() => collector(options, code(), ignored));
  const unsaved = new Map<string, string>();
  const update = (): void => {
    for (const [name, hash] of collect()()) unsaved.set(name, hash);
  };
  let latest: string | undefined;
  const changesIn = once(() => listChecker(options));

  function save(caseId: string): string {
    update();
    if (latest === undefined || unsaved.size > 0)
      latest = writeList(ports, APP_LISTS, { inputs: Object.fromEntries(unsaved), extends: latest });
    unsaved.clear();
    return `${latest}.${runHash(caseId)}`;
  }

  function check(id: string, caseId: string | undefined): Unevaluable | undefined {
    const [list = "", run] = id.split(".");
    const inputs = changesIn()(list);
    if (!Array.isArray(inputs)) return inputs;
    const changed =
      caseId === undefined || run === runHash(caseId) ? inputs : [`the code of run in ${file}`, ...inputs];
    return changed.length === 0 ? undefined : unevaluable("stale", `recording is stale (${listSome(changed)} changed)`);
  }

  return {
    files: heard.files,
    noteVariable: (name) => void heard.variables.add(name),
    save: async (caseId) => unobserved(() => save(caseId)),
    check: async (id, caseId) => unobserved(() => check(id, caseId)),
    ignoredReads() {
      unobserved(update);
      return [...ignored].sort();
    },
  };
}
