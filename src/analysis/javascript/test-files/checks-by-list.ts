// The functions that a suite lists as its assertions.

import { listedPattern } from "../../assertion-functions.js";
import { isCall, type Step } from "./chain.js";
import type { Followed } from "./follow.js";
import type { Site } from "./module.js";

/** The dotted name up to each call, as `a.b` and `a.b.c` for `a.b().c()`. */
function calledPaths(start: string, steps: readonly Step[]): string[] {
  const paths: string[] = [];
  let path = start;
  for (const step of steps) {
    if (isCall(step)) paths.push(path);
    else path += `.${step}`;
  }
  return paths;
}

export type IsListed = (site: Site, followed: Followed) => boolean;

/** What is called counts as it is written, and as it is imported. */
export function listedIn(names: readonly string[]): IsListed {
  const pattern = listedPattern(names);
  if (!pattern) return () => false;
  return ({ root, steps }, { target }) => {
    const start = root.type === "Identifier" ? root.name : root.type === "ThisExpression" ? "this" : "";
    const imported = target.kind === "package" || target.kind === "own" ? target.steps : [];
    // What only made the root was called elsewhere.
    const own = imported.filter((step) => !isCall(step) || steps.includes(step));
    return [...calledPaths(start, steps), ...calledPaths("", own)].some((path) => pattern.test(path));
  };
}
