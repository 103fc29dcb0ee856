// Opens a project: it loads the suites below a path, reads their baselines, and applies the filters and the shard.

import { join } from "node:path";
import { InputError } from "../core/basics/errors.js";
import { isNamed, nameGlob } from "../core/basics/glob.js";
import { memoize } from "../core/basics/memo.js";
import { nearest } from "../core/basics/text.js";
import { optional } from "../core/basics/validate.js";
import type { Limiter } from "../core/cost/limits.js";
import { codeOf, isDeferredText, UNITS } from "../core/gate/function-items.js";
import { METRICS_CASE } from "../core/gate/metric.js";
import type { Plan, PlannedCase } from "../core/plan.js";
import type { AdvisorCommand, Ports, TestJudges } from "../core/ports.js";
import type { Accepted } from "../core/result.js";
import {
  createSelection,
  type Filters,
  type LoadedSuite,
  type Selected,
  type Selection,
  select,
} from "../core/selection.js";
import type { CallEvent } from "../core/session.js";
import { type Baseline, readBaselines } from "../core/store/baseline.js";
import { asOfToday } from "../core/store/former-names.js";
import { withMovedRecordings } from "../core/store/moves.js";
import { isInShard, type Shard, shardValidator } from "../core/store/shards.js";
import { isFile } from "../host/disk.js";
import { findBase, readerAt } from "../host/git/git.js";
import { nodePorts } from "../host/node-ports.js";
import { liesAt, locate } from "../host/project-root.js";
import type { Progress, ToolOptions } from "../tools/job.js";
import { checkNames, type LoadContext, loadFile, loadSuites } from "./load.js";

export interface ProjectOptions extends Filters {
  /** `"2/4"` is the second of four parts of the selection. */
  shard?: string | undefined;
  /** How many calls to the app, and how many to the judge, run at once. Default 4. */
  concurrency?: number | undefined;
  /** `false` forbids installing a missing tool into the per-user cache. */
  install?: boolean | undefined;
  /** This command replaces `judge.advisor` in every test suite that has a judge. */
  advisorCommand?: AdvisorCommand | undefined;
  onCall?: ((event: CallEvent) => void) | undefined;
  /** Is told how many of a test suite's test files and mutants are done. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Gets notices such as that of an install. By default they go to standard error. */
  onNotice?: ((message: string) => void) | undefined;
}

/** The hooks that the command line or the server gives, and that a program cannot. */
export interface Host {
  deadline?: Ports["deadline"];
  guardAgainstHang?: NonNullable<Ports["guardAgainstHang"]>;
  /** The server's limiter, which all of its jobs share. */
  limiter?: Limiter | undefined;
  /**
   * It is called once the suites are loaded, before anything is called or written. `files` are those that the suites
   * are made of or name.
   */
  onLoad?(project: { root: string; suites: readonly LoadedSuite[]; files: readonly string[] }): void;
}

export interface Project extends Selected {
  root: string;
  ports: Ports;
  notify(message: string): void;
  /** Every suite below the path, with all its cases. */
  loaded: LoadedSuite[];
  baselines: Map<string, Baseline>;
  selection: Selection;
  shard: Shard | undefined;
  /** The selection before it is split into shards. */
  whole: Selected;
}

/** Gives the baselines with each entry under today's id, where a case or a function has moved or is redacted differently. */
function underTodaysIds(
  ports: Ports,
  loaded: readonly LoadedSuite[],
  baselines: ReadonlyMap<string, Baseline>,
  commit?: string,
): Map<string, Baseline> {
  const moved = new Map(baselines);
  for (const { plan } of loaded) {
    const baseline = baselines.get(plan.name);
    if (baseline) moved.set(plan.name, asOfToday(ports, plan, baseline, commit));
  }
  return moved;
}

/** Gives the entries of other baselines, such as those of the base's `commit`, that lie inside the selection. */
export function acceptedIn(
  { ports, loaded, selection }: Project,
  baselines: ReadonlyMap<string, Baseline>,
  commit?: string,
): Accepted[] {
  return select(loaded, underTodaysIds(ports, loaded, baselines, commit), selection).accepted;
}

/** The names in a suite that the filters can match. */
export interface Outline {
  plan: { name: string; cases: readonly Pick<PlannedCase, "id" | "tags" | "variants">[]; metrics?: unknown };
}

/** Refuses a filter value that matches nothing, since one typo among several values would narrow the gate unseen. */
export function checkFilters(filters: Filters, loaded: readonly Outline[], baselines: readonly Baseline[]): void {
  const cases = (): Outline["plan"]["cases"] => loaded.flatMap(({ plan }) => plan.cases);
  const names = {
    suite: () => [...loaded.map(({ plan }) => plan.name), ...baselines.map(({ suite }) => suite)],
    case: () => [
      ...cases().map(({ id }) => id),
      ...(loaded.some(({ plan }) => plan.metrics) ? [METRICS_CASE] : []),
      ...baselines.flatMap(({ tags }) => [...tags.keys()]),
    ],
    variant: () => [
      ...new Set([
        ...cases().flatMap(({ variants = [] }) => variants),
        ...baselines.flatMap(({ entries }) => entries.flatMap(({ variant }) => variant ?? [])),
      ]),
    ],
    tag: () => [...cases().flatMap(({ tags }) => tags), ...baselines.flatMap(({ tags }) => [...tags.values()].flat())],
  };
  for (const filter of ["suite", "case", "tag", "variant"] as const) {
    for (const value of filters[filter] ?? []) {
      const known = names[filter]();
      if (filter === "tag" ? known.some(isNamed(value)) : known.some(nameGlob(value))) continue;
      const near = nearest(value, known.slice(0, 2000));
      throw new InputError(`--${filter} "${value}" matches no ${filter}.${near ? ` Did you mean "${near}"?` : ""}`);
    }
  }
}

/** Refuses a suite whose name, and so whose baseline, belongs to a suite outside the path. */
async function checkBaselineOwners(
  project: Pick<Project, "loaded" | "baselines" | "selection">,
  context: LoadContext,
): Promise<void> {
  const { loaded, baselines, selection } = project;
  for (const suite of loaded) {
    const file = baselines.get(suite.plan.name)?.file;
    if (file === undefined || selection.hasFile(file) || !isFile(join(context.root, file))) continue;
    checkNames([...(await loadFile(file, context)), suite]);
  }
}

const takesAdvisor = ({ sort, judge }: Plan): boolean => sort === "test" && judge !== undefined;

function withAdvisor(plan: Plan, advisor: AdvisorCommand | undefined): Plan {
  if (advisor === undefined || !takesAdvisor(plan)) return plan;
  const judge: TestJudges = { ...plan.judge, advisor };
  return { ...plan, judge };
}

/** Gives a `mayDefer`. Once a baseline has a source's mutants, only the code that it has as deferred may wait. */
function deferralTest(baselineOf: (suite: string) => Baseline | undefined): NonNullable<ToolOptions["mayDefer"]> {
  const entriesOf = memoize((suite: string) => {
    const entries = baselineOf(suite)?.entries.filter(({ assertion }) => UNITS.get(assertion) === "mutant");
    return new Map(entries?.map((entry) => [entry.case, entry]));
  });
  return (suite, source, code) => {
    const entry = entriesOf(suite).get(source);
    return !entry || Object.values(entry.functions ?? {}).some((text) => isDeferredText(text) && codeOf(text) === code);
  };
}

export async function openProject(
  path: string,
  options: ProjectOptions,
  how: Host & { mayMerge: boolean; takesSkipped?: boolean; isLive?: boolean | undefined; since?: string | undefined },
): Promise<Project> {
  const shard = optional(shardValidator)(options.shard, "--shard");
  const location = locate(path);
  const usual = nodePorts(location.root);
  const named: string[][] = [];
  function glob(patterns: readonly string[], skipsIgnored?: boolean): string[] {
    const files = usual.files.glob(patterns, skipsIgnored);
    named.push(files);
    return files;
  }
  const { deadline = usual.deadline, guardAgainstHang } = how;
  const ports = { ...usual, deadline, guardAgainstHang, files: { ...usual.files, glob } };
  // Several suites may need the same tool, and its notice is given once.
  const notify = memoize(options.onNotice ?? ((message) => void process.stderr.write(`${message}\n`)));
  const textSince = how.since === undefined ? undefined : readerAt(location.root, findBase(location.root, how.since));
  const mayDefer = deferralTest((suite) => baselines.get(suite));
  const tools = { install: options.install ?? true, notify, onProgress: options.onProgress, textSince, mayDefer };
  const context = { ...location, ports, isLive: how.isLive, tools };
  const loaded = (await loadSuites(context)).map(({ file, plan }) => ({
    file,
    plan: withMovedRecordings(ports, withAdvisor(plan, options.advisorCommand)),
  }));
  how.onLoad?.({ root: location.root, suites: loaded, files: [...loaded.map(({ file }) => file), ...named.flat()] });
  const baselines = underTodaysIds(ports, loaded, readBaselines(ports, how.mayMerge));
  const asked = createSelection(location.path, options);
  const selection = { ...asked, hasFile: (file: string) => asked.hasFile(file) || liesAt(location, file) };
  await checkBaselineOwners({ loaded, baselines, selection }, context);
  const selected = select(loaded, baselines, selection);
  const isEmpty = selected.suites.length + selected.measured.length + selected.accepted.length === 0;
  if (isEmpty && loaded.length === 0) {
    throw new InputError(
      `no suite was found in ${path}. Suites are named like unit.suite.json or bot.suite.ts. Run: replaygate init`,
    );
  }
  if (options.advisorCommand !== undefined && !loaded.some(({ plan }) => takesAdvisor(plan)))
    throw new InputError(`--advisor-command needs a test suite with a judge, and ${path} has none.`);
  checkFilters(options, loaded, [...baselines.values()]);
  if (isEmpty && selected.skipped.length === 0) throw new InputError("no case matches all of the filters together.");
  if (isEmpty && !how.takesSkipped)
    throw new InputError("there is nothing to check: every selected eval is a stub or has the tag skip.");
  const project = { root: location.root, ports, notify, loaded, baselines, shard, whole: selected };
  if (!shard) return { ...project, selection, ...selected };
  const part: Selection = {
    ...selection,
    hasCase: (suite, id, tags) => selection.hasCase(suite, id, tags) && isInShard(ports, shard, { suite, case: id }),
  };
  return { ...project, selection: part, ...select(loaded, baselines, part) };
}
