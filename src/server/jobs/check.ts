// `assertOutput`, for an agent.

import { assertionOrSpec } from "../../assertions/from-spec.js";
import { someOf } from "../../core/basics/validate.js";
import { nodePorts } from "../../host/node-ports.js";
import { checkOutputOn } from "../../project/library/assert-output.js";
import { briefResult } from "../brief.js";
import type { JobContext } from "./job.js";

const NEXT = {
  pass: "Nothing to do.",
  fail: "Change the output so that the failed assertions hold.",
  unevaluable: "This is no pass: see what could not be evaluated.",
};

export async function checkOutput(
  { output, assertions, input }: { output: unknown; assertions: unknown; input?: unknown },
  { settings, host }: JobContext,
): Promise<object> {
  const { judge, root, prices, allowPaid } = settings;
  const options = { input, prices, ...(judge && { judge }) };
  const made = someOf(assertionOrSpec)(assertions, "assertions");
  // A request names its own embedding model, which would be paid for with the operator's key.
  const ports = { ...nodePorts(root), ...(!allowPaid && { embed: undefined }) };
  const results = await checkOutputOn(() => ports, new Map(), output, made, options, host.limiter);
  const status =
    (["fail", "unevaluable"] as const).find((bad) => results.some((each) => each.status === bad)) ?? "pass";
  return { status, results: results.map(briefResult), next: NEXT[status] };
}
