// Captures what an agent did: the files that differ from those staged, and its tool calls. Everything has a size limit,
// since the recording is committed.
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { KeptToolCall } from "../../assertions/agent/run.js";
import { mapTexts } from "../../assertions/json-path.js";
import { CallError } from "../../core/basics/errors.js";
import { canonical } from "../../core/basics/json.js";
import { normalizeLineEnds } from "../../core/basics/text.js";
import type { AgentToolCall } from "../../formats/agents/facts.js";
import { hashFile } from "../../host/file-hash.js";
import { fromWorkspace } from "../../tools/agents/workspace-paths.js";
import { listTree } from "./file-tree.js";

const KIB = 1024;
export const LARGEST_TEXT = 512 * KIB;
const TOTAL_TEXT_BYTES = 4096 * KIB;
const MOST_FILES = 2000;
const LONGEST_ARGUMENT = 4 * KIB;
const TOTAL_ARGUMENT_LENGTH = 512 * KIB;

export type Omission = "too-large" | "binary" | "link" | "unreadable";

/** A file's text is kept whole or not at all, since half a secret would escape redaction. */
export type KeptFile = { path: string } & ({ text: string } | { omitted: Omission });

export interface Changes {
  /** The files that the agent made or changed. */
  files: KeptFile[];
  deleted: string[];
  /** Folders such as `node_modules`, which were not looked into. */
  generated: string[];
  /** Some files are missing from these lists, because there were too many or a folder could not be read. */
  partial?: true | undefined;
}

/** Reads a file as text, or says why it cannot be kept. */
export function captureFile(file: string, largest: number): { text: string } | { omitted: Omission } {
  let bytes: Buffer;
  try {
    if (lstatSync(file).size > largest) return { omitted: "too-large" };
    bytes = readFileSync(file);
  } catch {
    return { omitted: "unreadable" };
  }
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return text.includes("\0") ? { omitted: "binary" } : { text: normalizeLineEnds(text) };
  } catch {
    return { omitted: "binary" };
  }
}

/** Compares the workspace with `staged`, which has the hash of each file from before the agent ran. */
export function captureChanges(workspace: string, staged: ReadonlyMap<string, string>): Changes {
  if (!lstatSync(workspace, { throwIfNoEntry: false })?.isDirectory())
    throw new CallError("the agent removed its workspace");
  const { files, others, generated, closed } = listTree(workspace);
  const present = new Set([...files, ...others]);
  const changed = files
    .filter((path) => !staged.has(path) || staged.get(path) !== hashFile(workspace, path))
    .map((path) => ({ path, size: lstatSync(join(workspace, path)).size }));
  // Changed files that were staged come first, since one that is not listed would count as unchanged. The small files
  // come next, so that as many as possible fit.
  changed.sort((a, b) => Number(staged.has(b.path)) - Number(staged.has(a.path)) || a.size - b.size);
  const isListed = (path: string, index: number): boolean => index < MOST_FILES || staged.has(path);
  let room = TOTAL_TEXT_BYTES;
  const kept = changed
    .filter(({ path }, index) => isListed(path, index))
    .map(({ path, size }): KeptFile => {
      const content = captureFile(join(workspace, path), Math.min(LARGEST_TEXT, room));
      if (!("text" in content)) return { path, ...content };
      room -= size;
      return { path, text: fromWorkspace(workspace, { answer: content.text }).answer };
    });
  const all = [...kept, ...others.filter(isListed).map((path): KeptFile => ({ path, omitted: "link" }))];
  return {
    files: all.sort((a, b) => (a.path < b.path ? -1 : 1)),
    deleted: [...staged.keys()].filter((path) => !present.has(path)).sort(),
    generated,
    ...((closed.length > 0 || all.length < changed.length + others.length) && { partial: true }),
  };
}

/** Drops the arguments that are too long to store, and marks such a call as `cut`. */
export function captureToolCalls(calls: readonly AgentToolCall[]): KeptToolCall[] {
  let room = TOTAL_ARGUMENT_LENGTH;
  return calls.map((call) => {
    const short = mapTexts(call.args, (text) => (text.length > LONGEST_ARGUMENT ? null : text));
    const { length } = canonical(short);
    if (length > room) return { ...call, args: null, cut: true };
    room -= length;
    return canonical(short) === canonical(call.args) ? call : { ...call, args: short, cut: true };
  });
}
