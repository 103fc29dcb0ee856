// The flags that `serve` and `mcp` share.
import type { Flag } from "./command.js";
import { EVALUATE_FLAGS } from "./evaluate-flags.js";

const { provider, model, criteria, temperature, timeout } = EVALUATE_FLAGS;

export const SERVER_FLAGS = {
  "allow-code": { help: "run the code that requests hold, for coverage, mutation and scores" },
  "allow-paid": { help: "let record_stale call the project's app, judge and agents" },
  provider: { ...provider, help: `the judge of inline pairs and outputs: ${provider.help} (default: none)` },
  model,
  "judge-panel": EVALUATE_FLAGS["judge-panel"],
  "judge-runs": EVALUATE_FLAGS["judge-runs"],
  "judge-command": EVALUATE_FLAGS["judge-command"],
  temperature,
  timeout,
  criteria,
  "max-bytes": { value: "N", help: "of one request (default 2097152)" },
  "max-pairs": { value: "N", help: "in one request (default 20)" },
  "max-seconds": { value: "N", help: "for one job (default 600)" },
  "max-jobs": { value: "N", help: "that run at once (default 2)" },
  "max-queue": { value: "N", help: "jobs that may wait (default 32)" },
  "no-install": EVALUATE_FLAGS["no-install"],
} satisfies Record<string, Flag>;
