// Recognises a function of the baseline among those of the files that the suite does not gate, even if it was edited.
import { type FunctionItems, isSound, lineOf } from "../../core/gate/function-items.js";
import type { TodaysFunction } from "./move-functions.js";

export interface UngatedFunction extends TodaysFunction {
  path: string;
  /** Says whether git shows that its file has gained a function of this name since the baseline, if git can tell. */
  isNew(): boolean | undefined;
}

/** `own` are the functions that the source has today. Lines that are still there were only copied. */
export function ungatedHomeOf(
  { name, code, items }: FunctionItems,
  own: readonly TodaysFunction[],
  ungated: readonly UngatedFunction[],
): string | undefined {
  const isAmong = (ids: readonly string[], line: string): boolean => ids.some((id) => id.startsWith(line));
  const tested = [...new Set(items.filter(isSound).map(lineOf))];
  const kept = own.flatMap(({ lineIds }) => lineIds());
  const gone = tested.filter((line) => !isAmong(kept, line));
  const hasLeft = !own.some((each) => each.name === name);

  function isSuccessor(other: UngatedFunction): boolean {
    const shared = (): number => gone.filter((line) => isAmong(other.lineIds(), line)).length;
    // Among all of a project's functions, some have a name such as `render` or a few lines in common by chance.
    if (hasLeft && other.name === name) return other.isNew() ?? shared() > 0;
    return shared() >= Math.max(2, tested.length / 2) && other.isNew() === true;
  }

  return (ungated.find((other) => other.name === name && other.code === code) ?? ungated.find(isSuccessor))?.path;
}
