// The flags that `serve` and `mcp` share, and the service that they describe.

import { join } from "node:path";
import { judgeSettings, modelsOf } from "../../assertions/judge/settings.js";
import { numberIn, oneOf, optional, reject, seconds } from "../../core/basics/validate.js";
import { criteriaFrom } from "../../features/evaluate/input-files.js";
import { variablesOf } from "../../host/node-ports.js";
import { locate } from "../../host/project-root.js";
import { createService, type Service } from "../../server/service.js";
import { type Limits, USUAL_LIMITS } from "../../server/settings.js";
import { ISOLATIONS } from "../../tools/sandbox/isolation.js";
import type { Console, Flag, Given } from "../command.js";
import { ownVersion } from "../version.js";
import { wholeOf } from "./arguments.js";
import { EVALUATE_FLAGS } from "./evaluate-flags.js";
import { judgeOf, namesJudge } from "./evaluate-judge.js";
import { limitsOf, PRICED_LIMIT_FLAGS } from "./limit-flags.js";
import { pricesOf } from "./prices-flag.js";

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

/** A body becomes one string, and then several copies. */
const MOST_BYTES = 256 * 1024 * 1024;

function sizesOf(given: Given): Limits {
  const limit = (name: keyof Limits, least = 1): number => wholeOf(given, `max-${name}`, least) ?? USUAL_LIMITS[name];
  return {
    bytes: numberIn(1, MOST_BYTES)(limit("bytes"), "--max-bytes"),
    pairs: limit("pairs"),
    seconds: seconds(limit("seconds"), "--max-seconds"),
    jobs: limit("jobs"),
    queue: limit("queue", 0),
  };
}

export function serviceOf(path: string, given: Given, console: Console): Service {
  const location = locate(path);
  const { root } = location;
  console.protect(root);
  const judge = namesJudge(given) ? judgeSettings(judgeOf(given, variablesOf(root)()).judge, "the judge") : undefined;
  const idle = ["judge-runs", "judge-command", "temperature", "timeout"].find((flag) => !judge && given.has(flag));
  if (idle) reject(`--${idle}`, "needs a judge. Give --provider and --model.");
  const [criteria] = given.get("criteria") ?? [];
  const settings = {
    version: ownVersion(),
    root,
    path: join(root, location.path),
    judge,
    criteria: criteria === undefined ? undefined : criteriaFrom(criteria),
    allowCode: given.has("allow-code"),
    isolation: optional(oneOf(ISOLATIONS))(given.get("isolation")?.[0], "--isolation"),
    allowPaid: given.has("allow-paid"),
    install: !given.has("no-install"),
    limits: sizesOf(given),
    spending: limitsOf(given, judge !== undefined || given.has("allow-paid")),
    prices: pricesOf(given, judge && modelsOf(judge).map(({ model }) => model)),
  };
  return createService(settings, console);
}

/** `action` takes the place of the signal's usual effect. */
export function onStop(action: () => void): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, action);
}
