// Plays jobs one at a time in a worker. Only ending the worker can stop a runaway pattern.
import type { Files, Job, Played, Problem } from "./play.js";

/** The bundle of worker.ts. As a blob it starts again with no request, and under the page's content policy. */
declare const WORKER_SOURCE: string;

const LIMIT_SECONDS = 3;
const TOO_SLOW: Problem = {
  verdict: "STOPPED",
  problem: `There was no result after ${LIMIT_SECONDS} seconds. A pattern such as (a+)+$ can backtrack almost for ever. The limit is the playground's own: the command would go on.`,
};

/** `show` gets the outcome of the newest job only. The baseline lives here, so that it outlasts a worker. */
export function createRunner(show: (outcome: Played | Problem) => void): (job: Job) => void {
  const address = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  const waiting: Job[] = [];
  let worker: Worker | undefined;
  let baselines: Files = [];
  let isBusy = false;

  function perform(job: Job): Promise<Played | Problem> {
    worker ??= new Worker(address);
    const current = worker;
    return new Promise((resolve) => {
      let limit: number | undefined;
      function finish(outcome: Played | Problem): void {
        clearTimeout(limit);
        if (outcome.exitCode === undefined) {
          current.onmessage = null;
          current.terminate();
          worker = undefined;
        }
        resolve(outcome);
      }
      // The clock starts once the worker has loaded, which a slow phone takes its time over.
      current.onmessage = ({ data }: MessageEvent<"started" | Played | Problem>) => {
        if (data === "started") limit = setTimeout(() => finish(TOO_SLOW), LIMIT_SECONDS * 1000);
        else finish(data);
      };
      current.onerror = ({ message }) =>
        finish({ verdict: "CRASHED", problem: message ?? "The worker did not start." });
      current.postMessage([job, baselines]);
    });
  }

  async function drain(): Promise<void> {
    isBusy = true;
    for (let job = waiting.shift(); job; job = waiting.shift()) {
      const outcome = await perform(job);
      if ("baselines" in outcome) baselines = outcome.baselines;
      if (waiting.length === 0) show(outcome);
    }
    isBusy = false;
  }

  return (job) => {
    if (waiting.at(-1)?.action === "run") waiting.pop();
    waiting.push(job);
    if (!isBusy) void drain();
  };
}
