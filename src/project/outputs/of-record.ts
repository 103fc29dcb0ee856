// Finds the outputs that `record` has changed. The earlier ones are those in the recordings that it replaced.
import type { ShownOutput } from "../../core/attachment.js";
import type { Ports } from "../../core/ports.js";
import { compareCases } from "../../core/result.js";
import { casePath } from "../../core/store/case-file.js";
import { compareOutputs, shownOutput } from "./compare.js";
import { outputKeeper } from "./played.js";

/** Gives ports that note what each file of the store held before its first change, and a listener for the engine. */
export function watchReplacedOutputs(given: Ports) {
  const replaced = new Map<string, string | undefined>();
  const update: Ports["storage"]["update"] = (path, change) =>
    given.storage.update(path, (text) => {
      if (!replaced.has(path)) replaced.set(path, text);
      return change(text);
    });
  const ports: Ports = { ...given, storage: { ...given.storage, update } };
  const { played, onTrials } = outputKeeper(({ run }) => replaced.get(casePath(ports, run)) !== undefined);

  async function changedOutputs(): Promise<ShownOutput[]> {
    const changed: ShownOutput[] = [];
    for (const each of played) {
      const path = casePath(ports, each.at);
      const file = { since: "the last recording", path, text: replaced.get(path) };
      const comparison = await compareOutputs(ports, each, [() => file]);
      if (comparison.isChanged) changed.push(shownOutput(each, comparison));
    }
    return changed.sort(compareCases);
  }
  return { ports, onTrials, changedOutputs };
}
