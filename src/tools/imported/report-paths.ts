// Which of a report's paths is one of our files. The report may come from another machine.
import { basename, resolve } from "node:path";
import { isFile, pathFrom } from "../../host/disk.js";

const isAbsolute = (path: string): boolean => /^(?:[A-Za-z]:)?\//.test(path);
const plain = (path: string): string =>
  path
    .replace(/^file:\/\//, "")
    .replaceAll("\\", "/")
    .replace(/^(?:\.\/)+/, "");

interface Mapping {
  /** The other machine's folder, with its slash. */
  prefix: string;
  base: string;
  /** The files of ours that it leads to. */
  found: Map<string, string>;
}

/**
 * Maps reported paths to files by one root for all of them, never by base name: the root that accounts for most of
 * them, and of those the shortest. `bases` are the folders of ours that it may stand for, the likeliest first. A
 * report that is `shared` with other projects also holds their files, so its root must be named like ours.
 */
export function mapPaths(
  reported: readonly string[],
  bases: readonly string[],
  isShared: boolean,
): Map<string, string> {
  const mappings = new Map<string, Mapping>();
  for (const base of bases) {
    for (const given of reported) {
      const path = plain(given);
      const cuts = isAbsolute(path) ? Array.from(path.matchAll(/\//g), ({ index }) => index + 1) : [0];
      for (const cut of cuts) {
        const [prefix, file] = [path.slice(0, cut), resolve(base, path.slice(cut))];
        if (!isFile(file)) continue;
        const key = `${base}\0${prefix}`;
        const mapping = mappings.get(key) ?? { prefix, base, found: new Map() };
        mappings.set(key, mapping);
        mapping.found.set(file, given);
      }
    }
  }
  const isMoreThanAName = ({ prefix, base, found }: Mapping): boolean =>
    basename(prefix) === basename(base) ||
    (!isShared && prefix === "") ||
    (!isShared &&
      found.size * 2 > reported.length &&
      (found.size > 1 || [...found.keys()].some((file) => pathFrom(base, file).includes("/"))));
  const isHere = ({ prefix, base }: Mapping): boolean => prefix === `${plain(base)}/`;
  const [best] = [...mappings.values()]
    .filter(isMoreThanAName)
    .sort(
      (a, b) =>
        Number(isHere(b)) - Number(isHere(a)) || b.found.size - a.found.size || a.prefix.length - b.prefix.length,
    );
  return best?.found ?? new Map();
}
