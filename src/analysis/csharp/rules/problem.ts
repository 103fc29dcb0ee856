// What the rules are given, and how they report.

import type { Complaint, Flaw } from "../../language.js";
import { asWords } from "../../messages.js";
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

export type Rule = (reading: Reading) => Flaw[];

export const flawIn = (test: Member, complaint: Complaint, offset = test.offset): Flaw => ({
  file: test.type.unit,
  offset,
  test: declaredAs(test),
  ...complaint,
});

export const titleOf = ({ name }: Member): string => asWords(name);
