// The test code around a file. C# has no imports of files, so helpers are found by the names of their types.
import { memoize } from "../../core/basics/memo.js";
import { groupBy } from "../../core/basics/text.js";
import type { Files } from "../language.js";
import type { Unreadable } from "../positions.js";
import { type Member, readUnit, type Type, type Unit } from "./declarations.js";

export interface Support {
  /** Every part of a partial type, and every type that shares the name. */
  typesNamed(name: string): Type[];
  extensionsNamed(name: string): Member[];
  /** Whether a file that declares the name cannot be read. */
  isUnreadable(name: string): boolean;
}

export interface Units {
  unitAt(path: string): Unit | Unreadable;
  supportOf(unit: Unit): Support;
}

const TEST_NAME = /(?:^|[._ -])(?:tests?|specs?|testing)(?![a-z])|(?:Test(?:s|ing)?|Specs?)(?![a-z])/;

export const isCSharp = (path: string): boolean => /\.cs$/i.test(path);

/** `test`, `Shop.Tests`, `UnitTests`, `TestUtilities`. */
export const isTestFolder = (name: string): boolean => TEST_NAME.test(name);

/** What a build writes. */
const isBuilt = (path: string): boolean => /(?:^|\/)(?:bin|obj)\//i.test(path);

const DECLARES =
  /\b(?:class|record|struct|interface)\s+(?!class\b|struct\b)(\w+)|\b(\w+)(?:<[\w\s,]*>)?\s*\(\s*this\s/g;

const isExtension = ({ parameters }: Member): boolean => parameters?.[0]?.some(({ text }) => text === "this") ?? false;

export function unitsIn(files: Files): Units {
  const textAt = memoize(files.read);
  const unitAt = memoize((path: string) => readUnit(path, textAt(path)));

  /** By each name that it seems to declare, the files in the test folders directly inside `parent`. */
  const indexOf = memoize((parent: string) => {
    const paths = (files.glob?.(["**/*.cs"]) ?? []).filter((path) => {
      const [first = ""] = path.slice(parent.length).split("/");
      return path.startsWith(parent) && isTestFolder(first) && !isBuilt(path.slice(parent.length));
    });
    const entries = paths.flatMap((path) =>
      Array.from(textAt(path).matchAll(DECLARES), ([, type, method]) => ({ path, name: type ?? method ?? "" })),
    );
    return groupBy(entries, ({ name }) => name);
  });

  const supportOf = memoize((own: Unit): Support => {
    const folders = own.path.split("/");
    const parent = folders.slice(0, folders.findIndex(isTestFolder)).map((name) => `${name}/`);
    const declaring = (name: string): (Unit | Unreadable)[] => {
      const paths = indexOf(parent.join("")).get(name) ?? [];
      return [...new Set([own, ...paths.map(({ path }) => unitAt(path))])];
    };
    const typesIn = (name: string): Type[] => declaring(name).flatMap((it) => (it.status === "parsed" ? it.types : []));
    return {
      typesNamed: memoize((name: string) => typesIn(name).filter((type) => type.name === name)),
      extensionsNamed: memoize((name: string) =>
        typesIn(name).flatMap(({ members }) => members.filter((each) => each.name === name && isExtension(each))),
      ),
      isUnreadable: (name) => declaring(name).some(({ status }) => status !== "parsed"),
    };
  });
  return { unitAt, supportOf };
}
