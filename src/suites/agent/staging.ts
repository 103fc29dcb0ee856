// Staging decides which of the project's files are copied into an eval's workspace: the definitions of agents and
// skills, and the eval's fixtures.
import { copyFileSync, mkdirSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { pathMatcher, plainGlob } from "../../assertions/agent/run.js";
import { isGlob } from "../../core/basics/glob.js";
import { listSome, suggest } from "../../core/basics/text.js";
import { reject } from "../../core/basics/validate.js";
import { isFile, isFolder, isOutside } from "../../host/disk.js";
import type { AgentRunner } from "../../tools/agents/agent.js";
import { type Definition, definitionAt } from "./definitions.js";
import { listTree, resolvesInside } from "./file-tree.js";
import type { CheckedEval, Copy } from "./spec.js";

/** For each path in the workspace, the project's file that is copied there. */
export type Placement = Map<string, string>;

export interface Staging {
  /** The agents' and skills' own files. */
  definitions: Placement;
  copies: Placement;
  /** The names of the agent and the skill that the runner is told to use. */
  agent?: string | undefined;
  skill?: string | undefined;
  /** Why the eval cannot run: something that it names is not in the project. */
  missing?: string | undefined;
}

export interface Site {
  root: string;
  /** The eval's file, from the root. */
  file: string;
  runner: AgentRunner;
  definitions(): Definition[];
}

/**
 * Lists the files of a folder that match a pattern, by their paths from that folder. A link must lead to a file in the
 * same folder, so that nothing from outside reaches the agent.
 */
function matchingFiles(root: string, folder: string, where: string, pattern = "**"): string[] {
  const top = join(root, folder);
  if (!isFolder(top)) return [];
  if (!resolvesInside(root, top)) reject(where, `leads out of the project, through the link ${folder}.`);
  const { files, others, closed } = listTree(top, () => /\/|\*\*/.test(pattern));
  const isWanted = pathMatcher(pattern, false);
  if (closed.length > 0) reject(where, `needs ${posix.join(folder, closed[0] as string)}, which cannot be read.`);
  const links = others.filter(isWanted);
  const stray = links.find((path) => !isFile(join(top, path)) || !resolvesInside(top, join(top, path)));
  if (stray !== undefined)
    reject(where, `takes in ${posix.join(folder, stray)}, a link to no file of ${folder}. Put a copy in its place.`);
  return [...files.filter(isWanted), ...links];
}

function placeFixture({ copy, dest, where }: Copy, { root, file }: Site): Placement {
  const source = posix.join(posix.dirname(file), copy);
  if (isOutside(source) || isOutside(copy.replace(/^(?:\.\.(?:\/|$))+/, "")))
    reject(where, `"${copy}" lies outside the project. Write it from the eval's folder.`);
  const placement: Placement = new Map();
  const isWhole = isFolder(join(root, source));
  const steps = source.split("/");
  const globAt = isFile(join(root, source)) ? -1 : steps.findIndex((step) => isGlob(plainGlob(step)));
  const folder = isWhole ? source : steps.slice(0, globAt).join("/") || ".";
  const pattern = isWhole ? undefined : steps.slice(globAt).join("/");
  for (const path of matchingFiles(root, folder, where, pattern)) {
    const [from, to] = [posix.join(folder, path), posix.join(dest, isWhole ? path : posix.basename(path))];
    if (placement.has(to)) reject(where, `would copy two files to ${to}. Name their folder, which keeps its layout.`);
    // The eval's own file is never copied, since it holds the expected answers.
    if (from !== file) placement.set(to, from);
  }
  return placement.size > 0 ? placement : reject(where, `"${copy}" matches no file. Paths start at the eval's folder.`);
}

/**
 * Gives the files of a definition, each as `[to, from]`. An agent comes with the agents in its folder, which it may
 * call, and by default with the `skills` and `instructions` folders next to that.
 */
function placeDefinition(
  { kind, name, path }: Definition,
  withSkills: boolean,
  where: string,
  site: Site,
): [string, string][] {
  const { root, runner } = site;
  const folderAt = (from: string, to: string): [string, string][] =>
    matchingFiles(root, from, where).map((each) => [posix.join(to, each), posix.join(from, each)]);
  if (kind === "skill") return folderAt(path, runner.skillFolder(name));
  const home = posix.dirname(path);
  const agents = folderAt(home, posix.dirname(runner.agentFile(name))).map(([to, from]): [string, string] => {
    const beside = posix.dirname(from) === home ? definitionAt(from) : undefined;
    return [beside ? runner.agentFile(beside.name) : to, from];
  });
  const support = (withSkills ? ["skills", "instructions"] : []).flatMap((folder) =>
    folderAt(posix.join(home, "..", folder), posix.join(runner.skillFolder(name), "../..", folder)),
  );
  return [...agents, ...support];
}

export function planStaging(spec: CheckedEval, site: Site): Staging {
  const { stage, files } = spec.setup;
  const { all, include_skills: withSkills = true } = stage ?? {};
  const staging: Staging = {
    definitions: new Map(),
    copies: new Map(files.flatMap((each) => [...placeFixture(each, site)])),
  };
  const chosen: { definition: Definition; where: string }[] = [];

  const isChosen = (kind: Definition["kind"], name: string): boolean =>
    chosen.some(({ definition }) => definition.kind === kind && definition.name === name);

  function choose(kind: Definition["kind"], name: string | undefined, where: string): string | undefined {
    if (name === undefined || isChosen(kind, name)) return name;
    const known = site.definitions().filter((each) => each.kind === kind);
    const [definition, ...rivals] = known.filter((each) => each.name === name || each.path === name);
    if (!definition) {
      const home = kind === "agent" ? site.runner.agentFile(name) : `${site.runner.skillFolder(name)}/SKILL.md`;
      const names = known.map((each) => each.name);
      const hint = names.length > 0 ? suggest(name, names) : `Write ${home}.`;
      // The definition is not missing if a fixture puts it in its place.
      if (!staging.copies.has(home)) staging.missing ??= `the project has no ${kind} named "${name}". ${hint}`;
      return name;
    }
    const paths = listSome([definition, ...rivals].map(({ path }) => path));
    if (rivals.length > 0 && !all)
      reject(where, `"${name}" is defined more than once. Give one of these paths: ${paths}`);
    chosen.push({ definition, where });
    return definition.name;
  }

  for (const kind of ["agent", "skill"] as const) {
    choose(kind, stage?.[kind], `setup.stage.${kind}`);
    staging[kind] = choose(kind, spec[kind], spec[kind] === spec.target ? "target" : kind);
  }
  for (const definition of all ? site.definitions() : []) {
    if (!isChosen(definition.kind, definition.name)) chosen.push({ definition, where: "setup.stage" });
  }
  // What the eval names is placed last, so that it replaces any file of the same name that came with another
  // definition.
  for (const { definition, where } of chosen.reverse()) {
    for (const [to, from] of placeDefinition(definition, withSkills, where, site)) staging.definitions.set(to, from);
  }
  return staging;
}

export function copyInto(workspace: string, root: string, placement: Placement): void {
  for (const [to, from] of placement) {
    mkdirSync(dirname(join(workspace, to)), { recursive: true });
    copyFileSync(join(root, from), join(workspace, to));
  }
}
