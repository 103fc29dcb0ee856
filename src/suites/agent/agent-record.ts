// The recording of an agent's run, and what redaction does to it.

import { posix } from "node:path";
import type { KeptToolCall, Part } from "../../assertions/agent/run.js";
import { mapTexts } from "../../assertions/json-path.js";
import type { Scope } from "../../core/assertion.js";
import { canonical, isRecord } from "../../core/basics/json.js";
import type { RawVerdicts } from "../../core/redaction/raw-verdicts.js";
import type { AgentFacts, FileAccess } from "../../formats/agents/facts.js";
import { isOutside } from "../../host/disk.js";
import type { Changes } from "./capture.js";

export interface AgentRecord extends Omit<AgentFacts, "answer" | "toolCalls">, Changes {
  /** The final answer, or null where it was too long to keep. */
  output: string | null;
  toolCalls?: KeptToolCall[] | undefined;
  /** The verdicts on the raw run, with the list of the parts that redaction changed. */
  hidden?: (RawVerdicts & { parts: Part[] }) | undefined;
}

/** Checks a stored result. No path may hold `..`, since a custom check writes the recorded files to disk again. */
export function isAgentRecord(value: unknown): boolean {
  if (!isRecord(value) || value.output === undefined || !Array.isArray(value.files)) return false;
  const staysInside = ({ path }: { path?: unknown }): boolean =>
    typeof path === "string" && !isOutside(posix.join(".", path.replaceAll("\\", "/")));
  return value.files.every(staysInside) && Array.isArray(value.deleted) && Array.isArray(value.generated);
}

/** Redacts every text of a run. `local` takes this machine's folders out of paths and arguments. */
export function redactRecord(
  record: AgentRecord,
  { text, json }: Scope["redactor"],
  local = (each: string) => each,
): AgentRecord {
  const { output, files, deleted, generated, toolCalls, read, written, models } = record;
  const paths = (some: string[]): string[] => some.map((path) => local(text(path)));
  const access = (found: FileAccess | undefined): FileAccess | undefined =>
    found && { paths: paths(found.paths), tried: paths(found.tried), unseen: found.unseen.map(text) };
  return {
    ...record,
    output: output && text(output),
    files: files.map((file) => ({ ...file, path: text(file.path), ...("text" in file && { text: text(file.text) }) })),
    deleted: deleted.map(text),
    generated: generated.map(text),
    toolCalls: toolCalls?.map((call) => ({ ...call, name: text(call.name), args: mapTexts(json(call.args), local) })),
    read: access(read),
    written: access(written),
    models: models?.map(text),
  };
}

function recordParts(record: AgentRecord): [Part, unknown][] {
  const { output, files, deleted, generated, toolCalls, read, written, models } = record;
  return [
    ["names", [files.map(({ path }) => path), deleted, generated, toolCalls?.map(({ name }) => name), models]],
    ["answer", output],
    ["arguments", toolCalls],
    ["access", { read, written }],
    ...files.map((file): [Part, unknown] => [`file:${file.path}`, file]),
  ];
}

export function changedParts(raw: AgentRecord, safe: AgentRecord): Part[] {
  const before = recordParts(raw);
  return recordParts(safe).flatMap(([part, value], index) =>
    canonical(value) === canonical(before[index]?.[1]) ? [] : [part],
  );
}
