// Installs a script that every Python of a run loads as it starts, also one that the tests start.

import { join } from "node:path";
import { writeWithFolders } from "../../host/disk.js";
import type { PythonJob } from "./project-copy.js";
import AUDIT_SCRIPT from "./scripts/replaygate_audit.py?raw";
import START_SCRIPT from "./scripts/sitecustomize.py?raw";

/** Gives the extras for `makeSandbox`. `first` is the script's folder, in which it keeps what it finds. */
export function installWatcher({ root }: PythonJob, scratch: string, script: string) {
  const first = join(scratch, "watch");
  writeWithFolders(join(first, "sitecustomize.py"), START_SCRIPT);
  writeWithFolders(join(first, "replaygate_audit.py"), AUDIT_SCRIPT);
  writeWithFolders(join(first, "replaygate_watcher.py"), script);
  return { first, variables: { REPLAYGATE_WATCH: JSON.stringify([join(scratch, "copy"), root]) } };
}
