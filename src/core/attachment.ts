// Attachments are the redacted sources and outputs that a report carries, so that its writers can show them.

import type { CaseVariantKey } from "./result.js";

export const ATTACHMENTS = ["sources", "outputs"] as const;
export type Attachment = (typeof ATTACHMENTS)[number];

/** The part of one case's evidence that a report may show. */
export interface ShownEvidence {
  /** A pair's source file, with the numbers of the lines that no test ran. Its mutants are among the findings. */
  source?: { file: string; text: string; uncovered: number[] };
}

/** The output of one trial, with what is needed to show it. Nothing here is redacted yet. */
export interface CaseOutput {
  /** The slot under which the output is recorded, if it is. */
  slot: string;
  value: unknown;
  input?: unknown;
  /** Turns this output, or an earlier one, into the evidence that the assertions read. */
  parse?(output: unknown): Promise<object>;
  /** Today's app made another output of the recorded responses than the one that is stored. */
  isAltered?: boolean;
}

/** An output as redacted text. `before` is absent where no earlier output is known. */
export interface ShownText {
  /** The trial's number, from 1, where the case has several. */
  trial?: number;
  before?: string;
  after?: string;
}

/** What one assertion read, where that is a part of the output or another trial's output. */
export interface ShownPart extends ShownText {
  assertion: string;
  /** The path of the part. */
  at?: string;
}

export interface ShownOutput extends CaseVariantKey, ShownText {
  input?: string;
  /** Names where the earlier output comes from, such as a git ref. */
  since?: string;
  parts?: ShownPart[];
}

export interface Attachments {
  sources?: (CaseVariantKey & NonNullable<ShownEvidence["source"]>)[];
  /** The output of each case that changed or did not pass. */
  outputs?: ShownOutput[];
}
