// What is kept of a run: the files that differ from those staged, and the tool calls. Everything has a cap.
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { KeptToolCall } from "../../assertions/agent/run.js";
import { CallError } from "../../core/basics/errors.js";
import { canonical, isRecord, type Json } from "../../core/basics/json.js";
import { normalizeLineEnds } from "../../core/basics/text.js";
import { hashFile } from "../../host/files.js";
import type { AgentToolCall } from "../../tools/agents/agent.js";
import { fromWorkspace } from "../../tools/agents/workspace-paths.js";
import { treeOf } from "./tree.js";

const KIB = 1024;
export const LARGEST_TEXT = 512 * KIB;
const ALL_TEXTS = 4096 * KIB;
const MOST_FILES = 2000;
const LONGEST_ARGUMENT = 4 * KIB;
const ALL_ARGUMENTS = 512 * KIB;

export type Omission = "too-large" | "binary" | "link" | "unreadable";

/** A text is kept whole or not at all: half a secret would escape redaction. */
export type KeptFile = { path: string } & ({ text: string } | { omitted: Omission });

export interface Changes {
  /** Made or changed. */
  files: KeptFile[];
  deleted: string[];
  /** Folders such as `node_modules`, which were not looked into. */
  generated: string[];
  /** Some files are in no list. */
  partial?: true | undefined;
}

export function readKept(file: string, largest: number): { text: string } | { omitted: Omission } {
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

/** `staged` has the hash of each file as it was put there. */
export function changesIn(workspace: string, staged: ReadonlyMap<string, string>): Changes {
  if (!lstatSync(workspace, { throwIfNoEntry: false })?.isDirectory())
    throw new CallError("the agent removed its workspace");
  const { files, others, generated, closed } = treeOf(workspace);
  const present = new Set([...files, ...others]);
  const changed = files
    .filter((path) => !staged.has(path) || staged.get(path) !== hashFile(workspace, path))
    .map((path) => ({ path, size: lstatSync(join(workspace, path)).size }));
  // The staged ones must be listed, or they would count as unchanged. Then small ones, so that the most fit.
  changed.sort((a, b) => Number(staged.has(b.path)) - Number(staged.has(a.path)) || a.size - b.size);
  const isListed = (path: string, index: number): boolean => index < MOST_FILES || staged.has(path);
  let room = ALL_TEXTS;
  const kept = changed
    .filter(({ path }, index) => isListed(path, index))
    .map(({ path, size }): KeptFile => {
      const content = readKept(join(workspace, path), Math.min(LARGEST_TEXT, room));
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

export function mapTexts(value: Json, change: (text: string) => Json): Json {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)]));
}

export function keptCalls(calls: readonly AgentToolCall[]): KeptToolCall[] {
  let room = ALL_ARGUMENTS;
  return calls.map((call) => {
    const short = mapTexts(call.args, (text) => (text.length > LONGEST_ARGUMENT ? null : text));
    const { length } = canonical(short);
    if (length > room) return { ...call, args: null, cut: true };
    room -= length;
    return canonical(short) === canonical(call.args) ? call : { ...call, args: short, cut: true };
  });
}
