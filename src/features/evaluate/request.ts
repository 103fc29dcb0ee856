// Describes what `evaluate` is asked to do.
import type { Weights } from "../../assertions/pair/combined-score.js";
import type { Json } from "../../core/basics/json.js";
import type { Prices } from "../../core/cost/prices.js";
import type { Variables } from "../../core/ports.js";
import type { JudgeSettings } from "../../judges/providers.js";
import type { Budget } from "../../project/budget.js";
import type { ProjectOptions } from "../../project/open.js";
import type { DotnetKeys } from "../../tools/toolchain.js";

/** A source with its tests. The paths are absolute, with links resolved. */
export interface FilePair {
  source: string;
  tests: string[];
}

/** Paths are absolute. */
export interface EvaluationRequest
  extends Budget,
    Pick<ProjectOptions, "concurrency" | "install" | "onCall" | "onNotice"> {
  root: string;
  /** The envelope's paths start here. */
  folder: string;
  pairs: readonly FilePair[];
  /**
   * Where a stranger sent the files in `root`: the folder whose `.env` and judge's command are used.
   * Nothing that those files import from outside `root` is then read.
   */
  operatorRoot?: string | undefined;
  /** Without a judge there are no scores, only the other parts. */
  judge: (JudgeSettings & { advisor?: string }) | undefined;
  /** The prices of the judge's models. */
  prices?: Prices | undefined;
  /** What a criteria file holds. */
  criteria?: Json | undefined;
  /** Keys and endpoints that come before those of the environment. */
  variables?: Variables | undefined;
  runner?: string | undefined;
  /** The suite's `dotnet` keys. Their paths start at the root. */
  dotnet?: DotnetKeys | undefined;
  coverage?: { report?: string | undefined } | undefined;
  mutation?: MutationRequest | undefined;
  weights?: Partial<Weights> | undefined;
  /** Asks for details of the host, the user, git and CI. */
  telemetry?: TelemetryRequest | undefined;
}

export interface TelemetryRequest {
  /** The `package.json` to describe. */
  manifest: string;
  cliVersion: string;
}

export interface MutationRequest {
  /** The sources to mutate. Default: all. */
  sources?: readonly string[] | undefined;
  report?: string | undefined;
  config?: string | undefined;
  concurrency?: number | undefined;
  timeout?: number | undefined;
}
