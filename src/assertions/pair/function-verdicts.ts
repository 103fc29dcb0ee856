// What the verdicts on a source's coverage and mutants share, where the source is measured by function.

import type { Scope } from "../../core/assertion.js";
import { count, listSome } from "../../core/basics/text.js";
import { formatFunction, type Item } from "../../core/gate/function-items.js";
import { redactedId } from "../../core/redaction/redact.js";
import type { Decided, Finding } from "../../core/verdict.js";
import type { MeasuredFunction, TestFailure } from "./pair.js";

export type Itemized = Required<Pick<Decided, "functions" | "findings">>;

/** Gives the functions in the form that the gate compares, and a finding for each item that is not sound. */
export function itemize<F extends MeasuredFunction & { isDeferred?: true | undefined }>(
  functions: readonly F[],
  { redactor, ports }: Scope,
  itemsOf: (measured: F, name: string) => Item[],
): Itemized {
  const findings: Finding[] = [];
  const texts = functions.map((measured) => {
    const { code, isDeferred } = measured;
    const name = redactedId(measured.name, redactor, ports);
    const items = isDeferred ? [] : itemsOf(measured, name);
    for (const { finding } of items) if (finding) findings.push(Object.assign(finding, { function: name }));
    return [name, formatFunction({ code, items, isDeferred })];
  });
  return { functions: Object.fromEntries(texts), findings };
}

/** Fails a verdict whatever its score, which loading a module can earn. */
export const untested = (verdict: Decided): Decided => ({
  ...verdict,
  status: "fail",
  message: `${verdict.message}; no test executes any of its functions`,
});

/** Adds to a verdict's message what it has left unchecked, and makes a caveat of a pass. */
export function withGaps(
  verdict: Decided,
  gaps: { deferred?: readonly MeasuredFunction[]; unsteady?: readonly TestFailure[] | undefined },
): Decided {
  const deferred = (gaps.deferred ?? []).map(({ name }) => name);
  const unsteady = (gaps.unsteady ?? []).map(({ file, name }) => `${file}: ${name}`);
  if (deferred.length + unsteady.length === 0) return verdict;
  const messages = [
    verdict.message,
    deferred.length > 0 && `${count(deferred.length, "function")} not measured yet: ${listSome(deferred)}`,
    unsteady.length > 0 && `${count(unsteady.length, "flaky or order-dependent test")}: ${listSome(unsteady)}`,
  ];
  return {
    ...verdict,
    message: messages.filter(Boolean).join("; "),
    ...(verdict.status === "pass" && { caveat: true }),
    ...(deferred.length > 0 && { deferred: deferred.length }),
    ...(unsteady.length > 0 && { unsteady }),
  };
}
