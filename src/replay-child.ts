// The process that `replayAt` starts in a copy of the project.
import { writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { answerIn } from "./suites/replay-at.js";

const answers = await answerIn(process.cwd(), JSON.parse(await text(process.stdin)));
writeFileSync(process.argv[2] as string, JSON.stringify(answers));
// A suite may have left a socket or a timer open.
process.exit(0);
