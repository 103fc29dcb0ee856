// Times `run` on a suite with `"pairs": "auto"` and many sources, which are copies of the shop fixture's three with
// their tests. The tools run on one copy only: see support/stamped-tools.ts.
// Usage: npm run bench run-sources [SOURCES] [FOLDER]. A FOLDER keeps the project, so that the next time only what is
// stale is recorded.
import { readFileSync } from "node:fs";
import { register } from "node:module";
import { join, resolve } from "node:path";
import { sum } from "../core/gate/statistics.js";
import { walk, writeWithFolders } from "../host/disk.js";
import { withScratchFolder } from "../host/processes/cleanup.js";
import { commandsIn, median, REPO } from "./support/commands.js";
import { copyName } from "./support/stamped-tools.js";

register("./support/stamped-tools.js", import.meta.url);
const { recordProject } = await import("../node.js");

/** The cart imports from money, so money comes first in a last copy that is not whole. */
const NAMES = ["money", "shipping", "cart"];
const FUNCTIONS = /\b(addItem|total|percentOf|formatMoney|shippingCost)\b/g;
const [, , sources = 1000, folder] = process.argv;
const total = Number(sources);

async function measure(root: string): Promise<void> {
  const { gate, mutationResults } = commandsIn(root);
  let lines = 0;
  for (let index = 0; index < total; index++) {
    const [copy, name] = [copyName(Math.floor(index / NAMES.length)), NAMES[index % NAMES.length]];
    for (const path of [`src/${name}.js`, `test/${name}.test.js`]) {
      // Each copy has its own names for functions, so that no cache by content flatters the figure.
      const text = readFileSync(join(REPO, "fixtures/shop", path), "utf8").replace(FUNCTIONS, `$1_${copy}`);
      writeWithFolders(join(root, copy, path), text);
      lines += text.split("\n").length - 1;
    }
  }
  writeWithFolders(join(root, "package.json"), JSON.stringify({ type: "module", scripts: { test: "node --test" } }));
  writeWithFolders(join(root, "unit.suite.json"), JSON.stringify({ name: "unit", pairs: "auto" }));
  const failed = (await recordProject(root)).calls.find(({ step }) => step === "failed");
  if (failed) throw new Error(`${failed.case}: ${failed.message}`);

  // From here on it is the built command, which checks every recording against the files of its own copy.
  gate("run", "--update-baseline");
  const detected = mutationResults().map(({ cleared = [] }) => cleared.length);
  if (detected.filter((count) => count > 0).length !== total) throw new Error("a source has no detected mutant");
  const seconds = median(Array.from({ length: 5 }, () => gate("run").seconds));
  const store = join(root, ".m2aitestkit");
  const bytes = sum(walk(store, () => true).map((path) => readFileSync(join(store, path)).length));
  console.log(
    `Node ${process.version}: ${total} sources and their tests, with ${lines} lines and ${sum(detected)} detected mutants, replay in ${seconds.toPrecision(3)} s. The store has ${(bytes / total / 1000).toFixed(1)} kB a source.`,
  );
}

await (folder ? measure(resolve(folder)) : withScratchFolder(measure));
