// Runs Stryker on a pair, or takes its mutants from a report.
import { posix, resolve } from "node:path";
import { shownSource, WITHHELD } from "../assertions/survivor.js";
import type { Scope } from "../core/assertion.js";
import type { Call, Performed } from "../core/call.js";
import { isRecord } from "../core/json.js";
import { isUnevaluable, type Unevaluable } from "../core/verdict.js";
import { type Mutant, type MutationFacts, mutationFacts } from "../formats/stryker-report.js";
import { pathFrom } from "../host/disk.js";
import { type Mutated, type MutationJob, mutator } from "../tools/stryker.js";
import { STRYKER_CONFIG } from "../tools/stryker-config.js";
import { meetsPin } from "../tools/stryker-version.js";
import { differs, type PairSetup, type ToolCall, toolCall } from "./tool-call.js";

interface Recorded {
  /** `tokens` is the anchor of `at`. */
  mutants: (Mutant & { tokens?: string | undefined })[];
  layout?: string;
}

type Doing = Pick<Call<Recorded>, "outdated" | "queue" | "perform">;

export async function playMutation(setup: PairSetup, scope: Scope): Promise<Performed<MutationFacts> | Unevaluable> {
  const { call, tool } = mutationCall(setup, scope);
  const played = await scope.play(call);
  if (isUnevaluable(played) || played.result.layout === undefined || played.result.layout === tool.layout)
    return played;
  const anchors = tool.anchors();
  const mutants = played.result.mutants.map((each) =>
    each.tokens && anchors ? { ...each, at: anchors.toRange(each.tokens) } : each,
  );
  return { ...played, result: { mutants } };
}

function mutationCall(setup: PairSetup, { ports, redactor }: Scope): { call: Call<Recorded>; tool: ToolCall } {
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

  function factsOf({ file, provenance }: Mutated): Performed<Recorded> {
    const anchors = tool.anchors();
    const source = shownSource(file?.source ?? "", redactor.text);
    const mutants = (file ? mutationFacts(ports, file).mutants : []).map((each) => ({
      ...each,
      ...(source.isSecret(each.at) && { replacement: WITHHELD }),
      tokens: anchors?.ofRange(each.at),
    }));
    return { result: { mutants, layout: tool.layout }, provenance };
  }

  function importing(path: string): Doing {
    const perform = (replaces: readonly string[] | undefined): Performed<Recorded> =>
      factsOf(setup.reports.mutation(path, { job: setup.job, needed: tool.needed(), replaces }));
    const statuses = ({ mutants }: Recorded): string[] => mutants.map(({ status }) => status);
    return {
      outdated: async (result) =>
        differs(statuses(result), () => statuses(perform([]).result)) ? `${path} has other figures` : undefined,
      perform: async (replaces) => perform(replaces),
    };
  }

  function running(): Doing {
    const alone = (job: MutationJob): Promise<Mutated> => mutator([job])(job);
    let mutate = (): Promise<Mutated> => alone(jobOf());
    return {
      async outdated({ layout }, provenance = "") {
        // Recordings with no layout never traced it.
        if (layout === undefined && jobOf().settings.configFile) return "it was made without Stryker's configuration";
        const used = provenance.split(" ")[1] ?? "";
        if (stryker === undefined || meetsPin(used, stryker)) return undefined;
        return `it was made by Stryker ${used}, and the suite pins ${stryker}`;
      },
      queue: (lane) => (task) => {
        let job: MutationJob;
        try {
          job = jobOf();
        } catch {
          // It will fail again in `perform`, as this pair's own failure.
          return lane(task);
        }
        return setup.queue(lane, job, (inGroup) => {
          mutate = () => inGroup(job);
          return task();
        });
      },
      async perform() {
        const mutated = await mutate();
        tool.checkUndisturbed();
        return factsOf(mutated);
      },
    };
  }

  const call: Call<Recorded> = {
    kind: "mutation",
    slot: "mutation",
    ...tool.staleness,
    isResult: (result) => isRecord(result) && Array.isArray(result.mutants),
    redact: (facts) => ({
      ...facts,
      mutants: facts.mutants.map((each) => ({ ...each, replacement: redactor.text(each.replacement) })),
    }),
    ...(report === undefined ? running() : importing(report)),
  };
  return { call, tool };
}
