// A fingerprint is the canonical form of a source file: what is left once its layout is taken away. Recordings hash
// it in place of the file's text, so that running a formatter makes nothing stale. Each language makes its own.
//
// FROZEN: hashes of fingerprints are stored in users' repositories, so the text that a file gives must never change.
// For another form, add a hash scheme and keep the old one.
import type { Span } from "./positions.js";

export interface Fingerprint {
  /** The text is equal for files that differ only in layout, such as white space, line ends or comments. */
  text: string;
  /** The significant tokens. Where two files have the same `text`, span N is the same token in both. */
  spans: Span[];
}

export type Rename = (value: string) => string | undefined;

export interface FingerprintOptions {
  /** The comments' words count too, with their places among the tokens. */
  comments?: boolean;
  /** Gives a stand-in for the value of a string, or of a template with no substitutions. It equals no real string. */
  rename?: Rename;
}
