// The redactor makes text safe to store, print or send to a judge, by putting markers in place of secrets and personal
// data. detectors.ts says what is sensitive, and replace.ts does the replacing.

import { type Hasher, shortHash } from "../basics/hash.js";
import { memoize, once } from "../basics/memo.js";
import type { Ports, Variables } from "../ports.js";
import { credentialValues } from "./credentials.js";
import { PERSONAL_DETECTORS, type Revision, SECRET_DETECTORS } from "./detectors.js";
import { createReplacer, type Replacer, type ReplacerOptions } from "./replace.js";
import { isPlainWords } from "./values.js";

export { MARKER } from "./replace.js";

export interface RedactionRules {
  /** Patterns for further things to hide. A pattern's key is the word in its marker. */
  patterns?: Record<string, RegExp> | undefined;
  /** Text that is not hidden although it looks sensitive: the exact text, or a pattern that is found in it. */
  allow?: (string | RegExp)[] | undefined;
  /** The names of further variables that hold credentials. */
  variables?: readonly string[] | undefined;
}

export interface Redactor extends Replacer {
  /** Redacts an id. Ids must be the same on every machine, so a credential made of plain words is not looked for. */
  name(name: string): string;
  /** Redacts an id as the first revision of the rules did, which is how an older store holds it. */
  formerName(name: string): string;
  /** Redacts a text as the first revision of the rules did. */
  formerText(text: string): string;
  /** Lists the values that redaction would hide in a text, each with the word of its marker. */
  hiddenIn(text: string): [type: string, value: string][];
  /** The suite's `redact.allow`. */
  allow: RedactionRules["allow"];
  /** Reads the environment again, for credentials that a user's code has put there since. */
  refresh(): void;
}

/**
 * Gives the environment. `unused` has variables that no call gets but that are hidden too, as those of `.env.local`.
 */
export type VariableSource = Ports["variables"] & { unused?: Variables | undefined };

const SHAPES = {
  // The first revision found these two for `noPii`, and did not hide them.
  1: [...SECRET_DETECTORS, ...PERSONAL_DETECTORS.filter(({ type }) => type !== "ssn" && type !== "phone")],
  2: [...SECRET_DETECTORS, ...PERSONAL_DETECTORS],
};

/** Short texts, such as "no findings" or a function's name, come again and again, so each is redacted only once. */
const SHORT = 24;

export function createRedactor(variables: VariableSource, rules: RedactionRules = {}): Redactor {
  const valuesAt = (revision: Revision): string[] =>
    credentialValues([...variables(), ...((revision === 2 && variables.unused) || [])], rules.variables, revision);
  const replacer = (revision: Revision, credentials: readonly string[], onHide?: ReplacerOptions["onHide"]): Replacer =>
    createReplacer({ ...rules, revision, shapes: SHAPES[revision], credentials, onHide });

  function forNames(revision: Revision): (name: string) => string {
    const credentials = valuesAt(revision).filter((value) => !isPlainWords(value));
    const { text } = replacer(revision, credentials);
    const names = new Map<string, string>();
    return (name) => {
      if (!names.has(name)) names.set(name, text(name));
      return names.get(name) as string;
    };
  }

  let credentials = valuesAt(2);
  let current = replacer(2, credentials);
  let ofShortText = memoize(current.text);
  const firstRevision = (): Replacer => replacer(1, valuesAt(1));
  let former = once(firstRevision);
  return {
    text: (text) => (text.length > SHORT ? current.text(text) : ofShortText(text)),
    json: (value) => current.json(value),
    name: forNames(2),
    formerName: forNames(1),
    formerText: (text) => former().text(text),
    hiddenIn(text) {
      const found: [string, string][] = [];
      replacer(2, credentials, (type, value) => found.push([type, value])).text(text);
      return found;
    },
    allow: rules.allow,
    refresh() {
      const added = valuesAt(2).filter((value) => !credentials.includes(value));
      if (added.length === 0) return;
      credentials = [...credentials, ...added];
      current = replacer(2, credentials);
      ofShortText = memoize(current.text);
      former = once(firstRevision);
    },
  };
}

const withHash = (id: string, safe: string, ports: Hasher): string =>
  safe === id ? id : `${safe}~${shortHash(ports, id)}`;

/** Redacts an id, since ids are stored and printed. A redacted id ends in a hash, which keeps two such ids apart. */
export const redactedId = (id: string, redactor: Redactor, ports: Hasher): string =>
  withHash(id, redactor.name(id), ports);

/**
 * Redacts the name of a suite, a variant or a metric. Folders, slots and histories are named after these, so they
 * always keep the form that the first revision of the rules gave them.
 */
export const firstRevisionId = (id: string, redactor: Redactor, ports: Hasher): string =>
  withHash(id, redactor.formerName(id), ports);

/** Gives a case's redacted id, and the id that an older store has for it if that differs. */
export function caseIds(given: string, redactor: Redactor, ports: Hasher): { id: string; recordedAs?: string } {
  const [id, formerId] = [redactedId(given, redactor, ports), firstRevisionId(given, redactor, ports)];
  return id === formerId ? { id } : { id, recordedAs: formerId };
}
