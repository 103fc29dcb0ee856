// Works out which of today's code a test file depends on, from the files that it loaded and the functions that it
// executed. `record` stores these hashes, and `run` works them out again.
//
// A test depends on the effects of every file that it loaded, on the functions that it executed, and on the
// declarations that any of this code mentions, directly or through other declarations. Names are matched across all
// loaded files and never resolved, which can only add dependencies. So a new declaration is a change exactly where
// older code mentions its name.
//
// A hash has two parts, as in `CONTENT/PLACE`. A change to either runs the test again. Only the content decides
// whether its results on mutants still hold, so those outlive a move and a new line in a barrel.
//
// FROZEN: these hashes are stored in users' repositories. For another form, add a name for the input.
import type { Code, Declaration, OutlinedFunction } from "../../../analysis/outline.js";
import { type Hasher, shortHash } from "../../../core/basics/hash.js";
import { memoize } from "../../../core/basics/memo.js";
import { groupBy } from "../../../core/basics/text.js";
import type { Hashes } from "../../../core/call.js";
import type { CodeFile, CodeReader } from "./code.js";

/** The names of the functions that a test executed, by the path of their file. */
export type Executed = ReadonlyMap<string, readonly string[]>;

/** The names of functions by the path of their file. The name of the top level stands for the whole file. */
export type Places = Record<string, string[]>;

/** A run that could not be watched may have gone anywhere in what its test can load. */
export const ANYWHERE = "anywhere";

/** The code that a mutant sent a test into. See detours.ts. */
export type Detour = Places | typeof ANYWHERE;

type In<T> = T & { path: string };

/** What depends only on the set of files that were loaded. Many tests load the same set, and share this. */
export interface LoadedCode {
  /** Gives the hash of what a file does when it is loaded. */
  topLevelHash(path: string): string;
  /** Gives a hash for each file of what else a test uses in it. `mentions` are those of the test and its helpers. */
  usedHashes(executed: Executed, mentions: readonly string[]): Hashes;
  /** Hashes the names of the packages that the executed code takes values from, if there are any. */
  packagesHash(executed: Executed): string | undefined;
}

export const contentOf = (hash: string): string => hash.split("/")[0] as string;

const placeHash = (ports: Hasher, parts: unknown): string => shortHash(ports, JSON.stringify(parts)).slice(0, 6);

/** Gives the hash of a file of which everything counts. */
export const wholeHash = (ports: Hasher, file: CodeFile): string =>
  `${file.wholeHash()}/${placeHash(ports, file.outline?.wiring ?? "")}`;

export const bareName = (mention: string): string => mention.replace(/^\.|\[\]$/g, "");

/** Lists all that a file mentions. One that cannot be parsed may mention anything. */
export function mentionsIn({ outline }: CodeFile): string[] {
  if (!outline) return ["*"];
  const code = [outline.effects, ...outline.declarations, ...outline.functions];
  return [...new Set(code.flatMap(({ mentions }) => mentions))];
}

/** Gives all that the mentions of `start` lead to, and that `known` lacks. */
function follow<T extends Code>(
  start: readonly Code[],
  lookUp: (mention: string) => readonly T[],
  known?: ReadonlySet<T>,
): Set<T> {
  const found = new Set<T>();
  const mentions = new Set(start.flatMap((code) => code.mentions));
  for (const mention of mentions) {
    for (const code of lookUp(mention)) {
      if (known?.has(code) || found.has(code)) continue;
      found.add(code);
      for (const next of code.mentions) mentions.add(next);
    }
  }
  return found;
}

function loadedCode(ports: Hasher, read: CodeReader, paths: readonly string[]): LoadedCode {
  const outlines = paths.flatMap((path) => {
    const { outline } = read(path);
    return outline ? [{ path, outline }] : [];
  });
  const declarations = outlines.flatMap(({ path, outline }) => outline.declarations.map((each) => ({ ...each, path })));
  const byName = groupBy(declarations, ({ name }) => name);
  const declared = (mention: string): readonly In<Declaration>[] =>
    mention === "*" ? declarations : (byName.get(bareName(mention)) ?? []);
  const usedAtLoad = follow(
    outlines.map(({ outline }) => outline.effects),
    declared,
  );
  const usedAtLoadIn = groupBy(usedAtLoad, ({ path }) => path);
  const imported = new Set(outlines.flatMap(({ outline }) => outline.imports));
  const textsOf = (used: readonly Declaration[] = []): string[] => used.map(({ name, text }) => `${name} ${text}`);
  const codeOf = (path: string, name: string): string => `${name} ${read(path).unitNamed(name)?.code}`;

  function functionsOf(executed: Executed): OutlinedFunction[] {
    return [...executed].flatMap(([path, names]) => {
      const wanted = new Set(names);
      return read(path).outline?.functions.filter(({ name }) => wanted.has(name)) ?? [];
    });
  }

  return {
    topLevelHash: memoize((path) => {
      const { outline } = read(path);
      if (!outline) return "unreadable";
      const texts = [outline.effects.text, ...textsOf(usedAtLoadIn.get(path))];
      const content = texts.join("") === "" ? "" : shortHash(ports, JSON.stringify(texts));
      return `${content}/${placeHash(ports, [outline.wiring, outline.exports.filter((name) => imported.has(name))])}`;
    }),

    usedHashes(executed, mentions) {
      const start = [...functionsOf(executed), { text: "", mentions }];
      const usedIn = groupBy(follow(start, declared, usedAtLoad), ({ path }) => path);
      const hashes = [...new Set([...executed.keys(), ...usedIn.keys()])].map((path) => {
        const codes = (executed.get(path) ?? []).map((name) => codeOf(path, name));
        return [path, shortHash(ports, JSON.stringify([codes.sort(), textsOf(usedIn.get(path)).sort()]))];
      });
      return Object.fromEntries(hashes);
    },

    packagesHash(executed) {
      const used = [...usedAtLoad, ...follow(functionsOf(executed), declared, usedAtLoad)];
      const taken = new Set(used.flatMap(({ name, from }) => (from ? `${name} ${from}` : [])));
      return taken.size > 0 ? placeHash(ports, [...taken].sort()) : undefined;
    },
  };
}

/** Gives a function from the sorted paths of the loaded files to what follows from them. */
export function loadedCodeReader(ports: Hasher, read: CodeReader): (paths: readonly string[]) => LoadedCode {
  const byPaths = memoize((joined) => loadedCode(ports, read, joined === "" ? [] : joined.split("\0")));
  return (paths) => byPaths(paths.join("\0"));
}
