// Mutation testing of JavaScript, by function.
import { CallError } from "../../../core/basics/errors.js";
import { pathFrom } from "../../../host/disk.js";
import type { FunctionTools } from "../../function-tools.js";
import { configGlobsFor } from "../../mutation-keys.js";
import type { Project } from "../../toolchain.js";
import { STRYKER_CONFIG } from "./config.js";
import { meetsPin } from "./version.js";

export function strykerTools({ root, suite }: Project): Pick<FunctionTools, "mutate" | "mutationConfig" | "outdated"> {
  const keys = suite.mutation || {};
  return {
    mutationConfig: (home) => configGlobsFor(keys, [pathFrom(root, home), ""], STRYKER_CONFIG),
    outdated(provenance) {
      const used = provenance.split(" ")[1] ?? "";
      if (keys.stryker === undefined || meetsPin(used, keys.stryker)) return undefined;
      return `it was made by Stryker ${used}, and the suite pins ${keys.stryker}`;
    },
    mutate: () => Promise.reject(new CallError("mutation by function is not built yet")),
  };
}
