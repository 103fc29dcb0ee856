// Runs generated tests on a task's correct, buggy and hollow versions, in any language.
import { randomInt } from "node:crypto";
import type { Execution, GeneratedTest } from "../../assertions/generated-tests/facts.js";
import { CallError } from "../../core/basics/errors.js";
import { canonical } from "../../core/basics/json.js";
import { oneLine, shorten } from "../../core/basics/text.js";
import type { Engine, Run } from "./engine.js";
import type { ScoreTask } from "./task.js";
import type { Trace } from "./trace.js";

export type Runner = (run: Run) => Promise<Trace>;

const LONGEST_TESTS = 200_000;
const MOST_TESTS = 1000;
/** How many tests that are wrong anyway may hang on one buggy version. */
const MOST_RESTARTS = 3;

const hasPassed = ({ steps }: Trace, name: string): boolean => steps.get(name)?.outcome === "passed";

function whyCutShort({ stop, open, isLate }: Trace, seconds: number): string {
  const place = open === undefined ? "" : `, in ${open}`;
  if (stop !== undefined) return stop + place;
  return isLate
    ? `the tests did not finish within ${seconds} s${place}`
    : `the tests exit early, crash or never end${place}`;
}

/**
 * The module whose absence leaves the tests with nothing to show. A failed import outside a test function keeps a real
 * runner from loading the file, although here the task's names are defined without any import.
 */
function missingModuleOf({ steps }: Trace): string | undefined {
  const all = [...steps.values()];
  const isAnyPassing = all.some(({ outcome, seen }) => outcome === "passed" && seen);
  return all.find(({ missing, isTest }) => missing !== undefined && !(isTest && isAnyPassing))?.missing;
}

function shuffled<T>(items: readonly T[]): T[] {
  const result: T[] = [];
  for (const item of items) result.splice(randomInt(result.length + 1), 0, item);
  return result;
}

const sorted = <T>(items: readonly T[]): T[] => [...new Set(items)].sort();
const inOrder = (numbers: readonly number[]): string => [...new Set(numbers)].sort((a, b) => a - b).join(" ");

function testsOf({ steps }: Trace, passesHollow: readonly string[]): GeneratedTest[] {
  const [numbers, earlier] = [new Map<string, number>(), new Set<string>()];
  return [...steps].flatMap(([name, { outcome, error, seen }]) => {
    if (!seen) return [];
    const calls = sorted(seen.calls);
    for (const call of calls) numbers.set(call, numbers.get(call) ?? numbers.size);
    const print = canonical([outcome, calls, sorted(seen.shapes)]);
    const repeats = earlier.has(print);
    earlier.add(print);
    return {
      name,
      outcome,
      ...(error !== undefined && { error }),
      checks: sorted(seen.checks).join(" "),
      edges: sorted(seen.edges).join(" "),
      calls: inOrder(calls.map((call) => numbers.get(call) as number)),
      reached: inOrder(seen.reached),
      ...(repeats && { repeats }),
      ...(passesHollow.includes(name) && { passesHollow: true as const }),
    };
  });
}

/** Names and errors are the tests' own text. `hide` comes before the cut, since half a secret is no longer found. */
export function withSafeText(execution: Execution, hide: (text: string) => string): Execution {
  const safe = (text: string, most = 100): string => shorten(oneLine(hide(text)), most);
  const { stopped, missingModule, tests, bugs } = execution;
  return {
    ...execution,
    ...(stopped !== undefined && { stopped: safe(stopped, 250) }),
    ...(missingModule !== undefined && { missingModule: safe(missingModule) }),
    tests: tests.map((test) => ({
      ...test,
      name: safe(test.name),
      ...(test.error !== undefined && { error: safe(test.error) }),
    })),
    bugs: bugs.map(({ id, failing }) => ({ id: hide(id), failing: failing.map((name) => safe(name)) })),
  };
}

export async function execute(
  engine: Engine,
  run: Runner,
  task: ScoreTask,
  tests: string,
  seconds: number,
): Promise<Execution> {
  const nothing = { points: "", tests: [], bugs: task.bugs.map(({ id }) => ({ id, failing: [] })) };
  const faulty = (version: string, why: string): CallError =>
    new CallError(`the ${version} of task "${task.id}" does not load (${why})`, "malformed");
  if (tests.length > LONGEST_TESTS)
    return { ...nothing, syntaxError: `the text is longer than ${LONGEST_TESTS} characters` };
  const prepared = await engine.prepare(task, tests, async (request) => {
    const trace = await run({ ...request, seconds: 30 });
    return trace.isDone || (trace.stop ?? trace.broken ?? trace.syntaxError)
      ? trace
      : { syntaxError: "the text crashes the parser" };
  });
  if (prepared.broken !== undefined) throw faulty("code", prepared.broken);
  if (prepared.syntaxError !== undefined) return { ...nothing, syntaxError: prepared.syntaxError };
  if (prepared.stop !== undefined) return { ...nothing, stopped: prepared.stop };

  async function runOn({ id, code }: { id?: string; code: string }, more: Partial<Run> = {}): Promise<Trace> {
    const trace = await run({ ...prepared.runOn(code), files: task.files ?? {}, seconds, ...more });
    if (trace.points || trace.stop !== undefined) return trace;
    const why = trace.broken ?? (trace.isLate ? "it takes too long" : "it crashes");
    throw faulty(id === undefined ? "code" : `bug "${id}"`, why);
  }
  const correct = { code: task.code };
  const started = performance.now();
  const first = await runOn(correct);
  const missingModule = missingModuleOf(first);
  if (missingModule !== undefined) return { ...nothing, missingModule };
  if (!first.isDone) return { ...nothing, stopped: whyCutShort(first, seconds) };
  const names = [...first.steps].flatMap(([name, { seen }]) => (seen ? [name] : []));
  if (names.length > MOST_TESTS) return { ...nothing, stopped: `there are more than ${MOST_TESTS} tests` };
  // Far more than the correct code took, so that tests which only just finish do not catch a bug by chance.
  const ample = Math.min(2 * seconds, 1 + (4 * (performance.now() - started)) / 1000);

  async function failingOn(bug: ScoreTask["bugs"][number], skip: readonly string[] = []): Promise<string[]> {
    const { steps, open, isDone } = await runOn(bug, { seconds: ample, skip });
    const failed = [...steps].flatMap(([name, { outcome }]) => (outcome === "failed" ? [name] : []));
    const failing = [...failed, ...(isDone || open === undefined ? [] : [open])].filter((name) =>
      hasPassed(first, name),
    );
    const isBlocked = failing.length === 0 && !isDone && open !== undefined && skip.length < MOST_RESTARTS;
    return isBlocked ? failingOn(bug, [...skip, open]) : failing;
  }
  const failing = new Map<string, string[]>();
  // The correct code runs again at a random turn, so that tests which fail by chance or by the clock give themselves away.
  for (const bug of shuffled([undefined, ...task.bugs])) {
    if (bug) failing.set(bug.id, await failingOn(bug));
    else {
      const again = await runOn(correct, { seconds: ample, skip: [] });
      const unsteady = [...first.steps.keys()].find((name) => hasPassed(first, name) !== hasPassed(again, name));
      if (unsteady !== undefined)
        return { ...nothing, stopped: `the tests give two results on the same code, in ${unsteady}` };
    }
  }
  let passesHollow = names.filter((name) => hasPassed(first, name));
  for (const hollow of ["truthy", "falsy"] as const) {
    const trace = passesHollow.length > 0 && (await runOn(correct, { seconds: ample, hollow }));
    passesHollow = passesHollow.filter((name) => trace && hasPassed(trace, name));
  }
  return {
    points: (first.points ?? []).join(" "),
    tests: testsOf(first, passesHollow),
    bugs: task.bugs.map(({ id }) => ({ id, failing: failing.get(id) ?? [] })),
  };
}
