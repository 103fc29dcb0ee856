// All that the project's test suites hold against one source or test file.

import { resolve } from "node:path";
import { nearest } from "../../core/basics/text.js";
import { reject } from "../../core/basics/validate.js";
import type { Plan } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { compareCases } from "../../core/result.js";
import { lacksRecording } from "../../core/verdict.js";
import { pathFrom } from "../../host/disk.js";
import { openCases, playPlans } from "../../project/engine.js";
import { openProject } from "../../project/open.js";
import { hasSort } from "../../suites/sorts.js";
import { ABOUT_ADVICE, briefFinding, briefResult } from "../brief.js";
import type { JobContext } from "./job.js";

const PAGE = 25;

/** Gives the plans with only the pairs that have this file. The name is only compared, and never opened. */
async function pairsWith(file: string, plans: readonly Plan[], ports: Ports): Promise<Plan[]> {
  const known: string[] = [];
  const narrowed: Plan[] = [];
  for (const plan of plans.filter((each) => hasSort(each, "test"))) {
    for (const { planned, gathered } of await openCases(plan, ports)) {
      const { source, tests } = gathered.evidence;
      known.push(source, ...tests);
      if (source === file || tests.includes(file)) narrowed.push({ ...plan, cases: [planned] });
    }
  }
  if (narrowed.length > 0) return narrowed;
  const near = known.find((path) => path.endsWith(`/${file}`)) ?? nearest(file, known.slice(0, 2000));
  const advice = near ? `Did you mean "${near}"?` : "Paths start at the project's root.";
  return reject("file", `is in no pair of a test suite, so nothing is known about it. ${advice}`);
}

export async function listFindings(
  { file: given, offset = 0 }: { file: string; offset?: number | undefined },
  { settings, host, calling }: JobContext,
): Promise<object> {
  const { root, ports, suites } = await openProject(settings.path, calling, { mayMerge: false, ...host });
  const file = pathFrom(root, resolve(root, given.replaceAll("\\", "/")));
  const plans = suites.map(({ plan }) => plan);
  const runs = await playPlans(await pairsWith(file, plans, ports), ports, { mode: "replay" });
  const results = runs.sort(compareCases).flatMap((run) => run.results);
  const findings = results.flatMap(({ assertion, findings = [] }) =>
    findings.map((finding) => ({ assertion, ...briefFinding(finding) })),
  );
  if (offset > 0 && offset >= findings.length) reject("offset", `is past the end: there are ${findings.length}.`);
  const telling = results.filter(
    ({ status, kind, score, caveat }) => status !== "pass" || caveat || (kind === "exact" && score !== undefined),
  );
  const end = offset + PAGE;
  const steps = [
    results.some(lacksRecording)
      ? "The list is not complete: a recording is missing or stale. Call record_stale, then this again."
      : results.some(({ status }) => status === "unevaluable") && "The list is not complete: see what is unevaluable.",
    end < findings.length && `For more, call this with offset ${end}.`,
    findings.length > 0 && "Change the tests and not the source: a survivor needs a test that fails under its diff.",
    findings.length === 0 && results.some(({ status }) => status === "fail") && "Mend the criteria that fail.",
    results.some(({ findings = [] }) => findings.some(({ advisory }) => advisory)) && ABOUT_ADVICE,
  ];
  return {
    file,
    criteria: offset === 0 ? telling.map((result) => ({ case: result.case, ...briefResult(result) })) : undefined,
    total: findings.length,
    findings: findings.slice(offset, end),
    next: steps.filter(Boolean).join(" ") || "Nothing to do.",
  };
}
