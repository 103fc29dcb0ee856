// Decides whether a source's new or edited code, taken by itself, is tested well enough.

import { count, listSome, percent } from "../basics/text.js";
import { EPSILON, type Finding } from "../verdict.js";
import { type Item, isMissed, isSound, lineOf, MARKS, UNCOUNTED, type Unit } from "./function-items.js";
import type { FunctionMatch } from "./match-items.js";

/** How a source's new or edited code did, taken by itself. Code that has only moved is no part of it. */
export interface ChangedCode {
  unit: Unit;
  /** The number of its mutants that were detected, or of its lines or branches that were covered. */
  sound: number;
  total: number;
  /** Its undetected mutants, or its uncovered lines or branches. */
  findings: Finding[];
}

/**
 * The number of open items that a change may have for free. A survivor may be equivalent to the code. V8 counts the
 * branch of `a ?? b` that was not taken and leaves out the one that was, so two defaults alone would be 0%.
 */
const FORGIVEN: Record<Unit, number> = { mutant: 1, line: 0, branch: 2 };

export const countOf = (n: number, unit: Unit): string => count(n, unit, unit === "branch" ? "branches" : undefined);

export const findingsOf = (items: readonly Item[]): Finding[] => items.flatMap(({ finding }) => finding ?? []);

const isOneLine = (items: readonly Item[]): boolean => new Set(items.map(lineOf)).size === 1;

const marksOf = (items: readonly Item[]): string => items.map(({ mark }) => mark).join();

/**
 * Counts the missed items of an edit that are an old debt and not the edit's. Those are one line in a function that was
 * never tested, and as many as a small edit or a renaming has replaced.
 */
function inheritedMisses({ before, now, fresh, gone }: FunctionMatch): number {
  if (!before?.items.length) return 0;
  const missed = fresh.filter(isMissed);
  const isFirstTest = before.items[0]?.id === UNCOUNTED && now.items.some(isSound);
  if (isFirstTest || (!before.items.some(isSound) && isOneLine(missed))) return missed.length;
  const isSmall =
    fresh.length * 2 <= now.items.length || isOneLine(fresh) || marksOf(before.items) === marksOf(now.items);
  return isSmall ? Math.min(missed.length, gone.filter(isMissed).length) : 0;
}

/** A function that has only been extracted from untested code is not new. */
const isNewAndUntested = ({ before, now, fresh }: FunctionMatch): boolean =>
  !before && fresh.length * 2 > now.items.length && now.items.every(({ mark }) => mark === MARKS.unreached);

/** Gives the figures of the changed code, if it has any items, and the reason why it blocks, if it does. */
export function judgeChangedCode(
  matches: readonly FunctionMatch[],
  unit: Unit,
  threshold: number,
): { changedCode?: ChangedCode; problem?: string } {
  const fresh = matches.flatMap((match) => match.fresh);
  const [sound, missed] = [fresh.filter(isSound).length, fresh.filter(isMissed)];
  const total = sound + missed.length;
  if (total === 0) return {};
  const changedCode = { unit, sound, total, findings: findingsOf(missed) };
  const forgiven = Math.min(FORGIVEN[unit], missed.filter(({ mark }) => mark === MARKS.open).length);
  const counted = matches.reduce((rest, match) => rest - inheritedMisses(match), missed.length - forgiven);
  const untested = threshold > 0 ? matches.filter(isNewAndUntested).map(({ now }) => now.name) : [];
  if (untested.length > 0) return { changedCode, problem: `no test executes the new code in ${listSome(untested)}` };
  if (counted <= 0 || sound / (sound + counted) + EPSILON >= threshold) return { changedCode };
  const figures = `${sound} of ${countOf(total, unit)} ${unit === "mutant" ? "detected" : "covered"}`;
  return {
    changedCode,
    problem: `the changed code has ${figures} (${percent(sound / total)}), minimum ${percent(threshold)}`,
  };
}
