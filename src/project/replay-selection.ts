// Replays the selected cases of a project as one side of `compare`. It runs in the working tree, or in the checkout of
// a commit.
import type { ComparedRun } from "../core/gate/ranking.js";
import { resultsOf, usageOf } from "../core/report.js";
import { createSelection, type Filters, select } from "../core/selection.js";
import { playPlans } from "./engine.js";
import { type Host, type Outline, openProject } from "./open.js";

export interface Replayed extends ComparedRun {
  /** The outline of every suite below the path, selected or not. */
  outlines: Outline[];
  /** The files that the suites are made of or name, from the root. */
  files: readonly string[];
}

export const nothingReplayed = (): Replayed => ({ results: [], outlines: [], files: [] });

/** The filters are not checked here, since a value need only match on one side. */
export async function replaySelection(path: string, filters: Filters, host: Host = {}): Promise<Replayed> {
  let files: readonly string[] = [];
  const onLoad: Host["onLoad"] = (project) => {
    files = project.files;
    host.onLoad?.(project);
  };
  const { loaded, ports } = await openProject(path, { install: false }, { ...host, onLoad, mayMerge: true });
  const plans = select(loaded, new Map(), createSelection("", filters)).suites.map(({ plan }) => plan);
  const runs = await playPlans(plans, ports, { mode: "replay" });
  const outlines = loaded.map(({ plan: { name, cases } }) => ({
    plan: { name, cases: cases.map(({ id, tags, variants }) => ({ id, tags, variants })) },
  }));
  return { results: resultsOf(runs), usage: usageOf(runs), outlines, files };
}
