// The loop of `run --watch`: a round, then the wait for a change that is not the round's own doing.
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { isCode } from "../analysis/javascript/imports.js";
import { listSome } from "../core/basics/text.js";
import { pathFrom, realPathOf, statOf, upwards } from "../host/disk.js";
import { takeTrace } from "../host/file-trace.js";
import { withScratchFolder } from "../host/processes/cleanup.js";
import type { Location } from "../host/project-root.js";
import { isOwn } from "../host/typescript/resolve.js";
import { watchTree } from "../host/watch.js";
import { suiteFiles } from "../project/load.js";
import { printable } from "../reports/terminal.js";
import { importGraph } from "../tools/javascript/import-graph.js";

export interface Rounds {
  location: Location;
  outputs: readonly string[];
  /** Runs the gate, with the trace of its files going to `traceFile`. */
  round(traceFile: string, stop: AbortSignal): Promise<number>;
  tell(line: string): void;
}

/** In milliseconds: the quiet that ends a burst of changes, and the longest wait for it. */
const [QUIET, LONGEST_BURST] = [100, 2000];
/** How long a round may go on after an edit to code. It may be stuck in the very loop that the edit mends. */
const GRACE = 3000;
const MOST_ECHOES = 3;

/** Node's own loading of modules leaves no trace, so imports are read from the code. */
function importedFiles(location: Location): string[] {
  try {
    const suites = suiteFiles(location).map((file) => join(location.root, file));
    return [...importGraph(() => location.root).reach(suites, ({ imported }) => imported)];
  } catch {
    // The round has shown what is wrong.
    return [];
  }
}

export function watchRounds({ location, outputs, round, tell }: Rounds): Promise<never> {
  const ignored = new Set(outputs.map((file) => realPathOf(resolve(file))));
  const inputs = new Set<string>();
  const changed = new Set<string>();
  const names = (paths: Iterable<string>): string =>
    printable(listSome([...paths].map((path) => pathFrom(location.root, path) || ".")));
  let echoes = new Map<string, number>();
  let lastChange = 0;
  let onChange: (path: string) => void = () => {};

  function notice(path: string): void {
    if (ignored.has(path)) return;
    changed.add(path);
    lastChange = performance.now();
    onChange(path);
  }

  function ignore(path: string): void {
    ignored.add(path);
    changed.delete(path);
  }

  async function play(traceFile: string): Promise<number | undefined> {
    const stop = new AbortController();
    let limit: NodeJS.Timeout | undefined;
    onChange = (path) => {
      if (isCode(path)) limit ??= setTimeout(() => stop.abort(), GRACE);
    };
    const code = await round(traceFile, stop.signal);
    onChange = () => {};
    clearTimeout(limit);
    return stop.signal.aborted ? undefined : code;
  }

  /** Returns the inputs that no earlier round had. */
  function learn(traceFile: string): string[] {
    const { read, written } = takeTrace(traceFile);
    // Scratch folders that are gone again count as written too.
    for (const [file, ...above] of written.map((path) => upwards(realPathOf(path))))
      for (const path of [file as string, ...above.filter((folder) => !statOf(folder))]) ignore(path);
    const cache = join(realPathOf(tmpdir()), "tsx-");
    const fresh = [...new Set([...read, ...importedFiles(location)].map(realPathOf))].filter(
      (path) => !inputs.has(path) && isOwn(path) && !path.startsWith(cache),
    );
    for (const path of fresh) inputs.add(path);
    return fresh;
  }

  /** A file that no round reads and that changes along with each is a log of them, such as that of `tee`. */
  function dropEchoes(): void {
    const unread = [...changed].filter((path) => !inputs.has(path) && !isCode(path));
    echoes = new Map(unread.map((path) => [path, (echoes.get(path) ?? 0) + 1]));
    for (const [path, times] of echoes) {
      if (times < MOST_ECHOES) continue;
      ignore(path);
      tell(`${names([path])} changes with every round, so it is no longer watched.`);
    }
  }

  async function nextChange(): Promise<void> {
    if (changed.size === 0)
      await new Promise((resume) => {
        onChange = resume;
      });
    const end = performance.now() + LONGEST_BURST;
    while (performance.now() < Math.min(lastChange + QUIET, end)) await pause(QUIET / 4);
  }

  async function loop(traceFile: string, follow: (paths: Iterable<string>) => void): Promise<never> {
    for (;;) {
      const started = Date.now();
      const code = await play(traceFile);
      const fresh = learn(traceFile);
      follow(inputs);
      // Nothing watched those above the root, or in dot-folders, while the round ran.
      for (const path of fresh) {
        const stats = pathFrom(location.root, path).match(/(?:^|\/)\./) ? statOf(path) : undefined;
        if (stats && stats.mtimeMs > started) notice(path);
      }
      tell(
        `\n${code === undefined ? "Stopped, as its code changed" : `Exit ${code}`}. Watching for changes; Ctrl-C ends it.`,
      );
      await pause(QUIET);
      dropEchoes();
      await nextChange();
      // A file that came and went, as the draft of a save does, is no news.
      const real = [...changed].filter((path) => inputs.has(path) || statOf(path));
      tell(`\nChanged: ${names(real.length > 0 ? real : changed)}\n`);
      changed.clear();
    }
  }

  return withScratchFolder(
    (scratch) =>
      new Promise<never>((_, reject) => {
        const traceFile = join(scratch, "trace");
        ignored.add(traceFile);
        const watcher = watchTree(location.root, notice, reject);
        loop(traceFile, watcher.follow).catch(reject).finally(watcher.close);
      }),
  );
}
