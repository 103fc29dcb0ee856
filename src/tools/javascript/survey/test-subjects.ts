// Finds the source that a test is named for. Baselines and judge recordings are stored under it, so the rule must not change.
import { posix } from "node:path";
import { isTestPath } from "../../../analysis/javascript/test-code.js";
import { reachable } from "../../../core/basics/reachable.js";
import { groupBy } from "../../../core/basics/text.js";
import type { SurveyedTest } from "../../survey.js";
import type { SurveyedProject } from "./project.js";

/** `test/cart.spec.ts`, `src/Cart.tsx` and `src/cart/index.js` all give `cart`. */
function subjectOf(path: string): string {
  const name = posix
    .basename(path)
    .replace(/\.\w+$/, "")
    .replace(/[._-](?:test|spec)s?$|^test[._-]|(?<=[a-z])(?:Spec|Test)$/, "");
  return (name === "index" ? posix.basename(posix.dirname(path)) : name).toLowerCase().replace(/[._-]/g, "");
}

const NEVER_NAMED = /\.(?:bench|suite|config)\.\w+$/;

export function testSubjects(
  project: SurveyedProject,
  sources: ReadonlySet<string>,
): (test: string) => Pick<SurveyedTest, "namedFor" | "onlyImport"> {
  const { importsOf } = project;
  const nameable = new Set([...sources].filter((path) => !isTestPath(path) && !NEVER_NAMED.test(path)));
  const bySubject = groupBy(nameable, subjectOf);

  /** Gives the nearest source of the test's name that it imports, at any depth. Its own package comes first. */
  function namedFor(test: string): string | undefined {
    const namesakes = bySubject.get(subjectOf(test));
    if (!namesakes) return undefined;
    const home = project.packageOf(test);
    const isOwn = (path: string): boolean => home === "" || path.startsWith(`${home}/`);
    const direct = importsOf(test).find((path) => namesakes.includes(path) && isOwn(path));
    if (direct !== undefined) return direct;
    const reached = [...reachable([test], importsOf)].filter((path) => nameable.has(path));
    return (reached.some(isOwn) ? reached.filter(isOwn) : reached).find((path) => namesakes.includes(path));
  }

  return (path) => {
    const imported = new Set(importsOf(path).filter((each) => sources.has(each)));
    return { namedFor: namedFor(path), onlyImport: imported.size === 1 ? [...imported][0] : undefined };
  };
}
