// Writes a project's first suite, for `init`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/basics/errors.js";
import { listSome } from "../../core/basics/text.js";
import { onDisk } from "../../host/disk.js";
import { createStoreFolder } from "../../host/file-storage.js";
import { locate } from "../../host/project-root.js";
import { suiteFiles } from "../../project/load.js";
import OUTPUT_SUITE from "./example-suite.mjs?raw";
import { firstTestSuite, type Subset } from "./first-test-suite.js";

const TEST_SUITE = "unit.suite.json";

export const isPartial = ({ include, exclude, dotnet }: Subset): boolean => Boolean(include ?? exclude ?? dotnet);

/** Drafts the first suite, with remarks on what the user should know about it. */
function draftFor(root: string, subset: Subset): { file: string; text: string; remarks: string[] } {
  const { text, remarks } = firstTestSuite(root, subset);
  if (text !== undefined) return { file: TEST_SUITE, text, remarks };
  if (isPartial(subset)) throw new InputError(["no source with a test is left.", ...remarks].join(" "));
  const about =
    "It is an example of an output suite, as no source with tests that can be run was found. Point its run() at your app.";
  return { file: "example.suite.mjs", text: OUTPUT_SUITE, remarks: [about, ...remarks] };
}

/** Makes a folder a project, and says what it did. It writes over no file but its own unedited first suite. */
export function writeFirstSuite(folder: string, subset: Subset): string[] {
  const location = locate(folder);
  const root = join(location.root, location.path);
  const existing = suiteFiles({ root, path: "" });
  const isNarrowing = existing.length > 0 && isPartial(subset);
  const isUnedited = (): boolean =>
    existing.join() === TEST_SUITE && readFileSync(join(root, TEST_SUITE), "utf8") === firstTestSuite(root, {}).text;
  if (isNarrowing && !isUnedited())
    throw new InputError(
      `found ${listSome(existing)}. Write ${subset.dotnet ? '"dotnet"' : '"include" and "exclude"'} into the suite, or delete it first.`,
    );
  const draft = existing.length === 0 || isNarrowing ? draftFor(root, subset) : undefined;
  return onDisk(`write in ${folder}`, () => {
    // Suites that exist keep the root that they have, or their paths and recordings would be left behind.
    createStoreFolder(draft ? root : location.root);
    if (!draft) return [`Found ${listSome(existing)}, so no suite was written.`];
    writeFileSync(join(root, draft.file), draft.text, { flag: isNarrowing ? "w" : "wx" });
    return [`Wrote ${draft.file}.`, ...draft.remarks];
  });
}
