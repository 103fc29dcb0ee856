// Splits a run over machines, and puts its reports together again.

import type { Attachments } from "../attachment.js";
import { InputError } from "../basics/errors.js";
import type { Hasher } from "../basics/hash.js";
import { compareText, count, groupBy, listSome } from "../basics/text.js";
import { reject, type Validator } from "../basics/validate.js";
import { buildReport, type RunReport, type ShardOfRun } from "../report.js";
import { compareCases, compareKeys } from "../result.js";
import type { CaseKey } from "./case-file.js";

export type Shard = Pick<ShardOfRun, "index" | "count">;

export const shardValidator: Validator<Shard> = (value, where) => {
  const [, index = 0, total = 0] = (/^(\d{1,4})\/(\d{1,4})$/.exec(String(value)) ?? []).map(Number);
  if (typeof value === "string" && index >= 1 && index <= total) return { index, count: total };
  return reject(where, "must be I/N with I from 1 to N, as in 2/4.");
};

/** Assigns a case to a shard by a hash of its names alone, so that it stays there when other cases come and go. */
export function isInShard(ports: Hasher, shard: Shard, key: CaseKey): boolean {
  const hash = Number.parseInt(ports.sha256(JSON.stringify([key.suite, key.case])).slice(0, 8), 16);
  return hash % shard.count === shard.index - 1;
}

interface NamedReport {
  name: string;
  report: RunReport;
}

/** Throws unless the reports are all the shards of one run, each of them once. */
function checkWhole(parts: readonly NamedReport[]): void {
  const stray = parts.find(({ report }) => !report.shard);
  if (stray) throw new InputError(`${stray.name} is not a shard's report. Make each with: replaygate run --shard I/N`);
  const shards = parts.map(({ name, report }) => ({ name, ...(report.shard as ShardOfRun) }));
  const first = shards[0] as (typeof shards)[number];
  for (const { name, count: total, run } of shards) {
    if (total !== first.count)
      throw new InputError(`${name} is one of ${count(total, "shard")}, and ${first.name} one of ${first.count}.`);
    if (run !== first.run)
      throw new InputError(`${name} and ${first.name} are of different runs: their cases, baselines or flags differ.`);
  }
  const byIndex = groupBy(shards, ({ index }) => String(index));
  for (const [index, [one, other]] of byIndex) {
    if (other) throw new InputError(`${one?.name} and ${other.name} are both shard ${index}/${first.count}.`);
  }
  const all = Array.from({ length: first.count }, (_, index) => String(index + 1));
  const missing = all.filter((index) => !byIndex.has(index)).map((index) => `${index}/${first.count}`);
  if (missing.length > 0)
    throw new InputError(
      `there is no report of shard ${listSome(missing)}, so there is no verdict. See why it failed.`,
    );
}

const distinct = <T>(items: readonly T[]): T[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

/** Joins the reports of all shards into the report that a single run would have given. */
export function mergeShards(parts: readonly NamedReport[]): RunReport {
  checkWhole(parts);
  const reports = parts.map(({ report }) => report);
  const { policy, base, attachments } = reports[0] as RunReport;
  const all = <T>(part: (report: RunReport) => readonly T[] | undefined): T[] =>
    reports.flatMap((each) => part(each) ?? []);
  const attached = (): Attachments => ({
    ...(attachments?.sources && { sources: all((each) => each.attachments?.sources).sort(compareCases) }),
    ...(attachments?.outputs && { outputs: all((each) => each.attachments?.outputs).sort(compareCases) }),
  });
  return buildReport(
    {
      results: all((each) => each.results).sort(compareCases),
      diff: all((each) => each.diff).sort(compareCases),
      notes: distinct(all((each) => each.notes)),
      policy,
      suites: distinct(all((each) => each.suites)).sort((a, b) => compareText(a.name, b.name)),
      base: base && { ...base, weakenings: all((each) => each.base?.weakenings).sort(compareKeys) },
      usage: all((each) => each.usage).sort(compareCases),
      attachments: attachments && attached(),
    },
    {
      run: all((each) => each.shard?.pairings?.run).sort(compareCases),
      base: all((each) => each.shard?.pairings?.base).sort(compareCases),
    },
  );
}
