// A pair's own tests as a filter. The tools choose tests by name, and a pair names files.
import type { Member, Type, Unit } from "../../analysis/csharp/declarations.js";
import { testsIn } from "../../analysis/csharp/tests.js";
import { reachable } from "../../core/basics/reachable.js";
import { groupBy } from "../../core/basics/text.js";
import type { TrxTest } from "../../formats/tool-reports/trx.js";

interface TestClass {
  name: string;
  /** The pair's file through which it counts. */
  file: string | undefined;
  own: Member[];
  others: Member[];
  /** NUnit writes arguments between the class and the method. */
  isParameterised: boolean;
}

const pathOf = ({ unit }: Type): string => unit.path;

function classesIn(units: readonly Unit[], isOurs: (type: Type) => boolean): TestClass[] {
  const types = units.flatMap((unit) => unit.types);
  const byName = groupBy(types, ({ name }) => name);
  /** Of bases that share a name, those in the nearest namespace are meant. */
  function basesOf(type: Type): Type[] {
    return type.bases.flatMap((name) => {
      const named = (byName.get(name) ?? []).filter(({ fullName }) => fullName !== type.fullName);
      const near = named.filter(({ fullName }) => type.fullName.startsWith(fullName.slice(0, -name.length)));
      return near.length > 0 ? near : named;
    });
  }
  return [...groupBy(types, ({ fullName }) => fullName)].flatMap(([name, parts]): TestClass[] => {
    if (parts.some(({ before }) => before.includes("abstract") && !before.includes("interface"))) return [];
    const bases = reachable(parts.flatMap(basesOf), basesOf);
    const ours = parts.find(isOurs);
    const inherited = testsIn({ types: [...bases] });
    const all = [...testsIn({ types: parts }), ...inherited];
    // What a class inherits goes with the part that names the base.
    const inherits = parts.some((part) => isOurs(part) && part.bases.length > 0);
    const own = all.filter((test) => isOurs(test.type) || (inherits && inherited.includes(test)));
    // It may inherit tests from a package, or be for a framework that is not known.
    if (all.length === 0 && (!ours || ours.outer)) return [];
    const through = ours ?? own[0]?.type;
    const hasArguments = parts.some(({ attributes }) =>
      attributes.some((it) => it.name.startsWith("TestFixture") && it.args.length > 0),
    );
    const isParameterised = hasArguments || parts.some(({ isGeneric }) => isGeneric);
    return [
      { name, file: through && pathOf(through), own, others: all.filter((it) => !own.includes(it)), isParameterised },
    ];
  });
}

/** `units` are all the files of the test project, and `tests` the paths of the pair's. */
export function ownTests(units: readonly Unit[], tests: readonly string[]) {
  const classes = classesIn(units, (type) => tests.includes(pathOf(type)));
  const startOf = ({ name, isParameterised }: TestClass): string => (isParameterised ? name : `${name}.`);
  const isWhole = ({ file, others }: TestClass): boolean => file !== undefined && others.length === 0;
  const namesOf = ({ name }: TestClass, some: readonly Member[]): string[] => some.map((it) => `${name}.${it.name}`);
  const holds = (name: string, part: string): boolean => name.toLowerCase().includes(part.toLowerCase());

  const ourNames = classes.flatMap((each) => namesOf(each, each.own));
  const terms = classes.flatMap((each) => {
    if (isWhole(each)) return [`FullyQualifiedName~${startOf(each)}`];
    if (each.isParameterised)
      return each.own.map(({ name }) => `(FullyQualifiedName~${each.name}&FullyQualifiedName~.${name})`);
    return namesOf(each, each.own).map((name) => `FullyQualifiedName~${name}`);
  });
  // `~` finds its text anywhere in a name, so `CartTests.` would also take `BigCartTests`.
  const wanted = classes.flatMap((each) => (isWhole(each) ? startOf(each) : namesOf(each, each.own)));
  const refusals = classes.flatMap((each) => {
    const caught = namesOf(each, each.others).filter((name) => wanted.some((part) => holds(name, part)));
    const isHarmless = (part: string): boolean => !ourNames.some((name) => holds(name, part));
    if (caught.length > 0 && isHarmless(startOf(each))) return [`FullyQualifiedName!~${startOf(each)}`];
    return caught.map((name) => `FullyQualifiedName${isHarmless(name) ? "!~" : "!="}${name}`);
  });
  const any = [...new Set(terms)].join("|");
  return {
    /** This is for `dotnet test --filter`. It is absent where the files declare no class. */
    filter: terms.length === 0 ? undefined : refusals.length === 0 ? any : [`(${any})`, ...new Set(refusals)].join("&"),
    /** These are the files in which the tests are written, those of their base classes too. */
    files: new Set([...tests, ...classes.flatMap(({ own }) => own.map(({ type }) => pathOf(type)))]),
    /** Gives the pair's file that a test which ran belongs to, or nothing for a test of another file. */
    fileOf({ className, method }: TrxTest): string | undefined {
      // NUnit may give a test any name, dots included, and what lies before the last one then passes for its class.
      const found = classes
        .filter(({ name }) => className === name || className.startsWith(`${name}.`))
        .sort((a, b) => b.name.length - a.name.length)[0];
      const isOwn = found?.own.some(({ name }) => name === method);
      return isOwn || !found?.others.some(({ name }) => name === method) ? found?.file : undefined;
    },
  };
}
