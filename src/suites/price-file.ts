import { within } from "../core/basics/errors.js";
import { reject } from "../core/basics/validate.js";
import { pricesValidator } from "../core/cost/prices.js";
import type { Ports } from "../core/ports.js";
import { readData } from "./data-files.js";

/** A suite as it was written, with the content of the file in place of a path under `prices`. */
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
