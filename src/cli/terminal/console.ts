import { fstatSync, writeFileSync } from "node:fs";
import { errorCode, errorMessage } from "../../core/basics/errors.js";
import { shorten } from "../../core/basics/text.js";
import type { Ports } from "../../core/ports.js";
import { createRedactor, type Redactor } from "../../core/redaction/redact.js";
import { diskError } from "../../host/disk.js";
import { variablesOf } from "../../host/node-ports.js";
import { textForLog } from "../../reports/log-safety.js";
import { printable } from "../../reports/terminal.js";
import type { Console } from "../command.js";

/** From the second column, since tmux keeps in its history a screen that is erased from its corner. */
const ERASE = "\r\u001b[K\u001b[C\u001b[J\r";

type Write = (chunk: string | Uint8Array, ...rest: unknown[]) => boolean;

/** Once the event loop has nothing left, no pending promise can settle, so its time limit need not be waited for. */
function impatientDeadline(): Ports["deadline"] {
  const pending = new Set<() => void>();
  process.on("beforeExit", () => {
    for (const expire of pending) setImmediate(expire);
  });
  return (milliseconds, action) => {
    const handle = setTimeout(expire, milliseconds).unref();
    function cancel(): void {
      clearTimeout(handle);
      pending.delete(expire);
    }
    function expire(): void {
      if (!pending.has(expire)) return;
      cancel();
      action();
    }
    pending.add(expire);
    return cancel;
  };
}

/** Takes over both streams: whatever a suite prints goes to standard error, redacted and with no command for CI. */
export function takeConsole(): Console & { flush(): Promise<boolean> } {
  const { stdout, stderr } = process;
  const [writeOut, writeErr] = [stdout.write.bind(stdout) as Write, stderr.write.bind(stderr) as Write];
  let redactor = createRedactor(() => Object.entries(process.env as Record<string, string>));
  let ofSuites: readonly Redactor[] = [];
  let hasStatus = false;
  let panel = "";
  let unfinished = "";
  let loss: unknown;

  function redact(text: string): string {
    redactor.refresh();
    return ofSuites.reduce((done, each) => each.text(done), redactor.text(text));
  }

  function emit(text: string): void {
    if (text === "" && !hasStatus && !panel) return;
    writeErr((hasStatus ? ERASE : "") + textForLog(redact(text)) + panel);
    hasStatus = panel !== "";
  }

  // Whole lines only: an app that streams its answer prints a key in pieces.
  const divert: Write = (chunk, ...rest) => {
    const text = typeof chunk === "string" ? chunk : Buffer.from(chunk).toString();
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) emit(unfinished + text.slice(0, end));
    unfinished = (end > 0 ? "" : unfinished) + text.slice(end);
    const done = rest.at(-1);
    if (typeof done === "function") process.nextTick(done);
    return true;
  };
  stdout.write = stderr.write = divert as typeof stdout.write;
  for (const stream of [stdout, stderr]) stream.on("error", () => {});

  function noteLoss(error: unknown): void {
    // A reader such as `head` may close the pipe early. The exit code still stands.
    if (error && !["EPIPE", "ECONNRESET", "EOF", "ERR_STREAM_DESTROYED"].includes(String(errorCode(error))))
      loss ??= error;
  }

  function print(content: string | Uint8Array): void {
    emit("");
    try {
      // Node's stream for a file drops the rest of a write that a full disk cuts short, and reports no error.
      if (fstatSync(1).isFile()) writeFileSync(1, content);
      else writeOut(content, noteLoss);
    } catch (error) {
      noteLoss(error);
    }
  }

  return {
    print,
    printLines: (lines) => print(lines.map((line) => `${printable(redact(line))}\n`).join("")),
    instruct(commands) {
      emit("");
      writeErr(commands);
    },
    tell: (line) => emit(`${line}\n`),
    status(line) {
      if (!stderr.isTTY || panel) return;
      writeErr(`\r\u001b[K${shorten(redactor.text(line), Math.max(20, (stderr.columns || 80) - 1))}`);
      hasStatus = true;
    },
    panel(lines) {
      // The cursor waits above it, so what a child process prints is never erased. No mode outlasts the write.
      panel = lines.length === 0 ? "" : `\u001b[?7l\n${lines.join("\n")}\u001b[?7h\u001b[${lines.length}A\r`;
      emit("");
    },
    hasColour: (stream) => process[stream].isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb",
    protect(root, given = []) {
      const variables = variablesOf(root);
      redactor = createRedactor(() => [...given, ...variables(), ...(variables.unused ?? [])]);
    },
    redact,
    host: {
      deadline: impatientDeadline(),
      onLoad({ suites }) {
        ofSuites = suites.flatMap(({ plan }) => (plan.hasOwnRedaction ? [plan.redactor] : []));
      },
    },
    /** Waits until all is written. Gives false, and says why, where some of standard output was lost. */
    async flush() {
      emit(unfinished && `${unfinished}\n`);
      await new Promise((resume) => writeOut("", resume));
      if (loss) emit(`replaygate: ${errorMessage(diskError(loss, "write to standard output"))}\n`);
      await new Promise((resume) => writeErr("", resume));
      return !loss;
    },
  };
}
