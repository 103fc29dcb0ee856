// What the readers of agents' event streams share.
import { isRecord, type Json, type JsonObject, ownValue, parseJson } from "../../core/basics/json.js";
import type { AgentFacts, FileAccess } from "./facts.js";

export type Reading =
  | { facts: AgentFacts /** Those that the agent found, where it says so. */; skills: string[] | undefined }
  | { error: string };

export const objectOf = (value: Json | undefined): JsonObject => (isRecord(value) ? (value as JsonObject) : {});
export const listIn = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const textsIn = (values: readonly (Json | undefined)[]): string[] =>
  values.filter((value) => typeof value === "string");

/** A line of plain text is a notice. A broken event may have been a tool call, so the rest would prove nothing. */
export function eventsIn(stream: string): JsonObject[] | undefined {
  const lines = stream.split("\n").filter((line) => line.startsWith("{"));
  const events = lines.map((line) => parseJson(line)?.value);
  return events.every(isRecord) ? (events as JsonObject[]) : undefined;
}

/** The sum of some figures over each model. A figure that one model lacks has no sum. */
export function totalOf(models: readonly JsonObject[], ...keys: string[]): number | undefined {
  const figures = models.flatMap((model) => keys.map((key) => model[key]));
  const isWhole = figures.length > 0 && figures.every((figure) => typeof figure === "number");
  return isWhole ? Number(figures.reduce((sum, figure) => sum + figure, 0).toPrecision(12)) : undefined;
}

/** The files that a call is about. For a side that is absent there is no telling. */
export interface Reach {
  read?: string[] | undefined;
  written?: string[] | undefined;
}

export type Tools = Record<string, (args: Json) => Reach>;

const NO_FILES: Reach = { read: [], written: [] };

function pathAt(args: Json, key: string): string[] | undefined {
  const path = objectOf(args)[key];
  return typeof path === "string" ? [path] : undefined;
}

export const reads = (key: string) => (args: Json) => ({ read: pathAt(args, key), written: [] });
export const writes = (key: string) => (args: Json) => ({ read: [], written: pathAt(args, key) });

/** A search shows only the names of files, unless it is asked for their lines. */
export const searches = (args: Json): Reach => (objectOf(args).output_mode === "content" ? { written: [] } : NO_FILES);

export const touchingNoFiles = (names: string): Tools =>
  Object.fromEntries(names.split(" ").map((name) => [name, () => NO_FILES]));

export interface Step {
  name: string;
  args: Json;
  /** A refused call did nothing. One that failed, or never ended, may have done anything. */
  outcome: "done" | "refused" | "failed" | "unfinished";
  /** It handed work to a subagent whose calls are not in the stream. */
  isHidden: boolean;
}

/** A tool that is not in the table may have reached any file. */
export function toolFacts(steps: readonly Step[], tools: Tools): Pick<AgentFacts, "toolCalls" | "read" | "written"> {
  function access(side: keyof Reach): FileAccess {
    const found: FileAccess = { paths: [], tried: [], unseen: [] };
    for (const { name, args, outcome, isHidden } of steps) {
      const paths = isHidden ? undefined : ownValue(tools, name)?.(args)[side];
      found[outcome === "done" ? "paths" : "tried"].push(...(paths ?? []));
      const isUnseen = paths ? outcome === "unfinished" && paths.length > 0 : outcome !== "refused";
      if (isUnseen && !found.unseen.includes(name)) found.unseen.push(name);
    }
    return found;
  }
  return {
    toolCalls: steps.map(({ name, args, outcome }) => ({ name, args, ...(outcome !== "done" && { failed: true }) })),
    read: access("read"),
    written: access("written"),
  };
}
