// Module hooks that lend Stryker the packages with which it reads Svelte. It imports them from beside itself.
import { join } from "node:path";
import { pathToFileURL } from "node:url";

let lenders;

/** It is given the folder from which to import each package. */
export function initialize(data) {
  lenders = data;
}

export function resolve(name, context, next) {
  const folder = context.parentURL?.includes("/@stryker-mutator/") && lenders[name.split("/")[0]];
  return next(name, folder ? { ...context, parentURL: pathToFileURL(join(folder, "package.json")).href } : context);
}
