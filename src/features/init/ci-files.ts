// Writes the files of a CI service at the top of the repository, for `init --ci`.
import { lstatSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { oneOf } from "../../core/basics/validate.js";
import { onDisk, pathFrom, writeWithFolders } from "../../host/disk.js";
import { locate } from "../../host/project-root.js";
import { githubSetup } from "./ci-github.js";
import { gitlabSetup } from "./ci-gitlab.js";
import { type Layout, layoutOf } from "./ci-layout.js";
import type { CiFile } from "./ci-steps.js";

const SERVICES = { github: githubSetup, gitlab: gitlabSetup };

function write(top: string, { path, text }: CiFile): string {
  const file = join(top, path);
  const shown = pathFrom(realpathSync("."), file);
  return onDisk(`write ${shown}`, () => {
    if (lstatSync(file, { throwIfNoEntry: false })) return `Found ${shown}, and left it as it is.`;
    writeWithFolders(file, text, "wx");
    return `Wrote ${shown}.`;
  });
}

/**
 * Checks the request at once, and gives a function that writes the files and says what it did. No file is overwritten.
 */
export function ciWriter(folder: string, service: string): () => string[] {
  const setUp = SERVICES[oneOf(["github", "gitlab"])(service, "--ci")];
  const layout = (): Layout => layoutOf(locate(folder), Number.parseInt(process.versions.node, 10));
  layout();
  return () => {
    // A first suite may have made the folder a root since the check.
    const now = layout();
    const { files, remarks } = setUp(now);
    return [...files.map((file) => write(now.top, file)), ...now.remarks, ...remarks];
  };
}
