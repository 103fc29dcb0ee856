// The watcher, which Node loads into every process and thread of a test run. It writes a log beside itself, with one
// line of JSON for each event. ../watch.ts lists the events and reads them.
//
// V8 tells of every script that it compiles, so it does not matter which loader made the script. A load is logged at
// once, because the process may be killed before it can say what ran.
const { openSync, writeSync } = require("node:fs");
const { isAbsolute, join, sep } = require("node:path");
const { fileURLToPath } = require("node:url");
const { runInThisContext } = require("node:vm");
const { top, foreign } = require("./watch.json");

const CANARY = "replaygate-canary";
/** Node loads this when it first strips the types of a file. */
const STRIPPER = "node:internal/deps/amaro/";
const { stringify } = JSON;

function openLog() {
  const file = openSync(join(__dirname, "logs", `${process.pid}-${process.hrtime.bigint()}`), "a");
  const told = new Set();
  /** Of the events with one key, only the first is logged. */
  return (event, key) => {
    if (told.has(key)) return;
    if (key !== undefined) told.add(key);
    try {
      writeSync(file, `${stringify(event)}\n`);
    } catch {
      // A test has replaced the file system or closed the log. Its own result must not depend on the watcher.
    }
  };
}

function pathOf(url) {
  try {
    const path = url.startsWith("file:") ? fileURLToPath(url) : url;
    return isAbsolute(path) ? join(path.replace(/\?.*/s, "")) : undefined;
  } catch {
    return undefined;
  }
}

const isOwn = (path) =>
  path.startsWith(top + sep) &&
  !foreign.some((folder) => path.startsWith(folder + sep)) &&
  !path.includes(`${sep}node_modules${sep}`);

/** Starts to watch scripts. Gives a function that logs what has run since its last call. */
function watchScripts(log, onLoad) {
  const session = new (require("node:inspector").Session)();
  session.connect();
  /** A session with the own thread answers at once. */
  function ask(method, parameters) {
    let answer;
    session.post(method, parameters, (_error, result) => {
      answer = result;
    });
    return answer;
  }

  const scripts = new Map();
  function compiled({ params: { url, scriptId } }) {
    if (url.startsWith(STRIPPER)) log({ type: "strip" }, STRIPPER);
    const path = pathOf(url);
    if (path === undefined || /[?&]type=style\b/.test(url)) return;
    const name = /.*[/\\]node_modules[/\\]((?:@[^/\\]+[/\\])?[^./\\][^/\\]*)[/\\]/.exec(path)?.[1];
    if (name) log({ type: "package", name: name.replace("\\", "/") }, name);
    if (!isOwn(path)) return;
    scripts.set(scriptId, path);
    log({ type: "load", path });
    onLoad(path);
  }
  session.on("Debugger.scriptParsed", compiled).on("Debugger.scriptFailedToParse", compiled);
  ask("Debugger.enable");
  ask("Debugger.setSkipAllPauses", { skip: true });
  // Node's own coverage shares V8's counters with ours, and a reading sets them to zero.
  if (process.env.NODE_V8_COVERAGE) return () => {};
  ask("Profiler.enable");
  ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });

  // If this script is missing from a reading, then somebody else has read the counters since it ran.
  const runCanary = () => runInThisContext("0", { filename: CANARY });
  runCanary();
  return () => {
    if (scripts.size === 0) return;
    const { result = [] } = ask("Profiler.takePreciseCoverage") ?? {};
    const ran = result
      .filter(({ scriptId }) => scripts.has(scriptId))
      .map(({ scriptId, functions }) => ({
        path: scripts.get(scriptId),
        text: ask("Debugger.getScriptSource", { scriptId })?.scriptSource,
        ranges: functions.flatMap(({ ranges }) => ranges.map((each) => [each.startOffset, each.endOffset, each.count])),
      }));
    log({ type: "ran", scripts: ran, isWhole: result.some(({ url }) => url === CANARY) });
    runCanary();
  };
}

/** Calls `flush` after the program's own listeners for its exit, which may run more of its code. */
function atExit(flush) {
  const { emit, reallyExit } = process;
  process.emit = function (name, ...args) {
    try {
      return emit.call(this, name, ...args);
    } finally {
      if (name === "exit") flush();
    }
  };
  process.reallyExit = (code) => {
    flush();
    return reallyExit.call(process, code);
  };
}

function watch() {
  const log = openLog();
  const surroundings = require("./watch-surroundings.cjs")({ log, pathOf, isOwn, watcher: __filename });
  try {
    const flush = watchScripts(log, surroundings.onLoad);
    process[Symbol.for("replaygate.flush")] = flush;
    atExit(flush);
  } catch {
    log({ type: "blind" });
  }
}

// The process of `node --test` only starts those that run the tests.
if (!process.execArgv.includes("--test") || process.env.NODE_TEST_CONTEXT) watch();
