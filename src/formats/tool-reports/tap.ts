export interface TapResults {
  passed: number;
  skipped: number;
  /** Names. */
  failed: string[];
}

/** The tests in a log of the Test Anything Protocol. A log with no plan is not one. */
export function readTap(log: string): TapResults | undefined {
  if (!/^1\.\.\d+/m.test(log)) return undefined;
  const results: TapResults = { passed: 0, skipped: 0, failed: [] };
  for (const [, not, rest = ""] of log.matchAll(/^(not )?ok\b(?: \d+)?(?: -)?(.*)/gm)) {
    if (/# (?:skip|todo)/i.test(rest)) results.skipped++;
    else if (not) results.failed.push(rest.replace(/ # time=.*/, "").trim());
    else results.passed++;
  }
  return results;
}
