// What the scripts that plant faults share, for any language.
import type { PairFiles } from "../assertions/pair/static-criteria.js";
import { type Found, findingsIn, projectsIn, shuffled } from "./static-projects.js";

/** A test that can be damaged. */
export interface Site {
  pair: PairFiles;
  path: string;
  text: string;
  offset: number;
}

export type Planted<V> = [criterion: string, fault: string, plant: (victim: V) => string | undefined];

const blockingIn = (findings: readonly Found[]): number => findings.filter(({ advisory }) => !advisory).length;

export function plantAll<V extends Site>(
  victimsIn: (pair: PairFiles, path: string) => V[],
  faults: Planted<V>[],
): void {
  const [folder, each = "20", seed = ""] = process.argv.slice(2);
  const totals = new Map(faults.map(([, fault]) => [fault, { found: 0, blocking: 0, planted: 0 }]));
  for (const { name, pairs } of projectsIn(folder)) {
    const victims = pairs.flatMap((pair) => pair.tests.flatMap((path) => victimsIn(pair, path)));
    for (const [criterion, fault, plant] of faults) {
      for (const victim of shuffled(victims, ({ path, offset }) => seed + fault + path + offset).slice(
        0,
        Number(each),
      )) {
        const { pair, path, text, offset } = victim;
        const damaged = plant(victim);
        if (damaged === undefined) continue;
        const readIn = (code: string): ReturnType<typeof findingsIn> => {
          const read = (file: string): string => (file === path ? code : pair.read(file));
          return findingsIn([{ ...pair, tests: [path], read }], criterion);
        };
        const total = totals.get(fault) as { found: number; blocking: number; planted: number };
        total.planted++;
        const [before, after] = [readIn(text), readIn(damaged)];
        const outcome = after.inDoubt > before.inDoubt ? "in doubt" : "missed";
        if (blockingIn(after.findings) > blockingIn(before.findings)) total.blocking++;
        if (after.findings.length > before.findings.length) total.found++;
        else console.error(`${outcome}: ${fault}: ${name}/${path}:${text.slice(0, offset).split("\n").length}`);
      }
    }
  }
  for (const [fault, { found, blocking, planted }] of totals)
    console.log(`${fault}: ${found} of ${planted} found, ${blocking} block`);
}
