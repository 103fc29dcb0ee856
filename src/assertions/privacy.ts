import { type Detector, findEscapedSpans, PERSONAL_DETECTORS } from "../core/detectors.js";
import { createRedactor, MARKER } from "../core/redact.js";
import { type Finding, fail, pass, type Verdict } from "../core/verdict.js";
import type { Assertion } from "./output.js";

const SECRET_TYPES = ["key", "token", "private-key", "credential"];

/** Too much like order numbers to be redacted from every recording, but a check that is asked for looks for them. */
const ALSO_PERSONAL: readonly Detector[] = [
  { type: "ssn", pattern: /(?<![\w-])(?!000|666|9)\d{3}-(?!00)\d{2}-(?!0000)\d{4}(?!\w|-\d)/g },
  { type: "phone", pattern: /(?<![\w.-])(?:\([2-9]\d{2}\) ?|[2-9]\d{2}[-.])\d{3}[-.]\d{4}(?!\w|[.-]\d)/g },
  { type: "phone", pattern: /(?<![\w+])\+[1-9](?:[ ()-]{0,2}\d){9,14}(?!\w|\.\d)/g },
];

const markersIn = (text: string): string[] => Array.from(text.matchAll(MARKER), (match) => match[1] as string);

function verdictOf(types: readonly string[]): Verdict {
  const kinds = [...new Set(types)].sort();
  if (kinds.length === 0) return pass();
  const findings = kinds.map((id): Finding => ({ id, message: `found: ${id}`, forbidden: true }));
  return { ...fail(`found: ${kinds.join(", ")}`), findings };
}

/**
 * The output has no email address, card number, phone number or US social security number, and nothing that the
 * suite's own patterns redacted.
 *
 * @example noPii()
 */
export function noPii(): Assertion {
  const detectors = [...PERSONAL_DETECTORS, ...ALSO_PERSONAL];
  return {
    id: "no-pii",
    kind: "heuristic",
    params: {},
    revision: 2,
    reads: "markers",
    check(output) {
      const found = findEscapedSpans(output.text(), detectors).map(({ type }) => type);
      return verdictOf([...found, ...markersIn(output.text()).filter((type) => !SECRET_TYPES.includes(type))]);
    },
  };
}

/**
 * The output has no API key, token, private key, or value of a credential variable.
 *
 * @example noSecrets()
 */
export function noSecrets(): Assertion {
  const byShape = createRedactor(() => []);
  return {
    id: "no-secrets",
    kind: "heuristic",
    params: {},
    revision: 2,
    reads: "markers",
    check(output, { redactor }) {
      // By shape first, since a suite's allow-list says what may be stored, not what may be said.
      const shaped = byShape.text(output.text());
      // A recording's verdict must not depend on the variables of the machine that replays it.
      const redacted = output.isRedacted ? shaped : redactor.text(shaped);
      return verdictOf(markersIn(redacted).filter((type) => SECRET_TYPES.includes(type)));
    },
  };
}
