// Does the work of `improve`: an agent tries several times at the weakest criterion of a pair, and the best attempt
// that harms nothing is kept.
import { join } from "node:path";
import { InputError } from "../../core/basics/errors.js";
import { memoize } from "../../core/basics/memo.js";
import { listSome } from "../../core/basics/text.js";
import { oneOf, reject } from "../../core/basics/validate.js";
import { createLimiter, type Limits } from "../../core/cost/limits.js";
import type { Prices } from "../../core/cost/prices.js";
import { exitCodeOf } from "../../core/gate/exit-code.js";
import { UNITS } from "../../core/gate/function-items.js";
import {
  bestAttempt,
  canRise,
  criterionLabel,
  type Improvement,
  weakestCriterion,
} from "../../core/gate/improvement.js";
import type { Plan } from "../../core/plan.js";
import { pickResultKey, type Result } from "../../core/result.js";
import { isInside, pathFrom, statOf, upwards } from "../../host/disk.js";
import { HOOK_VARIABLE, placeInRepository } from "../../host/git/git.js";
import { type Snapshot, withSnapshot } from "../../host/git/snapshot.js";
import { nodePorts } from "../../host/node-ports.js";
import { environmentOf } from "../../host/processes/user-command.js";
import { loadSuites } from "../../project/load.js";
import type { Host, ProjectOptions } from "../../project/open.js";
import type { AgentJob } from "../../tools/agents/agent.js";
import { whyNoAgent } from "../../tools/agents/environment.js";
import { type AgentChoice, agentRunner } from "../../tools/agents/runners.js";
import type { FilePair } from "../evaluate/request.js";
import { affectedSuites } from "./affected-suites.js";
import { type Experiment, isStored, makeAttempt, type Tried } from "./attempt.js";
import { promptFor } from "./prompt.js";
import { plansIn, type Scoring, scoreTests, withExecutedSources } from "./score-tests.js";

export interface ImproveRequest
  extends Limits,
    Pick<ProjectOptions, "install" | "concurrency" | "onCall">,
    Pick<AgentJob, "model" | "allow" | "seconds"> {
  root: string;
  /** The pair's files, as absolute paths. */
  pair: FilePair;
  agent: AgentChoice;
  prices?: Prices | undefined;
  attempts: number;
  criterion: string | undefined;
  hasJudge: boolean;
  /** Globs, from the root, of ignored files that the tests need. */
  copy: readonly string[];
  apply: boolean;
  onNotice(message: string): void;
  /** Gets the best patch before it is applied, so that it outlasts a failure. Gives the name of its file. */
  keepPatch(patch: Buffer): string;
}

type Outcome = Omit<Improvement, "formatVersion" | "notes">;

/**
 * Says why no attempt can be made. If a criterion is unevaluable for the original, no attempt could be shown to leave
 * it unharmed.
 */
function whyUnfit(original: readonly Result[]): string | undefined {
  const copied = "Files that git ignores are not in the worktrees: name any that the tests need with --copy.";
  const broken = original.find(({ assertion, status }) => assertion === "tests-pass" && status !== "pass");
  if (broken) return `the tests of ${broken.case} do not pass as they are (${broken.message}). ${copied}`;
  const unknown = original.find(({ status }) => status === "unevaluable");
  if (!unknown) return undefined;
  const hint = unknown.kind === "semantic" ? " --no-judge leaves the judge's criteria out." : "";
  return `${criterionLabel(original[0], unknown)} is unevaluable for the original: ${unknown.message?.replace(/\.$/, "")}.${hint}`;
}

/**
 * Gives the criteria that an edit to the pair's tests can raise, by case. They are the source's, and those of a test file
 * that is a case of its own. Where other test files are named for the source, only its mutants and lines are left.
 */
function aimsIn({ cases }: Plan, { source, tests }: FilePair): Map<string, string[]> {
  const own = cases.filter(({ id }) => id === source || tests.includes(id));
  return new Map(
    own.map(({ id, assertions, files }) => {
      const named = files?.tests ?? [];
      const readsOthers = named.length > 0 && !named.some((test) => tests.includes(test));
      return [id, assertions.map((each) => each.id).filter((each) => !readsOthers || UNITS.has(each))];
    }),
  );
}

/**
 * Saves the best patch, and applies it if asked. It is not applied where files were edited meanwhile, since the scores
 * say nothing about those.
 */
function savePatch(patch: Buffer, { apply, keepPatch }: ImproveRequest, snapshot: Snapshot, top: string): string {
  if (!apply) return keepPatch(patch);
  const { edited, gone } = snapshot.changesIn(top);
  const moved = [...edited, ...gone].filter((path) => !isStored(path));
  const file = keepPatch(patch);
  if (moved.length > 0)
    throw new InputError(
      `${listSome(moved, 3)} changed during the attempts, so nothing was applied. The patch is in ${file}`,
    );
  snapshot.apply(top, patch);
  return file;
}

async function makeAttempts(request: ImproveRequest, experiment: Experiment, top: string): Promise<Outcome> {
  const { criterion, original, redactor } = experiment;
  const tried: Tried[] = [];
  for (let index = 0; index < request.attempts; index++) {
    request.onNotice(`Attempt ${index + 1} of ${request.attempts} at ${criterion.assertion}`);
    tried.push(await makeAttempt(index, experiment));
  }
  const attempts = tried.map(({ attempt }) => attempt);
  const found = { criterion, original: original.results, attempts, applied: false };
  const winner = bestAttempt(attempts, criterion);
  const index = winner ? attempts.indexOf(winner) : -1;
  const patch = tried[index]?.patch;
  if (!patch) {
    const isUnknown = attempts.every(({ outcome }) => outcome === "failed" || outcome === "unproven");
    const why = isUnknown ? "could be judged" : "is better and no worse elsewhere";
    const exitCode = exitCodeOf({ isBlocked: !isUnknown, isUndecided: isUnknown });
    return { ...found, exitCode, message: `No attempt ${why}, so the original stays.` };
  }
  const patchFile = savePatch(patch, request, experiment.snapshot, top);
  const message = `Attempt ${index + 1} is the best${request.apply ? ", and was applied" : ""}.`;
  const shown = redactor.text(patch.toString());
  return { ...found, exitCode: 0, message, best: index + 1, patch: shown, patchFile, applied: request.apply };
}

export async function improvePair(request: ImproveRequest, host: Host = {}): Promise<Improvement> {
  const { root, onNotice, onCall, concurrency, model, allow, seconds, prices, maxCost } = request;
  if (!upwards(root).some((folder) => statOf(join(folder, ".git"))))
    throw new InputError("improve makes its attempts in git worktrees, and this is no git repository. Run: git init");
  const { top, prefix } = placeInRepository(root);
  const short = (file: string): string =>
    isInside(root, file) ? pathFrom(root, file) : reject("--pair", "must name files of one project.");
  const pair = { source: short(request.pair.source), tests: request.pair.tests.map(short) };
  const usual = nodePorts(root);
  const ports = { ...usual, deadline: host.deadline ?? usual.deadline };
  const runner = agentRunner(request.agent);
  const ban = whyNoAgent(ports.variables());
  if (ban !== undefined && runner.name !== "scripted") throw new InputError(`${ban}.`);
  const context = { root, path: "", ports, tools: { install: request.install ?? true, notify: memoize(onNotice) } };
  const loaded = await loadSuites(context);
  host.onLoad?.({ root, suites: loaded, files: [...loaded.map(({ file }) => file), pair.source, ...pair.tests] });
  const { affected, notes } = await affectedSuites(pair, loaded, context, request.hasJudge);
  const calling = { onCall, concurrency, maxCost, shared: createLimiter(request) };
  const ofPair: Scoring = { affected, ports, tools: context.tools, prices, calling };
  const plan = plansIn(root, ofPair).plans[0] as Plan;
  const aims = aimsIn(plan, pair);
  const known = [...new Set([...aims.values()].flat())];
  const named = request.criterion && oneOf(known)(request.criterion, "--criterion");
  const copied = request.copy.flatMap((glob) => {
    const files = ports.files.glob([glob]).filter((path) => isInside(top, join(root, path)));
    return files.length > 0 ? files : reject("--copy", `"${glob}" matches no file. Paths start at the project's root.`);
  });
  const fromTop = (path: string): string => pathFrom(top, join(root, path));

  async function inSnapshot(snapshot: Snapshot): Promise<Outcome> {
    onNotice("Scoring the original");
    const { scoring, original } = await snapshot.withWorktree(async (worktree) => {
      const copy = join(worktree.top, prefix);
      const { scoring, recordings } = await withExecutedSources(copy, ofPair, pair.tests);
      return { scoring, original: await scoreTests(copy, scoring, recordings) };
    });
    const unattempted = { original: original.results, attempts: [], applied: false };
    const unfit = whyUnfit(original.results);
    if (unfit) return { exitCode: 3, message: `No attempt was made, because ${unfit}`, ...unattempted };
    const own = original.results.filter(
      (result) => result.suite === plan.name && aims.get(result.case)?.includes(result.assertion),
    );
    const aim = named ? own.find((each) => each.assertion === named && canRise(each)) : weakestCriterion(own);
    const subject = named ?? "every criterion";
    if (!aim) return { exitCode: 0, message: `There is nothing to improve: ${subject} is at its top.`, ...unattempted };
    const variables = ports.variables().filter(([name]) => !HOOK_VARIABLE.test(name));
    const job = { prompt: promptFor(pair, aim, own), root, model, allow, seconds, env: environmentOf(variables) };
    const files = { source: fromTop(pair.source), tests: pair.tests.map(fromTop) };
    const agent = { runner, job, redactor: plan.redactor, prices: plan.prices };
    const aimed = { original, criterion: pickResultKey(aim), scored: new Map() };
    return makeAttempts(request, { snapshot, prefix, scoring, ...files, ...agent, ...aimed }, top);
  }

  const outcome = await withSnapshot(top, [pair.source, ...pair.tests, ...copied].map(fromTop), inSnapshot);
  return { formatVersion: 1, ...outcome, notes };
}
