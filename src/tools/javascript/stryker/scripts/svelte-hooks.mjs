// Module hooks that lend Stryker the project's svelte, which it imports from beside itself.
import { pathToFileURL } from "node:url";

const parentURL = pathToFileURL("package.json").href;

export const resolve = (name, context, next) =>
  next(
    name,
    /^svelte(\/|$)/.test(name) && context.parentURL?.includes("stryker") ? { ...context, parentURL } : context,
  );
