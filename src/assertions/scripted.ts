// The marks of a check that runs a user's functions which have no name in the suite, as those from promptfoo do. They
// let the gate find that code, and so notice an edit to whatever it calls.
import type { Check } from "../core/assertion.js";

/** A script is in a file, whose path is absolute, or is a function in the suite with this text. */
export type ScriptPlace = { file: string } | { text: string };

export interface Scripted {
  scripts: readonly ScriptPlace[];
  /** The check that gets what the scripts make of the output. */
  wrapped?: Check<object>;
}
