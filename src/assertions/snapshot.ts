// A snapshot holds an output to the one that was accepted. The whole rule is this:
//
// The check cannot see the baseline, so it passes, with one finding whose id is a hash of the output. The baseline keeps
// the ids of findings, and this one is marked as a prohibition. So another output is a new finding: it blocks, it is
// never noise, and accepting it needs a reason under `--forbid-weakening`. The findings of several trials are joined, so
// each trial must give one of the accepted outputs. project/snapshots.ts deals with a snapshot that has no baseline.

import type { Scope } from "../core/assertion.js";
import { shortHash } from "../core/basics/hash.js";
import { canonical } from "../core/basics/json.js";
import { SECRET_TYPES } from "../core/redaction/replace.js";
import type { Finding, Verdict } from "../core/verdict.js";
import { findingsIn } from "./findings.js";
import { addDataForm } from "./output/data-form.js";
import type { Assertion, Output } from "./output/output.js";

const SNAPSHOT_ID = /^snapshot:[0-9a-f]{12}\b/;

/** This many digits tell nearly all personal values apart, and are too few to work a value out from. */
const PERSONAL_DIGITS = 3;

export const isSnapshotFinding = ({ id, forbidden }: Finding): boolean => forbidden === true && SNAPSHOT_ID.test(id);

/** Says whether a result, a change or a weakening has the finding of a snapshot. */
export const hasSnapshot = (item: { findings?: readonly Finding[] | undefined } | undefined): boolean =>
  item?.findings?.some(isSnapshotFinding) === true;

/** The type is part of the text, since the number 20 is not the text "20", and an object is not its JSON as a text. */
function comparedText(output: Output): string {
  const { value } = output;
  if (typeof value !== "string" && (typeof value !== "object" || value === null))
    return `${typeof value} ${String(value)}`;
  const answer = output.answer();
  return typeof answer.value === "string" ? answer.text() : `object ${answer.text()}`;
}

/** Lists the values in an output that redaction hides. The whole shows which of them stand under a telling key. */
function hiddenValues(output: Output, text: string, { redactor }: Scope): [type: string, value: string][] {
  if (output.isRedacted) return [];
  const { whole } = output;
  const around = whole && (typeof whole.value === "string" ? whole.value : canonical(whole.data()));
  return [around ?? "", text].flatMap(redactor.hiddenIn).filter(([, value]) => text.includes(value));
}

/** `exact` is given where the text has personal data, and differs from `masked` only by that. */
function snapshotOf({ ports }: Scope, masked: string, exact: string | undefined): Verdict {
  const digits = exact === undefined ? "" : `:${shortHash(ports, exact).slice(0, PERSONAL_DIGITS)}`;
  const id = `snapshot:${shortHash(ports, masked)}${digits}`;
  return { status: "pass", findings: [{ id, message: "the hash of the output", forbidden: true }] };
}

/** Hashes an output without the values that redaction hides. Personal data adds a few digits, and secrets add none. */
function check(output: Output, scope: Scope): Verdict {
  const text = comparedText(output);
  const hidden = hiddenValues(output, text, scope);
  const secrets = hidden.filter(([type]) => SECRET_TYPES.includes(type));
  const without = (values: typeof hidden): string =>
    values.reduce((rest, [type, value]) => rest.replaceAll(value, `[redacted:${type}]`), text);
  return snapshotOf(scope, without(hidden), secrets.length < hidden.length ? without(secrets) : undefined);
}

/** Joins the snapshots of a list's items into one, so that a lost or moved item is a change too. */
export function joinSnapshots(items: readonly Verdict[], scope: Scope): Verdict {
  const ids = items.flatMap((item) => findingsIn(item).map(({ id }) => id));
  const [masked, exact] = [ids.map((id) => SNAPSHOT_ID.exec(id)?.[0]).join(), ids.join()];
  return snapshotOf(scope, masked, exact === masked ? undefined : exact);
}

/**
 * The output is the one that was accepted. A new or changed one blocks until `--update-baseline` or `review` accepts it.
 *
 * @example snapshot()
 */
export function snapshot(): Assertion {
  return { id: "snapshot", kind: "exact", params: {}, isSnapshot: true, check };
}

addDataForm(snapshot, { description: "The output is the one that was accepted." });
