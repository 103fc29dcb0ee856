// The MCP tools. None of them writes a baseline.
import { SPEC_TYPES } from "../../assertions/from-spec.js";
import {
  anything,
  flag,
  optional,
  present,
  record,
  shape,
  someOf,
  text,
  wholeFrom,
} from "../../core/basics/validate.js";
import type { Caller } from "../job-process.js";
import { boolean, choice, EVALUATE_REQUEST, integer, list, object, type Schema, string } from "../schemas.js";
import type { Service } from "../service.js";
import type { Settings } from "../settings.js";
import { briefEnvelope } from "./evaluation.js";

export interface Tool {
  title: string;
  description: string;
  inputSchema: Schema;
  /** Whether it leaves everything as it is, and whether it calls an outside service. */
  effects(settings: Settings): { isReadOnly: boolean; callsOut: boolean };
  call(args: unknown, service: Service, caller: Caller): Promise<object>;
}

const names = optional(someOf(text));
const FILTER_RULES = { suite: names, case: names, tag: names };
const FILTERS = {
  "suite?": list(string(), "Only suites with a matching name. Globs"),
  "case?": list(string(), "Only cases with a matching id, which in a test suite is the source's path. Globs"),
  "tag?": list(string(), "Only cases with one of these tags"),
};

const noArguments = shape({});
const gateArguments = shape(FILTER_RULES);
const recordArguments = shape({ ...FILTER_RULES, dryRun: optional(flag) });
const findingsArguments = shape({ file: text, offset: optional(wholeFrom(0)) });
const checkArguments = shape({ output: present, assertions: someOf(record), input: anything });

const ASSERTION: Schema = {
  type: "object",
  properties: { type: choice(Object.keys(SPEC_TYPES)) },
  required: ["type"],
  description: `The other keys, by type: ${Object.entries(SPEC_TYPES)
    .map(([type, { args, options }]) => `${type}(${[...args, ...options.map((key) => `${key}?`)].join(" ")})`)
    .join(" ")}`,
};

const offline: Tool["effects"] = () => ({ isReadOnly: true, callsOut: false });

export const TOOLS: Readonly<Record<string, Tool>> = {
  run_gate: {
    title: "Run the gate",
    description:
      "Replays the project's recordings offline and compares with its baseline, as CI does. Call it before you finish a change. " +
      "exitCode 0 is green, 1 is blocked, and 3 means that something could not be evaluated, which is no pass.",
    inputSchema: object(FILTERS),
    effects: offline,
    call: (args, service, caller) => service.perform("gate", gateArguments(args, ""), caller),
  },
  list_findings: {
    title: "What is weak in a file's tests",
    description:
      "Lists the surviving mutants, with their diffs, and the other findings for a source or test file of the project, with its scores. " +
      "Call it before you write tests for a file.",
    inputSchema: object({
      file: string("A source or test file, from the project's root"),
      "offset?": integer("How many findings to skip"),
    }),
    effects: offline,
    call: (args, service, caller) => service.perform("findings", findingsArguments(args, ""), caller),
  },
  record_stale: {
    title: "Record what is stale",
    description:
      "Redoes the recordings that an edit made stale: it runs the tests, coverage and mutation testing, which can take minutes. " +
      "It calls the app or a judge only if the server allows paid calls. If it is cut short, it keeps what it finished.",
    inputSchema: object({ ...FILTERS, "dryRun?": boolean("Only say what would be called") }),
    effects: ({ allowPaid }) => ({ isReadOnly: false, callsOut: allowPaid }),
    call: (args, service, caller) => service.perform("record", recordArguments(args, ""), caller),
  },
  check_output: {
    title: "Check an output",
    description:
      'Applies assertions to one output, and stores nothing. Example: { "output": "{\\"total\\":3}", "assertions": [{ "type": "has-fields", "paths": ["total"] }] }',
    inputSchema: object({
      output: { type: ["string", "object"], description: "Text, or JSON data" },
      assertions: { ...list(ASSERTION), minItems: 1 },
      "input?": { type: ["string", "object"], description: "What the app was asked, for is-relevant" },
    }),
    effects: ({ judge }) => ({ isReadOnly: true, callsOut: judge !== undefined }),
    call: (args, service, caller) => service.perform("check", checkArguments(args, ""), caller),
  },
  evaluate_tests: {
    title: "Evaluate inline tests",
    description:
      "Reads source and test text that you send, and finds tests that assert nothing, cannot fail or are weak. It needs no suite and stores nothing. " +
      "Where the server allows, it also asks a judge and measures coverage and mutation.",
    inputSchema: EVALUATE_REQUEST,
    effects: ({ judge, allowCode }) => ({ isReadOnly: !allowCode, callsOut: judge !== undefined || allowCode }),
    call: async (args, service, caller) => briefEnvelope(await service.evaluate(args, caller), service.settings),
  },
  api_health: {
    title: "Server health",
    description: "Says that the server is up and has its criteria, what it allows, and its limits.",
    inputSchema: object({}),
    effects: offline,
    async call(args, service) {
      noArguments(args, "");
      return service.health();
    },
  },
};
