// The benchmarks of test suites run Node programs in a project's folder, and time them.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { RunReport } from "../../core/report.js";
import { toolEnvironment } from "../../host/processes/process.js";

export const REPO = fileURLToPath(new URL("../../..", import.meta.url));

export interface Timed {
  seconds: number;
  stdout: string;
}

export const median = (values: readonly number[]): number =>
  [...values].sort((a, b) => a - b)[values.length >> 1] as number;

export function commandsIn(root: string) {
  // Node starts more slowly when it has certificates to load, and nothing here uses the network.
  const { NODE_EXTRA_CA_CERTS: _slowToLoad, ...env } = toolEnvironment();
  function timed(args: readonly string[], exitCodes: readonly number[]): Timed {
    const start = performance.now();
    const options = { cwd: root, env, encoding: "utf8", maxBuffer: 2 ** 30 } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
    if (status === null || !exitCodes.includes(status))
      throw new Error(`node ${args.join(" ")}: exit ${status}\n${stdout.slice(-4000)}${stderr.slice(-4000)}`);
    return { seconds: (performance.now() - start) / 1000, stdout };
  }
  const bin = join(REPO, "dist/bin.js");
  return {
    /** It throws unless the exit code is 0. So does `gate`, which runs the built command. */
    node: (...args: string[]): Timed => timed(args, [0]),
    gate: (...args: string[]): Timed => timed([bin, ...args], [0]),
    /** Gives the `mutation-score` result of each source, whether or not the gate is green. */
    mutationResults(): RunReport["results"] {
      const { results } = JSON.parse(timed([bin, "run", "--format=json"], [0, 1, 3]).stdout) as RunReport;
      return results.filter(({ assertion }) => assertion === "mutation-score");
    },
  };
}
