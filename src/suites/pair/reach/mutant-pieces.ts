// The pieces of a source's mutation recording, and the rules by which they are reused.
//
// A function's piece lists its mutants, and holds while its code and the mutation settings are the same. A test file's
// piece says what that file did on the mutants of each list, and holds while the file's stamp is the same: see
// `ReachView.stamp`. A result of a run that took a detour (detours.ts) also needs that code to be the same. So a mutant stays detected while the piece of the test that detected it holds. It stays a survivor
// while every test file that it can affect has a piece that says so. Any other mutant is open.
import type { MutatedFunction, TestFailure } from "../../../assertions/pair/pair.js";
import { type Hasher, shortHash } from "../../../core/basics/hash.js";
import { memoize } from "../../../core/basics/memo.js";
import { groupBy } from "../../../core/basics/text.js";
import type { Piece } from "../../../core/store/pieces.js";
import type { MutantStatus } from "../../../formats/tool-reports/stryker-report.js";
import type { CodeFile, Unit } from "./code.js";
import type { Detour } from "./dependencies.js";
import { joinDetours } from "./detours.js";
import type { RanTest } from "./reach-call.js";
import type { SourceTests } from "./source-tests.js";
import { type ListedMutant, readMutantLine, shapeOf } from "./stored-mutants.js";

/** What a test file did on a mutant: it detected it, ran it and passed, did not reach it, or crashed the tool. */
export type Outcome = "D" | "S" | "N" | "X";
const UNTRIED = "-";

/** `of` is a hash of what the piece holds for. A list that `record --since` has left for later has no `mutants`. */
export type MutantList = { of: string; tool?: string | undefined; mutants?: string[] | undefined };

type TestResults = {
  of: string;
  /** See `ReachView.packages`. */
  with?: string | undefined;
  /** A letter for each mutant of a list, under a hash of that list. It is in lower case where the run took a detour. */
  tried: Record<string, string>;
  /** All those detours together, with a hash of their code. */
  detours?: { into: Detour; of: string } | undefined;
  unsteady?: string[] | undefined;
};

export type MutationPieces = Piece<MutantList | TestResults>[];

export interface KnownMutant extends ListedMutant {
  outcomes: Map<RanTest, { outcome: Outcome; detour?: Detour | undefined }>;
  /** The path of the test file that detected it before that file's results went stale. */
  lastDetectedBy?: string | undefined;
}

export interface KnownUnit {
  unit: Unit;
  tests: RanTest[];
  /** It is absent where no piece holds. */
  list?: MutantList | undefined;
  mutants: KnownMutant[];
}

/** All that holds today about a source's mutants. */
export interface Knowledge {
  units: KnownUnit[];
  unsteady: Map<RanTest, string[]>;
}

export interface SourceToMutate {
  ports: Hasher;
  file: CodeFile;
  tests: SourceTests;
  /** A hash of the suite's and the tool's settings. */
  settings: string;
}

export const listName = ({ name }: Unit): string => `in ${name}`;

export const listKey = ({ ports, settings }: SourceToMutate, unit: Unit): string =>
  shortHash(ports, `${unit.id} ${settings}`);

/** Letters line up with a list only while it has the same mutants. */
export const lettersKey = (ports: Hasher, { of, mutants = [] }: MutantList): string =>
  shortHash(ports, `${of} ${mutants.map(shapeOf)}`).slice(0, 8);

const isResults = (facts: MutantList | TestResults): facts is TestResults => "tried" in facts;

export function readPieces(source: SourceToMutate, pieces: MutationPieces): Knowledge {
  const { ports, file, tests } = source;
  const lists = new Map(
    pieces.flatMap(({ name, facts }) => (isResults(facts) ? [] : [[facts.of, { name, facts }] as const])),
  );
  const results = pieces.flatMap(({ name, facts }) => (isResults(facts) ? [{ name, ...facts }] : []));
  const byStamp = groupBy(results, ({ of }) => of);
  /** Gives the pieces of a test that hold, each with its detours if those hold too. */
  const holding = memoize((test: RanTest) =>
    ((results.length > 0 && byStamp.get(test.stamp())) || [])
      .filter((piece) => piece.with === test.packages())
      .map(({ tried, unsteady, detours }) => {
        const detour = detours && detours.of === test.detourHash(detours.into) ? detours.into : undefined;
        return { tried, unsteady, detour };
      }),
  );
  const unsteady = new Map<RanTest, string[]>();

  /** Functions with the same code are numbered by their order, so after a change to that a list may be a twin's. */
  function listOf(unit: Unit): MutantList | undefined {
    const piece = lists.get(listKey(source, unit));
    const owner = piece && file.unitNamed(piece.name.slice("in ".length));
    return owner !== unit && owner?.code === unit.code ? undefined : piece?.facts;
  }

  const units = file.units().map((unit): KnownUnit => {
    const list = listOf(unit);
    const executing = tests.affected(unit);
    const mutants = (list?.mutants ?? []).map(
      (line): KnownMutant => Object.assign(readMutantLine(file, unit, line), { outcomes: new Map() }),
    );
    if (!list || mutants.length === 0) return { unit, tests: executing, list, mutants };
    const key = lettersKey(ports, list);
    for (const test of executing) {
      for (const { tried, unsteady: names, detour } of holding(test)) {
        if (names) unsteady.set(test, names);
        for (const [index, letter] of [...(tried[key] ?? "")].entries()) {
          const outcome = letter.toUpperCase() as Outcome;
          if (letter === UNTRIED || (letter !== outcome && !detour)) continue;
          mutants[index]?.outcomes.set(test, letter === outcome ? { outcome } : { outcome, detour });
        }
      }
    }
    for (const [index, mutant] of mutants.entries()) {
      if (openTests(mutant, executing).length === 0) continue;
      mutant.lastDetectedBy = results
        .find(({ tried }) => tried[key]?.[index]?.toUpperCase() === "D")
        ?.name.slice("by ".length);
    }
    return { unit, tests: executing, list, mutants };
  });
  return { units, unsteady };
}

function testWith({ outcomes }: KnownMutant, wanted: Outcome): RanTest | undefined {
  for (const [test, { outcome }] of outcomes) if (outcome === wanted) return test;
  return undefined;
}

const decidedBy = (mutant: KnownMutant): RanTest | undefined => testWith(mutant, "D") ?? testWith(mutant, "X");

/** Gives the test files that must still be tried on a mutant, with the one most likely to detect it first. */
export function openTests(mutant: KnownMutant, tests: readonly RanTest[]): RanTest[] {
  if (mutant.untried || decidedBy(mutant)) return [];
  const wasDetecting = ({ path }: RanTest): number => Number(path === mutant.lastDetectedBy);
  return tests.filter((test) => !mutant.outcomes.has(test)).sort((a, b) => wasDetecting(b) - wasDetecting(a));
}

/** Writes what is known. For a detected mutant only one test is kept, so that few pieces change when it is tried again. */
export function writePieces({ ports, tests }: SourceToMutate, { units, unsteady }: Knowledge): MutationPieces {
  const tried = new Map<RanTest, Record<string, string>>();
  const detours = new Map<RanTest, Set<Detour>>();
  for (const { list, mutants, tests: executing } of units) {
    if (!list || mutants.length === 0) continue;
    const [key, deciders] = [lettersKey(ports, list), mutants.map(decidedBy)];
    for (const test of executing) {
      const letters = mutants.map(({ outcomes }, index) => {
        const result = (deciders[index] ?? test) === test ? outcomes.get(test) : undefined;
        if (!result?.detour) return result?.outcome ?? UNTRIED;
        detours.set(test, (detours.get(test) ?? new Set()).add(result.detour));
        return result.outcome.toLowerCase();
      });
      if (letters.some((letter) => letter !== UNTRIED))
        tried.set(test, { ...tried.get(test), [key]: letters.join("") });
    }
  }
  const ofTests = tests.loaders.flatMap((test) => {
    const letters = tried.get(test);
    if (!letters) return [];
    const into = detours.has(test) ? joinDetours([...(detours.get(test) ?? [])]) : undefined;
    const facts = {
      of: test.stamp(),
      with: test.packages(),
      tried: letters,
      detours: into && { into, of: test.detourHash(into) },
      unsteady: unsteady.get(test),
    };
    return [{ name: `by ${test.path}`, facts }];
  });
  return [...units.flatMap(({ unit, list }) => (list ? [{ name: listName(unit), facts: list }] : [])), ...ofTests];
}

function statusOf(mutant: KnownMutant): MutantStatus {
  if (mutant.untried) return mutant.untried;
  if (testWith(mutant, "D")) return "detected";
  if (testWith(mutant, "X")) return "invalid";
  return testWith(mutant, "S") ? "survived" : "uncovered";
}

/** Gives the mutants by function. Nothing may be open. Their ids are numbered through the whole file. */
export function mutatedFunctions({ units }: Knowledge): MutatedFunction[] {
  const functions = units.map(({ unit: { name, code }, tests, list, mutants }) => ({
    name,
    code,
    test: tests[0]?.path,
    isDeferred: list?.mutants ? undefined : (true as const),
    mutants: mutants.map((mutant) => {
      const { id, at, mutator, replacement, bySetting, wider } = mutant;
      const status = statusOf(mutant);
      const test = status === "survived" ? testWith(mutant, "S")?.path : undefined;
      return { id, at, mutator, replacement, status, test, ...(bySetting && { bySetting }), ...(wider && { wider }) };
    }),
  }));
  const occurrences = new Map<string, number>();
  for (const mutant of inSourceOrder(functions)) {
    const place = mutant.id.slice(0, mutant.id.indexOf("*"));
    occurrences.set(place, (occurrences.get(place) ?? 0) + 1);
    mutant.id = mutant.id.replace("*", String(occurrences.get(place)));
  }
  return functions;
}

/** The top level's mutants lie between the functions. The sort is stable, so those of one line keep their order. */
export const inSourceOrder = (functions: readonly MutatedFunction[]): MutatedFunction["mutants"] =>
  functions.flatMap(({ mutants }) => mutants).sort((a, b) => Number.parseInt(a.at, 10) - Number.parseInt(b.at, 10));

export const unsteadyTests = ({ unsteady }: Knowledge): TestFailure[] =>
  [...unsteady].flatMap(([{ path }, names]) => names.map((name) => ({ file: path, name })));
