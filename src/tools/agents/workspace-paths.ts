// A workspace has another name on every run, and that name must not reach a recording.

import { resolve, sep } from "node:path";
import { escapeRegex } from "../../core/basics/text.js";
import type { AgentFacts, FileAccess } from "../../formats/agents/facts.js";
import { isOutside, pathFrom } from "../../host/disk.js";

function spelled(workspace: string, paths: readonly string[]): string[] {
  const each = paths.map((path) => {
    const whole = resolve(workspace, path);
    const inside = pathFrom(workspace, whole);
    return isOutside(inside) ? whole.split(sep).join("/") : inside || ".";
  });
  return [...new Set(each)].sort();
}

/** The same facts with every path from the workspace, and with no key for what is absent. */
export function fromWorkspace(workspace: string, facts: AgentFacts): AgentFacts {
  const access = (found: FileAccess | undefined): FileAccess | undefined =>
    found && { ...found, paths: spelled(workspace, found.paths), tried: spelled(workspace, found.tried) };
  const mention = new RegExp(`${escapeRegex(workspace)}(?:([/\\\\])(?=[\\w.])|(?![\\w-]))`, "g");
  const shorten = (_: string, value: unknown): unknown =>
    typeof value === "string" ? value.replace(mention, (_all, slash) => (slash ? "" : ".")) : value;
  return JSON.parse(JSON.stringify({ ...facts, read: access(facts.read), written: access(facts.written) }, shorten));
}
