// Puts the watcher of scripts/watch.cjs into a test run, and reads what it logged.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseJson } from "../../../core/basics/json.js";
import { isFile, realPathOf } from "../../../host/disk.js";
import { registerUrl } from "../../../host/typescript/loader.js";
import WATCH from "./scripts/watch.cjs?raw";
import SURROUNDINGS from "./scripts/watch-surroundings.cjs?raw";

/** One compiled copy of a file: the text that V8 got, and how often each nested range of that text ran. */
export interface Script {
  path: string;
  text: string | undefined;
  ranges: [start: number, end: number, times: number][];
}

type Event =
  | { type: "load" | "read" | "seek" | "list" | "write" | "make"; path: string }
  | { type: "package"; name: string }
  | { type: "start"; words: string[]; folder: string }
  | { type: "ran"; scripts: Script[]; isWhole: boolean }
  | { type: "check"; of: "files" | "project" }
  | { type: "strip" | "blind" };

/** What all processes and threads of a run did. Paths are absolute, and what the run wrote itself is left out. */
export interface Watched {
  loaded: Set<string>;
  scripts: Script[];
  /** The loaded files of which some thread did not say what ran, as when it was killed. */
  unmeasured: Set<string>;
  packages: Set<string>;
  read: Set<string>;
  /** The paths that it only looked for, or tried to read and did not find. */
  sought: Set<string>;
  listed: Set<string>;
  /** The files that the command lines of child processes name. */
  started: Set<string>;
  /** TypeScript worked out the types of the files that it compiled, or `tsc` those of a whole project. */
  checks: "files" | "project" | undefined;
  /** Node itself took the types out of a file. */
  stripsTypes: boolean;
  /** Some thread could not be watched, so more may have loaded. */
  isPartial: boolean;
}

function eventsIn(log: string): Event[] {
  const lines = readFileSync(log, "utf8").split("\n");
  // A process that was killed may have left half a line.
  return lines.flatMap((line) => (parseJson(line)?.value as Event | undefined) ?? []);
}

function unmeasuredIn(events: readonly Event[]): string[] {
  const isSpoilt = events.some((event) => event.type === "ran" && !event.isWhole);
  const lastReading = isSpoilt ? -1 : events.findLastIndex(({ type }) => type === "ran");
  return events.slice(lastReading + 1).flatMap((event) => (event.type === "load" ? [event.path] : []));
}

function summarize(threads: readonly Event[][]): Watched {
  const events = threads.flat();
  const paths = (type: Event["type"]): string[] =>
    events.flatMap((event) => (event.type === type && "path" in event ? [event.path] : []));
  const written = new Set(paths("write"));
  const lasting = (files: string[]): Set<string> => new Set(files.filter((file) => !written.has(file) && isFile(file)));
  const named = events.flatMap((event) =>
    event.type === "start"
      ? event.words.flatMap((word) => [word, ...word.split(/[\s"'=]+/)]).map((word) => resolve(event.folder, word))
      : [],
  );
  const read = lasting(paths("read"));
  // A folder that the run made may have another name each time, of which only the start is logged.
  const made = paths("make");
  const isSought = (path: string): boolean =>
    !written.has(path) && !read.has(path) && !made.some((start) => path.startsWith(start));
  const checks = events.flatMap((event) => (event.type === "check" ? [event.of] : []));
  return {
    loaded: lasting(paths("load")),
    scripts: events.flatMap((event) => (event.type === "ran" ? event.scripts : [])),
    unmeasured: new Set(threads.flatMap(unmeasuredIn)),
    packages: new Set(events.flatMap((event) => (event.type === "package" ? [event.name] : []))),
    read,
    sought: new Set([...paths("seek"), ...paths("read")].filter(isSought)),
    listed: new Set(paths("list").filter((folder) => ![...written].some((file) => dirname(file) === folder))),
    started: lasting(named),
    checks: checks.includes("project") ? "project" : checks[0],
    stripsTypes: events.some(({ type }) => type === "strip"),
    isPartial: events.some(({ type }) => type === "blind"),
  };
}

/** Prepares the watching of one run. Only the files below `top` are the project's. */
export function openWatcher(top: string, scratch: string) {
  const folder = join(realPathOf(scratch), "watcher");
  const logs = join(folder, "logs");
  function forget(): void {
    rmSync(logs, { recursive: true, force: true });
    mkdirSync(logs, { recursive: true });
  }
  forget();
  // Our own loader of TypeScript and the scratch folder may lie in the project too.
  const foreign = [dirname(fileURLToPath(registerUrl())), realPathOf(scratch)];
  writeFileSync(join(folder, "watch.json"), JSON.stringify({ top, foreign }));
  writeFileSync(join(folder, "watch.cjs"), WATCH);
  writeFileSync(join(folder, "watch-surroundings.cjs"), SURROUNDINGS);
  return {
    /** This goes at the front of `NODE_OPTIONS`. */
    flag: `--require ${JSON.stringify(join(folder, "watch.cjs"))}`,
    forget,
    read: (): Watched => summarize(readdirSync(logs).map((name) => eventsIn(join(logs, name)))),
  };
}
