// What the rules are given, and how they report.

import type { FindingMessage, StaticFinding } from "../../language.js";
import { asWords } from "../../titles.js";
import type { Member, Unit } from "../declarations.js";
import type { Reader } from "../follow.js";
import { declaredAs } from "../tests.js";

export interface Reading extends Reader {
  unit: Unit;
  /** Those that are not skipped. */
  tests: readonly Member[];
  /** The pair's source, where that is C# that can be read. */
  source: Unit | undefined;
}

export type Rule = (reading: Reading) => StaticFinding[];

export const findingAt = (test: Member, message: FindingMessage, offset = test.offset): StaticFinding => ({
  file: test.type.unit,
  offset,
  test: declaredAs(test),
  ...message,
});

export const titleOf = ({ name }: Member): string => asWords(name);
