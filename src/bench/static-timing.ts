// Times all static criteria on 100,000 lines of tests, taken at random from a folder of checkouts. Files are in memory
// and imports are resolved beforehand, by another process, so that the first round is as cold as a real run.
// Arguments: FOLDER
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { PairFiles } from "../assertions/pair/static-criteria.js";
import { findingsIn, projectsIn, shuffled } from "./static-projects.js";

const LINES = 100_000;
const ROUNDS = 5;

interface Workload {
  pairs: Pick<PairFiles, "source" | "tests">[];
  texts: Record<string, string>;
  links: Record<string, string[]>;
}

const linesOf = (text: string): number => text.split("\n").length;

function gather(folder: string | undefined): Workload {
  const work: Workload = { pairs: [], texts: {}, links: {} };
  const all = projectsIn(folder).flatMap(({ name, pairs }) => pairs.map((pair) => ({ name, pair })));
  let lines = 0;
  for (const { name, pair } of shuffled(all, (it) => it.name + it.pair.tests[0])) {
    if (lines >= LINES) break;
    const [inside, outside] = [
      (path: string) => path.slice(name.length + 1),
      (path: string) => path && `${name}/${path}`,
    ];
    const named = { source: outside(pair.source), tests: pair.tests.map(outside) };
    const read = (path: string): string => (work.texts[path] ??= pair.read(inside(path)));
    const resolve = (specifier: string, from: string): string[] =>
      (work.links[`${specifier} ${from}`] ??= pair.resolve(specifier, inside(from)).map(outside));
    findingsIn([{ ...named, read, resolve }]);
    work.pairs.push(named);
    for (const test of pair.tests) lines += linesOf(pair.read(test));
  }
  return work;
}

if (process.argv[2] === "--round") {
  const { pairs, texts, links }: Workload = JSON.parse(readFileSync(0, "utf8"));
  const files = {
    read: (path: string) => texts[path] ?? "",
    resolve: (a: string, b: string) => links[`${a} ${b}`] ?? [],
  };
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  findingsIn(pairs.map((pair) => ({ ...pair, ...files })));
  const { user, system } = process.cpuUsage(cpu);
  console.log(
    `${Math.round(performance.now() - start)} ms (${Math.round((user + system) / 1000)} ms of processor time)`,
  );
} else {
  const work = gather(process.argv[2]);
  const total = (paths: string[]): number => paths.reduce((sum, path) => sum + linesOf(work.texts[path] ?? ""), 0);
  console.log(
    `${total(work.pairs.flatMap(({ tests }) => tests))} lines of tests, ${total(Object.keys(work.texts))} read in all`,
  );
  const input = JSON.stringify(work);
  for (let round = 0; round < ROUNDS; round++)
    process.stdout.write(
      execFileSync(process.execPath, [...process.execArgv, process.argv[1] as string, "--round"], { input }),
    );
}
