// Stores the text of `--reason`, which says why a baseline update weakened the gate, for `--base` to show.
import { count, oneLine } from "../../core/basics/text.js";
import { acceptedStates, mayMatter, weakenedSince } from "../../core/gate/since-base.js";
import { createRedactor } from "../../core/redaction/redact.js";
import { resultsOf } from "../../core/report.js";
import type { CaseRun } from "../../core/run.js";
import { readBaselines } from "../../core/store/baseline.js";
import { type Reason, readReasons, writeReason } from "../../core/store/reasons.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { usualBase } from "../../host/git/git.js";
import { acceptedIn, type Project } from "../open.js";
import { openBase, type ReplayedBase, replayBase } from "./base.js";

/**
 * Stores the reason, and gives a message on what it covers. It is called after the update, with the `project` from
 * before it. The reason covers what is weaker than at the base and has no reason yet. With no base it covers what this
 * update weakened, or else what an earlier update on this branch did.
 */
export async function storeReason(
  project: Project,
  runs: readonly CaseRun[],
  words: string,
  given?: ReplayedBase,
): Promise<string> {
  const { ports, root, suites } = project;
  const today = { after: acceptedIn(project, readBaselines(ports, true)), results: resultsOf(runs), diff: [] };
  function since(before: Pick<ReplayedBase, "accepted" | "lenienciesOf">, reasons: readonly Reason[]) {
    const sides = { ...today, before: before.accepted, lenienciesOf: before.lenienciesOf };
    const open = weakenedSince(sides, reasons).filter((each) => mayMatter(each) && each.reason === undefined);
    return { sides, open };
  }
  const own = since({ accepted: project.accepted, lenienciesOf: () => [] }, []);
  const ref = given || own.open.some(({ minor }) => !minor) ? undefined : usualBase(root);
  const opened = ref === undefined ? undefined : openBase(project, ref);
  const base = given ?? (opened && (await replayBase(project, opened, runs)));
  const { sides, open } = base ? since(base, readReasons(ports, base.reasons)) : own;
  const where = base ? ` since ${base.ref}` : "";
  if (open.length === 0) return `The reason was not stored: nothing that was weakened${where} lacks one.`;
  const redactors = [createRedactor(ports.variables), ...suites.map(({ plan }) => plan.redactor)];
  const reason = oneLine(redactors.reduce((text, redactor) => redactor.text(text), words));
  const path = writeReason(ports, { reason, accepted: acceptedStates(open, sides) });
  return `The reason for ${count(open.length, "change")}${where} is in ${STORE_FOLDER}/${path}`;
}
