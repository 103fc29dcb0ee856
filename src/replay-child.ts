// The process that `replayAt` starts in a copy of the project.
import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { replayInChild } from "./project/base/replay-at.js";

// Stays if a suite's code waits for ever, and the process ends for want of work.
process.exitCode = 2;

text(process.stdin).then(async (request) => {
  const file = process.argv[2] as string;
  const answers = await replayInChild(process.cwd(), JSON.parse(request), dirname(file));
  writeFileSync(file, JSON.stringify(answers));
  // A suite may have left a socket or a timer open.
  process.exit(0);
});
