// The `Eval` builder, for evals that are written as code. It only gathers the data that a Markdown eval holds, and
// imports nothing from Node.
import type { EvalAssertionKind } from "../../assertions/agent/assert.js";
import type { EvalCheck } from "../../assertions/agent/custom.js";
import { isRecord } from "../../core/basics/json.js";
import type { JudgeSettings } from "../../judges/providers.js";
import type { SuiteBase } from "../common.js";

export interface EvalOptions
  extends Pick<SuiteBase, "tags" | "description" | "dependsOn" | "advisory" | "redact" | "prices"> {
  /** The name of the agent or skill under test. */
  target?: string | null;
  /** What the target is. Default `none`. */
  kind?: "agent" | "skill" | "none";
  summary?: string;
  /** Seconds for the agent. Default 600. */
  timeout?: number;
  /** The program that runs the agent. Default `copilot`. */
  runner?: "copilot" | "claude" | "scripted" | { command: string | readonly string[] } | { script: object };
  model?: string;
  /** What the agent may do. Default `["write"]`. */
  allow?: readonly ("write" | "shell" | "network" | "env" | `shell(${string})` | `env(${string})`)[];
  judge?: JudgeSettings;
  trials?: number;
  passRate?: number;
  gate?: "statistical" | "any-flip";
  waive?: readonly { assertion: string; reason: string }[];
}

/** An eval as data, with the keys of the Markdown form. */
export interface EvalSpec extends EvalOptions {
  name: string;
  agent?: string;
  skill?: string;
  prompt?: string;
  setup?: Record<string, unknown>;
  assert?: Record<string, unknown>;
}

/** `duration` is in seconds, and `judges` has each judge's score by its name. */
export type MetricFunction = (run: { stdout: string; duration: number; judges: Record<string, number> }) => number;

export interface EvalMetricOptions {
  direction?: "higher_is_better" | "lower_is_better" | "neutral";
  unit?: string;
  /** What today's value is compared with. Default `last`. A number is a pinned value. */
  baseline?: "last" | "rolling_mean" | "best" | "pinned" | number;
  baselineValue?: number | null;
  window?: number;
  tolerance?: number;
  /** The tolerance as a fraction of the baseline: 0.1 is 10%. */
  tolerancePct?: number;
  /**
   * Whether the metric blocks when it gets worse. By default it does, except for a duration, a length or a count that
   * has no direction, baseline or tolerance.
   */
  gate?: boolean;
  version?: string | number;
}

/**
 * Under this key an eval keeps, for each field, an error whose stack shows the line that wrote the field. The key also
 * tells an eval, built or not, from a module's other exports.
 */
export const ORIGINS = Symbol.for("replaygate.eval");

type Texts = string | readonly string[];
type Named = { name?: string };
type Search = Named & { ignoreCase?: boolean };
type InFile = Search & { path?: string };
type Count = { min?: number; max?: number; equals?: number };
type Arguments = Search & { argsContain?: string };

const withoutNulls = (options: object): object =>
  Object.fromEntries(Object.entries(options).filter(([key, value]) => value !== null || key === "equals"));

/** Respells keys such as `ignoreCase` as `ignore_case`. Unknown keys are kept, so that the validator rejects them. */
function snakeCaseKeys(options: object): object {
  const snake = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(withoutNulls(options)).map(([key, value]) => [snake(key), value]));
}

/**
 * An eval of an agent or a skill, or with no prompt a check of the repository. Export it from a `*.eval.ts` file.
 *
 * @example new Eval("plan", { target: "planner", kind: "agent" }).prompt("Write a plan.").expectFile("plan.md").build()
 */
export class Eval {
  private readonly head: EvalSpec;
  private readonly lists: Record<string, object[]> = {};
  private readonly origins: Record<string, Error> = { "": new Error() };
  private stage: object | undefined;

  constructor(name: string, options: EvalOptions = {}) {
    this.head = { ...withoutNulls(options), name };
    Object.assign(this, { [ORIGINS]: this.origins });
  }

  private set(fields: object): this {
    for (const key of Object.keys(fields)) this.origins[key] = new Error();
    Object.assign(this.head, fields);
    return this;
  }

  private add(list: string, entry: object): this {
    this.lists[list] = [...(this.lists[list] ?? []), entry];
    this.origins[`${list}[${this.lists[list].length - 1}]`] = new Error();
    return this;
  }

  private staged(fields: object): this {
    this.origins["setup.stage"] = new Error();
    this.stage = { ...this.stage, ...fields };
    return this;
  }

  summarize(summary: string): this {
    return this.set({ summary });
  }

  describe(description: string): this {
    return this.set({ description });
  }

  tag(...tags: string[]): this {
    return this.set({ tags: [this.head.tags ?? [], tags].flat() });
  }

  stageAgent(agent: string, options: { includeSkills?: boolean } = {}): this {
    return this.staged({ ...snakeCaseKeys(options), agent });
  }

  stageSkill(skill: string): this {
    return this.staged({ skill });
  }

  stageAll(): this {
    return this.staged({ all: true });
  }

  /** `source` is a file, a folder or a glob, from this file's folder. */
  copy(source: string, dest = "."): this {
    return this.add("setup.files", { copy: source, dest });
  }

  prompt(
    prompt: string,
    options: { agent?: string | null; skill?: string | null; timeout?: number | null } = {},
  ): this {
    return this.set({ ...withoutNulls(options), prompt });
  }

  /** Any assertion, with the keys that it has in Markdown. */
  expect(kind: EvalAssertionKind, keys: object = {}, name?: string): this {
    const isTool = name !== undefined && kind.startsWith("tool_") && isRecord(keys);
    return this.add("assert.asserts", { ...(isTool && { tool: keys.name }), ...keys, ...(name && { name }), kind });
  }

  expectFile(...paths: string[]): this {
    return this.expect("file_exists", { paths });
  }

  expectAbsent(...paths: string[]): this {
    return this.expect("file_absent", { paths });
  }

  expectGlobCount(pattern: string, options: Count & Named): this {
    return this.expect("glob_count", { ...options, pattern });
  }

  expectContains(text: Texts, options: InFile = {}): this {
    return this.expect("contains", { ...snakeCaseKeys(options), text });
  }

  expectNotContains(text: Texts, options: InFile = {}): this {
    return this.expect("not_contains", { ...snakeCaseKeys(options), text });
  }

  expectProse(text: Texts, options: InFile = {}): this {
    return this.expect("prose_contains", { ...snakeCaseKeys(options), text });
  }

  expectStdout(text: Texts, options: Search = {}): this {
    return this.expect("stdout_contains", { ...snakeCaseKeys(options), text });
  }

  expectMatches(pattern: string | RegExp, options: Named & { path?: string; flags?: string } = {}): this {
    const { source = pattern, flags } = Object(pattern) as Partial<RegExp>;
    return this.expect("matches", { flags, ...options, pattern: source });
  }

  expectJson(path: string, query: string, options: Named & { equals?: unknown; exists?: boolean } = {}): this {
    return this.expect("json_path", { ...options, path, query });
  }

  expectToolCalled(tool: string, options: Count & Arguments = {}): this {
    return this.expect("tool_called", { ...snakeCaseKeys(options), tool });
  }

  expectToolNotCalled(tool: string, options: Arguments = {}): this {
    return this.expect("tool_not_called", { ...snakeCaseKeys(options), tool });
  }

  expectFileRead(paths: Texts, options: Named = {}): this {
    return this.expect("file_read", { ...options, paths });
  }

  expectFileNotRead(paths: Texts, options: Named = {}): this {
    return this.expect("file_not_read", { ...options, paths });
  }

  expectFileWritten(paths: Texts, options: Named = {}): this {
    return this.expect("file_written", { ...options, paths });
  }

  expectFileNotWritten(paths: Texts, options: Named = {}): this {
    return this.expect("file_not_written", { ...options, paths });
  }

  expectTokenBudget(
    limits: Named & { maxTotal?: number; maxInput?: number; maxOutput?: number; models?: Texts },
  ): this {
    return this.expect("token_budget", snakeCaseKeys(limits));
  }

  /** Your own function, run on every replay. Raise `version` when you change what it demands. */
  check(name: string, check: EvalCheck, options: { version?: string | number } = {}): this {
    return this.expect("custom", { ...options, name, check });
  }

  judge(
    criteria: string,
    options: Named & { artifact?: string | null; threshold?: number; tolerance?: number; golden?: Texts } = {},
  ): this {
    return this.add("assert.judge", { ...snakeCaseKeys(options), criteria });
  }

  /** `value` is a reference such as `$judge.score` or `$tokens.total`, a number, or a function. */
  metric(name: string, value: string | number | MetricFunction, options: EvalMetricOptions = {}): this {
    return this.add("assert.metrics", { ...snakeCaseKeys(options), name, value });
  }

  build(): EvalSpec {
    const { head, lists, stage, origins } = this;
    const below = (key: string): object =>
      Object.fromEntries(
        Object.entries(lists).flatMap(([name, list]) => (name.startsWith(key) ? [[name.slice(key.length), list]] : [])),
      );
    const setup = { ...(stage && { stage }), ...below("setup.") };
    return { ...head, setup, assert: { ...below("assert.") }, [ORIGINS as symbol]: origins } as EvalSpec;
  }
}
