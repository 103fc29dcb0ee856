// From the flags of `serve` and `mcp` to a service, and from signals to its end.
import { join } from "node:path";
import { judgeSettings, modelsOf } from "../../assertions/judge/settings.js";
import { numberIn, oneOf, optional, reject, seconds } from "../../core/basics/validate.js";
import { criteriaFrom } from "../../features/evaluate/input-files.js";
import { variablesOf } from "../../host/node-ports.js";
import { locate } from "../../host/project-root.js";
import { createService, type Service } from "../../server/service.js";
import { type Limits, USUAL_LIMITS } from "../../server/settings.js";
import { ISOLATIONS } from "../../tools/sandbox/isolation.js";
import type { Console, Given } from "../command.js";
import { ownVersion } from "../version.js";
import { judgeOf, namesJudge } from "./evaluate-judge.js";
import { limitsOf } from "./limit-flags.js";
import { pricesOf } from "./prices-flag.js";
import { wholeOf } from "./shared-flags.js";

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
