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
interface Reach {
  read?: string[] | undefined;
  written?: string[] | undefined;
}

/** What an agent's tools do to files. A tool that is in none of the lists may have reached any file. */
export interface Tools {
  /** Each of these tools reads the file that is named in the given argument. */
  readers: Record<string, string>;
  /** Each of these tools writes the file that is named in the given argument, or those that the function finds. */
  writers: Record<string, string | ((args: Json) => string[] | undefined)>;
  /** A search shows only the names of files, unless it is asked for their lines. */
  searches: RegExp;
  fileless: RegExp;
}

function reachOf({ name, args }: Step, { readers, writers, searches, fileless }: Tools): Reach {
  const pathAt = (key: string): string[] | undefined => {
    const path = objectOf(args)[key];
    return typeof path === "string" ? [path] : undefined;
  };
  const [read, written] = [ownValue(readers, name), ownValue(writers, name)];
  if (read) return { read: pathAt(read), written: [] };
  if (written) return { read: [], written: typeof written === "string" ? pathAt(written) : written(args) };
  if (searches.test(name) && objectOf(args).output_mode === "content") return { written: [] };
  return searches.test(name) || fileless.test(name) ? { read: [], written: [] } : {};
}

export interface Step {
  name: string;
  args: Json;
  /** A refused call did nothing. One that failed, or never ended, may have done anything. */
  outcome: "done" | "refused" | "failed" | "unfinished";
  /** It handed work to a subagent whose calls are not in the stream. */
  isHidden: boolean;
}

export function toolFacts(steps: readonly Step[], tools: Tools): Pick<AgentFacts, "toolCalls" | "read" | "written"> {
  function access(side: keyof Reach): FileAccess {
    const found: FileAccess = { paths: [], tried: [], unseen: [] };
    for (const step of steps) {
      const { name, outcome, isHidden } = step;
      const paths = isHidden ? undefined : reachOf(step, tools)[side];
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
