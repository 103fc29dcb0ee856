// The flags that `serve` and `mcp` share.
import { USUAL_LIMITS } from "../../server/settings.js";
import type { Flag } from "../command.js";
import { EVALUATE_FLAGS } from "./evaluate-flags.js";
import { PRICED_LIMIT_FLAGS } from "./limit-flags.js";

const { provider, model, criteria, temperature, timeout } = EVALUATE_FLAGS;

export const SERVER_FLAGS = {
  "allow-code": { help: "run the code that requests hold, for coverage, mutation and scores" },
  isolation: { value: "NAME", help: "for scores: bubblewrap, unshare or none (default: one of the first two)" },
  "allow-paid": { help: "let record_stale call the project's app, judge and agents" },
  provider: { ...provider, help: `the judge of inline pairs and outputs: ${provider.help} (default: none)` },
  model,
  "judge-panel": EVALUATE_FLAGS["judge-panel"],
  "judge-runs": EVALUATE_FLAGS["judge-runs"],
  "judge-command": EVALUATE_FLAGS["judge-command"],
  temperature,
  timeout,
  criteria,
  "max-cost": { value: "AMOUNT", help: "what all paid calls may cost together, until the server is restarted" },
  "max-calls": { value: "N", help: "how many paid calls are made, until the server is restarted" },
  prices: PRICED_LIMIT_FLAGS.prices,
  "max-bytes": { value: "N", help: `the size of one request (default ${USUAL_LIMITS.bytes})` },
  "max-pairs": { value: "N", help: `pairs or rows in one request (default ${USUAL_LIMITS.pairs})` },
  "max-seconds": { value: "N", help: `the time for one job (default ${USUAL_LIMITS.seconds})` },
  "max-jobs": { value: "N", help: `jobs that run at once (default ${USUAL_LIMITS.jobs})` },
  "max-queue": { value: "N", help: `jobs that may wait (default ${USUAL_LIMITS.queue})` },
  "no-install": EVALUATE_FLAGS["no-install"],
} satisfies Record<string, Flag>;
