// Brings an MLflow experiment up to date with the metrics' history. A value's place in the history is its step.
import { CallError } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import type { Mlflow } from "./client.js";

/** A suite in one variant, which MLflow holds as one run. */
export interface TrackedSuite {
  title: string;
  /** Finds the run again. Letters and digits only, since it stands in a search. */
  key: string;
  tags: Record<string, string>;
  /** Each metric's values, oldest first. */
  series: ReadonlyMap<string, readonly number[]>;
}

interface Point {
  key: string;
  step: number;
  value: number;
}

const KEY_TAG = "replaygate.key";
/** The most that the server takes in one request. */
const BATCH = 1000;

const at = (value: unknown, ...path: string[]): unknown =>
  path.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);

function idAt(reply: unknown, ...path: string[]): string {
  const id = at(reply, ...path);
  if (typeof id === "string" && id !== "") return id;
  throw new CallError(`its reply has no ${path.join(".")}. Check that the address is that of a tracking server`);
}

/** The server leaves an empty list out. */
async function everyPage(list: string, ask: (page: Record<string, string>) => Promise<unknown>): Promise<unknown[]> {
  const pages: unknown[] = [];
  const seen = new Set<string>();
  for (let page = {}; ; ) {
    const reply = await ask(page);
    pages.push(at(reply, list) ?? []);
    const token = at(reply, "next_page_token");
    if (typeof token !== "string" || token === "") return pages.flat();
    if (seen.has(token)) throw new CallError(`its list of ${list} has no end`);
    seen.add(token);
    page = { page_token: token };
  }
}

async function experimentNamed(server: Mlflow, name: string): Promise<string> {
  const found = await server.get("experiments/get-by-name", { experiment_name: name });
  if (found === undefined) return idAt(await server.post("experiments/create", { name }), "experiment_id");
  if (at(found, "experiment", "lifecycle_stage") === "deleted")
    throw new CallError(`the experiment "${name}" is deleted. Restore it, or name another with --experiment`);
  return idAt(found, "experiment", "experiment_id");
}

const pointsOf = (key: string, values: readonly number[]): Point[] =>
  values.map((value, step) => ({ key, step, value }));

/** `undefined` where the run has another value at some step, as after a merge that changed the order. */
async function lackedBy(server: Mlflow, run: string, { series }: TrackedSuite): Promise<Point[] | undefined> {
  const lacked: Point[][] = [];
  for (const [key, values] of series) {
    const query = { run_id: run, metric_key: key, max_results: "25000" };
    const logged = await everyPage("metrics", (page) => server.get("metrics/get-history", { ...query, ...page }));
    const steps = new Set<number>();
    for (const point of logged) {
      const step = Number(at(point, "step") ?? 0);
      if (step < values.length && Number(at(point, "value") ?? 0) !== values[step]) return undefined;
      steps.add(step);
    }
    lacked.push(pointsOf(key, values).filter(({ step }) => !steps.has(step)));
  }
  return lacked.flat();
}

/** MLflow cannot take a value back, so a history that no run agrees with gets a new one. */
async function runFor(server: Mlflow, experiment: string, suite: TrackedSuite): Promise<[string, Point[]]> {
  const search = { experiment_ids: [experiment], filter: `tags.\`${KEY_TAG}\` = '${suite.key}'` };
  for (const found of await everyPage("runs", (page) => server.post("runs/search", { ...search, ...page }))) {
    const run = idAt(found, "info", "run_id");
    const lacked = await lackedBy(server, run, suite);
    if (lacked) return [run, lacked];
  }
  const tags = Object.entries({ ...suite.tags, [KEY_TAG]: suite.key }).map(([key, value]) => ({ key, value }));
  const run = { experiment_id: experiment, run_name: suite.title, start_time: Date.now(), tags };
  const points = [...suite.series].flatMap(([key, values]) => pointsOf(key, values));
  return [idAt(await server.post("runs/create", run), "run", "info", "run_id"), points];
}

/** Logs only what the server lacks, and says how many values that was. */
export async function logToMlflow(server: Mlflow, name: string, suites: readonly TrackedSuite[]): Promise<number> {
  const experiment = await experimentNamed(server, name);
  let logged = 0;
  for (const suite of suites) {
    const [run, points] = await runFor(server, experiment, suite);
    const timestamp = Date.now();
    for (let from = 0; from < points.length; from += BATCH) {
      const metrics = points.slice(from, from + BATCH).map((point) => ({ ...point, timestamp }));
      await server.post("runs/log-batch", { run_id: run, metrics });
    }
    if (points.length > 0) await server.post("runs/update", { run_id: run, status: "FINISHED", end_time: timestamp });
    logged += points.length;
  }
  return logged;
}
