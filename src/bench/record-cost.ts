// Times `record` beside bare Stryker on a copy of an installed project: once in full, and after edits to one function.
// The project is one package, and its tests pass. Both sides leave out the mutators that its stryker.conf.json excludes.
// Usage: npm run bench record-cost FOLDER [FLAGS FOR INIT]
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { availableParallelism, loadavg } from "node:os";
import { join, resolve } from "node:path";
import { isCode } from "../analysis/javascript/imports.js";
import { declaresTests, isTestPath } from "../analysis/javascript/test-code.js";
import { sum } from "../core/gate/statistics.js";
import { readJsonIfThere, walk } from "../host/disk.js";
import { withScratchFolder } from "../host/processes/cleanup.js";
import { USUAL_STRYKER } from "../tools/javascript/stryker/version.js";
import { testScript } from "../tools/javascript/test-script.js";
import { cachedPackages } from "../tools/tool-cache.js";
import { commandsIn, median } from "./support/commands.js";

const [given, ...initFlags] = process.argv.slice(2);
if (!given) throw new Error("Name the folder of an installed project.");
const project = resolve(process.env.INIT_CWD ?? ".", given);
const cached = (...packages: string[]): Promise<string> =>
  cachedPackages(packages, { install: true, notify: console.error });

/** How a project would run Stryker and coverage by itself. `coverage` holds the arguments for Node. */
interface BareTools {
  plugin: string;
  settings: object;
  coverage: string[];
}

async function bareTools(root: string): Promise<BareTools> {
  const script = testScript(root);
  if (/\bjest\b/.test(script))
    return { plugin: "jest", settings: {}, coverage: ["node_modules/jest/bin/jest.js", "--coverage"] };
  if (/\bvitest\b/.test(script))
    return { plugin: "vitest", settings: {}, coverage: ["node_modules/vitest/vitest.mjs", "run", "--coverage"] };
  const tests = walk(root, (_, name) => name !== "node_modules" && !name.startsWith(".")).filter(
    (path) => isCode(path) && isTestPath(path) && declaresTests(readFileSync(join(root, path), "utf8")),
  );
  if (!/\bmocha\b/.test(script)) {
    const coverage = ["--test", "--experimental-test-coverage", ...tests];
    return { plugin: "tap", settings: { tap: { testFiles: tests } }, coverage };
  }
  const required = [...script.matchAll(/(?:--require|-r)[ =](\S+)/g)].map(([, path]) => path as string);
  const mocha = ["node_modules/mocha/bin/mocha.js", ...required.flatMap((path) => ["--require", path]), ...tests];
  return {
    plugin: "mocha",
    settings: { mochaOptions: { spec: tests, require: required } },
    coverage: [join(await cached("c8@10.1.3"), "node_modules/c8/bin/c8.js"), process.execPath, ...mocha],
  };
}

interface Place {
  line: number;
  column: number;
}

interface BareMutant {
  file: string;
  mutatorName: string;
  status: string;
  coveredBy?: string[];
  location: { start: Place; end: Place };
}

/**
 * Chooses the functions to edit: those at the quartiles by the number of tests that run them. A function's body is a
 * block that lies in no other block.
 */
function bodiesToEdit(mutants: readonly BareMutant[]): BareMutant[] {
  const blocks = mutants.filter(({ mutatorName }) => mutatorName === "BlockStatement");
  const isBefore = (a: Place, b: Place): boolean => (a.line - b.line || a.column - b.column) < 0;
  const holds = (outer: BareMutant, { file, location: { start } }: BareMutant): boolean =>
    outer.file === file && isBefore(outer.location.start, start) && isBefore(start, outer.location.end);
  const bodies = blocks
    .filter((block) => block.status === "Killed" && !blocks.some((outer) => holds(outer, block)))
    .sort(
      (a, b) =>
        (a.coveredBy?.length ?? 0) - (b.coveredBy?.length ?? 0) || a.location.start.line - b.location.start.line,
    );
  return [...new Set([0.25, 0.5, 0.75].flatMap((share) => bodies[Math.floor(share * bodies.length)] ?? []))];
}

/** Adds a statement that changes no result at the start of a body, on the same line. */
function edit(root: string, { file, location: { start } }: BareMutant): void {
  const lines = readFileSync(join(root, file), "utf8").split("\n");
  const line = lines[start.line - 1] as string;
  lines[start.line - 1] = `${line.slice(0, start.column)} Boolean(0);${line.slice(start.column)}`;
  writeFileSync(join(root, file), lines.join("\n"));
}

async function measure(scratch: string): Promise<void> {
  const root = join(scratch, "project");
  cpSync(project, root, { recursive: true, verbatimSymlinks: true });
  const { node, gate, mutationResults } = commandsIn(root);
  const { plugin, settings, coverage } = await bareTools(root);
  gate("init", ...initFlags);

  // Stryker's plugins for mocha and vitest import the runner from beside themselves, so a copy gets the project's.
  const tools = join(scratch, "tools/node_modules");
  const cache = await cached(
    ...["core", `${plugin}-runner`].map((name) => `@stryker-mutator/${name}@${USUAL_STRYKER}`),
  );
  cpSync(join(cache, "node_modules"), tools, { recursive: true, verbatimSymlinks: true });
  if (plugin === "mocha" || plugin === "vitest") symlinkSync(join(root, "node_modules", plugin), join(tools, plugin));
  const [config, report] = [join(scratch, "stryker.json"), join(scratch, "mutation.json")];
  const options = {
    ...{ testRunner: plugin, plugins: [`@stryker-mutator/${plugin}-runner`], ...settings },
    mutator: readJsonIfThere<{ mutator?: object }>(join(root, "stryker.conf.json"))?.mutator ?? {},
    mutate: mutationResults().map((result) => result.case),
    ...{ reporters: ["json"], jsonReporter: { fileName: report } },
    ...{ incremental: true, incrementalFile: join(scratch, "incremental.json") },
    ...{ tempDirName: join(scratch, "sandbox"), ignorePatterns: [".m2aitestkit"], tsconfigFile: "none" },
  };
  writeFileSync(config, JSON.stringify(options));
  const stryker = (): number => node(join(tools, "@stryker-mutator/core/bin/stryker.js"), "run", config).seconds;

  const load = loadavg()[0] as number;
  const first = gate("record").seconds;
  const detected = sum(mutationResults().map(({ cleared = [] }) => cleared.length));
  const whole = stryker() + node(...coverage).seconds;
  const { files } = JSON.parse(readFileSync(report, "utf8")) as { files: Record<string, { mutants: BareMutant[] }> };
  const mutants = Object.entries(files).flatMap(([file, each]) => each.mutants.map((mutant) => ({ ...mutant, file })));
  const bareDetected = mutants.filter(({ status }) => status === "Killed" || status === "Timeout").length;
  const edits = bodiesToEdit(mutants).map((body) => {
    edit(root, body);
    return { at: `${body.file}:${body.location.start.line}`, record: gate("record").seconds, incremental: stryker() };
  });
  gate("run", "--update-baseline");
  const medianOfFive = (command: string): number => median(Array.from({ length: 5 }, () => gate(command).seconds));

  const rows: (readonly [string, number, string])[] = [
    ["One whole run of Stryker, and one of coverage", whole, `${bareDetected} of ${mutants.length} mutants detected`],
    ["First `record`", first, `${(first / whole).toFixed(2)} times the whole run, ${detected} detected`],
    ...edits.flatMap(({ at, record, incremental }) => {
      const ratios = `${(whole / record).toFixed(1)} times quicker than the whole run, ${(incremental / record).toFixed(1)} than incremental mode`;
      return [
        [`Stryker's incremental mode after an edit at ${at}`, incremental, "It measures no coverage"],
        ["`record` after that edit", record, ratios],
      ] as const;
    }),
    ["`record` with nothing changed", medianOfFive("record"), ""],
    ["`run`", medianOfFive("run"), ""],
  ];
  console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${load.toFixed(1)} at the start\n`);
  console.log("| | Seconds | |\n|---|---|---|");
  for (const [name, seconds, remark] of rows) console.log(`| ${name} | ${seconds.toPrecision(3)} | ${remark} |`);
}

await withScratchFolder(measure);
