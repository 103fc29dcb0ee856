// The files that an eval's assertions see: the workspace as recorded, or the repository itself for an eval with no
// prompt.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { leavesFolder, pathMatcher, plainGlob, type Workspace } from "../../assertions/agent/run.js";
import { isGlob } from "../../core/basics/glob.js";
import { memoize, once } from "../../core/basics/memo.js";
import type { Files } from "../../core/ports.js";
import { type Unevaluable, unevaluable } from "../../core/verdict.js";
import { GENERATED } from "../../host/files.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { type Changes, captureFile, type Omission } from "./capture.js";
import { listTree, resolvesInside } from "./file-tree.js";
import { copyInto, type Staging } from "./staging.js";

const LARGEST_ON_DISK = 64 * 1024 * 1024;

const OMISSIONS: Record<Omission, string> = {
  "too-large": "is too large to keep",
  binary: "is not UTF-8 text",
  link: "is a link, which is not followed",
  unreadable: "could not be read",
};

/** Gives the verdict for an assertion that needs a text which was not kept. */
export const notRecorded = (what: string, why: Omission): Unevaluable =>
  unevaluable("no-evidence", `${what} ${OMISSIONS[why]}`);

const textOrReason = (path: string, kept: ReturnType<typeof captureFile>): string | Unevaluable =>
  "text" in kept ? kept.text : notRecorded(path, kept.omitted);

/** Says whether a pattern explicitly asks for a generated folder, such as `node_modules`, which no wildcard enters. */
const asksFor = (pattern: string, name: string): boolean =>
  pattern.split(/[/{,}]/).includes(name) || (name === "__pycache__" && /\bpy(?:c\b|\[)/.test(pattern));

const skippedFolder = (pattern: string, generated: readonly string[]): string | undefined =>
  generated.find((path) => asksFor(pattern, posix.basename(path)));

/** Says why the recording may lack files that match the pattern, in which case "absent" must not pass. */
function whyIncomplete(pattern: string, { files, generated, partial }: Changes): Unevaluable | undefined {
  if (partial) return unevaluable("no-evidence", "the agent left more files than could be listed");
  const folder = skippedFolder(pattern, generated);
  if (folder !== undefined) return unevaluable("no-evidence", `what is in ${folder} is not recorded`);
  const link = files.find(
    (file) => "omitted" in file && file.omitted === "link" && pattern.startsWith(`${file.path}/`),
  );
  return link && notRecorded(link.path, "link");
}

/**
 * Rebuilds the workspace as the agent left it. Staged files that it did not touch are not in the recording. They are
 * inputs of the recording, so while that is fresh they can be read from the project.
 */
export function recordedWorkspace(root: string, { definitions, copies }: Staging, changes: Changes): Workspace {
  const changed = new Map(changes.files.map((file) => [file.path, file]));
  const gone = new Set(changes.deleted);
  const unchanged = new Map([...definitions, ...copies].filter(([path]) => !changed.has(path) && !gone.has(path)));
  const all = [...changed.keys(), ...unchanged.keys()].sort();
  const isDefinition = (path: string): boolean => unchanged.has(path) && !copies.has(path);
  const text = memoize((path) =>
    textOrReason(path, changed.get(path) ?? captureFile(join(root, unchanged.get(path) as string), LARGEST_ON_DISK)),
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
      return { paths, gap: whyIncomplete(pattern, changes) };
    },
    text,
    gap: (paths = all) =>
      whyIncomplete("", changes) ??
      paths
        .filter((path) => changed.has(path))
        .map(text)
        .find((each) => typeof each !== "string"),
    open: (use) => withScratchFolder((folder) => use(once(() => fill(folder)))),
  };
}

/**
 * Gives the repository as a workspace. The eval's own file never matches, since it holds every text that it looks for.
 */
export function repositoryWorkspace(root: string, files: Files, own: string): Workspace {
  const generated = once(() => listTree(root).generated);
  function gapFor(pattern: string): Unevaluable | undefined {
    // A glob does enter a generated folder that is named before its first wildcard, so only the rest can leave a gap.
    const [, fixed = "", wild = ""] = /^((?:[^*?{[/]*\/)*)(.*[*?{[].*)$/.exec(pattern) ?? [];
    if (![...GENERATED].some((name) => asksFor(wild, name))) return undefined;
    const below = generated().filter((path) => path.startsWith(fixed));
    const skipped = skippedFolder(wild, below);
    return skipped === undefined ? undefined : unevaluable("no-evidence", `no wildcard enters or matches ${skipped}`);
  }
  return {
    match: (pattern) =>
      leavesFolder(pattern)
        ? { paths: [], gap: unevaluable("no-evidence", "the path leads out of the project") }
        : {
            paths: files.glob([...new Set([pattern, plainGlob(pattern)])]).filter((path) => path !== own),
            gap: gapFor(pattern),
          },
    text: memoize((path) => {
      const file = join(root, path);
      return textOrReason(path, resolvesInside(root, file) ? captureFile(file, LARGEST_ON_DISK) : { omitted: "link" });
    }),
    gap: () => undefined,
    open: (use) => use(() => root),
  };
}
