// Follows a case whose id is a name, and which has only been renamed. It keeps its recordings, and moves.ts then gives
// it its baseline entries.
//
// Such a case is known by its content: its input, its metadata and its stored output. The recordings of an app have
// always held the hashes of the first two. A file that holds only a judge's verdicts on a stored output has `identity`.

import { type Hasher, shortValueHash } from "../basics/hash.js";
import { isRecord } from "../basics/json.js";
import { groupBy } from "../basics/text.js";
import type { Plan } from "../plan.js";
import type { Ports } from "../ports.js";
import { redactedId } from "../redaction/redact.js";
import { type CaseFile, type Content, casePath, parseCaseFile, suiteFolder } from "./case-file.js";
import { isIntact } from "./recording.js";

export const contentHash = (ports: Hasher, { input, metadata, output }: Content): string =>
  shortValueHash(ports, [input ?? null, metadata ?? null, output ?? null]);

/** Gives the content for which a file was recorded. It gives nothing unless all of the app's recordings agree. */
function recordedContent(ports: Hasher, { key, slots }: CaseFile): string | undefined {
  if (key?.identity !== undefined) return key.identity;
  const contents = Object.entries(slots).flatMap(([slot, { recording }]) => {
    const isOfApp = isIntact(ports, slot, recording) && isRecord(recording.result) && "output" in recording.result;
    const { input, metadata } = isOfApp ? recording.inputs : {};
    return input === undefined ? [] : contentHash(ports, { input, metadata });
  });
  return new Set(contents).size === 1 ? contents[0] : undefined;
}

/** Points each case that has no recordings to those of the one case that is gone and had the same content. */
export function withRenamedRecordings(ports: Ports, plan: Plan): Plan {
  if (!plan.cases.some(({ content }) => content)) return plan;
  const pathOf = (id: string): string => casePath(ports, { suite: plan.name, case: id });
  const strayPaths = new Set(ports.storage.list(suiteFolder(ports, plan.name)));
  if (strayPaths.size === 0) return plan;
  const newcomers = new Set(
    plan.cases.filter(({ id, recordedAs }) => {
      const hasFormer = recordedAs !== undefined && strayPaths.delete(pathOf(recordedAs));
      return !strayPaths.delete(pathOf(id)) && !hasFormer;
    }),
  );
  if (newcomers.size === 0 || strayPaths.size === 0) return plan;
  const strays = groupBy(
    [...strayPaths].flatMap((path) => {
      const file = parseCaseFile(ports.storage.read(path), path);
      const id = file.state === "sound" ? file.key?.case : undefined;
      // The former id is stored and printed, so it must hold nothing that is redacted today.
      const isSafe = id !== undefined && path === pathOf(id) && redactedId(id, plan.redactor, ports) === id;
      const content = isSafe && recordedContent(ports, file);
      return content ? [{ id, content }] : [];
    }),
    ({ content }) => content,
  );
  const formerIds = new Map<string, string>();
  const todays = groupBy(plan.cases, ({ content }) => (content ? contentHash(ports, content()) : ""));
  for (const [content, [now, ...twins]] of todays) {
    const [old, ...rivals] = strays.get(content) ?? [];
    // Only the ids tell twins apart, and a guess could give a case a weaker baseline or another case's output.
    if (now && old && newcomers.has(now) && twins.length + rivals.length === 0) formerIds.set(now.id, old.id);
  }
  const cases = plan.cases.map((planned) =>
    formerIds.has(planned.id) ? { ...planned, recordedAs: formerIds.get(planned.id), wasRenamed: true } : planned,
  );
  return { ...plan, cases };
}
