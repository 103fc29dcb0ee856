// The part of the watcher that logs which of the project's files the tests read, look for, list and write, and that
// follows them into processes and threads with variables of their own.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const { resolve, sep } = require("node:path");
const threads = require("node:worker_threads");

const TOOLS =
  "@?jest[\\w-]*|@babel|babel-[\\w-]+|@?vite(?:st|-node)?|ts-node|ts-jest|tsx|typescript|esbuild|jiti|mocha|jasmine|ava|nyc|c8|[\\w-]*source-map-support|browserslist";
/** What a runner, a compiler or Node itself reads depends on their caches, and is no data of the tests. */
const TOOL = new RegExp(
  `^node:(?:assert|internal/(?:assert|modules|source_map|errors|util/|test_runner))|node_modules.(?:${TOOLS})[/\\\\]`,
);
/** JSON modules are no scripts, so only their loaders show them. */
const JSON_LOADER = /^node:internal\/modules|node_modules.jest-runtime[/\\]/;
const MODULE_HOOKS = /^node:internal\/modules\/(?:esm\/hooks|customization_hooks)$/;
const SETTINGS = /[/\\](?:package|[tj]sconfig[\w.-]*)\.json$|[/\\]\.[^/\\]*$|\.config\.\w+$/;
const CODE = /\.(?:[cm]?[jt]sx?|vue|svelte|map)$/;
/** TypeScript reads this file of its own whenever it works out types, and never when it only drops them. */
const STANDARD_TYPES = /[/\\]lib\.es5\.d\.ts$/;
const CHECKER = /[/\\](?:(?:vue-)?tsc|tsgo)(?:\.js)?$/;

const byFlags = ([path, flags]) => {
  const { O_WRONLY, O_TRUNC } = fs.constants;
  const writes = typeof flags === "number" ? flags & (O_WRONLY | O_TRUNC) : /^[wa]/.test(flags);
  return writes ? { write: path } : { read: path };
};
const USES = {
  "readFile createReadStream openAsBlob": ([read]) => ({ read }),
  open: byFlags,
  "readdir opendir": ([list]) => ({ list }),
  "exists stat lstat access": ([seek]) => ({ seek }),
  "mkdir mkdtemp": ([make]) => ({ make }),
  "writeFile appendFile createWriteStream": ([write]) => ({ write }),
  "copyFile cp rename": ([read, write]) => ({ read, write }),
};

function callers(depth = 40) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_error, frames) => frames, stackTraceLimit: depth });
  const { stack } = new Error();
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return Array.isArray(stack) ? stack : [];
}

/** Lets `change` see, and perhaps replace, the arguments of each call of a function. */
function hook(owner, name, change) {
  if (typeof owner[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply: (target, self, args) => Reflect.apply(target, self, change(args) ?? args),
    construct: (target, args, heir) => Reflect.construct(target, change(args) ?? args, heir),
  });
}

module.exports = ({ log, pathOf, isOwn, watcher }) => {
  /** Until a file other than a configuration has loaded, only the runner is at work. */
  let hasStarted = false;

  function isByTests(type, path) {
    if (!hasStarted) return false;
    if (path.endsWith(".snap")) return type !== "seek";
    const frames = callers();
    // vitest reads the file of a `toMatchFileSnapshot` itself, and that may have any name.
    if (frames.some((frame) => frame.getFunctionName() === "readSnapshotFile")) return true;
    // A module hook of the project's own reads code in order to load it.
    if (CODE.test(path) && frames.some((frame) => MODULE_HOOKS.test(frame.getFileName()))) return false;
    const isTool = (file) => TOOL.test(file) && !(path.endsWith(".json") && JSON_LOADER.test(file));
    const caller = frames
      .map((frame) => frame.getFileName() ?? "")
      .find((file) => isTool(file) || isOwn(pathOf(file) ?? ""));
    // A library that reads in a callback, as a server of static files does, has no caller of the project's.
    return caller === undefined ? type === "read" && !CODE.test(path) && !SETTINGS.test(path) : !isTool(caller);
  }

  /** jest may check the types of its own configuration, which says nothing about the tests. */
  function noteCheck() {
    const isForConfig = callers(Number.POSITIVE_INFINITY).some((frame) =>
      /[/\\]jest-config[/\\]/.test(frame.getFileName()),
    );
    if (!isForConfig) log({ type: "check", of: "files" }, "check");
  }
  if (CHECKER.test(process.argv[1])) log({ type: "check", of: "project" }, "check");

  function noteUses(uses) {
    for (const [type, target] of Object.entries(uses)) {
      const isPath = typeof target === "string" || Buffer.isBuffer(target);
      const path = isPath ? resolve(String(target)) : pathOf(target?.href ?? "");
      if (type === "read" && STANDARD_TYPES.test(path)) noteCheck();
      if (path === undefined || !isOwn(`${path}${type === "list" ? sep : ""}`)) continue;
      if (type === "write" || isByTests(type, path))
        log({ type, path }, type === "seek" || type === "make" ? `${type} ${path}` : path);
    }
  }
  for (const [names, usesOf] of Object.entries(USES)) {
    for (const name of names.split(" ")) {
      const note = (args) => noteUses(usesOf(args));
      hook(fs, name, note);
      hook(fs, `${name}Sync`, note);
      hook(fs.promises, name, note);
    }
  }

  const flag = `--require ${JSON.stringify(watcher)}`;
  const watched = (options = "") => (options.includes(flag) ? options : `${flag} ${options}`.trim());
  function withWatcher(options) {
    if (typeof options?.env !== "object" || options.env === null) return options;
    // The variables may be inherited ones, which a spread would drop.
    const env = {};
    for (const name in options.env) env[name] = options.env[name];
    return { ...options, env: { ...env, NODE_OPTIONS: watched(env.NODE_OPTIONS) } };
  }
  function noteStart(words, folder) {
    if (hasStarted)
      log({
        type: "start",
        words: words.filter((word) => typeof word === "string"),
        folder: resolve(String(folder ?? "")),
      });
  }

  hook(childProcess.ChildProcess.prototype, "spawn", ([options]) => {
    noteStart(options.args ?? [], options.cwd);
    const isIt = (pair) => pair.startsWith("NODE_OPTIONS=");
    const pairs = options.envPairs ?? [];
    const value = watched(pairs.find(isIt)?.replace("NODE_OPTIONS=", ""));
    options.envPairs = [...pairs.filter((pair) => !isIt(pair)), `NODE_OPTIONS=${value}`];
  });
  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    hook(childProcess, name, (args) => {
      noteStart(args.flat(), args.at(-1)?.cwd);
      return args.map(withWatcher);
    });
  }
  hook(threads, "Worker", (args) => args.map(withWatcher));
  require("node:module").syncBuiltinESMExports();

  return {
    onLoad(path) {
      hasStarted ||= !SETTINGS.test(path);
    },
  };
};
