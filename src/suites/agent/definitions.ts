// Finds the agents and skills that a project defines.
import { join, posix } from "node:path";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { statOf } from "../../host/disk.js";
import { ignoredFolders } from "../../host/project-root.js";
import { listTree } from "./file-tree.js";

export interface Definition {
  kind: "agent" | "skill";
  name: string;
  /** The agent's file or the skill's folder, from the project's root. */
  path: string;
}

export function definitionAt(file: string): Definition | undefined {
  const [, agent, plain] =
    /(?:^|\/)(?:agents\/([^/]+)\.agent|\.(?:github|claude)\/agents\/([^/]+))\.md$/.exec(file) ?? [];
  const name = agent ?? plain?.replace(/\.agent$/, "");
  if (name !== undefined) return { kind: "agent", name, path: file };
  const skill = /(?:^|\/)skills\/([^/]+)\/SKILL\.md$/.exec(file)?.[1];
  return skill === undefined ? undefined : { kind: "skill", name: skill, path: posix.dirname(file) };
}

/**
 * Lists the definitions, those nearest the root first. Build output, nested projects and nested checkouts are skipped,
 * since they hold only copies.
 */
export function findDefinitions(root: string): Definition[] {
  const isIgnored = ignoredFolders(root);
  const enters = (path: string, name: string): boolean =>
    ([".github", ".claude", ".agents"].includes(name) || !isIgnored(path)) &&
    !["_runs", "_templates"].includes(name) &&
    ![STORE_FOLDER, ".git", "pyvenv.cfg"].some((mark) => statOf(join(root, path, mark)));
  const depth = ({ path }: Definition): number => path.split("/").length;
  return listTree(root, enters)
    .files.flatMap((file) => definitionAt(file) ?? [])
    .sort((a, b) => depth(a) - depth(b));
}
