/** A fault in the docs or on the command line. It is printed with no stack. */
export class SiteError extends Error {
  code = "REPLAYGATE_SITE";
}
