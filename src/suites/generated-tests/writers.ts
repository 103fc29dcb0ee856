// The two sources of the tests that a score suite scores: the rows of a file, or a model that is asked to write them.

import { judgeSettings, modelsOf } from "../../assertions/judge/settings.js";
import type { Scope } from "../../core/assertion.js";
import { within } from "../../core/basics/errors.js";
import { hashValue } from "../../core/basics/hash.js";
import { isRecord } from "../../core/basics/json.js";
import { memoize } from "../../core/basics/memo.js";
import { count, groupBy, normalizeLineEnds } from "../../core/basics/text.js";
import { optional, reject, text } from "../../core/basics/validate.js";
import type { Hashes } from "../../core/call.js";
import type { ModelUsage } from "../../core/cost/usage.js";
import type { JudgeModel } from "../../core/ports.js";
import { isUnevaluable, type Unevaluable, unevaluable } from "../../core/verdict.js";
import { nodeCompleter } from "../../host/node-judge.js";
import type { ScoreTask } from "../../tools/sandbox/task.js";
import type { Project } from "../data-files.js";
import type { Variant } from "../variants.js";
import { promptFor, SYSTEM } from "./prompt.js";
import { readSamples } from "./samples.js";
import { modelKeys, type ScoreSuite } from "./spec.js";
import { taskFinder, tasksAtLevels } from "./tasks.js";

export interface WrittenTests {
  /** The text for a report, which still has to be redacted. */
  text: string;
  /** The hash of the tests before redaction. */
  hash: string;
  /** The tests before redaction, which can be run. They are absent where only a redacted recording is left. */
  raw: string | undefined;
  used?: ModelUsage[];
}

export interface TestWriter {
  variants: string[] | undefined;
  cases: { task: ScoreTask; trials: number }[];
  notes: string[];
  write(task: ScoreTask, variant: string | undefined, scope: Scope): Promise<WrittenTests | Unevaluable>;
}

export function fileWriter(suite: ScoreSuite, file: string, all: readonly ScoreTask[], root: string): TestWriter {
  const idle = (["model", "prompt", "variants", "trials"] as const).find((key) => suite[key] !== undefined);
  if (idle)
    reject(idle, 'cannot go with "tests". Rows name their own variant, and several rows for a task are its trials.');
  const tasks = tasksAtLevels(all, suite.levels);
  const samples = readSamples(root, file, taskFinder(all), suite.field);
  const byTask = groupBy(samples, ({ task }) => task.id);
  const rowsOf = memoize((id) => groupBy(byTask.get(id) ?? [], ({ variant = "" }) => variant));
  const variants = [...new Set(samples.flatMap(({ variant }) => variant ?? []))];
  const cases = tasks.flatMap((task) => {
    const counts = [...rowsOf(task.id).values()].map(({ length }) => length);
    return counts.length > 0 ? { task, trials: Math.max(...counts) } : [];
  });
  if (cases.length === 0) reject(file, "has no tests for a task of those levels.");
  const left = tasks.length - cases.length;
  return {
    variants: variants.length > 0 ? variants : undefined,
    cases,
    notes: left > 0 ? [`${left} of ${count(tasks.length, "task")} left out, with no row in ${file}`] : [],
    async write(task, variant, { ports, trialKey }) {
      const tests = rowsOf(task.id).get(variant ?? "")?.[trialKey?.trial ?? 0]?.tests;
      const lack = `${file} has fewer rows for this variant than for another. Add the missing ones`;
      if (tests === undefined) return unevaluable("no-evidence", lack);
      return { text: tests, raw: tests, hash: hashValue(ports, tests) };
    },
  };
}

/** Gives the model and the prompt template of a variant. A variant that is only a name names a model. */
function variantSettings(suite: ScoreSuite, variant: Variant | undefined) {
  const { name, prompt, ...own } = variant ?? ({} as Partial<Variant>);
  const isBare = name !== undefined && prompt === undefined && Object.keys(own).length === 0;
  const model = modelKeys({ ...suite.model, ...(isBare ? { model: name } : own) }, "model");
  return {
    model: modelsOf(judgeSettings(model, "model"))[0] as JudgeModel,
    template: optional(text)(prompt, "prompt") ?? suite.prompt,
  };
}

interface Reply {
  output: string;
  /** The hash of the reply before redaction. It is present only where redaction changed the reply. */
  rawHash?: string;
  usage?: ModelUsage | undefined;
}

export function modelWriter(
  suite: ScoreSuite,
  tasks: readonly ScoreTask[],
  dependencies: Hashes,
  { root, ports }: Project,
  checkRunnable: (task: ScoreTask) => Promise<unknown>,
): TestWriter {
  if (suite.field !== undefined)
    reject("field", 'names a key of the rows in "tests", and there is no such file. Leave it out.');
  const settings = new Map(
    (suite.variants ?? [undefined]).map((variant) => {
      const check = () => {
        const own = variantSettings(suite, variant);
        promptFor(tasks[0] as ScoreTask, own.template);
        return own;
      };
      return [variant?.name, variant ? within(`variant "${variant.name}"`, check) : check()];
    }),
  );
  const complete = nodeCompleter(root, ports.variables);

  const write: TestWriter["write"] = async (task, variant, scope) => {
    const { model, template } = settings.get(variant) as ReturnType<typeof variantSettings>;
    const { timeout: _timeout, contextTokens: _window, ...hashedSettings } = model;
    const prompt = promptFor(task, template);
    const replyUsage = ({ usage }: Reply): ModelUsage[] => [{ ...usage, model: model.model }];
    let raw: string | undefined;
    const outcome = await scope.play<Reply>({
      kind: "output",
      slot: "output",
      inputs: { model: hashValue(ports, hashedSettings), prompt: hashValue(ports, prompt), ...dependencies },
      stored: {
        isResult: (result) => isRecord(result) && typeof result.output === "string",
        redact(result, redactor) {
          const output = redactor.text(result.output);
          return output === result.output ? result : { ...result, output, rawHash: hashValue(ports, result.output) };
        },
      },
      billing: { model: model.model, usage: replyUsage },
      async perform({ spend }) {
        await checkRunnable(task);
        // Each trial gets a seed of its own, or all trials would give the same reply.
        const seeded = model.seed === undefined ? model : { ...model, seed: model.seed + (scope.trialKey?.trial ?? 0) };
        let usage: ModelUsage | undefined;
        const request = { system: SYSTEM, user: scope.redactor.text(prompt), isFree: true } as const;
        const reply = await complete(seeded, request, ({ inputTokens, outputTokens }) => {
          usage = { inputTokens, outputTokens };
          spend({ ...usage, model: model.model });
        });
        raw = normalizeLineEnds(reply);
        return { result: { output: raw, usage }, provenance: model.model };
      },
    });
    if (isUnevaluable(outcome)) return outcome;
    const { output, rawHash } = outcome.result;
    const hash = rawHash ?? hashValue(ports, output);
    return { text: output, hash, raw: rawHash ? raw : output, used: replyUsage(outcome.result) };
  };
  return {
    variants: suite.variants?.map(({ name }) => name),
    cases: tasks.map((task) => ({ task, trials: suite.trials ?? 1 })),
    notes: [],
    write,
  };
}
