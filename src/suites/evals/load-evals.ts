import type { Ports } from "../../core/ports.js";
import type { LoadedSuite } from "../../core/selection.js";
import { type Definition, findDefinitions } from "./definitions.js";
import { checkEval } from "./eval-spec.js";
import { planEval } from "./plan-eval.js";
import { located, type ReadEval, readEvals, sharedSettings } from "./read-evals.js";

/** What the evals of one command have found out, so that the project is searched once. */
export interface Found {
  definitions?: Definition[];
}

type Project = { root: string; ports: Ports };

export function loadEval(file: string, { spec, lines }: ReadEval, { root, ports }: Project, found: Found): LoadedSuite {
  const shared = sharedSettings(root, file);
  function definitions(): Definition[] {
    found.definitions ??= findDefinitions(root);
    return found.definitions;
  }
  const plan = located(file, lines, () => {
    const own = checkEval(spec);
    return planEval({ ...shared, ...own } as typeof own, own, { root, ports, file, definitions });
  });
  return { file, plan };
}

export async function loadEvals(file: string, project: Project, found: Found): Promise<LoadedSuite[]> {
  return (await readEvals(file, project)).map((each) => loadEval(file, each, project, found));
}
