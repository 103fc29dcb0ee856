// A project's first suite.
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../core/errors.js";
import { count, listSome } from "../core/text.js";
import { diskError, isFile, isFolder } from "../host/disk.js";
import { createStoreFolder } from "../host/file-storage.js";
import { locate } from "../host/project.js";
import { findPairs, homeOf } from "../tools/find-pairs.js";
import { importGraph } from "../tools/import-graph.js";
import { detectRunner, RUNNER_NAMES } from "../tools/runners.js";
import { suiteFiles } from "./load.js";

const SCHEMA = "./node_modules/replaygate/docs/suite.schema.json";

const OUTPUT_SUITE = `import { defineSuite, fieldConstraint, hasFields, isJson, noPii } from "replaygate";

export default defineSuite({
  name: "example",
  // Call your app here. Import it inside the function, so that a replay needs neither the app nor its keys:
  //   run: async (input) => (await import("./src/bot.js")).answer(input),
  run: async (input) => JSON.stringify({ answer: \`You asked: \${input.question}\`, confidence: 0.9 }),
  // The files that decide the output. A change to one makes the recordings stale.
  // dependsOn: ["src/bot.js", "prompts/**"],
  assertions: [isJson(), noPii()],
  cases: [
    {
      id: "refund",
      input: { question: "Can I get a refund?" },
      assertions: [hasFields(["answer"]), fieldConstraint("confidence", { min: 0, max: 1 })],
    },
  ],
});
`;

interface Draft {
  file: string;
  text: string;
  /** What the user should know about it. */
  remarks: string[];
}

function draftFor(root: string): Draft {
  const { pairs, gaps } = findPairs(
    root,
    importGraph((file) => homeOf(root, file)),
  );
  const found = Object.entries(pairs).map(([source, tests]) => {
    const runner = detectRunner(
      homeOf(root, resolve(root, source)),
      tests.map((test) => resolve(root, test)),
    );
    return { source, tests, runner };
  });
  const usable = found.filter(({ runner }) => runner !== undefined);
  const unknown = found.flatMap(({ runner, tests }) => (runner ? [] : tests));
  const remarks = [
    ...gaps.map((gap) => `Left out: ${gap}.`),
    ...(unknown.length > 0
      ? [`Left out, as their runner is none of ${RUNNER_NAMES.join(", ")}: ${listSome(unknown)}.`]
      : []),
  ];
  if (usable.length === 0) {
    const about = "It is an example of an output suite, as no tests could be paired. Point its run() at your app.";
    return { file: "example.suite.mjs", text: OUTPUT_SUITE, remarks: [about, ...remarks] };
  }
  const runners = [...new Set(usable.map(({ runner }) => runner))];
  const suite = {
    ...(isFile(join(root, SCHEMA)) && { $schema: SCHEMA }),
    name: "unit",
    ...(runners.length === 1 && { runner: runners[0] }),
    pairs: Object.fromEntries(usable.map(({ source, tests }) => [source, tests.length === 1 ? tests[0] : tests])),
  };
  const about = `It has ${count(usable.length, "source file")} with tests, run by ${runners.join(" and ")}. To change that, edit "pairs" and "runner".`;
  return { file: "unit.suite.json", text: `${JSON.stringify(suite, null, 2)}\n`, remarks: [about, ...remarks] };
}

/** Makes a folder a project, and says what it did. It never writes over a file. */
export function scaffold(folder: string): string[] {
  const location = locate(folder);
  if (!isFolder(folder)) throw new InputError(`${folder} is a file. Give init a folder.`);
  const root = join(location.root, location.path);
  const existing = suiteFiles({ root, path: "" });
  const draft = existing.length === 0 ? draftFor(root) : undefined;
  try {
    // Suites that exist keep the root that they have, or their paths and recordings would be left behind.
    createStoreFolder(draft ? root : location.root);
    if (!draft) return [`Found ${listSome(existing)}, so no suite was written.`];
    writeFileSync(join(root, draft.file), draft.text, { flag: "wx" });
    return [`Wrote ${draft.file}.`, ...draft.remarks];
  } catch (error) {
    throw diskError(error, `write in ${folder}`);
  }
}
