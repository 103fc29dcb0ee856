import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { isTypeScript, referencesIn } from "../../../analysis/javascript/imports.js";
import type { TestFacts } from "../../../assertions/pair/pair.js";
import { CallError } from "../../../core/basics/errors.js";
import { parseJson } from "../../../core/basics/json.js";
import type { LineReport } from "../../../formats/tool-reports/coverage.js";
import { readLcov } from "../../../formats/tool-reports/lcov.js";
import { mergeV8Coverage, type V8Coverage } from "../../../formats/tool-reports/v8-coverage.js";
import { pathFrom, readIfThere } from "../../../host/disk.js";
import { errorLines } from "../../../host/processes/process.js";
import { registerUrl } from "../../../host/typescript/loader.js";
import { globFor, type Limits } from "../../job.js";
import { commandWith, pickFlags, testScript } from "../test-script.js";
import { ownMeter } from "./meters.js";
import { type RunJob, type Runner, runTool } from "./runner.js";
import COVERAGE from "./scripts/node-coverage.cjs?raw";
import REPORTER from "./scripts/node-test-reporter.mjs?raw";
import { loadFailure } from "./test-results.js";

interface TestEvent {
  type: "test:pass" | "test:fail" | "test:stderr";
  name: string;
  file?: string;
  skip?: unknown;
  todo?: unknown;
  message?: string;
  is?: string;
  why?: string;
}

const nodeMajor = (): number => Number.parseInt(process.versions.node, 10);

const WITH_VALUE =
  /^(?:--import|--require|-r|--loader|--experimental-loader|--conditions|-C|--env-file(?:-if-exists)?)$/;
const ALONE = /^--(?:experimental-(?!test-(?:coverage|isolation))[\w-]+|expose[-_]gc|no-warnings|no-deprecation)$/;

function flagsIn(script: string): string[] {
  const words = commandWith(script, /^--test$/, /^(?:node|tsx)$/);
  return [...(words[0] === "tsx" ? ["--import", "tsx"] : []), ...pickFlags(words, WITH_VALUE, ALONE)];
}

export function nodeArgs(job: RunJob): string[] {
  const script = testScript(job.home);
  const args = [...(job.nodeArgs ?? flagsIn(script))];
  if (![job.source ?? "", ...job.tests].some(isTypeScript)) return args;
  const hasLoader = args.some((arg) => /tsx|ts-node|swc|esbuild|jiti|tsimp|loader|-types$/.test(arg));
  const isNative =
    "typescript" in process.features && Boolean(process.features.typescript) && /^node .*--test\b/.test(script);
  return ["--enable-source-maps", ...(hasLoader || isNative ? [] : ["--import", registerUrl()]), ...args];
}

function isScript(file: string): boolean {
  const source = readFileSync(file, "utf8");
  return !referencesIn(source).modules.includes("node:test") && /\b(?:assert|expect)[\w.]*\(/.test(source);
}

function factsOf(events: readonly TestEvent[], job: RunJob, scratch: string): TestFacts {
  const ended = events.filter(({ type }) => type !== "test:stderr");
  const isSkipped = ({ skip, todo }: TestEvent): boolean => Boolean(skip || todo);
  const failures = ended
    .filter((event) => event.type === "test:fail" && !isSkipped(event) && event.why !== "subtestsFailed")
    .map(({ name, file }) => {
      const crashed = job.tests.find((test) => test === resolve(job.home, name));
      const test = crashed ?? job.tests.find((each) => each === file) ?? (job.tests[0] as string);
      if (!crashed) return { file: pathFrom(job.root, test), name };
      const stderr = events.map(({ message }) => message ?? "").join("");
      const error = /^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr;
      return { file: pathFrom(job.root, test), name: loadFailure(error, job, scratch) };
    });
  // A file that reports no test is reported as one. That is right only for a plain script of assertions.
  const isNoTest = ({ name }: TestEvent): boolean =>
    job.tests.includes(resolve(job.home, name)) && !isScript(resolve(job.home, name));
  const tests = ended.filter((event) => event.is !== "suite" && !isNoTest(event));
  const passed = tests.filter((event) => event.type === "test:pass" && !isSkipped(event)).length;
  return { passed, skipped: tests.filter(isSkipped).length, failures };
}

const reportTo = (name: string, file: string): string[] => [
  `--test-reporter=${name}`,
  `--test-reporter-destination=${file}`,
];

/** Merges the raw coverage in a folder, and has Node count it. v8-coverage.ts says why Node does not merge it. */
async function countedByNode(job: RunJob, raw: string, { scratch, seconds }: Limits): Promise<LineReport> {
  const [script, merged, lcov] = [join(scratch, "coverage.cjs"), join(scratch, "merged.json"), join(scratch, "lcov")];
  // A process that is killed while it writes leaves half a file.
  const processes = readdirSync(raw).flatMap((name) => parseJson(readFileSync(join(raw, name), "utf8"))?.value ?? []);
  writeFileSync(merged, JSON.stringify(mergeV8Coverage(processes as unknown as V8Coverage[])));
  writeFileSync(script, COVERAGE);
  const mapping = nodeArgs(job).filter((arg) => arg === "--enable-source-maps");
  const args = [...mapping, "--experimental-test-coverage", ...reportTo("lcov", lcov), script, merged];
  const { code, log } = await runTool(job, { name: "Node's coverage", args, seconds });
  if (code !== 0) throw new CallError(`Node's coverage failed: ${errorLines(log, scratch)}`);
  return new Map([...readLcov(readIfThere(lcov) ?? "")].map(([path, file]) => [resolve(job.home, path), file]));
}

export const nodeTest: Runner = {
  package: "node:test",
  isUsed: ({ script, testImports }) => /\s--test(?:\s|$)/.test(script) || testImports.includes("node:test"),
  configFiles: [],
  manifestKeys: [],
  flagsIn,
  secondsPerMutant: 0.25,
  plainCommand: "node --test",

  describe: () => `node ${nodeMajor()}`,

  async run(job, { sources, seconds, scratch }) {
    const meter = sources && ownMeter(job, sources, scratch);
    const [reporter, eventFile, raw] = [join(scratch, "reporter.mjs"), join(scratch, "events"), join(scratch, "v8")];
    writeFileSync(reporter, REPORTER);
    // From Node 21 the arguments are globs.
    const files = job.tests.map((test) => (nodeMajor() > 20 ? globFor(job, test) : pathFrom(job.home, test)));
    const env = sources && !meter ? { NODE_V8_COVERAGE: raw } : {};
    const args = [
      ...(meter ? [...meter.args, process.execPath] : []),
      ...nodeArgs(job),
      "--test",
      ...commandWith(testScript(job.home), /^--test$/).filter((word) => word === "--test-force-exit"),
      ...reportTo(pathToFileURL(reporter).href, eventFile),
      ...files,
    ];
    const { code, log } = await runTool(job, { name: "node --test", args, env, seconds });
    const lines = readIfThere(eventFile)?.split("\n").filter(Boolean) ?? [];
    const events = lines.map((line): TestEvent => JSON.parse(line));
    const facts = factsOf(events, job, scratch);
    if (code !== 0 && facts.failures.length === 0)
      throw new CallError(`node --test failed: ${errorLines(log, scratch)}`);
    if (!sources || meter) return { facts, measured: meter?.read() };
    return { facts, measured: { files: await countedByNode(job, raw, { scratch, seconds }) } };
  },
};
