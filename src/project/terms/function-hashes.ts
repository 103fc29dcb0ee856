// Hashes a suite's `parse` and its custom checks. A recording with redacted text keeps these hashes, since replay
// cannot show what an edited function would make of the raw output.
import type { SuiteCodeHashes } from "../../core/assertion.js";
import { groupBy } from "../../core/basics/text.js";
import type { PlannedCase } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import type { LoadedSuite } from "../../core/selection.js";
import { codeReader } from "../../host/user-code.js";
import { callTerms, codeOfCheck } from "./code-terms.js";
import { checksIn, readSuite } from "./written-suite.js";

export function functionHasher(
  loaded: LoadedSuite,
  root: string,
  ports: Ports,
): (planned: PlannedCase) => SuiteCodeHashes {
  const suite = readSuite(loaded, { root, ports, code: codeReader(root, ports) });
  const { terms, app } = callTerms(suite, "parse");
  const parse = suite.hash([terms[0]?.hash ?? null, app]);
  return (planned) => {
    const checks = checksIn(suite, planned).flatMap(({ check }) => {
      const code = check.reads === "stored" ? undefined : codeOfCheck(suite, planned, check);
      return code ? [{ id: check.id, hash: suite.hash(code) }] : [];
    });
    // Checks with different code can share an id, and an edit to any of them must show.
    const byId = [...groupBy(checks, ({ id }) => id)].map(([id, some]) => [
      id,
      [...new Set(some.map(({ hash }) => hash))].sort().join(),
    ]);
    return { parse, checks: Object.fromEntries(byId) };
  };
}
