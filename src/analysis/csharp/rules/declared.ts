// The rules on how tests are declared.

import type { FindingMessage, StaticFinding } from "../../language.js";
import { SKIPPED } from "../../messages.js";
import { isStraight } from "../body.js";
import type { Attribute, Member, Type } from "../declarations.js";
import { membersOf } from "../declarations.js";
import type { Reader } from "../follow.js";
import { declaredAs, enclosing, frameworkOf, named, ROW, testsIn } from "../tests.js";
import { has, isLiteral, spelled } from "../token-runs.js";
import { findingAt, type Rule } from "./rule.js";

const neverRuns = (key: string, why: string, fix: string): FindingMessage => ({
  key,
  problem: `never runs, as ${why}`,
  fix,
});
const SKIPPED_ROW: FindingMessage = { ...SKIPPED, key: "row", problem: "has a skipped row" };

/** A reason that is no literal may be null in some builds, and then the test runs. */
function skips(attribute: Attribute, { arm }: Member | Type): boolean {
  if (attribute.arm !== arm || named(attribute, /^Skip(?:When|Unless)$/)) return false;
  if (/^(?:Ignore|Explicit)$/.test(attribute.name)) return !named(attribute, /^Until$/);
  const reason = named(attribute, /^(?:Skip|Ignore|IgnoreReason|IgnoreMessage|Explicit)$/) ?? [];
  return reason.some(({ kind, text, arm: its }) => its === arm && (kind === "string" || text === "true"));
}

const skipOf = (it: Member | Type): Attribute | undefined => {
  const [rows, others] = [true, false].map((isRow) =>
    it.attributes.filter(({ name }) => (ROW.test(name) || name === "TestFixture") === isRow),
  ) as [Attribute[], Attribute[]];
  return others.find((each) => skips(each, it)) ?? (rows.every((row) => skips(row, it)) ? rows[0] : undefined);
};

function skipCallOf(test: Member, { bodyOf }: Reader): number | undefined {
  const { chains, statements } = bodyOf(test);
  const call = chains.find(({ links: [owner, method], frames, run }) => {
    const isSkip = owner?.name === "Assert" && /^(?:Ignore|Inconclusive|Skip)$/.test(method?.name ?? "");
    return isSkip && isStraight({ frames }) && run[0]?.arm === test.arm;
  });
  const mayEndBefore = statements.some(({ run, start }) => start < (call?.start ?? 0) && has(run, /^(?:return|Pass)$/));
  return mayEndBefore ? undefined : call?.start;
}

export const isOff = (test: Member, reader: Reader): boolean =>
  [test, ...enclosing(test.type)].some(skipOf) || skipCallOf(test, reader) !== undefined;

/** MSTest passes over these without a word. */
function unseenByMsTest(test: Member, { familyOf }: Reader): FindingMessage | undefined {
  if (frameworkOf(test) !== "mstest") return undefined;
  if (!test.before.includes("public")) return neverRuns("private", "it is not public", "Make it public");
  const { type } = test;
  const mayBeBase = type.before.includes("abstract") || type.isGeneric || /Base|Abstract/.test(type.name);
  const isMarked = familyOf(type).some(({ attributes }) => attributes.some(({ name }) => name.includes("TestClass")));
  return isMarked || mayBeBase || type.before.includes("partial")
    ? undefined
    : neverRuns("class", "its class has no [TestClass]", "Add it, or make the class abstract");
}

export const skippedTests: Rule = (reading) => {
  const { unit } = reading;
  const tests = testsIn(unit);
  const groups = unit.types.flatMap((type): StaticFinding[] => {
    const skip = tests.some((test) => enclosing(test.type).includes(type)) && skipOf(type);
    return skip ? [{ file: unit, offset: skip.start, test: declaredAs(type), ...SKIPPED }] : [];
  });
  const own = tests.flatMap((test) => {
    if (enclosing(test.type).some(skipOf)) return [];
    const offset = skipOf(test)?.start ?? skipCallOf(test, reading);
    if (offset !== undefined) return [findingAt(test, SKIPPED, offset)];
    const unseen = unseenByMsTest(test, reading);
    const rows = test.attributes.filter((each) => ROW.test(each.name) && skips(each, test));
    return unseen ? [findingAt(test, unseen)] : rows.map(({ start }) => findingAt(test, SKIPPED_ROW, start));
  });
  const isRow = ({ name }: Attribute): boolean => /^(?:InlineData|DataRow)$/.test(name);
  const unmarked = membersOf(unit.types)
    .filter(({ attributes }) => attributes.length > 0 && attributes.every(isRow))
    .map((member) => findingAt(member, neverRuns("unmarked", "it has rows and no test attribute", "Add one")));
  return [...groups, ...own, ...unmarked];
};

/** The compiler refuses two methods of one name, so only the names that attributes give can be the same. */
export const duplicateTitles: Rule = ({ tests }) => {
  const seen = new Set<string>();
  const message = { key: "", problem: "has the display name of an earlier test in its class", fix: "Rename it" };
  return tests.flatMap((test) =>
    test.attributes.flatMap((attribute) => {
      const title = named(attribute, /^(?:DisplayName|TestName)$/);
      // xUnit adds a row's arguments to the name, and NUnit fills in what stands in braces.
      const isFixed = title && isLiteral(title) && !title[0]?.text.includes("{") && !attribute.name.includes("Theory");
      if (!isFixed || attribute.name === "DataRow") return [];
      const key = `${test.type.fullName} ${attribute.arm} ${spelled(title)}`;
      const isRepeated = seen.has(key);
      seen.add(key);
      return isRepeated ? [findingAt(test, message, attribute.start)] : [];
    }),
  );
};
