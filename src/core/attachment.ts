// Redacted text that a report carries for the HTML writer to show.
import type { CaseKey } from "./case-file.js";

export const ATTACHMENTS = ["sources", "outputs"] as const;
export type Attachment = (typeof ATTACHMENTS)[number];

/** One case's evidence. */
export interface Shown {
  /** With the lines that no test ran. Its mutants are among the findings. */
  source?: { file: string; text: string; uncovered: number[] };
  output?: { slot: string; text: string };
}

export interface Attachments {
  sources?: (CaseKey & NonNullable<Shown["source"]>)[];
  /** Of each case that changed or did not pass. `before` is absent where no earlier output is known. */
  outputs?: (CaseKey & { before?: string; after?: string })[];
}
