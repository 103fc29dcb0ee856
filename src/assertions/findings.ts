// An assertion that can fail in several ways lists each way as a finding. The baseline stores their ids, so a known
// failure cannot hide a new one. An id names the way, never a limit or a value, and holds text only as a hash.
import { sha256 } from "../core/basics/sha256.js";
import { listSome } from "../core/basics/text.js";
import { type Decided, type Finding, isUnevaluable, pass, type Verdict } from "../core/verdict.js";

/** The id of a finding about a text, which may come from the output or be a secret. */
export const idOf = (way: string, about: string): string => `${way}:${sha256(about).slice(0, 12)}`;

/** The id of a finding at a place in JSON data. List indexes are left out, since a new output may order its items anew. */
export const idAt = (way: string, place: string): string => idOf(way, place.replace(/\[\d+\]/g, "[*]"));

/** Gives a repeated id a suffix, as in `missing#2`, so that one more failure of the same sort is a new finding. */
export function numbered(findings: readonly Finding[]): Finding[] {
  const seen = new Map<string, number>();
  return findings.map((finding) => {
    const turn = (seen.get(finding.id) ?? 0) + 1;
    seen.set(finding.id, turn);
    return turn === 1 ? finding : { ...finding, id: `${finding.id}#${turn}` };
  });
}

/** Keeps the first finding of each id, for a way of failing that is no worse when it is repeated. */
export function distinct(findings: readonly Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings.filter(({ id }) => !seen.has(id) && seen.add(id));
}

/**
 * A pass where there are no findings, and otherwise a failure that lists them. `told` is how many of them the message
 * tells of. Without a message, their own are joined.
 */
export function verdictFrom(
  findings: readonly Finding[],
  message?: string,
  told = message ? findings.length : 3,
): Decided {
  if (findings.length === 0) return pass();
  const messages = findings.map((finding) => finding.message);
  return {
    status: "fail",
    message: message ?? listSome(messages, told),
    findings: numbered(findings).map((finding, index) => (index < told ? { ...finding, inMessage: true } : finding)),
  };
}

/** Marks a finding as one that breaks a prohibition, which the gate never takes for noise. */
export const asForbidden = (finding: Finding): Finding => ({ ...finding, forbidden: true });

/** A finding of a part, such as one file or one assertion of a combination, as a finding of the whole. */
export const asPartOf = (part: string, label: string, finding: Finding): Finding => ({
  ...finding,
  id: `${idOf("part", part)}:${finding.id}`,
  message: `${label}: ${finding.message}`,
});

/**
 * The findings of a verdict that did not pass. A failure that lists none is itself the finding. So is a part that could
 * not be evaluated, since a known failure of another part would otherwise hide it.
 */
export function findingsIn(verdict: Verdict): Finding[] {
  if (isUnevaluable(verdict)) return [{ id: "unevaluable", message: verdict.message }];
  const { findings, message = "failed" } = verdict;
  return findings?.length ? findings : [{ id: "failed", message, inMessage: true }];
}
