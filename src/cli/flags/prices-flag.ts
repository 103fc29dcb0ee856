import { within } from "../../core/basics/errors.js";
import { reject } from "../../core/basics/validate.js";
import { type Prices, pricesValidator } from "../../core/cost/prices.js";
import { existingFile } from "../../features/evaluate/input-files.js";
import { requirePrice } from "../../project/budget.js";
import { isDataFile, readData } from "../../suites/data-files.js";
import type { Given } from "../command.js";

/** The table that `--prices` names. Under `--max-cost` it must have each of `models`. */
export function pricesOf(given: Given, models: readonly string[] = []): Prices | undefined {
  const [path] = given.get("prices") ?? [];
  const needed = given.has("max-cost") ? models : [];
  if (path === undefined) {
    if (needed.length === 0) return undefined;
    const table = `{ "${needed[0]}": { "input": 2.5, "output": 10 } }`;
    return reject(
      "--max-cost",
      `needs --prices FILE, with a table like ${table} for a million tokens. Or use --max-calls.`,
    );
  }
  if (!isDataFile(path)) reject("--prices", `"${path}" must name a JSON or YAML file.`);
  const file = existingFile(path, "--prices");
  const prices = within(path, () => pricesValidator(readData(".", file), "prices"));
  for (const model of needed) requirePrice(prices, model, `which ${path} lacks`);
  return prices;
}
