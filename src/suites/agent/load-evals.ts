// Loads a file of evals: reads each, adds the shared settings, and plans it.

import type { LoadedSuite } from "../../core/selection.js";
import type { Project } from "../data-files.js";
import { type Definition, findDefinitions } from "./definitions.js";
import { planEval } from "./plan.js";
import { checkEvalInFile, type ReadEval, readEvals, sharedSettings, withFileAndLine } from "./read-evals.js";

/** A cache that the evals of one command share, so that the project is searched for definitions only once. */
export interface DefinitionCache {
  definitions?: Definition[];
}

export function loadEval(file: string, read: ReadEval, project: Project, cache: DefinitionCache): LoadedSuite {
  const [shared, own] = [sharedSettings(project, file), checkEvalInFile(file, read, project)];
  function definitions(): Definition[] {
    cache.definitions ??= findDefinitions(project.root);
    return cache.definitions;
  }
  const plan = withFileAndLine(file, read.lines, () =>
    planEval({ ...shared, ...own }, own, { ...project, file, definitions }),
  );
  return { file, plan };
}

export async function loadEvals(file: string, project: Project, cache: DefinitionCache): Promise<LoadedSuite[]> {
  return (await readEvals(file, project)).map((each) => loadEval(file, each, project, cache));
}
