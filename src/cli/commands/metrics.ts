import { InputError, isCallError } from "../../core/basics/errors.js";
import { count } from "../../core/basics/text.js";
import { text } from "../../core/basics/validate.js";
import { exitCodeOf } from "../../core/gate/exit-code.js";
import { METRICS_CASE } from "../../core/gate/metric.js";
import type { Result } from "../../core/result.js";
import { trackedSuites } from "../../features/metrics/export-metrics.js";
import type { Host, Project } from "../../project/open.js";
import { gateProject } from "../../project/run.js";
import { formatTrends } from "../../reports/features/trend-table.js";
import { mlflowAt } from "../../tools/mlflow/client.js";
import { logToMlflow } from "../../tools/mlflow/mlflow.js";
import type { Command, Console, Flag, Given } from "../command.js";
import { enterProject, FILTER_FLAGS, policyOf, projectOptions } from "../flags/shared-flags.js";
import { OUTPUT_FLAGS, reportOutput } from "../output/report-output.js";
import { run } from "./run.js";

const GATE_FLAGS = ["base", "forbid-weakening", "allow-unevaluable", "strict"];

function checkFlags(given: Given): void {
  const stray = given.has("check") ? undefined : GATE_FLAGS.find((flag) => given.has(flag));
  if (stray) throw new InputError(`--${stray} needs --check, without which nothing blocks.`);
  if (given.has("experiment") && !given.has("mlflow")) throw new InputError("--experiment goes with --mlflow URL.");
}

/** Checks the address and the credentials at once. What it gives says whether the server has the whole history. */
async function exporter(address: string, { ports }: Project, given: Given, console: Console) {
  const server = mlflowAt(address, ports.variables());
  const experiment = text(given.get("experiment")?.[0] ?? "replaygate", "--experiment");
  return async (results: readonly Result[]): Promise<boolean> => {
    const suites = trackedSuites(ports, results);
    if (suites.length === 0) throw new InputError("there is no history to log. Run: replaygate run --update-baseline");
    try {
      const logged = await logToMlflow(server, experiment, suites);
      console.tell(`MLflow: ${count(logged, "new value")} logged to the experiment "${experiment}"`);
      return true;
    } catch (error) {
      if (!isCallError(error)) throw error;
      console.tell(`MLflow: the history was not logged in full: ${error.message}.`);
      return false;
    }
  };
}

export const metrics: Command = {
  summary: "Show each metric's trend, gate on the metrics alone, or log them to MLflow",
  topic: "Results",
  flags: {
    check: { help: "give the verdict and the exit code that run would, on the metrics alone" },
    ...Object.fromEntries(GATE_FLAGS.map((name) => [name, run.flags[name] as Flag])),
    mlflow: { value: "URL", help: "log the history to this MLflow server" },
    experiment: { value: "NAME", help: "the MLflow experiment (default: replaygate)" },
    ...OUTPUT_FLAGS,
    suite: FILTER_FLAGS.suite,
    variant: FILTER_FLAGS.variant,
  },
  examples: [
    ["metrics", "see where each metric stands"],
    ["metrics --check", "block if one got worse"],
    ["metrics --output trends.html", "plot them"],
    ["metrics --mlflow http://127.0.0.1:5000", "log the accepted values that the server lacks"],
  ],

  async execute(path, given, console) {
    checkFlags(given);
    const output = reportOutput(given, console);
    const filters = new Map(given).set("case", [METRICS_CASE]);
    const { selection, remind } = enterProject(path, filters, console);
    const options = {
      ...projectOptions(filters, console),
      ...policyOf(given),
      base: given.get("base")?.[0],
      forbidWeakening: given.has("forbid-weakening"),
    };
    const onLoad: Host["onLoad"] = (project) => {
      output.spare(project);
      console.host.onLoad(project);
      if (project.suites.some(({ plan }) => plan.metrics)) return;
      const example = 'metrics: { accuracy: { value: "pass-rate" } }';
      throw new InputError(`no suite in ${path} has metrics. Give one some, as in ${example}`);
    };
    const { report, project } = await gateProject(path, options, { ...console.host, onLoad });
    const [address] = given.get("mlflow") ?? [];
    const log = address === undefined ? undefined : await exporter(address, project, given, console);

    if (given.has("check") || given.has("output") || output.formats.some((format) => format !== "pretty")) {
      if (output.write(report, selection)) remind();
    } else {
      console.print(formatTrends(report, console.hasColour("stdout")));
    }
    const isLogged = (await log?.(report.results)) ?? true;
    return (given.has("check") && report.exitCode) || exitCodeOf({ isUndecided: !isLogged });
  },
};
