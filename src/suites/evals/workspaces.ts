// The files that assertions see: a recorded workspace, or the repository itself.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { leavesFolder, pathMatcher, plainGlob, type Workspace } from "../../assertions/agent-run.js";
import { isGlob } from "../../core/glob.js";
import { once, remembered } from "../../core/memo.js";
import type { Files } from "../../core/ports.js";
import { type Unevaluable, unevaluable } from "../../core/verdict.js";
import { withScratchFolder } from "../../host/cleanup.js";
import { type Changes, type Omission, readKept } from "./capture.js";
import { copyInto, type Staging } from "./staging.js";
import { liesIn } from "./tree.js";

const LARGEST_ON_DISK = 64 * 1024 * 1024;

const OMISSIONS: Record<Omission, string> = {
  "too-large": "is too large to keep",
  binary: "is not UTF-8 text",
  link: "is a link, which is not followed",
  unreadable: "could not be read",
};

export const omitted = (what: string, why: Omission): Unevaluable =>
  unevaluable("no-evidence", `${what} ${OMISSIONS[why]}`);

const textOf = (path: string, kept: ReturnType<typeof readKept>): string | Unevaluable =>
  "text" in kept ? kept.text : omitted(path, kept.omitted);

function gapOf(pattern: string, { files, generated, partial }: Changes): Unevaluable | undefined {
  if (partial) return unevaluable("no-evidence", "the agent left more files than could be listed");
  const steps = pattern.split("/");
  const folder = generated.find((path) => steps.includes(path.split("/").at(-1) as string));
  if (folder !== undefined) return unevaluable("no-evidence", `what is in ${folder} is not recorded`);
  const link = files.find(
    (file) => "omitted" in file && file.omitted === "link" && pattern.startsWith(`${file.path}/`),
  );
  return link && omitted(link.path, "link");
}

/** Staged files that the agent left alone are not in the recording. They are among its inputs, and so still on disk. */
export function recordedWorkspace(root: string, { definitions, copies }: Staging, changes: Changes): Workspace {
  const changed = new Map(changes.files.map((file) => [file.path, file]));
  const gone = new Set(changes.deleted);
  const unchanged = new Map([...definitions, ...copies].filter(([path]) => !changed.has(path) && !gone.has(path)));
  const all = [...changed.keys(), ...unchanged.keys()].sort();
  const isDefinition = (path: string): boolean => unchanged.has(path) && !copies.has(path);
  const text = remembered((path) =>
    textOf(path, changed.get(path) ?? readKept(join(root, unchanged.get(path) as string), LARGEST_ON_DISK)),
  );
  function fill(folder: string): string {
    copyInto(folder, root, unchanged);
    for (const file of changes.files) {
      mkdirSync(dirname(join(folder, file.path)), { recursive: true });
      if ("text" in file) writeFileSync(join(folder, file.path), file.text);
    }
    return folder;
  }
  return {
    match(pattern) {
      // The agent's own file must not be what satisfies `**/*.md`.
      const isOpenEnded = pattern === "." || isGlob(pattern.split("/")[0] as string);
      const paths = all.filter(pathMatcher(pattern)).filter((path) => !isOpenEnded || !isDefinition(path));
      return { paths, gap: gapOf(pattern, changes) };
    },
    text,
    gap: (paths = all) =>
      gapOf("", changes) ??
      paths
        .filter((path) => changed.has(path))
        .map(text)
        .find((each) => typeof each !== "string"),
    open: (use) => withScratchFolder((folder) => use(once(() => fill(folder)))),
  };
}

/** Less the eval's own file, which holds every text that it looks for. */
export function repository(root: string, files: Files, own: string): Workspace {
  return {
    match: (pattern) =>
      leavesFolder(pattern)
        ? { paths: [], gap: unevaluable("no-evidence", "the path leads out of the project") }
        : { paths: files.glob([...new Set([pattern, plainGlob(pattern)])]).filter((path) => path !== own) },
    text: remembered((path) =>
      textOf(path, liesIn(root, join(root, path)) ? readKept(join(root, path), LARGEST_ON_DISK) : { omitted: "link" }),
    ),
    gap: () => undefined,
    open: (use) => use(() => root),
  };
}
