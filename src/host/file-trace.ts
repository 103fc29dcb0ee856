// Which files a process reads and writes, for the watcher that started it.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

export interface Trace {
  /** Files and listed folders, by absolute path. They need not exist. */
  read: string[];
  written: string[];
}

const USES: Record<string, (flags: unknown) => keyof Trace> = {
  readFile: () => "read",
  readdir: () => "read",
  writeFile: () => "written",
  appendFile: () => "written",
  open: (flags) => (typeof flags === "string" && /[wa]/.test(flags) ? "written" : "read"),
};

/** Each path goes to `file` at once, since the process may be stopped at any time. */
export function traceInto(file: string): void {
  const log = fs.openSync(file, "a");
  const seen = new Set<string>();
  function note(use: keyof Trace, target: unknown): void {
    const path = target instanceof URL && target.protocol === "file:" ? fileURLToPath(target) : target;
    if (typeof path !== "string") return;
    const line = `${JSON.stringify([use, resolve(path)])}\n`;
    if (!seen.has(line)) fs.writeSync(log, line);
    seen.add(line);
  }
  for (const [name, useOf] of Object.entries(USES)) {
    for (const [owner, key] of [
      [fs, name],
      [fs, `${name}Sync`],
      [fs.promises, name],
    ] as const) {
      const traced = new Proxy(Reflect.get(owner, key), {
        apply(original, self, args) {
          note(useOf(args[1]), args[0]);
          return Reflect.apply(original, self, args);
        },
      });
      Reflect.set(owner, key, traced);
    }
  }
  syncBuiltinESMExports();
}

/** Reads the trace, and empties its file for the next process. */
export function takeTrace(file: string): Trace {
  const trace: Trace = { read: [], written: [] };
  for (const line of fs.readFileSync(file, { encoding: "utf8", flag: "a+" }).split("\n").slice(0, -1)) {
    const [use, path] = JSON.parse(line) as [keyof Trace, string];
    trace[use].push(path);
  }
  fs.truncateSync(file);
  return trace;
}
