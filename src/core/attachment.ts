// Attachments are the redacted sources and outputs that a report carries, so that the HTML report can show them.

import type { CaseVariantKey } from "./result.js";

export const ATTACHMENTS = ["sources", "outputs"] as const;
export type Attachment = (typeof ATTACHMENTS)[number];

/** The part of one case's evidence that a report may show. */
export interface ShownEvidence {
  /** A pair's source file, with the numbers of the lines that no test ran. Its mutants are among the findings. */
  source?: { file: string; text: string; uncovered: number[] };
  output?: { slot: string; text: string };
}

export interface Attachments {
  sources?: (CaseVariantKey & NonNullable<ShownEvidence["source"]>)[];
  /** The output of each case that changed or did not pass. `before` is absent where no earlier output is known. */
  outputs?: (CaseVariantKey & { before?: string; after?: string })[];
}
