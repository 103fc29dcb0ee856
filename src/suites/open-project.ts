import { join } from "node:path";
import { type Baseline, readBaselines } from "../core/baseline.js";
import { InputError } from "../core/errors.js";
import { nameGlob } from "../core/glob.js";
import { withMovedEntries, withMovedRecordings } from "../core/moves.js";
import type { Plan } from "../core/plan.js";
import type { AdvisorCommand, Ports, TestJudgeSettings } from "../core/ports.js";
import {
  type Filters,
  type LoadedSuite,
  type Selected,
  type Selection,
  select,
  selectionOf,
} from "../core/selection.js";
import type { CallEvent } from "../core/session.js";
import { nearest } from "../core/text.js";
import { isFile } from "../host/disk.js";
import { nodePorts } from "../host/node-ports.js";
import { locate } from "../host/project.js";
import { checkNames, type LoadContext, loadFile, loadSuites } from "./load.js";

export interface ProjectOptions extends Filters {
  /** How many calls to the app, and how many to the judge, run at once. Default 4. */
  concurrency?: number | undefined;
  /** `false` forbids installing a missing tool into the per-user cache. */
  install?: boolean | undefined;
  /** For every test suite with a judge, in place of its `judge.advisor`. */
  advisorCommand?: AdvisorCommand | undefined;
  onCall?: ((event: CallEvent) => void) | undefined;
  /** Gets notices such as that of an install. By default they go to standard error. */
  onNotice?: ((message: string) => void) | undefined;
}

/** What the command line adds. */
export interface Host {
  deadline?: Ports["deadline"];
  /** Comes before anything is called or written. `files` are those that the suites are made of or name. */
  onLoad?(project: { root: string; suites: readonly LoadedSuite[]; files: readonly string[] }): void;
}

export interface Project extends Selected {
  ports: Ports;
  /** Every suite below the path, with all its cases. */
  loaded: LoadedSuite[];
  baselines: Map<string, Baseline>;
  selection: Selection;
}

/** Each value must match something, or one slip among several would narrow the gate unseen. */
function checkFilters(filters: Filters, loaded: readonly LoadedSuite[], baselines: readonly Baseline[]): void {
  const cases = (): LoadedSuite["plan"]["cases"] => loaded.flatMap(({ plan }) => plan.cases);
  const names = {
    suite: () => [...loaded.map(({ plan }) => plan.name), ...baselines.map(({ suite }) => suite)],
    case: () => [...cases().map(({ id }) => id), ...baselines.flatMap(({ tags }) => [...tags.keys()])],
    tag: () => [...cases().flatMap(({ tags }) => tags), ...baselines.flatMap(({ tags }) => [...tags.values()].flat())],
  };
  for (const filter of ["suite", "case", "tag"] as const) {
    for (const value of filters[filter] ?? []) {
      const known = names[filter]();
      if (filter === "tag" ? known.includes(value) : known.some(nameGlob(value))) continue;
      const near = nearest(value, known.slice(0, 2000));
      throw new InputError(`--${filter} "${value}" matches no ${filter}.${near ? ` Did you mean "${near}"?` : ""}`);
    }
  }
}

/** A suite outside the path may have the name, and so the baseline, of one inside. */
async function checkOwners(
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
  const judge: TestJudgeSettings = { ...plan.judge, advisor };
  return { ...plan, judge };
}

export async function openProject(
  path: string,
  options: ProjectOptions,
  how: Host & { mayMerge: boolean },
): Promise<Project> {
  const location = locate(path);
  const usual = nodePorts(location.root);
  const named: string[][] = [];
  function glob(patterns: readonly string[]): string[] {
    const files = usual.files.glob(patterns);
    named.push(files);
    return files;
  }
  const ports = { ...usual, deadline: how.deadline ?? usual.deadline, files: { ...usual.files, glob } };
  const tell = options.onNotice ?? ((message) => process.stderr.write(`${message}\n`));
  const told = new Set<string>();
  const notify = (message: string): void => {
    if (!told.has(message)) tell(message);
    told.add(message);
  };
  const context = { ...location, ports, tools: { install: options.install ?? true, notify } };
  const loaded = (await loadSuites(context)).map(({ file, plan }) => ({
    file,
    plan: withMovedRecordings(ports, withAdvisor(plan, options.advisorCommand)),
  }));
  how.onLoad?.({ root: location.root, suites: loaded, files: [...loaded.map(({ file }) => file), ...named.flat()] });
  const baselines = readBaselines(ports, how.mayMerge);
  for (const { plan } of loaded) {
    const baseline = baselines.get(plan.name);
    if (baseline) baselines.set(plan.name, withMovedEntries(ports, plan, baseline));
  }
  const selection = selectionOf(location.path, options);
  await checkOwners({ loaded, baselines, selection }, context);
  const selected = select(loaded, baselines, selection);
  const isEmpty = selected.suites.length + selected.accepted.length === 0;
  if (isEmpty && loaded.length === 0) {
    throw new InputError(
      `no suite was found in ${path}. Suites are named like unit.suite.json or bot.suite.ts. Run: replaygate init`,
    );
  }
  if (options.advisorCommand !== undefined && !loaded.some(({ plan }) => takesAdvisor(plan)))
    throw new InputError(`--advisor-command needs a test suite with a judge, and ${path} has none.`);
  checkFilters(options, loaded, [...baselines.values()]);
  if (isEmpty) throw new InputError("no case matches all of the filters together.");
  return { ports, loaded, baselines, selection, ...selected };
}
