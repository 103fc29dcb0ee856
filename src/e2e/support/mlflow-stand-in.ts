// A loopback server with the routes of MLflow that the export uses. Like the real one, it leaves empty lists out.
import { standIn } from "./stand-in.js";

const PAGE = 700;
const refusal = (status, code) => ({ status, body: { error_code: code, message: "" } });

export async function mlflowStandIn(t) {
  const experiments = [];
  const runs = [];
  const routes = {
    "experiments/get-by-name": ({ experiment_name: name }) =>
      experiments.includes(name)
        ? { body: { experiment: { experiment_id: String(experiments.indexOf(name)), lifecycle_stage: "active" } } }
        : refusal(404, "RESOURCE_DOES_NOT_EXIST"),
    "experiments/create": ({ name }) => ({ body: { experiment_id: String(experiments.push(name) - 1) } }),
    "runs/create"({ experiment_id: experiment, tags }) {
      const info = { run_id: String(runs.length) };
      runs.push({ info, experiment, tags, points: [] });
      return { body: { run: { info } } };
    },
    "runs/search"({ experiment_ids: ids, filter }) {
      const found = runs.filter(
        ({ experiment, tags }) =>
          ids.includes(experiment) && tags.some(({ key, value }) => filter === `tags.\`${key}\` = '${value}'`),
      );
      return { body: found.length > 0 ? { runs: found.map(({ info }) => ({ info })) } : {} };
    },
    "runs/log-batch"({ run_id: id, metrics }) {
      if (metrics.length > 1000) return refusal(400, "INVALID_PARAMETER_VALUE");
      runs[id].points.push(...metrics);
      return { body: {} };
    },
    "runs/update": () => ({ body: {} }),
    "metrics/get-history"({ run_id: id, metric_key: name, page_token: from = 0 }) {
      const all = runs[id].points.filter(({ key }) => key === name);
      const end = Number(from) + PAGE;
      const next = end < all.length ? String(end) : undefined;
      return { body: all.length > 0 ? { metrics: all.slice(from, end), next_page_token: next } : {} };
    },
  };
  const server = await standIn(t, ({ url, body }) => {
    const [, route, query] = /^\/v1\/api\/2\.0\/mlflow\/([^?]*)\??(.*)$/.exec(url);
    return routes[route](body || Object.fromEntries(new URLSearchParams(query)));
  });
  /** The points of each run. */
  const logged = () => runs.map(({ points }) => points.map(({ key, step, value }) => `${key} ${step}:${value}`).join());
  return Object.assign(server, { experiments, logged });
}
