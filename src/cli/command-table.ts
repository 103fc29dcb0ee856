import type { Command } from "./command.js";
import { audit } from "./commands/audit.js";
import { calibrate } from "./commands/calibrate.js";
import { compare } from "./commands/compare.js";
import { discover } from "./commands/discover.js";
import { evaluate } from "./commands/evaluate.js";
import { improve } from "./commands/improve.js";
import { init } from "./commands/init.js";
import { initStryker } from "./commands/init-stryker.js";
import { lint } from "./commands/lint.js";
import { list } from "./commands/list.js";
import { mcp } from "./commands/mcp.js";
import { merge } from "./commands/merge.js";
import { metrics } from "./commands/metrics.js";
import { newEval } from "./commands/new.js";
import { profile } from "./commands/profile.js";
import { record } from "./commands/record.js";
import { review } from "./commands/review.js";
import { run } from "./commands/run.js";
import { score } from "./commands/score.js";
import { serve } from "./commands/serve.js";
import { show } from "./commands/show.js";
import { validate } from "./commands/validate.js";

/** Every command by its name, in the order of the help. */
export const COMMANDS: Readonly<Record<string, Command>> = {
  init,
  record,
  run,
  review,
  merge,
  show,
  compare,
  metrics,
  audit,
  list,
  lint,
  discover,
  "new": newEval,
  profile,
  calibrate,
  mcp,
  serve,
  improve,
  evaluate,
  score,
  validate,
  "init-stryker": initStryker,
};
