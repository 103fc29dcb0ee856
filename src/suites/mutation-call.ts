// Runs Stryker on a pair, or takes its mutants from a report.
import { posix, resolve } from "node:path";
import type { Scope } from "../core/assertion.js";
import type { Call, Performed } from "../core/call.js";
import { isRecord } from "../core/json.js";
import { type MutationFacts, mutationFacts } from "../formats/stryker-report.js";
import { pathFrom } from "../host/disk.js";
import { type Mutated, type MutationJob, mutator } from "../tools/stryker.js";
import { STRYKER_CONFIG } from "../tools/stryker-config.js";
import { meetsPin } from "../tools/stryker-version.js";
import { differs, type PairSetup, toolCall } from "./tool-call.js";

export function mutationCall(setup: PairSetup, { ports, redactor }: Scope): Call<MutationFacts> {
  const { root, home } = setup.job;
  const {
    excludedMutations,
    config,
    report,
    stryker,
    concurrency,
    timeout: seconds = 3600,
  } = setup.suite.mutation || {};
  const usual = [...new Set([home, root])].map((folder) => posix.join(pathFrom(root, folder), STRYKER_CONFIG));
  const configGlobs = config === false || report !== undefined ? [] : config === undefined ? usual : [config];
  const tool = toolCall(setup, ports, { excludedMutations, config, report }, configGlobs);

  function jobOf(): MutationJob {
    const [found] = configGlobs.flatMap((glob) => ports.files.glob([glob]));
    const configFile = found === undefined ? undefined : resolve(root, found);
    const settings = { excludedMutations, stryker, configFile, concurrency, seconds };
    return { job: tool.job(), runner: tool.runner, settings, needed: tool.needed() };
  }

  const factsOf = ({ file, provenance }: Mutated): Performed<MutationFacts> => ({
    result: file ? mutationFacts(ports, file) : { mutants: [] },
    provenance,
  });
  const imported = (path: string, replaces: boolean): Performed<MutationFacts> =>
    factsOf(setup.reports.mutation(path, { job: setup.job, needed: tool.needed(), replaces }));
  const redact = (facts: MutationFacts): MutationFacts => ({
    ...facts,
    mutants: facts.mutants.map((each) => ({ ...each, replacement: redactor.text(each.replacement) })),
  });
  const statuses = ({ mutants }: MutationFacts): string[] => mutants.map(({ status }) => status);
  const call = { kind: "mutation", slot: "mutation", ...tool.identity, redact } as const;
  const isResult = (result: unknown): boolean => isRecord(result) && Array.isArray(result.mutants);

  if (report !== undefined) {
    return {
      ...call,
      isResult,
      outdated: async (result) =>
        differs(statuses(result), () => statuses(imported(report, true).result))
          ? `${report} has other figures`
          : undefined,
      perform: async (replaces) => imported(report, replaces),
    };
  }

  let inGroup: (() => Promise<Mutated>) | undefined;
  return {
    ...call,
    isResult,
    async outdated(_result, provenance = "") {
      const used = provenance.split(" ")[1] ?? "";
      return stryker === undefined || meetsPin(used, stryker)
        ? undefined
        : `it was made by Stryker ${used}, and the suite pins ${stryker}`;
    },
    queue: (lane) => (task) => {
      let job: MutationJob;
      try {
        job = jobOf();
      } catch {
        // It will fail again in `perform`, as this pair's own failure.
        return lane(task);
      }
      return setup.queue(lane, job, (mutate) => {
        inGroup = () => mutate(job);
        return task();
      });
    },
    async perform() {
      const alone = (job: MutationJob): Promise<Mutated> => mutator([job])(job);
      const mutated = await (inGroup?.() ?? alone(jobOf()));
      tool.checkUndisturbed();
      return factsOf(mutated);
    },
  };
}
