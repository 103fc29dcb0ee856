import type { LoadedSuite } from "../../core/selection.js";
import { type Definition, findDefinitions } from "./definitions.js";
import { planEval } from "./plan-eval.js";
import { checkRead, located, type Project, type ReadEval, readEvals, sharedSettings } from "./read-evals.js";

/** What the evals of one command have found out, so that the project is searched once. */
export interface Found {
  definitions?: Definition[];
}

export function loadEval(file: string, read: ReadEval, project: Project, found: Found): LoadedSuite {
  const [shared, own] = [sharedSettings(project, file), checkRead(file, read, project)];
  function definitions(): Definition[] {
    found.definitions ??= findDefinitions(project.root);
    return found.definitions;
  }
  const plan = located(file, read.lines, () => planEval({ ...shared, ...own }, own, { ...project, file, definitions }));
  return { file, plan };
}

export async function loadEvals(file: string, project: Project, found: Found): Promise<LoadedSuite[]> {
  return (await readEvals(file, project)).map((each) => loadEval(file, each, project, found));
}
