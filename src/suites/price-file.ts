// Lets a suite or an eval keep its `prices` in a file of their own.
import { within } from "../core/basics/errors.js";
import { pricesValidator } from "../core/cost/prices.js";
import { findDataFile, type Project, readData } from "./data-files.js";

/** Where `prices` is a path, gives the suite with that file's content in its place. */
export function withPriceFile(suite: Record<string, unknown>, project: Project): Record<string, unknown> {
  if (typeof suite.prices !== "string") return suite;
  const file = findDataFile(project, suite.prices, "prices");
  return { ...suite, prices: within(file, () => pricesValidator(readData(project.root, file), "prices")) };
}
