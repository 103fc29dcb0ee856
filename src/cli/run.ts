import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { BASELINES } from "../core/baseline.js";
import { RECORDINGS } from "../core/case-file.js";
import { InputError } from "../core/errors.js";
import { oneOf } from "../core/rules.js";
import { STORE_FOLDER } from "../core/stored-json.js";
import { CAUSES, KINDS } from "../core/verdict.js";
import { diskError, isFile, isFolder, pathFrom } from "../host/disk.js";
import { type Format, WRITERS } from "../reports/writers.js";
import type { Host } from "../suites/open-project.js";
import { wordsOf } from "./arguments.js";
import type { Command, Given } from "./command.js";
import { CALL_FLAGS, enterProject, FILTER_FLAGS, projectOptions } from "./shared-flags.js";

const FORMATS = Object.keys(WRITERS) as Format[];

function formatOf(given: Given, output: string | undefined): Format {
  const [named] = given.get("format") ?? [];
  if (named !== undefined) return oneOf(FORMATS)(named, "--format");
  return FORMATS.find((format) => WRITERS[format].extension === extname(output ?? "").toLowerCase()) ?? "pretty";
}

function checkOutput(output: string, { root, files }: { root: string; files: readonly string[] }): void {
  const path = pathFrom(root, isFile(output) ? realpathSync(output) : resolve(output));
  const isStored = [RECORDINGS, BASELINES].some((folder) => path.startsWith(`${STORE_FOLDER}/${folder}/`));
  if (isStored || files.includes(path))
    throw new InputError(`--output ${output} is part of the gate itself. Name another file.`);
}

function writeReport(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    throw diskError(error, `write ${file}`);
  }
}

export const run: Command = {
  summary: "Replay the recordings offline, and compare with the baseline",
  flags: {
    "update-baseline": {
      value: "tighten",
      isValueOptional: true,
      help: "accept the present results, or only the improvements",
    },
    format: { value: "FORMAT", help: `${FORMATS.join(", ")} (default: by the ending of --output, or pretty)` },
    output: { value: "FILE", help: "write the report to a file, and a summary to standard error" },
    "allow-unevaluable": {
      value: "WHICH",
      isValueOptional: true,
      repeats: true,
      help: "let all through, or these kinds and causes",
    },
    strict: { help: "failures that the baseline knows block too" },
    live: { help: "make every call again, and store no recording" },
    verbose: { help: "list every result and finding" },
    ...FILTER_FLAGS,
    ...CALL_FLAGS,
  },
  examples: [
    ["run", "gate a pull request, with no key and no network"],
    ["run --format junit --output report.xml", "feed a dashboard"],
    ["run --update-baseline --case src/cart.ts", "accept an intended change to one case"],
    ["run --allow-unevaluable=stale-import,semantic", "do not wait for edits to shared code, or for the judge"],
    ["run --live", "see whether the model has drifted"],
  ],

  async execute(path, given, console) {
    const [output] = given.get("output") ?? [];
    if (output !== undefined && isFolder(output)) throw new InputError(`--output ${output} is a folder. Name a file.`);
    if (given.has("advisor-command") && !given.has("live"))
      throw new InputError("--advisor-command needs --live, since a replay asks no judge.");
    const format = formatOf(given, output);
    const allowed = wordsOf(given, "allow-unevaluable", [...KINDS, ...CAUSES]);
    const update = wordsOf(given, "update-baseline", ["tighten"]);
    const options = {
      ...projectOptions(given, console),
      ...(allowed && { allowUnevaluable: allowed.length === 0 ? (true as const) : allowed }),
      updateBaseline: update && (update[0] ?? true),
      strict: given.has("strict"),
      live: given.has("live"),
    };
    const { selection, remind } = enterProject(path, given, console);
    const { gateProject } = await import("../suites/run-project.js");
    const onLoad: Host["onLoad"] = (project) => {
      if (output !== undefined) checkOutput(output, project);
      console.host.onLoad(project);
    };
    const report = await gateProject(path, options, { ...console.host, onLoad });
    const render = (as: Format, colour: boolean): string =>
      WRITERS[as].write(report, { colour, selection, verbose: given.has("verbose") });
    const text = render(format, output === undefined && console.hasColour("stdout"));
    if (output === undefined) console.print(text);
    else writeReport(output, text);
    const summary = output === undefined ? text : render("pretty", console.hasColour("stderr"));
    if (output !== undefined) console.tell(summary.trimEnd());
    if (summary.includes("\nNext: ")) remind();
    return report.exitCode;
  },
};
