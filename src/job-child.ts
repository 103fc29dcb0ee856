// The process in which a server runs one job.
import { rmSync } from "node:fs";
import { takeConsole } from "./cli/terminal/console.js";
import { errorMessage } from "./core/basics/errors.js";
import type { CallEvent } from "./core/session.js";
import type { Order, Word } from "./server/jobs/job.js";
import { doJob } from "./server/jobs/table.js";
import { refusalOf } from "./server/refusal.js";
import { remoteLimiter } from "./server/remote-limiter.js";

const console = takeConsole();
const send = (process.send as (word: Word, sent: () => void) => void).bind(process);
// An app that finds a channel takes the server for its process manager, and could answer in the job's place.
delete process.send;

/** The server hangs up once it has read this. An exit before that could overtake the message. */
async function answer(word: Word): Promise<void> {
  process.channel?.ref();
  await console.flush();
  send(word, () => {});
}

function progress(message: string): void {
  send({ progress: console.redact(message) }, () => {});
}

function onCall({ step, case: id, slot }: CallEvent): void {
  if (step === "started" || step === "done") progress(`${id}: ${slot} ${step}`);
}

const { limiter, hear } = remoteLimiter(
  (request) => send({ limiter: request }, () => {}),
  (isWaiting) => process.channel?.[isWaiting ? "ref" : "unref"](),
);

async function work({ job, input, settings, folder, variables }: Order): Promise<Word> {
  console.protect(settings.root, variables);
  const calling = { install: settings.install, onCall, onNotice: progress };
  try {
    return {
      result: await doJob(job, input, { settings, folder, variables, calling, host: { ...console.host, limiter } }),
    };
  } catch (error) {
    const refusal = refusalOf(error, console.tell);
    return { refusal: { ...refusal, message: console.redact(refusal.message) } };
  }
}

process.once("message", async (order: Order) => {
  // The server has its answer, has cancelled the job, or is gone. Exiting ends every tool that is running.
  process.on("disconnect", () => process.exit());
  process.on("exit", () => rmSync(order.folder, { recursive: true, force: true, maxRetries: 5 }));
  process.on("uncaughtException", (error) => {
    const message = console.redact(`a suite's code threw outside any call: ${errorMessage(error)}`);
    answer({ refusal: { code: "bad-request", message } });
  });
  process.on("message", hear);
  // So that a promise which can never settle is noticed at once.
  process.channel?.unref();
  await answer(await work(order));
});
