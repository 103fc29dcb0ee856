/**
 * The JavaScript runners, in the order in which a project is checked for them. The names stand apart from the table in
 * `runners.ts` so that `--help` and the public types need no code of a runner.
 */
export const JAVASCRIPT_RUNNERS = ["vitest", "jest", "mocha", "jasmine", "node"] as const;
