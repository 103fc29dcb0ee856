// Compares a source with its baseline by the items of its functions, and not by a ratio. Only four things stop a run:
// - An item that was sound no longer is.
// - New or edited code is below the threshold, taken by itself. See changed-code.ts.
// - A tested function has moved to a file that the suite does not gate.
// - A function is deferred, and the baseline does not have it as deferred with the same code.
//
// A baseline from before the gate knew functions has the ids of a whole source's mutants, and only a score for coverage.

import { groupBy, listSome, shellWord } from "../basics/text.js";
import { type Accepted, type DecidedResult, indexByKey, pickKeyAndKind, type Result } from "../result.js";
import { askToRecord, EPSILON, type Finding, unevaluable } from "../verdict.js";
import { type ChangedCode, countOf, findingsOf, judgeChangedCode } from "./changed-code.js";
import {
  type FunctionItems,
  isDeferredText,
  isSound,
  parseFunction,
  UNCOUNTED,
  UNITS,
  type Unit,
  wholeSourceItems,
} from "./function-items.js";
import { type FunctionMatch, type MatchRules, matchItems } from "./match-items.js";

export interface FunctionChanges {
  /** The reasons why the result blocks. */
  problems: string[];
  /** The findings behind those reasons. */
  findings: Finding[];
  /** It tells of a loss that the suite's tolerance allows. */
  tolerated?: string | undefined;
  mended: number;
  changedCode?: ChangedCode | undefined;
}

type Side = Pick<Accepted, "functions" | "cleared"> & { findings?: readonly (string | Finding)[] | undefined };

/** Reads a side's functions, but for those whose text is the same on the other side, which are nearly all. */
function functionsOf({ functions = {}, findings = [] }: Side, other: Side): FunctionItems[] {
  const differing = Object.entries(functions).filter(([name, text]) => other.functions?.[name] !== text);
  if (differing.length === 0) return [];
  const byFunction = groupBy(findings as readonly Finding[], (finding) => finding.function as string);
  return differing.map(([name, text]) => parseFunction(name, text, byFunction.get(name)));
}

/** Gives all of a side's items as one function, where one of the sides does not know functions. */
function asOneFunction(side: Side, code: string): FunctionItems[] {
  const items = side.functions
    ? functionsOf(side, {}).flatMap((each) => each.items)
    : wholeSourceItems(side.cleared, side.findings);
  return [{ name: "", code, items }];
}

function matchSides(before: Accepted, now: DecidedResult, unit: Unit): FunctionMatch[] {
  const { isEdited } = before.fitted ?? {};
  const rules: MatchRules = {
    unit,
    isSameTool: (before.basis ?? now.basis) === (now.basis ?? before.basis),
  };
  if (before.functions && now.functions) return matchItems(functionsOf(before, now), functionsOf(now, before), rules);
  if (unit !== "mutant") return [];
  const matches = matchItems(asOneFunction(before, "old"), asOneFunction(now, "new"), rules);
  // In a file that nobody has edited, a mutant with an unknown id is one that this version has added.
  return isEdited ? matches : matches.map((match) => ({ ...match, fresh: [] }));
}

/** Says which deferred functions the baseline has measured, or does not have with today's code. */
function overdue(before: Accepted, { functions = {} }: DecidedResult): string | undefined {
  const allowed = Object.values(before.functions ?? {});
  const names = Object.keys(functions).filter((name) => {
    const text = functions[name] as string;
    return isDeferredText(text) && !allowed.includes(text);
  });
  if (names.length === 0) return undefined;
  return `the mutants of ${listSome(names)} are not measured yet, and the baseline does not leave that code for later`;
}

/** Says which tested functions have moved out of the gate, if any have. */
export function ungatedMoves({ fitted }: Accepted): string | undefined {
  const moves = fitted?.ungated?.map(({ name, path }) => `${name} to ${path}`);
  return moves && `tested code has moved to where the suite does not gate it: ${listSome(moves)}`;
}

export function functionChanges(before: Accepted, now: DecidedResult): FunctionChanges {
  const unit = UNITS.get(now.assertion) as Unit;
  const matches = matchSides(before, now, unit);
  const lost = matches.flatMap((match) => match.lost);
  const { changedCode, problem } = judgeChangedCode(matches, unit, now.threshold ?? 0);
  const fate = unit === "mutant" ? "detected went undetected" : "covered went uncovered";
  const loss = lost.length > 0 ? `${countOf(lost.length, unit)} that the baseline ${fate}` : undefined;
  const isTolerated = loss !== undefined && isWithinTolerance(before, matches, now.mayLose ?? 0);
  const blocking = [
    ...(isTolerated ? [] : findingsOf(lost)),
    ...(problem ? (changedCode as ChangedCode).findings : []),
  ];
  const problems = [isTolerated ? undefined : loss, problem, ungatedMoves(before), overdue(before, now)];
  return {
    problems: problems.filter((each) => each !== undefined),
    findings: [...new Set(blocking)],
    tolerated: isTolerated ? `${loss}, within the tolerance` : undefined,
    mended: matches.reduce((sum, match) => sum + match.mended, 0),
    changedCode,
  };
}

function isWithinTolerance(before: Accepted, matches: readonly FunctionMatch[], share: number): boolean {
  // One item stands for all the lines of a function that no tool has counted.
  const weightOf = ({ lost, before: old }: FunctionMatch): number =>
    old && lost[0]?.id === UNCOUNTED ? old.items.filter(isSound).length : lost.length;
  const total = functionsOf(before, {}).flatMap(({ items }) => items).length;
  return matches.reduce((sum, match) => sum + weightOf(match), 0) <= share * total + EPSILON;
}

/**
 * Gives a function that makes a result unevaluable if it defers what the baseline does not. `--update-baseline` would
 * take a regression, and so forget what had been measured.
 */
export function overdueMarker(accepted: readonly Accepted[]): (result: Result) => Result {
  const entries = indexByKey(accepted.filter(({ assertion }) => UNITS.get(assertion) === "mutant"));
  return (result) => {
    const before = result.deferred && entries.take(result);
    const why = before && overdue(before, result as DecidedResult);
    if (!why) return result;
    const { hash, advisory, waived } = result;
    const verdict = askToRecord(unevaluable("missing", why), `Run: replaygate record --case ${shellWord(result.case)}`);
    return {
      ...pickKeyAndKind(result),
      ...verdict,
      hash,
      ...(advisory && { advisory }),
      ...(waived !== undefined && { waived }),
    };
  };
}
