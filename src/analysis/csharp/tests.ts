// Which methods are tests, by the attributes of xUnit, NUnit and MSTest.

import type { Declared } from "../language.js";
import type { Attribute, Member, Type, Unit } from "./declarations.js";
import { membersOf } from "./declarations.js";
import type { Run } from "./token-runs.js";

export type Framework = "xunit" | "nunit" | "mstest";

/** Projects derive their own, such as `SkippableFact` and `TestMethodOnLinux`. */
const MARKS: readonly [Framework, RegExp][] = [
  ["mstest", /TestMethod(?![a-z])/],
  ["nunit", /^(?!Before|After)(?:\w*Test|TestCase|TestCaseSource)$/],
  ["xunit", /(?:Fact|Theory)(?![a-z])|^Scenario$/],
];

export const ROW = /^(?:InlineData|TestCase|DataRow)$/;

/** The value of `Name = value` or `name: value` among an attribute's arguments. */
export const named = ({ args }: Attribute, name: RegExp): Run | undefined =>
  args.find(([first, second]) => name.test(first?.text ?? "") && /^[=:]$/.test(second?.text ?? ""))?.slice(2);

/** FsCheck's `[Property]` makes a test. NUnit's, with a key and a value, only labels one. */
const isProperty = ({ name, args }: Attribute): boolean =>
  name === "Property" && args.every((arg) => arg[1]?.text === "=");

export function frameworkOf({ attributes, parameters }: Member): Framework | undefined {
  if (!parameters) return undefined;
  const known = MARKS.find(([, mark]) => attributes.some(({ name }) => mark.test(name)));
  return known?.[0] ?? (attributes.some(isProperty) ? "xunit" : undefined);
}

/** A file may declare an attribute of such a name for a purpose of its own, and that derives from no test attribute. */
const isLookAlike = ({ attributes, type }: Member): boolean =>
  type.unit.types.some(
    ({ name, bases }) =>
      attributes.length === 1 &&
      name === `${attributes[0]?.name}Attribute` &&
      !/Fact|Theory|Test|NUnit/.test(bases.join()),
  );

export const testsIn = ({ types }: Pick<Unit, "types">): Member[] =>
  membersOf(types).filter((each) => frameworkOf(each) && !each.before.includes("abstract") && !isLookAlike(each));

export const enclosing = (type: Type | undefined): Type[] => (type ? [type, ...enclosing(type.outer)] : []);

export function declaredAs(it: Member | Type): Declared {
  const { name, start, end, offset } = it;
  const outer = "members" in it ? it.outer : it.type;
  const sort = "members" in it ? "group" : "test";
  return { sort, title: name, label: name, parent: outer && declaredAs(outer), start, end, head: offset };
}
