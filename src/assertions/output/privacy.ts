import { canonical } from "../../core/basics/json.js";
import { PERSONAL_DETECTORS, type Revision, SECRET_DETECTORS } from "../../core/redaction/detectors.js";
import { GUESSING_DETECTORS } from "../../core/redaction/guesses.js";
import { MARKER, type Redactor } from "../../core/redaction/redact.js";
import { createReplacer, SECRET_TYPES } from "../../core/redaction/replace.js";
import { type Finding, fail, pass } from "../../core/verdict.js";
import { UNKNOWN_EVENTS } from "../../formats/responses/answer.js";
import { withoutTransport } from "../../formats/responses/transport.js";
import { withoutRequest } from "../../formats/responses/written.js";
import { numbered } from "../findings.js";
import { addDataForm } from "./data-form.js";
import { type Assertion, inputTexts, type Output } from "./output.js";

/** Gives the output's text with a marker for each thing that a revision of the rules finds. */
type Marking = (output: Output, redactor: Redactor, revision: Revision) => string;

/** A leak counts anywhere in an SDK's result, also in reasoning and in a tool's arguments, but not in the request. */
function searchedText(output: Output, redactor: Redactor): string {
  if (output.turns) return output.turns.map((turn) => searchedText(turn, redactor)).join("\n");
  const json = output.isSdkResult() && output.json();
  if (!json) return output.asText();
  // Events in no known shape may split a value, so they have no text to search.
  if (UNKNOWN_EVENTS in Object(json.value)) return output.text();
  const own = canonical(withoutRequest(withoutTransport(json.value), inputTexts(output), redactor.text));
  // JSON text stays as it is written where nothing is left out, since reading it rounds a long number.
  return own === canonical(json.value) ? output.asText() : own;
}

/** Each value is a finding, up to this many of a kind, so that a known address hides no second one. */
const MOST_COUNTED = 20;

function prohibition(id: string, isSecret: boolean, marked: Marking): Assertion {
  return {
    id,
    kind: "heuristic",
    params: {},
    revision: 2,
    reads: "markers",
    check(output, { redactor }) {
      function kindsAt(revision: Revision): string[] {
        const all = Array.from(marked(output, redactor, revision).matchAll(MARKER), (match) => match[1] as string);
        return all.filter((kind) => SECRET_TYPES.includes(kind) === isSecret).sort();
      }
      const found = kindsAt(2);
      if (found.length === 0) return pass();
      const [kinds, known] = [[...new Set(found)], kindsAt(1)];
      // Where the first revision had another name for something, that thing is not new.
      const isRenamed = known.some((each) => !kinds.includes(each));
      const findings = kinds.flatMap((kind) => {
        const countIn = (all: string[]): number => all.filter((each) => each === kind).length;
        const [times, timesKnown] = [countIn(found), countIn(known)];
        return Array.from(
          { length: Math.min(times, MOST_COUNTED) },
          (_, turn): Finding => ({
            id: kind,
            message: `found: ${kind}`,
            inMessage: true,
            // A further one may be the known value again, which can be noise.
            ...(turn === 0 && { forbidden: true }),
            ...(turn >= timesKnown && !isRenamed && { since: 2 }),
          }),
        );
      });
      return { ...fail(`found: ${kinds.join(", ")}`), findings: numbered(findings) };
    },
  };
}

/**
 * The output has no email address, no number of a card, bank account, phone or person, and nothing that the suite's
 * own patterns redacted. What the suite lists under `redact.allow` passes.
 *
 * @example noPii()
 */
export function noPii(): Assertion {
  return prohibition("no-pii", false, (output, redactor, revision) =>
    createReplacer({ revision, shapes: PERSONAL_DETECTORS, allow: redactor.allow }).text(
      searchedText(output, redactor),
    ),
  );
}

addDataForm(noPii, { description: "The output has no personal data." });

/**
 * The output has no API key, token, password, private key, or value of a credential variable.
 *
 * @example noSecrets()
 */
export function noSecrets(): Assertion {
  return prohibition("no-secrets", true, (output, redactor, revision) => {
    // By shape first, since a suite's allow-list says what may be stored, not what may be said. A random token alone is
    // only a guess, which the list can overrule.
    const shaped = createReplacer({
      revision,
      shapes: SECRET_DETECTORS.filter((each) => !GUESSING_DETECTORS.includes(each)),
    }).text(searchedText(output, redactor));
    const guessed = createReplacer({ revision, shapes: GUESSING_DETECTORS, allow: redactor.allow }).text(shaped);
    // A recording's verdict must not depend on the variables of the machine that replays it.
    if (output.isRedacted) return guessed;
    return revision === 1 ? redactor.formerText(shaped) : redactor.text(shaped);
  });
}

addDataForm(noSecrets, { description: "The output has no key or credential." });
