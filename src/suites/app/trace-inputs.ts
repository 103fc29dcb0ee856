// The inputs that a trace lists, and what each is today. A name is a sort, a colon and a subject:
//
//   module:src/app.ts          the file's hash, then that of its code without comments and layout
//   file:kb/refunds.md         the file's hash
//   path:kb/index.json         whether it is a file, a folder or absent
//   folder:kb                  a hash of the names in it
//   package:. > openai > zod   the version that is found from that folder, through those packages
//   variable:MODEL in .env     a hash of the value
//
// What a fresh clone lacks counts as absent, so that the author's machine and CI agree.
//
// FROZEN: these names and hashes are stored in users' repositories. For another form, add a sort and keep these.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fingerprintOf } from "../../analysis/javascript/fingerprint/fingerprint.js";
import { ABSENT, shortHash } from "../../core/basics/hash.js";
import { ownValue, parseJson } from "../../core/basics/json.js";
import { memoize } from "../../core/basics/memo.js";
import type { Ports } from "../../core/ports.js";
import { lackingInClone } from "../../host/app/cloned-files.js";
import { isFile, isFolder } from "../../host/disk.js";
import { dotenvOf } from "../../host/dotenv.js";
import { GENERATED } from "../../host/files.js";
import { type InstalledPackage, installedPackage } from "../../host/typescript/resolve.js";

export interface Inputs {
  /** Gives nothing for what cannot be checked here: a package that is not installed, or a `.env` that is not there. */
  today(name: string): string | undefined;
  hasChanged(name: string, recorded: string): boolean;
}

const split = (name: string): [sort: string, subject: string] => [name.replace(/:.*/s, ""), name.replace(/^\w+:/, "")];

/** Gives an input's name for a message. */
export function labelOf(name: string): string {
  const [sort, subject] = split(name);
  if (sort === "package") return `the version of ${subject.split(" > ").at(-1)}`;
  return sort === "folder" ? `the list of files in ${subject}/` : subject;
}

export function inputsOf(root: string, ports: Pick<Ports, "sha256" | "files">): Inputs {
  const lacking = lackingInClone(root);
  const short = (value: unknown): string => shortHash(ports, JSON.stringify(value));

  /** Git keeps no folder that has no file. */
  const isInClone = (path: string): boolean =>
    !lacking(path) && (isFile(path) || (isFolder(path) && entriesOf(path).some((name) => isInClone(join(path, name)))));
  const entriesOf = (folder: string): string[] => readdirSync(folder).filter((name) => !GENERATED.has(name));

  function content(path: string): string {
    const hash = ports.files.hash(path);
    return hash === ABSENT ? hash : short(hash);
  }

  function code(path: string): string {
    if (content(path) === ABSENT) return ABSENT;
    const text = readFileSync(resolve(root, path), "utf8");
    const meaning = path.endsWith(".json") ? parseJson(text) : fingerprintOf(text, path)?.text;
    return meaning === undefined ? content(path) : short(meaning);
  }

  function version(subject: string): string | undefined {
    const [folder = "", ...names] = subject.split(" > ");
    const start = { folder: resolve(root, folder), version: "" };
    const step = (from: InstalledPackage | undefined, name: string) => from && installedPackage(name, from.folder);
    return names.reduce(step, start)?.version;
  }

  const valuesIn = memoize((file) => Object.fromEntries(dotenvOf(root, file)));
  function variable(subject: string): string | undefined {
    const [, name = "", file = ""] = /^(.*?) in (.*)$/s.exec(subject) ?? [];
    if (!isFile(resolve(root, file))) return undefined;
    const value = ownValue(valuesIn(file), name);
    return value === undefined ? ABSENT : short([name, value]);
  }

  function compute(name: string): string | undefined {
    const [sort, subject] = split(name);
    if (sort === "package") return version(subject);
    if (sort === "variable") return variable(subject);
    const path = resolve(root, subject);
    if (!isInClone(path)) return ABSENT;
    if (sort === "module") return `${content(subject)} ${code(subject)}`;
    if (sort === "file") return content(subject);
    if (isFile(path)) return "file";
    if (sort !== "folder") return "folder";
    const names = entriesOf(path).filter((each) => isInClone(join(path, each)));
    return short(names.map((each) => each.normalize()).sort());
  }
  const today = memoize(compute);

  function hasChanged(name: string, recorded: string): boolean {
    const [sort, subject] = split(name);
    // A file that is as it was needs neither git nor the parser.
    if ((sort === "module" || sort === "file") && recorded.split(" ")[0] === content(subject)) return false;
    const now = today(name);
    if (sort === "module") return now?.split(" ").at(-1) !== recorded.split(" ").at(-1);
    return now !== undefined && now !== recorded;
  }

  return { today, hasChanged };
}
