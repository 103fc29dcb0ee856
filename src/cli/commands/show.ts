import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { InputError } from "../../core/basics/errors.js";
import { diskError, isFolder } from "../../host/disk.js";
import { openInBrowser } from "../../host/processes/open-in-browser.js";
import type { Command, Given } from "../command.js";
import { OUTPUT_FLAGS, reportOutput } from "../output/report-output.js";
import { STANDARD_OUTPUT, type Target, targetsOf } from "../output/report-targets.js";
import { loadReport, projectOf } from "../output/saved-reports.js";

const PAGE = "report.html";
const { "no-github": _automatic, ...FLAGS } = OUTPUT_FLAGS;

/** The targets with an HTML file among them. It takes the place of standard output, unless that has its own format. */
function withPage(targets: Target[], given: Given): { targets: Target[]; page: string } {
  const format = "html";
  const named = targets.find((each) => each.format === format && each.file !== STANDARD_OUTPUT);
  if (named) return { targets, page: resolve(named.file) };
  const others = targets.filter((each) => given.has("output") || (given.has("format") && each.format !== format));
  try {
    // It is left there, since the browser reads it after this process has ended.
    const page = resolve(mkdtempSync(join(tmpdir(), "replaygate-")), PAGE);
    return { targets: [...others, { file: page, format }], page };
  } catch (error) {
    throw diskError(error, "make a temporary folder");
  }
}

export const show: Command = {
  summary: "Render a saved JSON report in any format",
  topic: "Results",
  operands: "REPORT.json",
  flags: { ...FLAGS, open: { help: "write it as HTML, and open that in a browser" } },
  examples: [
    ["show report.json --open", "read a report from CI in the browser"],
    ["show report.json --output comment.md --output results.xlsx", "make other formats with no new run"],
  ],

  async execute(path, given, console) {
    if (isFolder(path)) throw new InputError("show needs a saved report, as in: replaygate show report.json");
    const asked = targetsOf(given);
    const report = await loadReport(path, asked);
    const { targets, page } = given.has("open") ? withPage(asked, given) : { targets: asked, page: undefined };
    // The run that made the report has given its job the annotations and the summary.
    const output = reportOutput(new Map([...given, ["no-github", []]]), console, targets);
    output.spare(projectOf(report, path));
    output.write(report, "");
    if (page !== undefined) {
      console.tell((await openInBrowser(page)) ? `Opened ${page}` : `No browser opened. Set BROWSER, or open ${page}`);
    }
    return 0;
  },
};
