// The public types of an output suite, and the validators of its keys. This file imports nothing from Node.

import { type AssertionSpec, assertionOrSpec, typeName } from "../../assertions/from-spec.js";
import { path, reach } from "../../assertions/json-path.js";
import { judgeSettings } from "../../assertions/judge/settings.js";
import { usageValidator } from "../../assertions/output/budget.js";
import { isAssertion } from "../../assertions/output/combine.js";
import type { Assertion } from "../../assertions/output/output.js";
import { checkSpecPlaceholders, isTemplate, placeholdersIn } from "../../assertions/placeholders.js";
import { CallError } from "../../core/basics/errors.js";
import { isRecord, parseJson, toJson } from "../../core/basics/json.js";
import {
  aboveZero,
  anyText,
  anything,
  type Checked,
  callable,
  described,
  either,
  flag,
  listOf,
  mapOf,
  named,
  oneOf,
  oneOrSome,
  optional,
  present,
  refine,
  reject,
  seconds,
  shape,
  someOf,
  text,
  wholeFrom,
  wholeIn,
  withSchema,
} from "../../core/basics/validate.js";
import type { ModelUsage } from "../../core/cost/usage.js";
import { unfence } from "../../formats/markdown.js";
import type { JudgeSettings } from "../../judges/providers.js";
import { COMMON_MEMBERS, type SuiteBase } from "../common.js";
import { type Variants, variantsValidator } from "../variants.js";
import type { AppCall } from "./case.js";
import type { RunContext } from "./run-app.js";

/** One message of the user in a conversation, with the checks on the app's answer to it. */
export interface Turn<Input = unknown> extends Pick<Case, "output" | "usage" | "expected" | "assertions"> {
  input: Input;
}

export interface Case<Input = unknown> {
  /** The id is unique in the suite. */
  id: string;
  description?: string;
  /** What `run` gets. Only its hash is stored. */
  input?: Input;
  /** Makes the case a conversation, in place of `input`. `run` is called for each turn, with the `history`. */
  turns?: readonly (string | Turn<Input>)[];
  /** A stored output. The case then needs no `run` and no recording. */
  output?: unknown;
  /** What a stored output cost. */
  usage?: ModelUsage;
  /** Fills `{{expected}}`, and `custom` gets it. Where no assertion uses it, the output must equal it. */
  expected?: unknown;
  /** Whatever else decides the output, such as a model's name. A change makes the recording stale. */
  metadata?: unknown;
  tags?: readonly string[];
  /** `trials` and `passRate` override those of the suite. */
  trials?: number;
  passRate?: number;
  assertions?: readonly (Assertion | AssertionSpec)[];
}

/** Cases from JSON Lines, CSV, TSV, JSON or YAML, by a path or glob from the project's root. */
export type CaseFile =
  | string
  | {
      file: string;
      /** The file's own name for a case's key, as in `{ id: "Ticket" }`. An id can be several columns, or `"#"`. */
      columns?: Readonly<Record<string, string | readonly string[]>>;
      ignore?: readonly string[];
      /** Columns of a table whose cells are JSON and not text. */
      json?: readonly string[];
    };

/** An app in any language: a command that reads the input and prints the output, or an HTTP endpoint. */
export type ExternalApp =
  | string
  | { command: string | readonly string[] }
  | { url: string; method?: string; headers?: Readonly<Record<string, string>>; body?: unknown };

export interface Suite<Input = unknown, Raw = unknown> extends SuiteBase {
  judge?: JudgeSettings;
  /** Calls the app. `record` stores its requests to models, and `run` runs it again on the stored responses. */
  run?: ((input: Input, context: RunContext) => Raw | PromiseLike<Raw>) | ExternalApp;
  /**
   * By default a function is replayed wherever it can be. `outputs` never runs the app on replay. `app` makes a case
   * that cannot be replayed an error, and also replays a command.
   */
  replay?: "app" | "outputs";
  /** Says what to do with the app's requests to each host that is not a model API. */
  services?: Readonly<Record<string, "record" | "ignore">>;
  /** Environment variables for the app, when recording and on replay. They are committed, so none may be a secret. */
  env?: Readonly<Record<string, string>>;
  /**
   * Turns the raw output into what the assertions see. It runs on every replay, so an edit to it is checked with no API
   * key.
   */
  parse?: ((raw: Raw) => unknown) | { path?: string; unfence?: boolean };
  /** Seconds for each call of `run`, `parse` or a custom assertion. Default 120. */
  timeout?: number;
  /** Stores how long `run` took, for `maxLatency`. Each new recording then differs from the last. */
  recordLatency?: boolean;
  /** How often each case is played. Default 1. */
  trials?: number;
  /** The share of its trials in which each assertion must pass, from 0 to 1. Default 1. */
  passRate?: number;
  /** The values of k for which pass@k and pass^k are reported. Default: up to 5, and the number of trials. */
  k?: number | readonly number[];
  /** `statistical` blocks flips after a new recording only if they are more than noise. It is the default with trials. */
  gate?: "statistical" | "any-flip";
  /** Each case is played once with each variant, which `run` gets as `variant`. */
  variants?: Variants;
  /** Every case gets this. A case's own `metadata` is merged over it where both are objects, and else replaces it. */
  metadata?: unknown;
  /** These assertions apply to every case. */
  assertions?: readonly (Assertion | AssertionSpec)[];
  cases: readonly (Case<Input> | CaseFile)[] | CaseFile;
}

/** A suite as plain data. */
export interface SuiteSpec extends SuiteBase {
  judge?: JudgeSettings;
  parse?: { path?: string; unfence?: boolean };
  timeout?: number;
  gate?: Suite["gate"];
  metadata?: unknown;
  assertions?: readonly AssertionSpec[];
  cases: readonly (Omit<Case, "assertions"> & { assertions?: readonly AssertionSpec[] })[];
}

function namesCommandByPlaceholder(value: unknown): boolean {
  if (typeof value !== "object" || value === null || isAssertion(value)) return false;
  const isNamed = isRecord(value) && value.type === "command" && placeholdersIn(value.command).length > 0;
  return isNamed || Object.values(value).some(namesCommandByPlaceholder);
}

/**
 * An assertion that has placeholders stays data here. It is built later, once for each case, with that case's values.
 */
const assertionOrTemplate = withSchema(assertionOrSpec.schema, (value, where): Assertion | AssertionSpec => {
  if (isAssertion(value) || !isRecord(value) || !isTemplate(value)) return assertionOrSpec(value, where);
  checkSpecPlaceholders(value, where);
  if (namesCommandByPlaceholder(value))
    reject(where, 'cannot have a placeholder in a command, where a shell would run it. Put it under "config".');
  return { ...value, type: typeName(value.type, `${where}.type`) };
});

const assertions = optional(listOf(assertionOrTemplate));

const parseSteps = named("parse", shape({ path: optional(path), unfence: optional(flag) }));

const parser = withSchema(parseSteps.schema, (value, where): ((raw: unknown) => unknown) => {
  if (!isRecord(value)) return callable<(raw: unknown) => unknown>()(value, where);
  const { path: at, unfence: isFenced } = parseSteps(value, where);
  const unwrapped = (output: unknown): unknown => (isFenced && typeof output === "string" ? unfence(output) : output);
  if (!at) return unwrapped;
  return (raw) => {
    const json = typeof raw === "string" ? parseJson(unwrapped(raw) as string)?.value : toJson(raw);
    const found = json === undefined ? [undefined] : reach(json, at).map((each) => each.value);
    if (found.includes(undefined)) throw new CallError(`the output has no ${at.text} (parse.path)`, "malformed");
    return at.text.includes("*") ? found : unwrapped(found[0]);
  };
});

const MOST_TRIALS = 1000;

export const TRIAL_MEMBERS = {
  trials: optional(described("How often each case is played.", wholeIn(1, MOST_TRIALS))),
  passRate: optional(
    described(
      "The share of trials in which each assertion must pass.",
      aboveZero(1, "so nothing could fail. Use advisory for that."),
    ),
  ),
};

/** The keys that say how a suite's trials are reported and gated. */
export const GATE_MEMBERS = {
  k: optional(described("For which pass@k and pass^k are reported.", oneOrSome(wholeFrom(1)))),
  gate: optional(oneOf(["statistical", "any-flip"])),
};

export const variants = optional(described("A list, or axes with supports and exclude.", variantsValidator));

const turnKeys = shape({
  input: described("What the user says.", present),
  output: described("A stored answer, which needs no recording.", anything),
  usage: optional(usageValidator),
  expected: anything,
  assertions,
});

const turn = either(
  isRecord,
  named("turn", turnKeys),
  refine(anyText, (input, where) => turnKeys({ input }, where)),
);

export const outputCase = shape({
  id: either(Number.isSafeInteger, withSchema({ type: "integer" }, String), text),
  description: optional(anyText),
  input: described("What run gets.", anything),
  turns: optional(described("The user's messages, in a case that is a conversation.", someOf(turn))),
  output: described("A stored output, which needs no recording.", anything),
  usage: optional(usageValidator),
  expected: described("Fills {{expected}}. Where no assertion has that, the output must equal it.", anything),
  metadata: described("Whatever else decides the output.", anything),
  tags: optional(listOf(text)),
  ...TRIAL_MEMBERS,
  assertions,
});

export type CheckedCase = Checked<typeof outputCase>;

export const outputSuite = shape({
  ...COMMON_MEMBERS,
  judge: optional(judgeSettings),
  run: optional(callable<AppCall["run"]>()),
  replay: optional(
    described("Whether run replays the app itself, or only its stored outputs.", oneOf(["app", "outputs"])),
  ),
  services: optional(
    described("What to do with requests to each host that is no model API.", mapOf(oneOf(["record", "ignore"]))),
  ),
  env: optional(described("Environment variables for the app. None may be a secret.", mapOf(anyText))),
  parse: optional(parser),
  timeout: optional(described("Seconds for each call.", seconds)),
  recordLatency: optional(flag),
  ...TRIAL_MEMBERS,
  ...GATE_MEMBERS,
  variants,
  metadata: described("Every case gets it, under its own metadata.", anything),
  assertions,
  cases: someOf(outputCase),
});

/**
 * Gives a suite its types.
 *
 * @example export default defineSuite({ name: "bot", run: answer, cases: [{ id: "hi", input: "Hi", assertions: [noPii()] }] })
 */
export function defineSuite<Input, Raw>(suite: Suite<Input, Raw>): Suite<Input, Raw> {
  return suite;
}

/**
 * Checks a suite that is written as data, and turns its assertions into real ones.
 *
 * @example suiteFromSpec({ name: "demo", cases: [{ id: "a", output: "{}", assertions: [{ type: "is-json" }] }] })
 */
export function suiteFromSpec(spec: SuiteSpec): Suite {
  return outputSuite(spec, "") as Suite;
}
