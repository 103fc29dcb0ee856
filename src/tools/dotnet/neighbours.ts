// Which other files of a test project cannot touch a pair's tests. Stored hashes rest on this, so it must not change.

import { readUnit } from "../../analysis/csharp/declarations.js";
import { isCSharp } from "../../analysis/csharp/support.js";
import { testsIn } from "../../analysis/csharp/tests.js";
import { memoize } from "../../core/basics/memo.js";
import { reachable } from "../../core/basics/reachable.js";
import { groupBy } from "../../core/basics/text.js";
import type { Projects } from "./projects.js";

export type Neighbours = ReturnType<typeof neighboursIn>;

/** What takes effect though no other file names it. */
const REACHES_OUT =
  /\[\s*(?:assembly|module)\s*:|\bglobal\s+using\b|\(\s*(?:\[[^\]]*\]\s*)?(?:ref\s+|in\s+)?this\s|\bextension\s*[(<]|\bdelegate\s+[\w<]|\b(?:ModuleInitializer|SetUpFixture|Assembly(?:Initialize|Cleanup)|GlobalTest(?:Initialize|Cleanup)|CollectionDefinition)/;
/** Code that looks through an assembly finds types that it does not name. */
const SCANS =
  /\bGet(?:Exported)?Types\b|\bDefinedTypes\b|\bGetExecutingAssembly\b|\)\s*\.Assembly\b|Assembl(?:y|ies)(?:Containing|Of|Types)|FromAssembl/;

interface Neighbour {
  path: string;
  words: Set<string>;
  /** Its outermost types. */
  declares: string[];
  /** It holds tests, and nothing that works on other files by itself. */
  isApart: boolean;
}

export function neighboursIn({ textOf, filesIn }: Projects) {
  const unitAt = memoize((path) => {
    const unit = readUnit(path, textOf(path));
    return unit.status === "parsed" ? unit : undefined;
  });

  const neighbourAt = memoize((path): Neighbour => {
    const [text, unit] = [textOf(path), unitAt(path)];
    // An attribute is used without the end of its name.
    const declares = (unit?.types ?? []).flatMap(({ name, outer }) =>
      outer ? [] : [name, name.replace(/Attribute$/, "")],
    );
    const isApart = unit !== undefined && testsIn(unit).length > 0 && !REACHES_OUT.test(text);
    return { path, words: new Set(text.match(/[\p{L}\p{N}_]+/gu)), declares, isApart };
  });

  const linksIn = memoize((folder) => {
    const all = filesIn(folder).filter(isCSharp).map(neighbourAt);
    const declared = all.flatMap((file) => (file.isApart ? file.declares.map((name) => ({ name, file })) : []));
    const byName = groupBy(declared, ({ name }) => name);
    const usesOf = memoize((path) => [...neighbourAt(path).words].flatMap((word) => byName.get(word) ?? []));
    return { all, usesOf, scans: memoize((path) => SCANS.test(textOf(path))) };
  });

  function related(tests: readonly string[], folder: string): Set<string> {
    const { all, usesOf, scans } = linksIn(folder);
    // A class that derives from one of the pair's, or is another part of it, runs its tests too.
    const family = reachable(tests.map(neighbourAt), ({ declares }) =>
      all.filter((other) => other.isApart && declares.some((name) => other.words.has(name))),
    );
    const starts = [...family, ...all.filter(({ isApart }) => !isApart)].map(({ path }) => path);
    const kept = reachable(starts, (path) => usesOf(path).map(({ file }) => file.path));
    return [...kept].some(scans) ? new Set(all.map(({ path }) => path)) : kept;
  }
  const relatedOnce = memoize((key) => related(...(JSON.parse(key) as [string[], string])));

  return {
    unitAt,
    /** Paths are from the root. */
    unrelatedTo(tests: readonly string[], folder: string): (path: string) => boolean {
      const kept = relatedOnce(JSON.stringify([tests, folder]));
      const owners = new Set(linksIn(folder).all.flatMap(({ path, declares }) => (kept.has(path) ? [] : declares)));
      const isKept = (name: string): boolean => [...kept].some((path) => neighbourAt(path).declares.includes(name));
      return (path) => {
        if (isCSharp(path) && !path.includes(".verified.")) return !kept.has(path);
        // Verify and ApprovalTests name a snapshot after its class.
        const [, owner = ""] = /([^/.]+)\.[^/]*\b(?:verified|approved)\.\w+$/.exec(path) ?? [];
        return owners.has(owner) && !isKept(owner);
      };
    },
  };
}
