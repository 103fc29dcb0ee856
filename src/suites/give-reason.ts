// `--reason`: stores why a baseline update weakened the gate, for `--base` to show.
import { readBaselines } from "../core/baseline.js";
import type { Weakening } from "../core/gate.js";
import { readReasons, writeReason } from "../core/reasons.js";
import { createRedactor } from "../core/redact.js";
import { resultsOf } from "../core/report.js";
import type { CaseRun } from "../core/run.js";
import { standingsOf, weakenedSince } from "../core/since-base.js";
import { STORE_FOLDER } from "../core/stored-json.js";
import { count, oneLine } from "../core/text.js";
import { knownRef } from "../host/git.js";
import { askBase, type Base, type FromBase, openBase } from "./base.js";
import { acceptedIn, type Project } from "./open-project.js";

const USUAL_BASES = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/** Flips are minor one by one, and may be a regression together. */
const needsReason = ({ change, minor, reason }: Weakening): boolean =>
  reason === undefined && (!minor || change === "flipped");

/**
 * Comes after the update, and `project` is from before it. The reason covers what is weaker than at the base and has
 * no reason yet. With no base it covers what this update weakened, or else what an earlier one on this branch did.
 */
export async function giveReason(
  project: Project,
  runs: readonly CaseRun[],
  words: string,
  given?: Base & FromBase,
): Promise<string> {
  const { ports, root, suites } = project;
  const today = { after: acceptedIn(project, readBaselines(ports, true)), results: resultsOf(runs), diff: [] };
  const since = (base: Base & FromBase): Weakening[] =>
    weakenedSince({ ...today, before: base.accepted, newExcuse: base.newExcuse }, readReasons(ports, base.reasons));

  let open = given
    ? since(given)
    : weakenedSince({ ...today, before: project.accepted, newExcuse: () => undefined }, []);
  const ref = given || open.some(needsReason) ? undefined : knownRef(root, USUAL_BASES);
  if (ref !== undefined) {
    const base = openBase(project, ref);
    open = since({ ...base, ...(await askBase(project, base, runs)) });
  }
  open = open.filter(needsReason);
  const where = (given?.ref ?? ref) === undefined ? "" : ` since ${given?.ref ?? ref}`;
  if (open.length === 0) return `The reason was not stored: nothing that was weakened${where} lacks one.`;
  const redactors = [createRedactor(ports.variables), ...suites.map(({ plan }) => plan.redactor)];
  const reason = oneLine(redactors.reduce((text, redactor) => redactor.text(text), words));
  const path = writeReason(ports, { reason, accepted: standingsOf(open, today) });
  return `The reason for ${count(open.length, "change")}${where} is in ${STORE_FOLDER}/${path}`;
}
