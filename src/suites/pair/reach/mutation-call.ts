// The mutation call of a source. It tries only the mutants that the stored pieces leave open.
import { outlineOf } from "../../../analysis/languages.js";
import type { SourceMutants } from "../../../assertions/pair/pair.js";
import { shownSource, WITHHELD } from "../../../assertions/pair/survivor.js";
import { shortHash } from "../../../core/basics/hash.js";
import { memoize, once } from "../../../core/basics/memo.js";
import { count, groupBy } from "../../../core/basics/text.js";
import type { Performed } from "../../../core/call.js";
import { describeError } from "../../../core/redaction/describe-error.js";
import { isUnevaluable, type Unevaluable } from "../../../core/verdict.js";
import type { MutationFacts } from "../../../formats/tool-reports/stryker-report.js";
import type { ToolOptions } from "../../../tools/job.js";
import type { Unit } from "./code.js";
import { ANYWHERE } from "./dependencies.js";
import {
  inSourceOrder,
  type Knowledge,
  type KnownUnit,
  listKey,
  listName,
  type MutationPieces,
  mutatedFunctions,
  readPieces,
  unsteadyTests,
  writePieces,
} from "./mutant-pieces.js";
import { inStoredOrder } from "./setup.js";
import { spanAt, withReplacement } from "./stored-mutants.js";
import { asListed, countOpen, isOpen, setList, type Trying, tryOpenMutants } from "./try-mutants.js";

export interface MutatedSource extends Trying {
  textSince: ToolOptions["textSince"];
  /** Says whether the baseline lets a function's mutants wait. */
  mayDefer(unit: Unit): boolean;
  /** Gives a recording of the source as a whole that still holds, with the one test file that it was made with. */
  wholeRecording(): Promise<(Performed<MutationFacts> & { test: string }) | undefined>;
}

/** These runners of Stryker run a whole test file on each mutant, so no kill of theirs depends on the order of tests. */
const RAN_WHOLE_FILES = /^stryker \S+ (?:tap|command)$/;

/** Takes over the detected mutants from a recording of the whole source, so that they need not be tried again. */
async function takeOver(source: MutatedSource, { units }: Knowledge): Promise<void> {
  const { file } = source;
  const whole = await source.wholeRecording();
  if (!whole?.provenance || !RAN_WHOLE_FILES.test(whole.provenance)) return;
  const byUnit = groupBy(whole.result.mutants, ({ at }) => file.unitAround(spanAt(file, at)).name);
  for (const known of units) {
    const mutants = byUnit.get(known.unit.name) ?? [];
    const listed = mutants.map((mutant) => asListed(mutant));
    setList(source, known, listed, whole.provenance);
    const test = known.tests.find(({ path }) => path === whole.test);
    for (const [index, { status }] of mutants.entries())
      if (test && status === "detected") known.mutants[index]?.outcomes.set(test, { outcome: "D", detour: ANYWHERE });
  }
}

/** Gives the hashes of the source's functions at the ref of `--since`, where that flag is given. */
function codesSince({ ports, file, textSince }: MutatedSource): Set<string> | undefined {
  const text = textSince?.(file.path);
  const outline = text === undefined ? undefined : outlineOf(text, file.path);
  return (
    textSince && new Set(outline && [outline.topLevel, ...outline.functions].map((unit) => shortHash(ports, unit.text)))
  );
}

/**
 * Leaves for later the functions that were never measured, and that are the same as at the ref of `--since`. The gate
 * needs those that earlier changes brought since the baseline, whose authors may have committed no recording.
 */
function defer(source: MutatedSource, { units }: Knowledge, earlier: MutationPieces, codes: ReadonlySet<string>): void {
  const measured = new Set(earlier.flatMap(({ name, facts }) => ("mutants" in facts ? [name] : [])));
  for (const known of units) {
    if (known.list || !codes.has(known.unit.code) || measured.has(listName(known.unit))) continue;
    if (source.mayDefer(known.unit)) known.list = { of: listKey(source, known.unit) };
  }
}

const countMutants = ({ units }: Knowledge): number =>
  units.reduce((sum, known) => sum + (known.list ? known.mutants.length : countOpen(known)), 0);

export async function playMutation(source: MutatedSource): Promise<Performed<SourceMutants> | Unevaluable> {
  const { file, tests, scope, runs, launch } = source;
  const { ports, redactor } = scope;
  const knownFrom = memoize((pieces: MutationPieces) => readPieces(source, pieces));
  const toolsOf = ({ units }: Knowledge): string[] =>
    [...new Set(units.flatMap(({ list }) => list?.tool ?? []))].sort();
  const whyOutdated = (tool: string | undefined): string | undefined => tool && launch.byFunction.outdated(tool);
  const unchanged = once(() => codesSince(source));
  /** Says whether a function that was left for later must be measured now. */
  const isDue = ({ unit, list }: KnownUnit, isOnlyStale = false): boolean =>
    list !== undefined && !list.mutants && !((unchanged()?.has(unit.code) ?? isOnlyStale) && source.mayDefer(unit));
  runs.visit(file.path);

  const outcome = await scope.play<MutationPieces>({
    kind: "mutation",
    slot: "mutation",
    // Only a stored failure is compared with these.
    inputs: { source: file.wholeHash(), settings: source.settings, tests: String(tests.loaders.length) },
    freshness: {
      changed(pieces) {
        const knowledge = knownFrom(pieces);
        if (!knowledge.units.some(isOpen)) return undefined;
        const open = knowledge.units.reduce((sum, known) => sum + countOpen(known), 0);
        const about = knowledge.units.some(({ list }) => !list) ? "about " : "";
        return `${file.path} or its tests changed, which affects ${about}${open} of ${count(countMutants(knowledge), "mutant")}`;
      },
      async outdated(pieces, _provenance, isOnlyStale) {
        const knowledge = knownFrom(pieces);
        const fillsIn = knowledge.units.some((known) => isDue(known, isOnlyStale));
        return (
          toolsOf(knowledge).map(whyOutdated).find(Boolean) ?? (fillsIn ? "some of it is not measured yet" : undefined)
        );
      },
      files: () => [file.path, ...tests.loaders.map(({ path }) => path)],
      rewrites: () => true,
    },
    stored: {
      isInPieces: true,
      isResult: Array.isArray,
      async clean(pieces) {
        const knowledge = knownFrom(pieces);
        const { isSecret } = shownSource(file.text, redactor.text);
        const units = knowledge.units.map((known) => {
          const mutants = known.list?.mutants?.map((line, index) =>
            isSecret(known.mutants[index]?.at ?? "") ? withReplacement(line, () => WITHHELD) : line,
          );
          return { ...known, list: known.list && { ...known.list, mutants } };
        });
        return { result: inStoredOrder(writePieces(source, { ...knowledge, units })) };
      },
      redact: (pieces) =>
        pieces.map(({ name, facts }) => ({
          name,
          facts:
            "tried" in facts
              ? { ...facts, unsteady: facts.unsteady?.map((test) => describeError(test, ports, redactor)) }
              : { ...facts, mutants: facts.mutants?.map((line) => withReplacement(line, redactor.text)) },
        })),
    },
    queue: runs.queue,
    async perform({ earlier, isOnlyStale }) {
      const usable = (earlier ?? []).filter(({ facts }) => "tried" in facts || !whyOutdated(facts.tool));
      const knowledge = readPieces(source, usable);
      for (const known of knowledge.units) if (isDue(known, isOnlyStale)) known.list = undefined;
      if (!earlier) await takeOver(source, knowledge);
      defer(source, knowledge, earlier ?? [], unchanged() ?? new Set());
      const tried = await tryOpenMutants(source, knowledge);
      const summary = `${tried} of ${count(countMutants(knowledge), "mutant")} tried`;
      return { result: writePieces(source, knowledge), summary };
    },
  });
  if (isUnevaluable(outcome)) return outcome;
  const knowledge = knownFrom(outcome.result);
  const [functions, unsteady] = [mutatedFunctions(knowledge), unsteadyTests(knowledge)];
  return {
    result: { mutants: inSourceOrder(functions), functions, ...(unsteady.length > 0 && { unsteady }) },
    provenance: toolsOf(knowledge).join(", "),
  };
}
