// What becomes of a file that is already where `--output` points. An earlier report is removed before anything else
// happens, so that no error, crash or kill can leave an old green one behind. Any other file is left alone.
import { closeSync, openSync, readSync, realpathSync, rmSync, truncateSync } from "node:fs";
import { resolve } from "node:path";
import { reject } from "../../core/basics/validate.js";
import { diskError, statOf } from "../../host/disk.js";
import { type Ends, isOwnReport } from "../../reports/signatures.js";
import { identityOf } from "./file-identity.js";

const BYTES_READ = 16 * 1024;

/** These name a stream that the caller opened, even where it leads to a file. */
const STREAM = /^\/(?:dev\/(?:std(?:out|err)$|fd\/)|proc\/)/;

function endsOf(file: string, size: number): Ends {
  const opened = openSync(file, "r");
  try {
    const bytes = Buffer.alloc(Math.min(size, BYTES_READ));
    const readAt = (position: number): string =>
      bytes.toString("latin1", 0, readSync(opened, bytes, 0, bytes.length, position));
    return { head: readAt(0), tail: readAt(size - bytes.length) };
  } finally {
    closeSync(opened);
  }
}

/** An empty file, a device and a pipe hold nothing that could be lost. */
function contentOf(file: string): "nothing" | "report" | "other" {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size === 0 || STREAM.test(resolve(file))) return "nothing";
  try {
    return isOwnReport(endsOf(file, stats.size)) ? "report" : "other";
  } catch (error) {
    throw diskError(error, `read ${file}`);
  }
}

export function refuseOtherFile(file: string): void {
  if (contentOf(file) === "other")
    reject(`--output ${file}`, "exists, and is not a report of replaygate. Name another file, or delete it first.");
}

/** A link stays, so that the new report goes where the old one was. */
export function removeEarlierReport(file: string): void {
  if (contentOf(file) !== "report") return;
  try {
    rmSync(realpathSync(file));
  } catch {
    // A file that is mounted into a container, or lies in a read-only folder, can only be emptied.
    try {
      truncateSync(file);
    } catch (error) {
      throw diskError(error, `write ${file}`);
    }
  }
}

/**
 * Removes the reports that the words of a command name as outputs. The words are not parsed first, since a slip in
 * another flag ends the command too. A file that another word names is an input, as for `show`, and stays.
 */
export function removeEarlierReports(words: readonly string[]): void {
  const outputs: string[] = [];
  const others: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    const [isOutput, attached] = /^(?:--output(?:=|$)|-o=?)(.*)$/s.exec(word) ?? [];
    if (isOutput === undefined) others.push(word.replace(/^--[\w-]+=/, ""));
    else outputs.push(attached || (words[++at] ?? ""));
  }
  const existing = outputs.filter((file) => file !== "-" && statOf(file));
  const inputs = others.filter((word) => statOf(word)).map(identityOf);
  for (const file of existing) if (!inputs.includes(identityOf(file))) removeEarlierReport(file);
}
