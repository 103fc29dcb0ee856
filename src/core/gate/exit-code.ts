// Turns what a command found into its exit code.

/** 0: nothing got worse. 1: blocked. 2: bad input. 3: something could not be evaluated. */
export type ExitCode = 0 | 1 | 2 | 3;

/** What a command found, as far as its exit code depends on it. */
export interface CommandOutcome {
  /** Something regressed, or is below its minimum. */
  isBlocked?: boolean;
  /** Something could not be evaluated. */
  isUndecided?: boolean;
}

/**
 * The one exit-code function, for every command. A known regression outranks a gap in the evidence, and a gap is
 * never green. Bad input does not get this far: it is thrown, and bin.ts turns it into 2.
 */
export function exitCodeOf(outcome: Pick<CommandOutcome, "isUndecided"> & { isBlocked?: never }): 0 | 3;
export function exitCodeOf(outcome: CommandOutcome): 0 | 1 | 3;
export function exitCodeOf({ isBlocked, isUndecided }: CommandOutcome): ExitCode {
  if (isBlocked) return 1;
  return isUndecided ? 3 : 0;
}
