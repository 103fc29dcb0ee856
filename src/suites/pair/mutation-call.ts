// Mutates a pair, or takes its mutants from a report.

import { resolve } from "node:path";
import { isTestPath } from "../../analysis/javascript/imports.js";
import { shownSource, WITHHELD } from "../../assertions/pair/survivor.js";
import type { Scope } from "../../core/assertion.js";
import { CallError } from "../../core/basics/errors.js";
import { hashValue } from "../../core/basics/hash.js";
import { isRecord } from "../../core/basics/json.js";
import type { Call, Freshness, Performed } from "../../core/call.js";
import { isUnevaluable, type Unevaluable } from "../../core/verdict.js";
import { type Mutant, type MutationFacts, mutationFacts } from "../../formats/tool-reports/stryker-report.js";
import { pathFrom, readUserText } from "../../host/disk.js";
import type { Mutated, Mutator } from "../../tools/language.js";
import { differs, type PairSetup, type ToolCall, toolCall } from "./measurement.js";

interface Recorded extends MutationFacts {
  /** `tokens` is the anchor of `at`. */
  mutants: (Mutant & { tokens?: string | undefined })[];
  layout: string;
  /** The hashes of an imported report, and of the test code whose text it does not hold. */
  imported?: { report: string; tests: string };
}

type Doing = Pick<Call<Recorded>, "queue" | "perform"> & Pick<Freshness<Recorded>, "outdated">;

export async function playMutation(setup: PairSetup, scope: Scope): Promise<Performed<MutationFacts> | Unevaluable> {
  const { call, tool } = mutationCall(setup, scope);
  const played = await scope.play(call);
  if (isUnevaluable(played) || played.result.layout === tool.layout) return played;
  const anchors = tool.anchors();
  const mutants = played.result.mutants.map((each) =>
    each.tokens && anchors ? { ...each, at: anchors.toRange(each.tokens) } : each,
  );
  return { ...played, result: { ...played.result, mutants } };
}

function mutationCall(setup: PairSetup, { ports, redactor }: Scope): { call: Call<Recorded>; tool: ToolCall } {
  const { excludedMutations, decorated, config, report, command, timeout: seconds = 3600 } = setup.suite.mutation || {};
  const mutator = setup.toolchain.mutator(setup.job, (): string[] => tool.needed());
  const configGlobs = (report ?? command) === undefined ? mutator.configGlobs : [];
  const tool = toolCall(setup, ports, { excludedMutations, decorated, config, report, command }, configGlobs);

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
    const { job, reports, hashes } = setup;
    function perform(replaces: readonly string[] | undefined, earlier?: Recorded): Performed<Recorded> {
      const needed = tool.needed();
      const mutated = reports.mutation(path, { job, needed, replaces });
      const unheld = needed
        .filter(
          (file) => !mutated.held.includes(file) && (job.tests.includes(file) || isTestPath(pathFrom(job.root, file))),
        )
        .map((file) => pathFrom(job.root, file));
      const tests = hashValue(ports, unheld.map((file) => hashes.toLayout(file) ?? ports.files.hash(file)).sort());
      const imported = { report: reports.hashOf(path), tests };
      if (earlier?.imported?.report === imported.report && earlier.imported.tests !== tests) {
        const why = "is the same as at the last recording, although the tests have changed";
        throw new CallError(`${path} ${why}. Make the report again. If it comes out the same, add --force`, "stale");
      }
      const { result, provenance } = factsOf(mutated);
      return { result: { ...result, imported, ...(unheld.length === 0 && { holdsTests: true }) }, provenance };
    }
    const statuses = ({ mutants }: Recorded): string[] => mutants.map(({ status }) => status);
    return {
      outdated: async (result) =>
        differs(statuses(result), () => statuses(perform([]).result)) ? `${path} has other figures` : undefined,
      perform: async ({ replaces, earlier }) => perform(replaces, earlier),
    };
  }

  function running(by: Omit<Mutator, "configGlobs">): Doing {
    return {
      outdated: async (_result, provenance = "") => by.outdated?.(provenance),
      ...(by.queue && { queue: by.queue }),
      perform: async () => factsOf(await by.mutate()),
    };
  }

  function doing(): Doing {
    if (command !== undefined)
      return running({ mutate: () => setup.commands.mutation({ command, report, seconds }, setup.job) });
    return report === undefined ? running(mutator) : importing(report);
  }

  const { outdated, ...performing } = doing();
  const call: Call<Recorded> = {
    kind: "mutation",
    slot: "mutation",
    inputs: tool.inputs,
    freshness: { ...tool.freshness, outdated },
    stored: {
      isResult: (result) => isRecord(result) && Array.isArray(result.mutants),
      async clean(stored) {
        const source = shownSource(readUserText(resolve(setup.job.root, setup.job.source)), redactor.text);
        const anchors = stored.layout === tool.layout ? undefined : tool.anchors();
        const mutants = stored.mutants.map((each) => {
          const at = each.tokens && anchors ? anchors.toRange(each.tokens) : each.at;
          return source.isSecret(at) ? { ...each, replacement: WITHHELD } : each;
        });
        return { result: { ...stored, mutants } };
      },
      redact: (facts) => ({
        ...facts,
        mutants: facts.mutants.map((each) => ({ ...each, replacement: redactor.text(each.replacement) })),
      }),
    },
    ...performing,
  };
  return { call, tool };
}
