// What the rules are given, and how they report.
import { isGutted } from "../rules/certainty.js";
import { commentsIn } from "../rules/comments.js";
import { asWords } from "../rules/complaints.js";
import type { Complaint, Flaw } from "../rules/language.js";
import type { Member, Unit } from "./declarations.js";
import type { Reader } from "./follow.js";
import { spelled } from "./runs.js";
import { declaredAs } from "./tests.js";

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

/** Whether a test that makes no real assertion was left empty or has its assertions in comments. */
export const isGuttedTest = (test: Member): boolean =>
  // An empty override switches off a test that the class inherits.
  !test.before.includes("override") &&
  isGutted({
    path: test.type.unit.path,
    title: titleOf(test),
    remarks: commentsIn(test.type.unit, test),
    isIdle: /^(?:Assert \. (?:(?:Is)?True \( true|Pass \() \) ;?)?$/.test(spelled(test.body)),
    isStraight: false,
    dropsResult: false,
    unread: "",
  });
