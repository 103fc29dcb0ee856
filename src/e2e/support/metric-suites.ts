// A suite with stored outputs whose costs a test sets, run in this process.
import { createRequire } from "node:module";
import { join } from "node:path";
import { project } from "./project.js";
import { REPO } from "./shared-data.js";

// `--base` starts a second process, whose file only the built package has.
const { runProject } = createRequire(import.meta.url)(join(REPO, "dist/node.cjs"));

export const HISTORY = ".m2aitestkit/history/shop.jsonl";

/** A cost that is `undefined` is a case with no figure. */
export const costSuite = (costs, metrics, more = {}) => ({
  name: "shop",
  assertions: [{ type: "contains", text: "ok" }],
  cases: costs.map((cost, at) => ({ id: `c${at}`, output: "ok", ...(cost !== undefined && { usage: { cost } }) })),
  metrics,
  ...more,
});

export function meteredProject(t, spec = {}, create = project) {
  const app = create(t, { "package.json": {} });
  const self = Object.assign(app, {
    spec: { value: "cost", aggregate: "sum", ...spec },
    set: (...costs) => app.write({ "shop.suite.json": costSuite(costs, { spend: self.spec }) }),
    run: (options = {}) => runProject(app.root, { onNotice: () => {}, ...options }),
    /** Accepts each of these totals in turn. */
    async accept(...totals) {
      for (const total of totals) {
        self.set(total);
        await self.run({ updateBaseline: true });
      }
    },
    history: () => Array.from(app.read(HISTORY).matchAll(/"value":([^,}]+)/g), ([, value]) => Number(value)),
  });
  return self;
}

export const metricsOf = (report) => report.results.filter((result) => result.metric);

/** The exit code, and what changed about metrics. */
export const outcomeOf = ({ exitCode, diff }) =>
  [exitCode, ...diff.filter((entry) => entry.case === "(metrics)").map(({ change }) => change)].join(" ");
