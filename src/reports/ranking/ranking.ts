// What every format says about a ranking. Names and sentences hold users' text, not yet escaped.

import { count, groupBy, listSome, percent } from "../../core/basics/text.js";
import { whyNoCost } from "../../core/cost/prices.js";
import type { LeftOut } from "../../core/gate/common-ground.js";
import type { Comparison, RankedEntry, Ranking } from "../../core/gate/ranking.js";
import { withVariant } from "../remarks.js";

const MISSING = "–";

export const nameOf = (entry: RankedEntry): string =>
  entry.ref === undefined ? (entry.variant ?? "") : withVariant(entry.ref, entry);

export const headingOf = ({ entries }: Ranking): string => (entries[0]?.ref === undefined ? "Variant" : "Ref");

const shown = <T>(value: T | undefined, write: (value: T) => string): string =>
  value === undefined ? MISSING : write(value);

/** With one decimal, so that a column lines up. */
const points = (share: number): string => Number.parseFloat(percent(share)).toFixed(1);

/** Three digits, or all the whole ones. Only nothing reads as 0. */
const amount = (value: number): string => String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

const duration = (ms: number): string => (ms < 999.5 ? `${amount(ms)} ms` : `${amount(ms / 1000)} s`);

/** Rounded up, so that nothing above the level reads as the level. */
const chance = (p: number): string => (p < 0.001 ? "<0.001" : (Math.ceil(p * 1000 - 1e-9) / 1000).toFixed(3));

const STANDINGS = { leader: "leader", behind: "behind", unclear: "unclear", "too-few": "too few" };

function tokens({ perCall: { inputTokens, outputTokens } }: RankedEntry): string {
  if (inputTokens === undefined && outputTokens === undefined) return MISSING;
  return `${shown(inputTokens, amount)}/${shown(outputTokens, amount)}`;
}

/** Those after the rank and the name. */
export const COLUMNS: Readonly<Record<string, (entry: RankedEntry) => string>> = {
  Score: ({ score }) => shown(score, (share) => `${points(share)}%`),
  Interval: ({ interval }) => shown(interval, (ends) => ends.map(points).join("–")),
  "Vs leader": ({ standing }) => (standing ? STANDINGS[standing] : "no score"),
  p: ({ againstLeader }) => shown(againstLeader?.p, chance),
  Pass: ({ passRate }) => shown(passRate, (share) => `${points(share)}%`),
  Cost: ({ perCall }) => shown(perCall.cost, amount),
  Tokens: tokens,
  Latency: ({ perCall }) => shown(perCall.latency, duration),
};

export const rankOf = ({ rank }: RankedEntry): string => shown(rank, String);

export const LEGEND =
  'Only "behind" is told apart from the leader (paired test, corrected p at most 0.05). Intervals are 95%. ' +
  "Cost, tokens in and out, and latency are means for one call. A dash is a missing figure.";

/** A winner is named only where the test found one. */
export function findingOf({ entries, cases }: Ranking): string {
  const [leader, ...others] = entries.filter(({ rank }) => rank !== undefined);
  if (!leader || others.length === 0) return `No comparison: ${leader ? "only one" : "no"} entry has a score.`;
  const size = `(${count(cases, "case")})`;
  if (others.some(({ standing }) => standing === "too-few")) return `Too few cases (${cases}) to tell any two apart.`;
  const close = others.filter(({ standing }) => standing === "unclear");
  const rest = entries.length > others.length + 1 ? " that has a score" : "";
  if (close.length === 0) return `${nameOf(leader)} is ahead of every other entry${rest} ${size}.`;
  if (close.length === others.length) return `No entry can be told apart from the leader ${size}.`;
  return `${nameOf(leader)} leads, but cannot be told apart from ${listSome(close.map(nameOf), 3)} ${size}.`;
}

const REASONS: Record<LeftOut["reason"], string> = {
  "not-shared": "not in every entry",
  changed: "with other parameters",
  incomparable: "scored by another judge or tool version",
  excused: "advisory or waived",
};

export function caveatsOf({ entries, cases, leftOut }: Ranking): string[] {
  const unscored = entries
    .filter(({ unevaluable }) => unevaluable.length > 0)
    .map((entry) => {
      const { unevaluable } = entry;
      const causes = [...new Set(unevaluable.map(({ cause = "unknown" }) => cause))].sort().join(", ");
      const some = `${unevaluable.length} of ${count(cases, "case")} could not be evaluated (${causes})`;
      return `${nameOf(entry)} has no score, since ${some}: ${listSome(unevaluable.map((each) => each.case))}`;
    });
  const groups = groupBy(leftOut, ({ reason, assertion }) => `${reason} ${assertion === undefined}`);
  const omitted = [...groups.values()].map((some) => {
    const { reason, assertion } = some[0] as LeftOut;
    const names = some.map((each) => (assertion === undefined ? each.case : `${each.assertion} of ${each.case}`));
    return `Left out ${count(some.length, assertion === undefined ? "case" : "assertion")} (${REASONS[reason]}): ${listSome(names)}`;
  });
  const unpriced = entries.flatMap((entry) =>
    entry.unpriced ? [`${nameOf(entry)} has no cost: ${whyNoCost(entry)}`] : [],
  );
  return [...unscored, ...unpriced, ...omitted];
}

/** What is said once, below all rankings. */
export function footnotesOf({ refs = [], skipped, exitCode }: Comparison): string[] {
  const where = refs.length > 0 ? "check out its ref and " : "";
  const commits = refs.flatMap(({ ref, commit }) => (commit ? [`${ref} is ${commit.slice(0, 12)}`] : []));
  return [
    ...[...groupBy(skipped, ({ message }) => message)].map(
      ([message, some]) => `Not compared (${message}): ${listSome(some.map(({ suite }) => suite))}`,
    ),
    ...(commits.length > 0 ? [`Commits: ${commits.join(", ")}`] : []),
    LEGEND,
    ...(exitCode === 3 ? [`To see why a case could not be evaluated, ${where}run: replaygate run`] : []),
  ];
}
