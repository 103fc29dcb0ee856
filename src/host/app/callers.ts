// Reads from the stack whose code has called a hook: the app's, a package's, a module loader's or Node's own.
import { fileURLToPath } from "node:url";
import type { Entry } from "./intercept.js";
import type { Caller } from "./surroundings.js";

const NODE_LOADER = /^node:internal\/modules\//;
const LOADER = /[\\/]node_modules[\\/](?:tsx|jiti|ts-node|get-tsconfig|resolve-pkg-maps|@esbuild-kit)[\\/]/;
/** A compiler works for whoever has called it, which may be a loader or the app. */
const COMPILER = /[\\/]node_modules[\\/](?:esbuild|@esbuild|typescript|@typescript)[\\/]/;
/** The frames below this one are those of whoever started the case. */
const START_OF_CASE = /^node:(?:async_hooks|internal\/async_local_storage\/)/;

/** The package that a file belongs to. */
export const packageOf = (file: string): string | undefined =>
  /.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(file)?.[1]?.replace("\\", "/");

export const isPartOfLoader = (file: string): boolean => LOADER.test(file) || COMPILER.test(file);

/** Gives the running functions below `entry` that have a file. Those that only await it are left out. */
function framesBelow(entry: Entry, limit: number): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  try {
    Error.prepareStackTrace = (_, frames) => frames;
    Error.stackTraceLimit = limit;
    Error.captureStackTrace(holder, entry);
    // V8 gives text where it is already preparing another stack trace.
    return Array.isArray(holder.stack) ? holder.stack.filter((frame) => frame.getFileName() && !frame.isAsync()) : [];
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

const fileOf = (frame: NodeJS.CallSite): string => frame.getFileName() ?? "";
const isNode = (file: string): boolean => file.startsWith("node:");

/** Tells who has made the call itself. `node:crypto` only passes the app's calls on to Web Crypto. */
export function directCaller(entry: Entry): "node" | "loader" | "other" {
  const [file = ""] = framesBelow(entry, 2)
    .map(fileOf)
    .filter((each) => each !== "node:crypto");
  if (isNode(file) && !START_OF_CASE.test(file)) return "node";
  return isPartOfLoader(file) && isLoaderAtWork(entry) ? "loader" : "other";
}

/** Says whether the call is part of finding, reading or compiling a module, and so not the app's doing. */
export function isLoaderAtWork(entry: Entry): boolean {
  const files = framesBelow(entry, 16).map(fileOf);
  const acting = files.find((file) => NODE_LOADER.test(file) || !(isNode(file) || COMPILER.test(file)));
  if (acting === undefined) return files.some((file) => COMPILER.test(file));
  return NODE_LOADER.test(acting) || LOADER.test(acting);
}

/** A module's own code is a function with no name that starts where its file does, or after jiti's bracket. */
const isModuleCode = (frame: NodeJS.CallSite): boolean =>
  !frame.getFunctionName() && frame.getEnclosingLineNumber() === 1 && Number(frame.getEnclosingColumnNumber()) <= 2;

/** Finds the module that is being evaluated. A loader such as jiti wraps a module's code in a function of its own. */
function loadingIn(frames: readonly NodeJS.CallSite[]): string | undefined {
  let inner: string | undefined;
  for (const frame of frames) {
    const file = fileOf(frame);
    if (NODE_LOADER.test(file) || LOADER.test(file)) return inner ?? file;
    if (isModuleCode(frame)) return file;
    if (!isNode(file)) inner = file;
  }
  return undefined;
}

/** Gives the path of a script that V8 knows by this name. A loader may have added a query to it. */
export const scriptPath = (name: string): string =>
  name.startsWith("file:") ? fileURLToPath(name) : name.replace(/\?.*/, "");

export function callerBelow(entry: Entry): Caller {
  const all = framesBelow(entry, 64);
  const end = all.findIndex((frame) => START_OF_CASE.test(fileOf(frame)));
  const frames = end < 0 ? all : all.slice(0, end);
  const files = frames.map(fileOf).flatMap((file) => (isNode(file) ? [] : scriptPath(file)));
  // Where one package calls another, as an SDK calls `uuid`, the outer one acts.
  const packages = files.map(packageOf);
  const own = packages.indexOf(undefined);
  const name = (own < 0 ? packages : packages.slice(0, own)).at(-1) ?? "app";
  const loading = loadingIn(frames);
  return { files, name, loading: loading && scriptPath(loading) };
}
