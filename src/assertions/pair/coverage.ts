// The criteria `coverage(lines)` and `coverage(branches)`.

import { TOP_LEVEL } from "../../analysis/outline.js";
import type { Scope } from "../../core/assertion.js";
import { listSome, percent } from "../../core/basics/text.js";
import type { Performed } from "../../core/call.js";
import { type Item, MARKS, UNCOUNTED } from "../../core/gate/function-items.js";
import { isUnevaluable, scored, type Verdict } from "../../core/verdict.js";
import { type Itemized, itemize, untested, withGaps } from "./function-verdicts.js";
import {
  type CoverageFacts,
  type CoveredFunction,
  IMPORTED,
  type Limits,
  notMeasured,
  type PairCheck,
  unconfirmed,
} from "./pair.js";

/** Loading a module runs the first and last line of `const f = () => x`, so those do not show that `f` was called. */
const isNeverCalled = ({ name, test, lines }: CoveredFunction): boolean =>
  name !== TOP_LEVEL && test === undefined && !lines.slice(1, -1).some(({ id, isCovered }) => id && isCovered);

/** A line that holds only punctuation is no item, since it cannot be told from others. A branch on it is one. */
function coverageItems(metric: "lines" | "branches", facts: CoverageFacts, file: string, scope: Scope): Itemized {
  const isUnloaded = facts.untested === "unloaded";
  return itemize(facts.functions ?? [], scope, (measured, name) => {
    const { test, lines } = measured;
    const seen = new Map<string, number>();
    function missed(mark: Item["mark"], id: string, message: string, line?: number): Item {
      seen.set(id, (seen.get(id) ?? 0) + 1);
      const where = { file, ...(line !== undefined && { line }), ...(test && { test }) };
      return { mark, id, finding: { id: `${name}/${id}/${seen.get(id)}`, ...where, message, inMessage: true } };
    }
    if (metric === "branches") {
      return lines.flatMap(({ id: long, line, branches: { covered, total } = { covered: 0, total: 0 } }) => {
        const id = long.slice(0, 6) || "0";
        return Array.from({ length: total }, (_, index) =>
          index < covered ? { mark: MARKS.sound, id } : missed(MARKS.open, id, "a branch is not taken", line),
        );
      });
    }
    const neverRan = isUnloaded || isNeverCalled(measured);
    const counted = lines.filter(({ id, isCovered }) => id && (isUnloaded || isCovered !== undefined));
    if (neverRan && counted.length === 0) return [missed(MARKS.unreached, UNCOUNTED, `no test executes ${name}`)];
    return counted.map(({ id, line, isCovered }) =>
      isCovered && !neverRan
        ? { mark: MARKS.sound, id: id.slice(0, 6) }
        : missed(
            MARKS.unreached,
            id.slice(0, 6),
            isCovered ? `no test calls ${name}` : "the line is not covered",
            line,
          ),
    );
  });
}

export function coverage(metric: "lines" | "branches", { threshold, tolerance, isToleranceGiven }: Limits): PairCheck {
  function ratio({ result, provenance }: Performed<CoverageFacts>): Verdict {
    const measured = result.coverage;
    const counts = measured[metric];
    if (!counts) return notMeasured("the coverage report counts no branches, and the source has some");
    const { covered, total } = counts;
    if (result.isOmitted) return { status: "pass", message: "the coverage tool leaves the file out", caveat: true };
    if (total === 0) return { status: "pass", message: `0 of 0: the file has no ${metric} to cover` };
    const missed =
      metric === "lines" && measured.missedLines ? `; not run: ${listSome(measured.missedLines.split(","), 8)}` : "";
    const message = `${covered} of ${total} ${metric} covered (${percent(covered / total)}), minimum ${percent(threshold)}${missed}`;
    const verdict = { ...scored(covered / total, threshold, message), ...(provenance && { basis: provenance }) };
    const own = result.witnessed?.[metric];
    if (provenance !== IMPORTED || (own && own.covered * total >= covered * own.total)) return verdict;
    const why = own ? `the pair's own tests cover ${own.covered} of ${own.total}` : "nothing ties it to today's tests";
    return unconfirmed(verdict, why);
  }

  function byFunction(run: Performed<CoverageFacts>, source: string, scope: Scope): Verdict {
    const facts = run.result;
    const verdict: Verdict =
      facts.untested === "unloaded" ? { status: "fail", score: 0, message: "0%: no test loads the file" } : ratio(run);
    if (isUnevaluable(verdict)) return verdict;
    const items = coverageItems(metric, facts, source, scope);
    const lines = metric === "branches" ? [...new Set(items.findings.map(({ line }) => `${line}`))] : [];
    const message = `${verdict.message}${lines.length > 0 ? `; not taken: ${listSome(lines, 8)}` : ""}`;
    const measured = { ...verdict, message, ...items, threshold, ...(isToleranceGiven && { mayLose: tolerance }) };
    return withGaps(facts.untested === "loaded" ? untested(measured) : measured, facts);
  }

  return {
    id: `coverage(${metric})`,
    kind: "exact",
    params: { threshold },
    tolerance,
    async check(pair, scope) {
      const run = await pair.coverage();
      if (isUnevaluable(run)) return run;
      return run.result.functions ? byFunction(run, pair.source, scope) : ratio(run);
    },
  };
}
