// Times `record` and `run` beside the bare tools, on 20 pairs that are copies of the shop fixture's three.

import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { sum } from "../core/gate/statistics.js";
import { toolEnvironment } from "../host/processes/process.js";
import { USUAL_STRYKER } from "../tools/javascript/stryker/version.js";
import { cachedPackages } from "../tools/tool-cache.js";

const REPO = fileURLToPath(new URL("../..", import.meta.url));
const NAMES = ["cart", "money", "shipping"];
const PAIRS = Array.from({ length: 20 }, (_, index) => {
  const [folder, name] = [`shop${Math.floor(index / NAMES.length)}`, NAMES[index % NAMES.length]];
  return { folder, source: `${folder}/src/${name}.js`, test: `${folder}/test/${name}.test.js` };
});

const root = mkdtempSync(join(tmpdir(), "replaygate-bench-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));
for (const { folder } of PAIRS)
  for (const part of ["src", "test"])
    cpSync(join(REPO, "fixtures/shop", part), join(root, folder, part), { recursive: true });
writeFileSync(join(root, "package.json"), '{ "type": "module" }');
const pairs = Object.fromEntries(PAIRS.map(({ source, test }) => [source, test]));
writeFileSync(join(root, "unit.suite.json"), JSON.stringify({ name: "unit", pairs }));
const packages = ["core", "tap-runner"].map((name) => `@stryker-mutator/${name}@${USUAL_STRYKER}`);
const cache = await cachedPackages(packages, { install: true, notify: console.error });

function node(...args: string[]): { seconds: number; stdout: string } {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: root,
    env: toolEnvironment(),
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`node ${args.join(" ")}: exit ${status}\n${stdout}${stderr}`);
  return { seconds: (performance.now() - start) / 1000, stdout };
}

const gate = (...args: string[]): ReturnType<typeof node> => node(join(REPO, "dist/bin.js"), ...args);
const medianOf = (time: () => number): number => Array.from({ length: 5 }, time).sort((a, b) => a - b)[2] as number;

function bareStryker(some: typeof PAIRS): { seconds: number; detected: number } {
  const config = {
    testRunner: "tap",
    plugins: ["@stryker-mutator/tap-runner"],
    mutate: some.map(({ source }) => source),
    tap: { testFiles: some.map(({ test }) => test) },
    reporters: ["json"],
  };
  writeFileSync(join(root, "bare.json"), JSON.stringify(config));
  const { seconds } = node(join(cache, "node_modules/@stryker-mutator/core/bin/stryker.js"), "run", "bare.json");
  const report = readFileSync(join(root, "reports/mutation/mutation.json"), "utf8");
  return { seconds, detected: report.match(/"status":"(?:Killed|Timeout)"/g)?.length ?? 0 };
}

const bareCoverage = (some: typeof PAIRS): number =>
  node("--test", "--experimental-test-coverage", ...some.map(({ test }) => test)).seconds;

const load = loadavg()[0] as number;
const alone = PAIRS.map((pair) => bareStryker([pair]));
const byPair = sum(alone.map(({ seconds }) => seconds)) + sum(PAIRS.map((pair) => bareCoverage([pair])));
const strykerAtOnce = bareStryker(PAIRS).seconds;
const atOnce = strykerAtOnce + bareCoverage(PAIRS);
const first = gate("record").seconds;

gate("run", "--update-baseline");
const { results } = JSON.parse(gate("run", "--format=json").stdout) as { results: { cleared?: string[] }[] };
const detected = sum(results.map(({ cleared = [] }) => cleared.length));
if (detected !== sum(alone.map((each) => each.detected)))
  throw new Error("record and bare Stryker detect different mutants");

const edits = PAIRS.slice(0, NAMES.length).map(({ test }) => {
  appendFileSync(join(root, test), "export const edited = true;\n");
  const { seconds, stdout } = gate("record");
  if (!stdout.includes("Recorded 2 calls")) throw new Error(stdout);
  return seconds;
});
const edited = sum(edits) / edits.length;
const unchanged = medianOf(() => gate("record").seconds);
const replay = medianOf(() => gate("run").seconds);

const rows: [string, number, string][] = [
  ["Bare Stryker and coverage, pair by pair", byPair, ""],
  ["The same in one run, in which any test counts for any source", atOnce, ""],
  ["First `record`", first, `${(first / byPair).toFixed(2)} and ${(first / atOnce).toFixed(2)} times those`],
  ["`record` after an edit to one pair", edited, `${(edited / first).toFixed(3)} of the first`],
  ["`record` with nothing changed", unchanged, ""],
  ["`run`", replay, `${Math.floor(strykerAtOnce / replay)} times quicker than the one Stryker run`],
];
console.log(
  `Node ${process.version}, ${availableParallelism()} cores, load ${load.toFixed(1)} at the start, ${detected} mutants detected\n`,
);
console.log("| | Seconds | |\n|---|---|---|");
for (const [name, seconds, remark] of rows) console.log(`| ${name} | ${seconds.toPrecision(3)} | ${remark} |`);
