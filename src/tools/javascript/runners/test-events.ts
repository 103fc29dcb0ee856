// Runs mocha or jasmine with a reporter of ours. Their own share standard output with the tests.
import { rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { TestFacts } from "../../../assertions/pair/pair.js";
import { pathFrom, readJsonIfThere } from "../../../host/disk.js";
import type { Finished } from "../../../host/processes/process.js";
import type { Limits } from "../../job.js";
import { type RunJob, runTool } from "./runner.js";
import EVENTS from "./scripts/events.cjs?raw";
import { loadFailure } from "./test-results.js";

export const ENDED_EARLY = "the process ended before the last test";

export interface TestEvent {
  type: "load" | "pass" | "fail" | "pending" | "end";
  name: string;
  file?: string;
}

/** No events means that the reporter never started. */
export type Reported = Finished & { events: TestEvent[] | undefined };

export interface Reporting {
  name: string;
  /** The text of a CommonJS module, which reports through scripts/events.cjs. */
  reporter: string;
  /** The arguments for Node, given the reporter's path. */
  args(reporter: string): readonly string[];
}

export async function runReporting(
  job: RunJob,
  { name, reporter, args }: Reporting,
  limits: Limits,
): Promise<Reported> {
  const [module, eventFile] = [join(limits.scratch, "reporter.cjs"), join(limits.scratch, "events.json")];
  writeFileSync(join(limits.scratch, "events.cjs"), EVENTS);
  writeFileSync(module, reporter);
  rmSync(eventFile, { force: true });
  const finished = await runTool(job, { name, args: args(module), seconds: limits.seconds });
  return { ...finished, events: readJsonIfThere(eventFile) };
}

export function factsOfEvents({ events, log }: Reported, job: RunJob, scratch: string): TestFacts {
  const first = job.tests[0] as string;
  const failure = (name: string, file = first): { file: string; name: string } => ({
    file: pathFrom(job.root, resolve(job.home, file)),
    name,
  });
  if (!events) {
    // They load every file before they start a reporter.
    const thrown = /^.{0,30}?\b\w*Error\b.*/m.exec(log)?.[0] ?? log;
    return { passed: 0, skipped: 0, failures: [failure(loadFailure(thrown, job, scratch))] };
  }
  const those = (wanted: TestEvent["type"]): TestEvent[] => events.filter(({ type }) => type === wanted);
  const failures = those("fail").map(({ name, file }) => failure(name, file));
  if (those("end").length === 0) failures.push(failure(ENDED_EARLY));
  return { passed: those("pass").length, skipped: those("pending").length, failures };
}
