// Sets a case's output beside an earlier one, as redacted text. Both are read as the assertions read them: after
// `parse`, as the answer of an SDK's result, and as the part that `at` names.
import type { Path } from "../../assertions/json-path.js";
import type { Assertion } from "../../assertions/output/output.js";
import type { ShownOutput, ShownPart, ShownText } from "../../core/attachment.js";
import { isRecord, ownValue } from "../../core/basics/json.js";
import { shorten } from "../../core/basics/text.js";
import type { Ports } from "../../core/ports.js";
import { parseCaseFile } from "../../core/store/case-file.js";
import { isIntact } from "../../core/store/recording.js";
import type { PlayedOutput, PlayedTrial } from "./played.js";
import { aimName, aimOf, type OutputView, redactedText, viewOutput } from "./view.js";

const LONGEST_OUTPUT = 100_000;
const LONGEST_INPUT = 2000;

/** A case's file of recordings as it once was. */
export interface EarlierFile {
  /** Names where it comes from, to follow the word "since". */
  since: string;
  path: string;
  text: string | undefined;
}

/** Gives the output that a file holds in a slot, with the hash of its whole recording. */
export function recordedIn(
  ports: Ports,
  { path, text }: Pick<EarlierFile, "path" | "text">,
  slot: string,
): { output: unknown; digest: string } | undefined {
  const recording = ownValue(parseCaseFile(text, path).slots, slot)?.recording;
  if (!isIntact(ports, slot, recording) || !isRecord(recording.result)) return undefined;
  const { output } = recording.result;
  return output === undefined ? undefined : { output, digest: recording.digest };
}

interface ComparedTrial {
  played: PlayedTrial;
  after: OutputView;
  before?: OutputView | undefined;
}

export interface Comparison {
  trials: ComparedTrial[];
  /** Where the earlier outputs come from. It is absent where none was found. */
  since?: string | undefined;
  isChanged: boolean;
}

const differs = ({ before, after }: ComparedTrial): boolean => before !== undefined && before() !== after();

/**
 * Compares each trial with the same trial in the first of the files that has another output. Where none has, it gives
 * the first that has an output at all. A file is read only once those before it have shown no change.
 */
export async function compareOutputs(
  ports: Ports,
  { plan, trials }: PlayedOutput,
  files: readonly (() => EarlierFile)[],
): Promise<Comparison> {
  const view = (played: PlayedTrial, output: unknown): Promise<OutputView> => viewOutput(output, played, plan.redactor);
  const today = await Promise.all(trials.map(async (played) => ({ played, after: await view(played, played.value) })));
  let unchanged: Comparison | undefined;
  for (const read of files) {
    const file = read();
    const compared = await Promise.all(
      today.map(async (each): Promise<ComparedTrial> => {
        const found = recordedIn(ports, file, each.played.slot);
        return { ...each, before: found && (await view(each.played, found.output)) };
      }),
    );
    if (compared.some(differs)) return { trials: compared, since: file.since, isChanged: true };
    if (compared.some(({ before }) => before)) unchanged ??= { trials: compared, since: file.since, isChanged: false };
  }
  return unchanged ?? { trials: today, isChanged: false };
}

function textsOf({ played, before, after }: ComparedTrial, hasTrials: boolean, aim?: readonly Path[]): ShownText {
  const [was, is] = [before?.(aim), after(aim)];
  return {
    ...(hasTrials && { trial: played.trial + 1 }),
    ...(was !== undefined && { before: shorten(was, LONGEST_OUTPUT) }),
    ...(is !== undefined && { after: shorten(is, LONGEST_OUTPUT) }),
  };
}

/** An assertion that needs its evidence shown, by its place among the case's results, with the trials to show. */
export interface Trouble {
  index: number;
  trials: readonly PlayedTrial[];
}

/** Gives what a report shows of a case. An assertion gets a part of its own where it read something else than that. */
export function shownOutput(
  { plan, at, assertions, results }: PlayedOutput,
  { trials, since }: Comparison,
  troubles: readonly Trouble[] = [],
): ShownOutput {
  const comparedOf = (played: PlayedTrial | undefined) => trials.find((each) => each.played === played);
  const main = comparedOf(troubles[0]?.trials[0]) ?? trials.find(differs) ?? (trials[0] as ComparedTrial);
  const hasTrials = results.some((result) => result.trials);
  const parts = troubles.flatMap(({ index, trials: own }): ShownPart[] => {
    const paths = aimOf(assertions[index] as Assertion);
    if (paths.length === 0 && own.every((played) => played === main.played)) return [];
    return own.map((played) => {
      const compared = comparedOf(played) as ComparedTrial;
      // Where the part is missing, the whole output shows what is there in its place.
      const aim = compared.after(paths) === undefined ? [] : paths;
      return {
        assertion: results[index]?.assertion as string,
        ...(aim.length > 0 && { at: plan.redactor.text(aimName(aim)) }),
        ...textsOf(compared, hasTrials, aim),
      };
    });
  });
  const { input } = main.played;
  return {
    ...at,
    ...(input !== undefined && { input: shorten(redactedText(input, plan.redactor), LONGEST_INPUT) }),
    ...(since !== undefined && { since }),
    ...textsOf(main, hasTrials),
    ...(parts.length > 0 && { parts }),
  };
}
