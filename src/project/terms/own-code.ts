// Hashes of `parse` and of custom checks. A recording with redacted text keeps them, since replay cannot show what an
// edited function would make of the raw output.
import type { OwnCode } from "../../core/assertion.js";
import type { PlannedCase } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import type { LoadedSuite } from "../../core/selection.js";
import { codeReader } from "../../host/user-code.js";
import { callTerms, codeOfCheck } from "./code-terms.js";
import { checksIn, siteOf } from "./site.js";

export function ownCodeReader(suite: LoadedSuite, root: string, ports: Ports): (planned: PlannedCase) => OwnCode {
  const site = siteOf(suite, { root, ports, code: codeReader(root, ports) });
  const { terms, app } = callTerms(site, "parse");
  const parse = site.hash([terms[0]?.hash ?? null, app]);
  return (planned) => {
    const checks = checksIn(site, planned).flatMap(({ check }) => {
      const code = check.reads === "stored" ? undefined : codeOfCheck(site, planned, check);
      return code ? [[check.id, site.hash(code)]] : [];
    });
    return { parse, checks: Object.fromEntries(checks) };
  };
}
