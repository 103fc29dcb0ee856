// One assertion's trials beside those in the baseline: which rest on a new recording, and how they moved.
import { type Accepted, placeOf, type Result, type ResultKey } from "./result.js";
import { LETTERS, outcomesOf } from "./trials.js";
import { EPSILON } from "./verdict.js";

export interface Pairing extends ResultKey {
  /** A letter for each trial. `now` has a `?` where it is unevaluable. */
  before: string;
  now: string;
  /** Some trial has a recording that the baseline has not seen. */
  isRedone: boolean;
  /** Trials that passed and now fail, on a recording that is the same or not known to differ. */
  broken: number;
  /** From -1 to 1: the change of the pass rate on new recordings, or else that of the score past its tolerance. */
  shift: number;
}

/** A score that only one side has did not move. */
const scoreChange = ({ score: was }: Accepted, { score: is }: Result): number =>
  was === undefined || is === undefined ? 0 : is - was;

export function pairUp(accepted: Accepted, result: Result): Pairing {
  const before = accepted.trials ?? LETTERS[accepted.status];
  const now = outcomesOf(result);
  const [was, is] = [accepted.recorded?.split(" "), result.recorded?.split(" ")];
  // One for one, since with unequal numbers a difference is not as likely to have either sign.
  const shared = Math.min(before.length, now.length);
  const added = was && is ? [...now.slice(shared)] : [];
  let [redone, broken, gained] = [0, 0, 0];
  for (let trial = 0; trial < shared; trial++) {
    const isNew = was && is && was[trial] !== is[trial];
    if (!isNew && before[trial] === "P" && now[trial] !== "P") broken++;
    const rival = isNew ? now[trial] : added.shift();
    if (rival === undefined) continue;
    redone++;
    gained += Number(rival === "P") - Number(before[trial] === "P");
  }
  const isComparable = redone > 0 && before.length === now.length && accepted.basis === result.basis;
  const scoreShift = isComparable ? scoreChange(accepted, result) : 0;
  const isPastTolerance = Math.abs(scoreShift) > (result.tolerance ?? 1) + EPSILON;
  return {
    ...placeOf(result),
    before,
    now,
    isRedone: redone > 0,
    broken,
    shift: gained / shared || (isPastTolerance ? scoreShift : 0),
  };
}
