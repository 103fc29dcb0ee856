// Which files `--output` and `--format` ask for, and whether they may be written.
import { accessSync, constants } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { oneOf, optional, reject } from "../../core/basics/validate.js";
import { BASELINES } from "../../core/store/baseline.js";
import { RECORDINGS } from "../../core/store/case-file.js";
import { REASONS } from "../../core/store/reasons.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { diskError, isFolder, statOf, upwards } from "../../host/disk.js";
import { FORMATS, type Format, formatOfFile } from "../../reports/writers.js";
import type { Console, Given } from "../command.js";
import { refuseOtherFile } from "./earlier-reports.js";
import { identityOf, landing } from "./file-identity.js";

export const STANDARD_OUTPUT = "-";

export interface Target {
  /** As it was given. */
  file: string;
  format: Format;
}

/** A lone output takes `--format` whatever its name. Among several, it is for the one whose ending says nothing. */
export function targetsOf(given: Given): Target[] {
  const named = optional(oneOf(FORMATS))(given.get("format")?.[0], "--format");
  const files = given.get("output") ?? [STANDARD_OUTPUT];
  if (named !== undefined && files.length === 1) return files.map((file) => ({ file, format: named }));
  if (named !== undefined) {
    const open = files.filter((file) => formatOfFile(file) === undefined);
    const isTaken = files.some((file) => formatOfFile(file) === named);
    const isClear = open.length === 0 ? isTaken : open.length === 1 && (!isTaken || open[0] === STANDARD_OUTPUT);
    if (!isClear) {
      reject(
        `--format ${named}`,
        "does not say which --output it is for. Leave it out and give each file its format's ending, " +
          "or leave just one without. --output - is standard output.",
      );
    }
  }
  return files.map((file) => ({ file, format: formatOfFile(file) ?? named ?? "pretty" }));
}

const KEPT_FOLDERS = [RECORDINGS, BASELINES, REASONS, "history", "apps"];

function refuseAsGate(file: string): never {
  return reject(`--output ${file}`, "is part of the gate itself. Name another file.");
}

/** The store of any project, since one run must not spoil another's. */
function isInStore(path: string): boolean {
  const parts = path.toLowerCase().split(sep);
  return parts.some((part, at) => part === STORE_FOLDER && KEPT_FOLDERS.includes(parts[at + 1] ?? ""));
}

function checkWritable(file: string): void {
  if (isFolder(file) || /[/\\]$/.test(file)) reject(`--output ${file}`, "is a folder. Name a file.");
  const path = resolve(file);
  const nearest = upwards(path).find((each) => statOf(each) !== undefined) ?? path;
  try {
    if (nearest !== path && !isFolder(nearest)) reject("", `cannot write ${file}: part of its path is a file.`);
    accessSync(nearest, constants.W_OK);
  } catch (error) {
    throw diskError(error, `write ${file}`);
  }
}

export function checkTargets(targets: readonly Target[]): void {
  const seen = new Set<string>();
  for (const { file } of targets) {
    const identity = file === STANDARD_OUTPUT ? file : identityOf(file);
    if (seen.has(identity)) reject(`--output ${file}`, "is given twice. Name each file once.");
    seen.add(identity);
    if (file === STANDARD_OUTPUT) continue;
    if (isInStore(resolve(file)) || isInStore(landing(file)) || basename(file) === STORE_FOLDER) refuseAsGate(file);
    checkWritable(file);
  }
}

/**
 * Refuses to write over the store, one of `files`, or any other file that is not a report. `files` are paths from
 * `root`. The store's folders may be links to places with other names.
 */
export function spareProject(targets: readonly Target[], root: string, files: readonly string[]): void {
  for (const { file } of targets.filter((each) => each.file !== STANDARD_OUTPUT)) {
    const above = upwards(landing(file));
    const identity = identityOf(file);
    const isStored = KEPT_FOLDERS.some((folder) => above.includes(landing(join(root, STORE_FOLDER, folder))));
    if (isStored || files.some((each) => identityOf(resolve(root, each)) === identity)) refuseAsGate(file);
    refuseOtherFile(file);
  }
}

/** The console's host, which also calls `spare` once the project is loaded and before anything is played. */
export const sparingHost = ({ host }: Console, spare: Console["host"]["onLoad"]): Console["host"] => ({
  ...host,
  onLoad(project) {
    spare(project);
    host.onLoad(project);
  },
});
