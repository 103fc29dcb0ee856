// The MCP tools. None of them writes a baseline.

import { SPEC_TYPES } from "../../assertions/from-spec.js";
import * as v from "../../core/basics/validate.js";
import type { Caller } from "../job-process.js";
import type { JobInput, JobName } from "../jobs/table.js";
import type { Service } from "../service.js";
import type { Settings } from "../settings.js";
import { inlineRequest } from "../submission.js";
import { briefEnvelope } from "./evaluation.js";

export interface Tool {
  title: string;
  description: string;
  /** The validator of the arguments, from which the schema that clients see is made. */
  input: v.Validator<unknown>;
  /** Whether it leaves everything as it is, and whether it calls an outside service. */
  effects(settings: Settings): { isReadOnly: boolean; callsOut: boolean };
  call(args: unknown, service: Service, caller: Caller): Promise<object>;
}

const filter = (description: string) => v.optional(v.described(description, v.someOf(v.text)));

const noArguments = v.shape({});
const gateArguments = v.shape({
  suite: filter("Only suites with a matching name. Globs"),
  case: filter("Only cases with a matching id, which in a test suite is the source's path. Globs"),
  tag: filter("Only cases with one of these tags"),
});
const recordArguments = v.shape({
  ...gateArguments.members,
  dryRun: v.optional(v.described("Only say what would be called", v.flag)),
});
const findingsArguments = v.shape({
  file: v.described("A source or test file, from the project's root", v.text),
  offset: v.optional(v.described("How many findings to skip", v.wholeFrom(0))),
});

/** The whole schema of an assertion would fill an agent's context, so the keys are only listed. The job checks them. */
/** A server runs no command that a client sends, so it does not offer that type. */
const OFFERED = Object.entries(SPEC_TYPES).filter(([type]) => type !== "command");
const typeName = v.oneOf(OFFERED.map(([type]) => type));
const keysByType = OFFERED.map(([type, { args, options }]) => {
  const keys = [...Object.keys(args), ...Object.keys(options).map((key) => `${key}?`)];
  return `${type}(${keys.join(" ")})`;
});
const assertion = v.withSchema(
  { type: "object", properties: { type: typeName }, description: `The other keys, by type: ${keysByType.join(" ")}` },
  v.record,
);

/** Any JSON value is taken. The schema names the two types that an agent should send. */
const textOrData = (description: string, check: v.Validator<unknown>): v.Validator<unknown> =>
  v.withSchema({ type: ["string", "object"], description }, check);

const checkArguments = v.shape({
  output: textOrData("Text, or JSON data", v.present),
  assertions: v.someOf(assertion),
  input: textOrData("What the app was asked, for is-relevant", v.anything),
});

/** The part of a tool that checks its arguments and hands them to a job. */
const runsJob = <N extends JobName>(job: N, input: v.Validator<JobInput<N>>): Pick<Tool, "input" | "call"> => ({
  input,
  call: (args, service, caller) => service.perform(job, input(args, ""), caller),
});

const offline: Tool["effects"] = () => ({ isReadOnly: true, callsOut: false });

export const TOOLS: Readonly<Record<string, Tool>> = {
  run_gate: {
    title: "Run the gate",
    description:
      "Replays the project's recordings offline and compares with its baseline, as CI does. Call it before you finish a change. " +
      "exitCode 0 is green, 1 is blocked, and 3 means that something could not be evaluated, which is no pass.",
    ...runsJob("gate", gateArguments),
    effects: offline,
  },
  list_findings: {
    title: "What is weak in a file's tests",
    description:
      "Lists the surviving mutants, with their diffs, and the other findings for a source or test file of the project, with its scores. " +
      "Call it before you write tests for a file.",
    ...runsJob("findings", findingsArguments),
    effects: offline,
  },
  record_stale: {
    title: "Record what is stale",
    description:
      "Redoes the recordings that an edit made stale: it runs the tests, coverage and mutation testing, which can take minutes. " +
      "It calls the app or a judge only if the server allows paid calls. If it is cut short, it keeps what it finished.",
    ...runsJob("record", recordArguments),
    effects: ({ allowPaid }) => ({ isReadOnly: false, callsOut: allowPaid }),
  },
  check_output: {
    title: "Check an output",
    description:
      'Applies assertions to one output, and stores nothing. Example: { "output": "{\\"total\\":3}", "assertions": [{ "type": "has-fields", "paths": ["total"] }] }',
    ...runsJob("check", checkArguments),
    effects: ({ judge }) => ({ isReadOnly: true, callsOut: judge !== undefined }),
  },
  evaluate_tests: {
    title: "Evaluate inline tests",
    description:
      "Reads source and test text that you send, and finds tests that assert nothing, cannot fail or are weak. It needs no suite and stores nothing. " +
      "Where the server allows, it also asks a judge and measures coverage and mutation.",
    input: inlineRequest,
    effects: ({ judge, allowCode }) => ({ isReadOnly: !allowCode, callsOut: judge !== undefined || allowCode }),
    call: async (args, service, caller) => briefEnvelope(await service.evaluate(args, caller), service.settings),
  },
  api_health: {
    title: "Server health",
    description: "Says that the server is up and has its criteria, what it allows, and its limits.",
    input: noArguments,
    effects: offline,
    async call(args, service) {
      noArguments(args, "");
      return service.health();
    },
  },
};
