// The criterion `mutation-score`.

import { TOP_LEVEL } from "../../analysis/outline.js";
import type { Scope } from "../../core/assertion.js";
import { count, percent } from "../../core/basics/text.js";
import { type Item, MARKS, mutantItemId } from "../../core/gate/function-items.js";
import { type Finding, isUnevaluable, scored, type Verdict } from "../../core/verdict.js";
import { type Mutant, type MutantStatus, WHOLE_FILE } from "../../formats/tool-reports/stryker-report.js";
import { type Itemized, itemize, untested, withGaps } from "./function-verdicts.js";
import {
  IMPORTED,
  type Limits,
  type MutatedFunction,
  narrowerOf,
  notMeasured,
  type PairCheck,
  unconfirmed,
} from "./pair.js";
import { survivorFindings } from "./survivor.js";

const MUTANT_MARKS: Partial<Record<MutantStatus, Item["mark"]>> = {
  detected: MARKS.sound,
  survived: MARKS.open,
  uncovered: MARKS.unreached,
  ignored: MARKS.off,
};

type FindingOf = (mutant: Mutant) => Finding;

function mutantItems(
  functions: readonly MutatedFunction[],
  findingOf: FindingOf,
  scope: Scope,
  excludedMutations: readonly string[] = [],
): Itemized {
  return itemize(functions, scope, ({ mutants, test: closest }) =>
    mutants.flatMap((mutant): Item[] => {
      const { status, mutator, test = closest } = mutant;
      const mark = MUTANT_MARKS[status];
      if (!mark || (status === "ignored" && excludedMutations.includes(mutator))) return [];
      const id = mutantItemId(mutant.id);
      if (status === "detected") return [{ mark, id }];
      return [{ mark, id, finding: Object.assign(findingOf(mutant), test && { test }) }];
    }),
  );
}

const detectedIds = (mutants: readonly Mutant[]): string[] =>
  mutants.filter(({ status }) => status === "detected").map(({ id }) => id);
const isUndetected = ({ status }: Mutant): boolean => status === "survived" || status === "uncovered";
const isReached = ({ status }: Mutant): boolean => status === "detected" || status === "survived";

export function mutationScore({ threshold, tolerance }: Limits, excludedMutations?: readonly string[]): PairCheck {
  /** `callsNothing` says that the tests execute none of the mutated code, so that reaching no mutant is no surprise. */
  function ratio(mutants: readonly Mutant[], provenance: string, callsNothing: boolean): Verdict {
    if (mutants.length === 0) return { status: "pass", message: "0 of 0: nothing to mutate" };
    const detected = detectedIds(mutants).length;
    const total = detected + mutants.filter(isUndetected).length;
    if (total === 0)
      return notMeasured(`all ${count(mutants.length, "mutant")} crashed, did not compile or were ignored`);
    if (!callsNothing && !mutants.some(isReached)) {
      return notMeasured(
        "no test reached any mutant. The tests may load a built copy, or start the code in another process",
      );
    }
    const leftOut =
      mutants.length > total ? `; ${mutants.length - total} more crashed, were ignored or were not run` : "";
    const score = detected / total;
    const message = `${detected} of ${total} mutants detected (${percent(score)}), minimum ${percent(threshold)}${leftOut}`;
    return { ...scored(score, threshold, message), ...(provenance && { basis: provenance }) };
  }

  function asWhole(
    mutants: readonly Mutant[],
    provenance: string,
    callsNothing: boolean,
    findingOf: FindingOf,
  ): Verdict {
    const verdict = ratio(mutants, provenance, callsNothing);
    if (isUnevaluable(verdict) || mutants.length === 0) return verdict;
    // Out of the score, but a finding, or a comment could hide a mutant that the baseline detected.
    const disabled = mutants.filter(
      ({ status, mutator }) => status === "ignored" && !excludedMutations?.includes(mutator),
    );
    const { basis, ...rest } = verdict;
    return {
      ...rest,
      findings: [...mutants.filter(isUndetected), ...disabled].map((mutant) => ({
        ...findingOf(mutant),
        ...(mutant.wider && { wider: true }),
      })),
      cleared: detectedIds(mutants),
      ...(basis && { basis }),
    };
  }

  function byFunction(
    functions: readonly MutatedFunction[],
    provenance: string,
    findingOf: FindingOf,
    scope: Scope,
  ): Verdict {
    const mutants = functions.flatMap((each) => (each.isDeferred ? [] : each.mutants));
    const callable = functions.filter(({ name }) => name !== TOP_LEVEL);
    const executed = callable.filter((each) => each.test !== undefined || each.mutants.some(isReached));
    const items = {
      ...mutantItems(functions, findingOf, scope, excludedMutations),
      cleared: detectedIds(mutants),
      threshold,
    };
    if (!mutants.some((mutant) => mutant.status === "detected" || isUndetected(mutant))) {
      if (functions.some(({ isDeferred }) => isDeferred)) return { status: "pass", message: "no score", ...items };
      if (mutants.some(({ status }) => status === "ignored"))
        return { status: "pass", message: "0 of 0: its mutants are switched off", caveat: true, ...items };
    }
    const verdict = ratio(
      mutants,
      provenance,
      !executed.some((each) => !each.isDeferred && each.mutants.some(isUndetected)),
    );
    if (isUnevaluable(verdict)) return verdict;
    const isUntested = callable.length > 0 && executed.length === 0 && mutants.length > 0;
    return { ...(isUntested ? untested(verdict) : verdict), ...items };
  }

  return {
    id: "mutation-score",
    kind: "exact",
    params: { threshold, excludedMutations },
    tolerance,
    async check(pair, scope): Promise<Verdict> {
      const mutation = await pair.mutation();
      if (isUnevaluable(mutation)) return mutation;
      const { mutants, holdsTests, functions, unsteady, isUntested } = mutation.result;
      if (isUntested) return { status: "fail", score: 0, message: "0%: no test executes the file" };
      const { provenance = "" } = mutation;
      const findingOf = survivorFindings(pair.source, pair.read(pair.source), scope.redactor.text);
      if (functions) {
        const verdict = byFunction(functions, provenance, findingOf, scope);
        const deferred = functions.filter(({ isDeferred }) => isDeferred);
        return isUnevaluable(verdict) ? verdict : withGaps(verdict, { deferred, unsteady });
      }
      const covered = await pair.coverage();
      const callsNothing = !isUnevaluable(covered) && covered.result.coverage.functions.covered === 0;
      const verdict = asWhole(mutants, provenance, callsNothing, findingOf);
      if (isUnevaluable(verdict)) return verdict;
      if (provenance.startsWith(IMPORTED) && !holdsTests)
        return unconfirmed(verdict, "the report does not hold the text of all the test code");
      if (!provenance.endsWith(WHOLE_FILE)) return verdict;
      const plain = mutants.filter(({ wider }) => !wider);
      const earlier = ratio(plain, provenance.slice(0, -WHOLE_FILE.length), callsNothing);
      return { ...verdict, basis: provenance, narrower: narrowerOf(earlier) };
    },
  };
}
