export interface TapResults {
  passed: number;
  skipped: number;
  /** Names. */
  failed: string[];
}

export interface TapTest {
  name: string;
  status: "passed" | "failed" | "skipped";
}

/** Gives the tests in a log of the Test Anything Protocol. A log with no plan is not one. */
export function tapTests(log: string): TapTest[] | undefined {
  if (!/^1\.\.\d+/m.test(log)) return undefined;
  return Array.from(log.matchAll(/^(not )?ok\b(?: \d+)?(?: -)?(.*)/gm), ([, not, rest = ""]) => ({
    name: rest.replace(/ # time=.*/, "").trim(),
    status: /# (?:skip|todo)/i.test(rest) ? "skipped" : not ? "failed" : "passed",
  }));
}

/** Counts those tests, and names the ones that failed. */
export function readTap(log: string): TapResults | undefined {
  const tests = tapTests(log);
  if (!tests) return undefined;
  const those = (wanted: TapTest["status"]): string[] =>
    tests.filter(({ status }) => status === wanted).map(({ name }) => name);
  return { passed: those("passed").length, skipped: those("skipped").length, failed: those("failed") };
}
