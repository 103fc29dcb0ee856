// The replay workload through replaygate, its peers and a bare script, with only loopback in reach. Linux only.
// It needs Node 24, GNU time, unshare and ip. Usage: npm run bench replay -- [--no-peers] [CASES...]
import { readFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { BIN, type Cost, cost, inFixture } from "./support/peers.js";

/** Past this, the peers take many minutes. */
const MOST_FOR_PEERS = 10_000;

interface Tool {
  words: string[];
  report: string;
  /** The ids of the cases that its report has as failed. */
  failed(report: string): string[];
  isPeer?: true;
}

const inJunit = (report: string): string[] =>
  Array.from(report.matchAll(/name="[^"]*?(case-\d+)[^<]*<(?:failure|error)/g), ([, id]) => id as string);
const JUNIT = { report: "report.xml", failed: inJunit };

const TOOLS: Record<string, Tool> = {
  replaygate: { ...JUNIT, words: [BIN, "run", "--output", "report.xml"] },
  floor: { ...JUNIT, words: ["floor.js"] },
  "vitest-evals": {
    ...JUNIT,
    words: ["node_modules/vitest/vitest.mjs", "run", "--reporter=junit", "--outputFile=report.xml"],
    isPeer: true,
  },
  promptfoo: {
    words: "node_modules/.bin/promptfoo eval -c promptfoo.json -o report.json --no-write --no-table".split(" "),
    report: "report.json",
    failed: (report) =>
      (JSON.parse(report).results.results as { success: boolean; testCase: { description: string } }[])
        .filter(({ success }) => !success)
        .map(({ testCase }) => testCase.description),
    isPeer: true,
  },
};

/** The median of as many runs as fit into some ten seconds, and of eleven at most. */
function typical(once: () => Cost): Cost {
  const first = once();
  const more = Array.from({ length: Math.min(5, Math.floor(5 / first.seconds)) * 2 }, once);
  return [first, ...more].sort((a, b) => a.seconds - b.seconds)[more.length / 2] as Cost;
}

function measure(folder: string, cases: number, hasPeers: boolean): void {
  const show = (name: string, { seconds, mebibytes }: Cost): void =>
    console.log(`| ${cases} | ${name} | ${seconds.toPrecision(3)} | ${Math.round(mebibytes)} |`);
  const env = { CASES: String(cases), PROMPTFOO_DISABLE_TELEMETRY: "1" };
  const run = (...words: string[]): Cost => cost(folder, env, words);
  show("replaygate record", run(BIN, "record"));
  run(BIN, "run", "--update-baseline");
  if (hasPeers) run("prepare.js");
  const planted = Array.from({ length: Math.floor(cases / 50) }, (_, at) => `case-${at * 50 + 49}`).sort();
  for (const [name, { words, report, failed, isPeer }] of Object.entries(TOOLS)) {
    if (isPeer && !hasPeers) continue;
    rmSync(join(folder, report), { force: true });
    const measured = typical(() => run(...words));
    const found = [...new Set(failed(readFileSync(join(folder, report), "utf8")))].sort();
    if (found.join() !== planted.join())
      throw new Error(`${name} has ${found.length} failed cases, and ${planted.length} defects were planted`);
    show(name, measured);
  }
  if (cases === 1)
    show(
      "node -e 0",
      typical(() => run("-e", "0")),
    );
}

const given = process.argv.slice(2).filter((word) => word !== "--no-peers");
console.log(
  `Node ${process.version}, ${availableParallelism()} cores\n\n| Cases | | Seconds | MiB |\n|---|---|---|---|`,
);
for (const cases of given.length > 0 ? given.map(Number) : [1, 10_000, 100_000]) {
  const hasPeers = cases <= MOST_FOR_PEERS && !process.argv.includes("--no-peers");
  await inFixture("peers", (folder) => measure(folder, cases, hasPeers));
}
