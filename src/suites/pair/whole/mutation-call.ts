// The mutation call of a pair. It runs a mutation tool, or imports the mutants from a report.

import { resolve } from "node:path";
import { isTestPath } from "../../../analysis/javascript/test-code.js";
import { shownSource, WITHHELD } from "../../../assertions/pair/survivor.js";
import type { Scope } from "../../../core/assertion.js";
import { CallError } from "../../../core/basics/errors.js";
import { hashValue } from "../../../core/basics/hash.js";
import { isRecord } from "../../../core/basics/json.js";
import type { Call, Freshness, Performed } from "../../../core/call.js";
import { type Mutant, type MutationFacts, mutationFacts } from "../../../formats/tool-reports/stryker-report.js";
import { pathFrom, readUserText } from "../../../host/disk.js";
import { MUTATION_SECONDS } from "../../../tools/mutation-keys.js";
import type { Mutated, Mutator } from "../../../tools/toolchain.js";
import { type Measurement, type PairSetup, prepareMeasurement, reportDiffers, type WholeCall } from "./measurement.js";

/** `tokens` is the mutant's place `at` as numbers of tokens, which a cosmetic edit leaves as they are. */
type RecordedMutant = Mutant & { tokens?: string | undefined };

interface RecordedMutation extends MutationFacts {
  mutants: RecordedMutant[];
  /** The hash of the source's exact text when this was recorded. */
  layout: string;
  /**
   * The hash of an imported report, and a hash of the test files whose text it leaves out. If the tests change and
   * the report does not, the report was not made again.
   */
  imported?: { report: string; tests: string };
}

/** The fields of the call that depend on where its mutants come from. */
type MutantSource = Pick<Call<RecordedMutation>, "perform"> & Pick<Freshness<RecordedMutation>, "outdated">;

/** Gives a function that finds a recorded mutant in today's source, which may have been reformatted since. */
function placesToday({ layout }: RecordedMutation, measurement: Measurement): (mutant: RecordedMutant) => string {
  const anchors = layout === measurement.layout ? undefined : measurement.anchors();
  return ({ at, tokens }) => (tokens && anchors ? anchors.toRange(tokens) : at);
}

export function wholeMutation(setup: PairSetup, { ports, redactor }: Scope): WholeCall<RecordedMutation> {
  const { excludedMutations, decorated, config, report, command, timeout } = setup.suite.mutation || {};
  const seconds = timeout ?? MUTATION_SECONDS;
  const mutator = setup.toolchain.mutator(setup.job, (): string[] => measurement.needed());
  const configGlobs = (report ?? command) === undefined ? mutator.configGlobs : [];
  const options = { excludedMutations, decorated, config, report, command };
  const measurement = prepareMeasurement(setup, ports, options, configGlobs);

  function toRecording({ file, provenance }: Mutated): Performed<RecordedMutation> {
    const anchors = measurement.anchors();
    const source = shownSource(file?.source ?? "", redactor.text);
    const mutants = (file ? mutationFacts(ports, file).mutants : []).map((each) => ({
      ...each,
      ...(source.isSecret(each.at) && { replacement: WITHHELD }),
      tokens: anchors?.ofRange(each.at),
    }));
    return { result: { mutants, layout: measurement.layout }, provenance };
  }

  function fromReport(path: string): MutantSource {
    const { job, reports, hashes } = setup;
    function perform(replaces: readonly string[] | undefined, earlier?: RecordedMutation): Performed<RecordedMutation> {
      const needed = measurement.needed();
      const mutated = reports.mutation(path, { job, needed, replaces }, setup.mayBeUnreported);
      const isTest = (file: string): boolean => job.tests.includes(file) || isTestPath(pathFrom(job.root, file));
      const testsNotInReport = needed
        .filter((file) => !mutated.held.includes(file) && isTest(file))
        .map((file) => pathFrom(job.root, file));
      const testHashes = testsNotInReport.map((file) => hashes.toLayout(file) ?? ports.files.hash(file));
      const tests = hashValue(ports, testHashes.sort());
      const imported = { report: reports.hashOf(path), tests };
      if (earlier?.imported?.report === imported.report && earlier.imported.tests !== tests) {
        const why = "is the same as at the last recording, although the tests have changed";
        throw new CallError(`${path} ${why}. Make the report again. If it comes out the same, add --force`, "stale");
      }
      const { result, provenance } = toRecording(mutated);
      return {
        result: { ...result, imported, ...(testsNotInReport.length === 0 && { holdsTests: true }) },
        provenance,
      };
    }
    const statuses = ({ mutants }: RecordedMutation): string[] => mutants.map(({ status }) => status);
    return {
      outdated: async (result) =>
        reportDiffers(statuses(result), () => statuses(perform([]).result)) ? `${path} has other figures` : undefined,
      perform: async ({ replaces, earlier }) => perform(replaces, earlier),
    };
  }

  function fromMutator(by: Omit<Mutator, "configGlobs">): MutantSource {
    return {
      outdated: async (_result, provenance = "") => by.outdated?.(provenance),
      async perform() {
        if (!by.mutate)
          throw new CallError("these tests cannot be run on mutants. Give mutation a command, or set it to false");
        return toRecording(await by.mutate());
      },
    };
  }

  function mutantSource(): MutantSource {
    if (command !== undefined)
      return fromMutator({
        mutate: () => setup.commands.mutation({ command, report, seconds }, setup.job, setup.mayBeUnreported),
      });
    return report === undefined ? fromMutator(mutator) : fromReport(report);
  }

  const { outdated, ...performing } = mutantSource();
  const call: Call<RecordedMutation> = {
    kind: "mutation",
    slot: "mutation",
    inputs: measurement.inputs,
    freshness: { ...measurement.freshness, outdated },
    stored: {
      isResult: (result) => isRecord(result) && Array.isArray(result.mutants),
      async clean(stored) {
        const source = shownSource(readUserText(resolve(setup.job.root, setup.job.source)), redactor.text);
        const placeToday = placesToday(stored, measurement);
        const mutants = stored.mutants.map((each) =>
          source.isSecret(placeToday(each)) ? { ...each, replacement: WITHHELD } : each,
        );
        return { result: { ...stored, mutants } };
      },
      redact: (facts) => ({
        ...facts,
        mutants: facts.mutants.map((each) => ({ ...each, replacement: redactor.text(each.replacement) })),
      }),
    },
    ...performing,
  };

  function forToday(result: RecordedMutation): RecordedMutation {
    const placeToday = placesToday(result, measurement);
    return { ...result, mutants: result.mutants.map((each) => ({ ...each, at: placeToday(each) })) };
  }
  return { call, forToday };
}
