import { listChoices } from "../../core/basics/text.js";
import { oneOf, optional, reject } from "../../core/basics/validate.js";
import { compareSuites } from "../../features/compare/compare.js";
import { COMPARISON_WRITERS as writers } from "../../reports/ranking/comparison.js";
import { WRITERS } from "../../reports/writers.js";
import type { Command, Given } from "../command.js";
import { enterProject, FILTER_FLAGS, projectOptions } from "../flags/shared-flags.js";
import { githubJob } from "../output/github-actions.js";
import { formatFlag, OUTPUT_FLAGS } from "../output/report-output.js";
import type { Target } from "../output/report-targets.js";
import { checkTargets, STANDARD_OUTPUT, spareProject, sparingHost, targetsOf } from "../output/report-targets.js";
import { writeFiles } from "../output/write-files.js";

const FORMATS = Object.keys(writers) as (keyof typeof writers)[];
const ENDINGS = listChoices(FORMATS.flatMap((format) => WRITERS[format].endings.slice(0, 1)));

function ownTargets(given: Given): (Target & { format: (typeof FORMATS)[number] })[] {
  optional(oneOf(FORMATS))(given.get("format")?.[0], "--format");
  const targets = targetsOf(given).map(({ file, format }) => {
    const own = FORMATS.find((each) => each === format);
    if (!own) reject(`--output ${file}`, `asks for ${format}, which compare lacks. End it in ${ENDINGS}.`);
    return { file, format: own };
  });
  checkTargets(targets);
  return targets;
}

export const compare: Command = {
  summary: "Rank variants or git refs offline, by score, with cost and latency",
  topic: "Results",
  flags: {
    ref: { value: "REF", repeats: true, help: "rank git refs; one alone is set against the working tree" },
    format: formatFlag(FORMATS),
    output: OUTPUT_FLAGS.output,
    ...FILTER_FLAGS,
  },
  examples: [
    ["compare", "rank each suite's variants"],
    ["compare --ref main", "see whether the working tree does better than main"],
    ["compare --ref v1 --ref v2 --output compare.html", "chart two releases"],
  ],

  async execute(path, given, console) {
    const targets = ownTargets(given);
    enterProject(path, given, console);
    const host = sparingHost(console, (project) => spareProject(targets, project.root, project.files));
    const { suite, case: id, tag, variant } = projectOptions(given, console);
    const options = { suite, case: id, tag, variant, ref: given.get("ref") };
    const comparison = await compareSuites(path, options, host);

    const files = targets.filter(({ file }) => file !== STANDARD_OUTPUT);
    writeFiles(files.map(({ file, format }) => ({ file, content: writers[format](comparison) })));
    const printed = targets.find(({ file }) => file === STANDARD_OUTPUT)?.format;
    if (printed) {
      const content = writers[printed](comparison, console.hasColour("stdout"));
      console.print((githubJob() && WRITERS[printed].forLog?.(content)) || content);
    }
    if (printed !== "pretty" && files.length > 0)
      console.tell(writers.pretty(comparison, console.hasColour("stderr")).trimEnd());
    return comparison.exitCode;
  },
};
