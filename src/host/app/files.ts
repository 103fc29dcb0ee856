// Hooks for `node:fs`. What the app reads goes to the surroundings' `files`, and what it writes outside the temporary
// folder goes to `allows`. Streams and `exists` need no hook, since Node builds them on `open` and `access`. What a
// module loader reads and writes is not the app's doing, so a build that git ignores can still be imported.
import fs, { type Dir, type Dirent } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isRecord } from "../../core/basics/json.js";
import { once } from "../../core/basics/memo.js";
import { isInside, realPathOf } from "../disk.js";
import { callerBelow, isLoaderAtWork } from "./callers.js";
import { refusal } from "./effects.js";
import { type Intercepted, intercept, systemError } from "./intercept.js";
import { type Caller, type FileAccess, outside, type Surroundings } from "./surroundings.js";

export { clonedFiles } from "./cloned-files.js";

type Use = FileAccess["use"] | "write";
/** For each of a function's first arguments, what it does with that path. */
type Uses = (args: unknown[]) => Use[][];

function usesOfOpen([, flags]: unknown[]): Use[][] {
  const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;
  if (typeof flags === "number")
    return [flags & (O_WRONLY | O_CREAT | O_TRUNC) ? ["write"] : flags & O_RDWR ? ["read", "write"] : ["read"]];
  if (typeof flags !== "string" || !/[wa+]/.test(flags)) return [["read"]];
  return [flags.includes("r") ? ["read", "write"] : ["write"]];
}

const FUNCTIONS: [names: string, uses: Uses][] = [
  ["readFile", () => [["read"]]],
  ["open", usesOfOpen],
  ["stat lstat access realpath readlink", () => [["probe"]]],
  ["readdir opendir", () => [["list"]]],
  ["copyFile cp link", () => [["read"], ["write"]]],
  ["symlink", () => [[], ["write"]]],
  ["rename", () => [["write"], ["write"]]],
  ["writeFile appendFile truncate mkdir mkdtemp rm rmdir unlink chmod chown lchown utimes lutimes", () => [["write"]]],
];

// The ES module build and the CommonJS build can both be loaded, and only one of them installs the hooks.
const ROOTS = Symbol.for("replaygate.roots");
const holder = process as { [ROOTS]?: Set<string> };
holder[ROOTS] ??= new Set();
const roots = holder[ROOTS];

/** Makes a write to this project count, even where the project lies in the temporary folder. */
export function watchRoot(root: string): void {
  roots.add(realPathOf(root));
}

function isTemporary(path: string): boolean {
  if (/^\/dev\/(?:null|stdout|stderr|tty|fd\/\d+)$|^\\\\\.\\nul/i.test(path)) return true;
  const real = realPathOf(path);
  const projects = [...roots].filter((root) => isInside(root, real));
  // A project may have its temporary folder inside itself.
  return [tmpdir(), "/tmp"]
    .map(realPathOf)
    .some((folder) => isInside(folder, real) && projects.every((root) => root !== folder && isInside(root, folder)));
}

/** Gives the absolute path of an argument. A file descriptor has none. */
function pathIn(target: unknown): string | undefined {
  if (typeof target === "string" || Buffer.isBuffer(target)) return resolve(target.toString());
  return target instanceof URL && target.protocol === "file:" ? fileURLToPath(target) : undefined;
}

/** The paths that the app was allowed to write. They are no input, and it would have them in a fresh clone too. */
const written = new Set<string>();

function isVisible({ files }: Surroundings, path: string, access: FileAccess): boolean {
  return !files || written.has(path) || outside(() => files(path, access).isVisible);
}

/** Gives the error that the app gets in place of this use of a path, if any. */
function objection(surroundings: Surroundings, path: string, use: Use, caller: () => Caller): Error | undefined {
  if (use !== "write") {
    if (isVisible(surroundings, path, { use, caller })) return undefined;
    return systemError("ENOENT", `no such file or directory, open '${path}'`, { errno: -2, syscall: "open", path });
  }
  const effect = { sort: "write", what: path } as const;
  const { allows } = surroundings;
  if (!allows || outside(() => isTemporary(path))) return undefined;
  if (!outside(() => allows(effect))) return refusal(effect);
  written.add(path);
  return undefined;
}

/** Takes what is not visible out of the result of `readdir` or `opendir`. */
function withoutHidden(surroundings: Surroundings, folder: string, caller: Caller, listing: unknown): unknown {
  function isShown(entry: string | Buffer | Dirent): boolean {
    const isName = typeof entry === "string" || Buffer.isBuffer(entry);
    const path = isName ? join(folder, String(entry)) : resolve(entry.parentPath ?? folder, String(entry.name));
    return isVisible(surroundings, path, { use: "entry", caller: () => caller });
  }
  if (Array.isArray(listing)) return listing.filter(isShown);
  const dir = listing as Dir;
  const [readSync, read, entries] = [dir.readSync.bind(dir), dir.read.bind(dir), dir[Symbol.asyncIterator].bind(dir)];
  function nextSync(): Dirent | null {
    let entry = readSync();
    while (entry && !isShown(entry)) entry = readSync();
    return entry;
  }
  const next = (): Promise<Dirent | null> => read().then((entry) => (entry && !isShown(entry) ? next() : entry));
  return Object.assign(dir, {
    readSync: nextSync,
    read: (done?: (error: unknown, entry?: Dirent | null) => void) =>
      done ? void next().then((entry) => done(null, entry), done) : next(),
    async *[Symbol.asyncIterator]() {
      for await (const entry of entries()) if (isShown(entry)) yield entry;
    },
  });
}

/** The ways in which a function gives its result. */
interface Form {
  fail(error: Error, call: Intercepted): unknown;
  map(change: (result: unknown) => unknown, call: Intercepted): unknown;
}

type Callback = (error: unknown, result?: unknown) => void;

const RETURNED: Form = {
  fail(error, { args: [, options] }) {
    if (isRecord(options) && options.throwIfNoEntry === false) return undefined;
    throw error;
  },
  map: (change, { proceed }) => change(proceed()),
};
const PROMISED: Form = {
  fail: (error) => Promise.reject(error),
  map: (change, { proceed }) => (proceed() as Promise<unknown>).then(change),
};
const CALLED_BACK: Form = {
  fail: (error, { args }) => process.nextTick(args.at(-1) as Callback, error),
  map(change, { args, proceed }) {
    const done = args.at(-1) as Callback;
    const changed: Callback = (error, result) => (error ? done(error) : done(error, change(result)));
    return proceed(typeof done === "function" ? args.with(-1, changed) : args);
  },
};

/** Says that a hooked function is running. Node builds some on others, and those calls have been dealt with. */
let isNested = false;

function hookFunction(owner: object, key: string, usesOf: Uses, form: Form, byDefault?: string): void {
  function handle(surroundings: Surroundings, call: Intercepted): unknown {
    const paths = usesOf(call.args).flatMap((uses, index) => {
      const path = pathIn(call.args[index] ?? byDefault);
      return path === undefined ? [] : uses.map((use) => ({ path, use }));
    });
    if (paths.length === 0 || isLoaderAtWork(call.entry)) return call.proceed();
    const caller = once(() => callerBelow(call.entry));
    for (const { path, use } of paths) {
      const error = objection(surroundings, path, use, caller);
      if (error) return form.fail(error, call);
    }
    const listed = surroundings.files && paths.find(({ use }) => use === "list");
    if (!listed) return call.proceed();
    const lister = caller();
    return form.map((listing) => withoutHidden(surroundings, listed.path, lister, listing), call);
  }
  intercept(owner, key, (surroundings, call) => {
    if (isNested || !(surroundings.files || surroundings.allows)) return call.proceed();
    isNested = true;
    try {
      return handle(surroundings, call);
    } finally {
      isNested = false;
    }
  });
}

/** SQLite opens its file without `node:fs`. Node 22 warns whoever loads it, which would be every user. */
function hookSqlite(): void {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    const sqlite: object = process.getBuiltinModule("node:sqlite") ?? {};
    const usesOf: Uses = ([path, options]) =>
      path === ":memory:" || path === "" ? [] : [isRecord(options) && options.readOnly ? ["read"] : ["read", "write"]];
    hookFunction(sqlite, "DatabaseSync", usesOf, RETURNED);
  } finally {
    process.emitWarning = emitWarning;
  }
}

export function hookFiles(): void {
  hookSqlite();
  for (const [names, uses] of FUNCTIONS) {
    for (const name of names.split(" ")) {
      hookFunction(fs, name, uses, CALLED_BACK);
      hookFunction(fs, `${name}Sync`, uses, RETURNED);
      hookFunction(fs.promises, name, uses, PROMISED);
    }
  }
  hookFunction(fs, "existsSync", () => [["probe"]], { ...RETURNED, fail: () => false });
  hookFunction(fs, "openAsBlob", () => [["read"]], PROMISED);
  hookFunction(process, "loadEnvFile", () => [["read"]], RETURNED, ".env");
}
