// Lets a suite or an eval keep its `prices` in a file of their own.
import { within } from "../core/basics/errors.js";
import { reject } from "../core/basics/validate.js";
import { pricesValidator } from "../core/cost/prices.js";
import type { Ports } from "../core/ports.js";
import { readData } from "./data-files.js";

/** Where `prices` is a path, gives the suite with that file's content in its place. */
export function withPriceFile(
  suite: Record<string, unknown>,
  { root, ports }: { root: string; ports: Ports },
): Record<string, unknown> {
  if (typeof suite.prices !== "string") return suite;
  const [file, ...more] = ports.files.glob([suite.prices]);
  if (file === undefined || more.length > 0 || !/\.(?:jsonc?|ya?ml)$/i.test(file))
    reject("prices", `"${suite.prices}" must name one JSON or YAML file. Paths start at the project's root.`);
  return { ...suite, prices: within(file, () => pricesValidator(readData(root, file), "prices")) };
}
