// Asks the mutation tool for what is still open about a source's mutants, and adds its answers to what is known.
import { resolve } from "node:path";
import { shownSource, WITHHELD } from "../../../assertions/pair/survivor.js";
import type { Scope } from "../../../core/assertion.js";
import { CallError } from "../../../core/basics/errors.js";
import { groupBy, normalizeLineEnds } from "../../../core/basics/text.js";
import { type Mutant, mutationFacts } from "../../../formats/tool-reports/stryker-report.js";
import { mutantKey, type Region, type TriedMutant } from "../../../tools/function-tools.js";
import type { Watch } from "./detours.js";
import {
  type Knowledge,
  type KnownMutant,
  type KnownUnit,
  lettersKey,
  listKey,
  type Outcome,
  openTests,
  type SourceToMutate,
} from "./mutant-pieces.js";
import { estimatedMutants, type MutationRuns } from "./mutation-runs.js";
import type { RanTest } from "./reach-call.js";
import type { Launch } from "./setup.js";
import { type ListedMutant, mutantLine, readMutantLine, spanAt } from "./stored-mutants.js";

export interface Trying extends SourceToMutate {
  root: string;
  scope: Scope;
  runs: MutationRuns;
  /** It lists the mutants of a source that no test loads. */
  launch: Launch;
}

const keyOf = ({ at, mutator, replacement }: ListedMutant): string => mutantKey(at, mutator, replacement);

/** Counts the mutants that are open. For a function with no list, that is an estimate. */
export function countOpen({ unit, list, mutants, tests }: KnownUnit): number {
  return list ? mutants.filter((mutant) => openTests(mutant, tests).length > 0).length : estimatedMutants(unit);
}

export const isOpen = (known: KnownUnit): boolean => !known.list || countOpen(known) > 0;

export function asListed({ id, status, ...rest }: Mutant, isCompiled = true): ListedMutant {
  const untried = status === "ignored" ? status : isCompiled ? undefined : "invalid";
  return { ...rest, id: id.replace(/\/\d+~/, "/*~"), untried };
}

/** Gives a unit this list of mutants. What was known about them stays if the list has the same mutants as before. */
export function setList(source: Trying, known: KnownUnit, listed: readonly ListedMutant[], tool: string): void {
  const { ports, file, scope } = source;
  const { isSecret } = shownSource(file.text, scope.redactor.text);
  const lines = listed.map((each) =>
    mutantLine(file, known.unit, isSecret(each.at) ? { ...each, replacement: WITHHELD } : each),
  );
  const list = { of: listKey(source, known.unit), tool: lines.length > 0 ? tool : undefined, mutants: lines };
  const before = known.list;
  if (before?.mutants && before.tool === list.tool && lettersKey(ports, before) === lettersKey(ports, list)) return;
  known.list = list;
  known.mutants = lines.map((line) => ({ ...readMutantLine(file, known.unit, line), outcomes: new Map() }));
}

/** Gives the tool's mutants in the order of the source, with their ids. */
function identified(
  { ports, file }: Trying,
  tried: readonly TriedMutant[],
): { listed: ListedMutant; tried: TriedMutant }[] {
  // The tools check their time-outs themselves, and these may well be all the mutants of a small function.
  const mutants = tried.map((each) => (each.status === "Timeout" ? { ...each, status: "Killed" } : each));
  const byKey = groupBy(tried, ({ location: { start, end }, mutatorName, replacement = "" }) =>
    mutantKey(`${start.line}:${start.column}-${end.line}:${end.column}`, mutatorName, normalizeLineEnds(replacement)),
  );
  return mutationFacts(ports, { source: file.text, mutants }).mutants.map((mutant) => {
    const own = byKey.get(keyOf(mutant))?.shift() as TriedMutant;
    return { listed: asListed(mutant, own.status !== "CompileError"), tried: own };
  });
}

function addOutcomes(
  root: string,
  { detourOf }: Pick<Watch, "detourOf">,
  mutant: KnownMutant,
  tried: TriedMutant,
  asked: readonly RanTest[],
): void {
  const isAmong = (files: readonly (string | undefined)[], test: RanTest): boolean =>
    files.includes(resolve(root, test.path));
  const [first] = asked;
  if (!first || mutant.untried) return;
  if (tried.status === "Survived" || tried.status === "NoCoverage") {
    const hasRun = (test: RanTest): boolean =>
      tried.status === "Survived" && (!tried.executedBy || isAmong(tried.executedBy, test));
    for (const test of asked)
      mutant.outcomes.set(test, hasRun(test) ? { outcome: "S", detour: detourOf(tried, test) } : { outcome: "N" });
    return;
  }
  const outcome: Outcome = tried.status === "RuntimeError" ? "X" : "D";
  const decider = asked.find((test) => isAmong([tried.detectedBy], test));
  // A detection must name its test, or it would outlive the test that it rests on.
  if (!decider && outcome === "D")
    throw new CallError("the mutation tool did not say which test detected a mutant", "malformed");
  mutant.outcomes.set(decider ?? first, { outcome, detour: detourOf(tried, decider ?? first) });
}

/** Tries the open mutants on the test files of one launch, and gives the number that met a test. */
async function tryOnce(source: Trying, knowledge: Knowledge): Promise<number> {
  const { root, file, runs } = source;
  const open = knowledge.units.filter(isOpen);
  const openFor = ({ list, mutants, tests }: KnownUnit): RanTest[] =>
    list ? mutants.flatMap((mutant) => openTests(mutant, tests)) : tests;
  const launch = open.flatMap(openFor)[0]?.launch ?? source.tests.loaders[0]?.launch ?? source.launch;
  const here = (tests: readonly RanTest[]): RanTest[] => tests.filter((test) => test.launch === launch);
  const absolute = (tests: readonly RanTest[]): string[] => tests.map(({ path }) => resolve(root, path));
  const plans = new Map(
    open.map((known) => {
      const only = new Map(known.mutants.map((mutant) => [keyOf(mutant), here(openTests(mutant, known.tests))]));
      // A withheld replacement matches no mutant, and neither may one that has changed its layout. Those get `tests`.
      const tests = here(known.tests.filter((test) => openFor(known).includes(test)));
      return [known, { tests, only }];
    }),
  );
  const regions = knowledge.units.map((known): Region => {
    const [range, plan] = [file.rangeOf(known.unit.span), plans.get(known)];
    if (!plan) return { range };
    const only = Object.fromEntries([...plan.only].map(([key, tests]) => [key, absolute(tests)]));
    return { range, tests: absolute(plan.tests), only };
  });
  const request = { source: resolve(root, file.path), regions };
  const tests = [...new Set([...plans.values()].flatMap((plan) => plan.tests))];
  const size = open.reduce((sum, known) => sum + countOpen(known), 0);
  const answer = await runs.submit({ source: file.path, launch, request, tests, size });
  const tried = answer.mutants.get(request.source) ?? new CallError(`the mutation tool did not report on ${file.path}`);
  if (!Array.isArray(tried)) throw tried;

  const byUnit = groupBy(identified(source, tried), ({ listed }) => file.unitAround(spanAt(file, listed.at)).name);
  let met = 0;
  for (const [known, plan] of plans) {
    const found = byUnit.get(known.unit.name) ?? [];
    setList(
      source,
      known,
      found.map(({ listed }) => listed),
      answer.provenance,
    );
    for (const [index, { listed, tried: each }] of found.entries()) {
      const asked = plan.only.get(keyOf(listed)) ?? plan.tests;
      addOutcomes(root, answer, known.mutants[index] as KnownMutant, each, asked);
      if (asked.length > 0 && !listed.untried) met++;
    }
  }
  for (const test of tests) {
    const names = [...(knowledge.unsteady.get(test) ?? []), ...(answer.unsteady.get(resolve(root, test.path)) ?? [])];
    if (names.length > 0) knowledge.unsteady.set(test, [...new Set(names)].sort());
  }
  return met;
}

/** Tries mutants until none is open, and gives the number of those tried. Each runner of the tests takes a round. */
export async function tryOpenMutants(source: Trying, knowledge: Knowledge): Promise<number> {
  const launches = new Set(source.tests.loaders.map(({ launch }) => launch));
  let tried = 0;
  // One more round is needed where another version of the tool lists other mutants than those that were stored.
  for (let round = 0; knowledge.units.some(isOpen); round++) {
    if (round > 2 * launches.size + 1)
      throw new CallError("the mutation tool lists other mutants each time", "malformed");
    tried = Math.max(tried, await tryOnce(source, knowledge));
  }
  return tried;
}
