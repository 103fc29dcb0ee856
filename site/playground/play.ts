// `record`, `run` and `audit` on one case, in memory. Every rule is the library's own.

import { CallError, errorMessage, isInputError } from "../../src/core/basics/errors.js";
import { sha256 } from "../../src/core/basics/sha256.js";
import { anything, shape } from "../../src/core/basics/validate.js";
import { diffResults } from "../../src/core/gate/diff.js";
import type { ExitCode } from "../../src/core/gate/exit-code.js";
import type { Policy } from "../../src/core/gate/gate.js";
import type { Ports } from "../../src/core/ports.js";
import { buildReport } from "../../src/core/report.js";
import { BASELINES, readBaselines } from "../../src/core/store/baseline.js";
import { parseCaseFile, RECORDINGS } from "../../src/core/store/case-file.js";
import { memoryStorage } from "../../src/core/store/memory-storage.js";
import { STORE_FOLDER } from "../../src/core/store/stored-json.js";
import { updateBaselines } from "../../src/core/store/update-baseline.js";
import { auditPlans } from "../../src/features/audit/audit.js";
import { readYaml } from "../../src/formats/yaml/read.js";
import { timer } from "../../src/host/web-platform.js";
import { formatPretty, runSuite, type Suite } from "../../src/index.js";
import { auditVerdict, formatAudit } from "../../src/reports/features/audit.js";
import { verdictLine } from "../../src/reports/next-step.js";
import { NOISE_HINT } from "../../src/reports/remarks.js";
import { findingLines, findingsOf, messagesOf, rowsOf, stateOf } from "../../src/reports/rows.js";
import { planOutputSuite } from "../../src/suites/output/plan.js";

export interface Job {
  output: string;
  assertions: string;
  policy: Policy;
  /** `accept` is `--update-baseline`, and `start` is the same with no earlier baseline. */
  action: "run" | "accept" | "start";
}

export type Files = [path: string, text: string][];

export interface Line {
  assertion: string;
  kind: string;
  status: string;
  state: string;
  blocks: boolean;
  messages: string[];
}

export interface Played {
  exitCode: ExitCode;
  verdict: string;
  lines: Line[];
  terminal: string;
  audit: string;
  auditVerdict: string;
  /** The output as the recording holds it. */
  recorded: string;
  folder: string;
  recordings: Files;
  baselines: Files;
}

/** With no exit code, the library gave no answer at all. */
export interface Problem {
  exitCode?: 2;
  verdict: string;
  problem: string;
}

const NAME = "support";
const editable = shape({
  assertions: anything,
  parse: anything,
  advisory: anything,
  waive: anything,
  redact: anything,
});

function suiteOf({ output, assertions }: Job): Suite {
  const data = readYaml(assertions);
  return {
    ...(editable(Array.isArray(data) ? { assertions: data } : data, "") as Partial<Suite>),
    name: NAME,
    run: () => output,
    // A browser can start no command, so a judge's verdict is unevaluable and no request is made.
    judge: { provider: "command", model: "none", command: "none" },
    cases: [{ id: "ticket-7", input: "Can I get a refund?" }],
  };
}

function portsOn(store: Map<string, string>): Ports {
  return {
    sha256,
    deadline: timer,
    now: () => performance.now(),
    variables: () => [],
    relativize: (message) => message,
    storage: memoryStorage(store),
    files: { glob: () => [], text: () => undefined, hash: () => "absent" },
    judge: () => Promise.reject(new CallError("the playground has no judge")),
  };
}

function outputIn([path, text]: Files[number]): string {
  const recording = parseCaseFile(text, path).slots.output?.recording;
  return (recording as { result: { output: string } } | undefined)?.result.output ?? "";
}

async function gate(job: Job, baselines: Files): Promise<Played> {
  const store = new Map(job.action === "start" ? [] : baselines);
  const ports = portsOn(store);
  const suite = suiteOf(job);
  await runSuite(suite, { mode: "record", store });
  const { results, notes } = (await runSuite(suite, { mode: "replay", store })).report;
  const changes = diffResults(readBaselines(ports, false).get(NAME)?.entries ?? [], results);
  const suites = new Map([[NAME, { file: `${NAME}.suite.yaml`, tags: new Map() }]]);
  const diff = job.action === "run" ? changes : updateBaselines(ports, "all", { results, diff: changes, suites });
  const report = buildReport({ results, diff, notes, policy: job.policy });
  const rows = rowsOf(report);
  const audit = await auditPlans([planOutputSuite(suite, ports)], ports, {});
  const filesIn = (folder: string): Files => [...store].filter(([path]) => path.startsWith(`${folder}/`));
  return {
    exitCode: report.exitCode,
    verdict: verdictLine(report, rows),
    lines: rows.map((row) => ({
      assertion: row.assertion,
      kind: row.kind,
      status: row.result?.status ?? "gone",
      state: stateOf(row),
      blocks: row.blocks,
      messages: [
        ...messagesOf(row),
        ...findingsOf(row).flatMap(findingLines),
        ...(row.blocks && row.change?.mayBeNoise ? [`It ${NOISE_HINT}`] : []),
      ],
    })),
    terminal: formatPretty(report, undefined, { colour: true }),
    audit: formatAudit(audit, true),
    auditVerdict: auditVerdict(audit, true),
    recorded: filesIn(RECORDINGS).map(outputIn).join(""),
    folder: STORE_FOLDER,
    recordings: filesIn(RECORDINGS),
    baselines: filesIn(BASELINES),
  };
}

export async function play(job: Job, baselines: Files): Promise<Played | Problem> {
  try {
    return await gate(job, baselines);
  } catch (error) {
    const problem = errorMessage(error);
    return isInputError(error) ? { exitCode: 2, verdict: "BAD INPUT", problem } : { verdict: "CRASHED", problem };
  }
}
