// Starts the mutation tool for the sources that are waiting, and tells the user how far the suite has come.

import { resolve } from "node:path";
import { sum } from "../../../core/gate/statistics.js";
import type { MutationRequest, Tried } from "../../../tools/function-tools.js";
import { type Batches, batches } from "./batches.js";
import type { Unit } from "./code.js";
import { type Watch, watchFor } from "./detours.js";
import type { RanTest } from "./reach-call.js";
import { jobOf, type Launch, type ReachSetup } from "./setup.js";

export interface Wanted {
  source: string;
  launch: Launch;
  request: MutationRequest;
  /** The test files that the request names. */
  tests: readonly RanTest[];
  /** The number of mutants to try. For a function with no list yet, it is an estimate. */
  size: number;
}

type Answer = Tried & Pick<Watch, "detourOf">;

export interface MutationRuns extends Batches<Wanted, Answer> {
  /** Notes that a source has been looked at, so that the work on the others can be estimated. */
  visit(source: string): void;
}

/** An interrupted `record` loses the start of the tool that it was in, so a start takes about this many mutants at most. */
const MOST_MUTANTS = 1500;
const TOKENS_PER_MUTANT = 7;

export const estimatedMutants = ({ tokens }: Unit): number => Math.ceil(tokens.length / TOKENS_PER_MUTANT);

const sizeOf = (batch: Iterable<Wanted>): number => sum([...batch].map(({ size }) => size));

/** `sources` are those that the command plays. */
export function mutationRuns(setup: ReachSetup, sources: readonly string[]): MutationRuns {
  const { root, read, tools, suite } = setup;
  const unvisited = new Set(sources);
  const waiting = new Set<Wanted>();
  let finished = 0;
  const weightOf = (paths: readonly string[]): number => sum(paths.map((path) => read(path).text.length));

  /** The sources that have not been looked at are taken to need as many mutants for their size as the others. */
  function tell(done: number, running: number): void {
    const known = finished + running + sizeOf(waiting);
    const share = weightOf(sources.filter((path) => !unvisited.has(path))) / weightOf(sources) || 1;
    tools.onProgress?.({ suite: suite.name, of: "mutants", done: finished + done, total: Math.round(known / share) });
  }

  async function run(batch: readonly Wanted[]): Promise<Answer> {
    const { launch } = batch[0] as Wanted;
    const tests = [...new Set(batch.flatMap((each) => each.tests))];
    const files = [...batch.map(({ source }) => source), ...tests.flatMap((test) => test.files())];
    const job = jobOf(setup, launch, tests.map(({ path }) => path).sort());
    for (const each of batch) waiting.delete(each);
    let size = sizeOf(batch);
    tell(0, size);
    function onProgress(done: number, total: number): void {
      size = total;
      tell(done, total);
    }
    try {
      const needed = [...new Set(files)].map((path) => resolve(root, path));
      const requests = batch.map(({ request }) => request);
      const { watched, detourOf } = watchFor(setup, tests);
      return { ...(await launch.byFunction.mutate(job, requests, { needed, watched, onProgress })), detourOf };
    } finally {
      finished += size;
      tell(0, 0);
    }
  }

  const { queue, submit } = batches<Wanted, Answer>(
    (batch, next) => batch[0]?.launch === next.launch && sizeOf([...batch, next]) <= MOST_MUTANTS,
    (batch) => Array(batch.length).fill(run(batch)),
  );
  return {
    queue,
    visit: (source) => void unvisited.delete(source),
    submit(wanted) {
      waiting.add(wanted);
      return submit(wanted);
    },
  };
}
