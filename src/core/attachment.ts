// Redacted text that a report carries for the HTML writer to show.
import type { PlayedKey } from "./result.js";

export const ATTACHMENTS = ["sources", "outputs"] as const;
export type Attachment = (typeof ATTACHMENTS)[number];

/** One case's evidence. */
export interface Shown {
  /** With the lines that no test ran. Its mutants are among the findings. */
  source?: { file: string; text: string; uncovered: number[] };
  output?: { slot: string; text: string };
}

export interface Attachments {
  sources?: (PlayedKey & NonNullable<Shown["source"]>)[];
  /** Of each case that changed or did not pass. `before` is absent where no earlier output is known. */
  outputs?: (PlayedKey & { before?: string; after?: string })[];
}
