// The one table of what is sensitive. Redaction hides all of it. `noSecrets` uses the detectors of secrets, and `noPii`
// those of personal data.
//
// Stores that were written under the first revision of these rules hold ids that it redacted, and verdicts that it
// gave. So that revision must stay reproducible: it is the detectors with no `since`, without their `unless`. To find
// more, add a detector. To find less, widen an `unless`. Never edit the pattern of a detector that has no `since`.

import { GUESSING_DETECTORS } from "./guesses.js";
import { KEY_DETECTORS } from "./keys.js";
import { NAMED_SECRET_DETECTORS } from "./named-secrets.js";
import type { Detector } from "./spans.js";

export { PERSONAL_DETECTORS } from "./personal.js";

export const SECRET_DETECTORS: readonly Detector[] = [
  ...KEY_DETECTORS,
  ...NAMED_SECRET_DETECTORS,
  ...GUESSING_DETECTORS,
];

export type Revision = 1 | 2;

export function atRevision(revision: Revision, detectors: readonly Detector[]): readonly Detector[] {
  return revision === 2 ? detectors : detectors.flatMap(({ since, unless: _unless, ...rest }) => (since ? [] : [rest]));
}
