import { readFileSync, writeFileSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { keyOf, textOf } from "../../../analysis/javascript/syntax/nodes.js";
import { parse } from "../../../analysis/javascript/syntax/parse.js";
import type { Node } from "../../../analysis/javascript/syntax/tree.js";
import { walk } from "../../../analysis/javascript/syntax/walk.js";
import { isFile } from "../../../host/disk.js";
import { globFor, literalGlob } from "../../job.js";
import { commandWith, pickFlags, testScript, valuesOf, variablesIn } from "../test-script.js";
import { meterFor } from "./meters.js";
import { binOf, packageOf, type RunJob, type Runner } from "./runner.js";
import COMMON_JS_CONFIG from "./scripts/jasmine-config.cjs?raw";
import MODULE_CONFIG from "./scripts/jasmine-config.mjs?raw";
import PAIR from "./scripts/jasmine-pair.cjs?raw";
import REPORTER from "./scripts/jasmine-reporter.cjs?raw";
import UNFOCUS from "./scripts/jasmine-unfocus.cjs?raw";
import { factsOfEvents, runReporting } from "./test-events.js";

const JASMINE = /(?:^|\/)jasmine(?:\.js)?$/;
const PROGRAM = /^(?:node|ts-node|tsx|babel-node)$|(?:^|\/)jasmine(?:\.js)?$/;
const FOR_NODE = /^(?:--import|--loader|--experimental-loader|-r)$/;
const LOADERS: Record<string, string[]> = {
  "ts-node": ["-r", "ts-node/register"],
  tsx: ["--import", "tsx"],
  "babel-node": ["-r", "@babel/register"],
};

function flagsIn(script: string): string[] {
  const words = commandWith(script, JASMINE, PROGRAM);
  const loader = Object.entries(LOADERS).find(([program]) => program === words[0])?.[1] ?? [];
  return [...loader, ...pickFlags(words, FOR_NODE), ...pickFlags(words, /^--(?:config|require|helper)$/)];
}

/** From the package's folder. */
function configFileOf(home: string): string | undefined {
  const script = testScript(home);
  const named = [
    ...valuesOf(flagsIn(script), /^--config$/),
    ...valuesOf(commandWith(script, JASMINE), /^JASMINE_CONFIG_PATH$/),
    variablesIn(script, jasmine).JASMINE_CONFIG_PATH,
  ];
  const usual = ["mjs", "json", "js"].map((ending) => `spec/support/jasmine.${ending}`);
  return [...named, ...usual].find((file) => file !== undefined && isFile(resolve(home, file)));
}

/** A key's texts. They are `undefined` where it takes running the file to know them. */
function textsAt(key: string, config: string): string[] | undefined {
  const parsed = parse(config.trimStart().startsWith("{") ? `(${config})` : config, "jasmine.js");
  if (parsed.status !== "parsed") return undefined;
  const values: (Node | undefined)[] = [];
  walk(parsed.program, (node) => {
    if (node.type !== "Property" || keyOf(node) !== key) return;
    values.push(...(node.value.type === "ArrayExpression" ? node.value.elements : [node.value]));
  });
  const texts = values.map(textOf);
  return texts.includes(undefined) ? undefined : (texts as string[]);
}

/** The configuration's helpers, read without running it, since replay runs none of the project's code. */
function supportGlobs(home: string): string[] {
  const file = configFileOf(home);
  const config = file === undefined ? "" : readFileSync(resolve(home, file), "utf8");
  const [folder = ""] = textsAt("spec_dir", config) ?? ["spec"];
  const helpers = [
    ...(textsAt("helpers", config) ?? ["**/{helpers,helper,support,setup}/**", "**/*{helper,Helper}*"]),
    ...valuesOf(flagsIn(testScript(home)), /^--helper$/),
  ];
  const widened = helpers
    .filter((glob) => !glob.startsWith("!"))
    .map((glob) => posix.join(folder, glob.replace(/[?*+@!]\([^)]*\)|\[[^\]]*\]/g, "*")));
  return [...(file === undefined ? [] : [file]), ...widened];
}

const majorOf = (job: RunJob): number => Number.parseInt(packageOf("jasmine", job).version, 10);

/** Writes the project's configuration with only the pair's tests, followed by the files in `last`. Gives its path. */
export function writeConfig(job: RunJob, scratch: string, last: readonly string[] = []): string {
  const flags = flagsIn(testScript(job.home));
  const configFile = configFileOf(job.home);
  const pair = {
    configFile,
    tests: job.tests.map((test) => globFor(job, test)),
    last: last.map(literalGlob),
    helpers: valuesOf(flags, /^--helper$/),
    requires: valuesOf(flags, /^--require$/),
  };
  writeFileSync(join(scratch, "jasmine-pair.json"), JSON.stringify(pair));
  writeFileSync(join(scratch, "jasmine-pair.cjs"), PAIR);
  const isModule = majorOf(job) >= 4 && configFile !== undefined && !configFile.endsWith(".json");
  const file = join(scratch, isModule ? "jasmine.mjs" : "jasmine.cjs");
  writeFileSync(file, isModule ? MODULE_CONFIG : COMMON_JS_CONFIG);
  return file;
}

export const nodeArgsOf = (job: RunJob): readonly string[] =>
  job.nodeArgs ?? pickFlags(flagsIn(testScript(job.home)), FOR_NODE);

/** In the order of the file, as under Stryker: a random one could give another result each time. */
export const commandOf = (job: RunJob, scratch: string, last?: readonly string[]): string[] => [
  ...nodeArgsOf(job),
  binOf(packageOf("jasmine", job), "jasmine"),
  `--config=${writeConfig(job, scratch, last)}`,
  "--random=false",
];

export const jasmine: Runner = {
  package: "jasmine",
  isUsed: ({ script, testImports }) => commandWith(script, JASMINE).length > 0 || testImports.includes("jasmine"),
  configFiles: ["spec/support/jasmine.{json,js,mjs}", "{.c8rc*,.nycrc*,.babelrc*,babel.config.*}"],
  manifestKeys: ["c8", "nyc", "babel"],
  flagsIn,
  supportGlobs,
  secondsPerMutant: 0.25,

  describe: (job) => `jasmine ${packageOf("jasmine", job).version}`,

  async run(job, { sources, ...limits }) {
    const meter = sources && (await meterFor(job, sources, limits.scratch));
    const unfocus = join(limits.scratch, "jasmine-unfocus.cjs");
    writeFileSync(unfocus, UNFOCUS);
    const args = (reporter: string): string[] => [
      ...(meter ? [...meter.args, process.execPath] : []),
      ...commandOf(job, limits.scratch, [reporter]),
      ...(job.tests.length > 1 ? [`--helper=${unfocus}`] : []),
    ];
    const reported = await runReporting(job, { name: "jasmine", reporter: REPORTER, args }, limits);
    return { facts: factsOfEvents(reported, job, limits.scratch), measured: meter?.read() };
  },
};
