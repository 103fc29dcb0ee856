// A result's terms are everything besides the app that decides its verdict: the question that is asked, the way the
// app is called, and the code and settings that judge the answer. `--base` works them out for the base's suites and for
// today's, so no baseline has to hold them, and none can be edited to hide them.
//
// A change of terms needs a reason unless it cannot have turned a red result green. That is so only where the app is
// as it was at the base, and the result is no better than it was there: the old terms would then give the old result.
import type { Accepted, Result } from "../result.js";
import { EPSILON } from "../verdict.js";

export interface Term {
  /** The term's name in messages. */
  name: string;
  hash: string;
  /**
   * A `question` is put to the app. A `setup` is how the app is called, and may itself make the app worse. A `measure`
   * judges all later answers too, so a change to it always needs a reason, as one to an assertion's parameters does.
   */
  sort: "question" | "setup" | "measure";
  /** Only adding the term, or only removing it, asks less. A changed hash counts in either case. */
  counts?: "added" | "removed" | undefined;
  /** The assertions that the term affects, if not all. `variant` limits it in the same way. */
  assertions?: readonly string[] | undefined;
  variant?: string | undefined;
  /** The file that the term is about. Removing the term does not count if the file is gone too, as after a move. */
  file?: string | undefined;
}

export interface CaseTerms {
  /** A hash of the app's files. */
  app?: string | undefined;
  /** No file shows what the app is, so it may have changed although its hash has not. */
  isAppUnseen?: boolean | undefined;
  terms: Term[];
  /** Says whether each test file, group and test of a pair runs. */
  runs?: Record<string, boolean> | undefined;
}

export interface TermChange extends Term {
  message: string;
}

export function changedTerms(before: readonly Term[], after: readonly Term[]): TermChange[] {
  const [was, is] = [before, after].map((terms) => new Map(terms.map((term) => [term.name, term]))) as [
    Map<string, Term>,
    Map<string, Term>,
  ];
  const gone = before
    .filter(({ name, counts }) => !is.has(name) && counts !== "added")
    .map((term) => ({ ...term, hash: "gone", message: `${term.name} is gone` }));
  const others = after.flatMap((term) => {
    const earlier = was.get(term.name);
    if (earlier) return earlier.hash === term.hash ? [] : [{ ...term, message: `${term.name} changed` }];
    return term.counts === "removed" ? [] : [{ ...term, message: `${term.name} is new` }];
  });
  return [...others, ...gone];
}

export const bearsOn = ({ assertions, variant }: Term, result: Pick<Result, "assertion" | "variant">): boolean =>
  (assertions?.includes(result.assertion) ?? true) && (variant ?? result.variant) === result.variant;

const passRate = (trials = "F"): number => trials.replaceAll("F", "").length / trials.length;

/** Says whether a result may be better than at the base. One that the base could not evaluate may be. */
export function mayBeBetter(before: Accepted | undefined, now: Accepted | undefined): boolean {
  if (before?.status !== "fail") return before === undefined;
  if (now?.status !== "fail") return true;
  return (
    (now.score ?? 0) > (before.score ?? 0) + EPSILON ||
    passRate(now.trials) > passRate(before.trials) ||
    (before.findings ?? []).some((id) => !now.findings?.includes(id))
  );
}

/** Picks, from the changes that affect one result, those that need a reason. */
export function inNeedOfReason(
  changes: readonly TermChange[],
  { isSameApp, isBetter }: { isSameApp: boolean; isBetter: boolean },
): TermChange[] {
  const others = changes.filter(({ sort }) => sort !== "measure");
  // A new setup may have broken what a second change then hides.
  const isHarmless = isSameApp && !isBetter && (others.length === 1 || others.every(({ sort }) => sort === "question"));
  return changes.filter(({ sort }) => sort === "measure" || !isHarmless);
}
