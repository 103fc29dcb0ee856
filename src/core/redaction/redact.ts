import { shortHash } from "../basics/hash.js";
import { once } from "../basics/memo.js";
import type { Ports, Variables } from "../ports.js";
import { credentialValues } from "./credentials.js";
import { PERSONAL_DETECTORS, type Revision, SECRET_DETECTORS } from "./detectors.js";
import { type Replacer, replacerOf, type Search } from "./replace.js";
import { isPlainWords } from "./values.js";

export { MARKER } from "./replace.js";

export interface RedactionRules {
  /** Further things to hide. The key goes into the marker. */
  patterns?: Record<string, RegExp> | undefined;
  /** Text that stays although it looks sensitive: the exact text, or a pattern found in it. */
  allow?: (string | RegExp)[] | undefined;
  /** Names of further variables that hold credentials. */
  variables?: readonly string[] | undefined;
}

export interface Redactor extends Replacer {
  /** For ids, which must be the same on every machine: a credential of plain words is not looked for. */
  name(name: string): string;
  /** The name as the first revision of the rules redacted it, and so as an older store holds it. */
  formerName(name: string): string;
  /** The text as the first revision of the rules redacted it. */
  formerText(text: string): string;
  /** The values that redaction of the text hides, each with the word of its marker. */
  hiddenIn(text: string): [type: string, value: string][];
  /** The suite's `redact.allow`. */
  allow: RedactionRules["allow"];
  /** Takes in credentials that a user's code has put into the environment meanwhile. */
  refresh(): void;
}

/** Gives the environment. `unused` are variables that no call gets and that are still hidden, as those of `.env.local`. */
export type VariableSource = Ports["variables"] & { unused?: Variables | undefined };

const SHAPES = {
  // The first revision found these two for `noPii`, and did not hide them.
  1: [...SECRET_DETECTORS, ...PERSONAL_DETECTORS.filter(({ type }) => type !== "ssn" && type !== "phone")],
  2: [...SECRET_DETECTORS, ...PERSONAL_DETECTORS],
};

/** The one place where text is made safe to write, print or send to a judge. */
export function createRedactor(variables: VariableSource, rules: RedactionRules = {}): Redactor {
  const valuesAt = (revision: Revision): string[] =>
    credentialValues([...variables(), ...((revision === 2 && variables.unused) || [])], rules.variables, revision);
  const replacer = (revision: Revision, credentials: readonly string[], onHide?: Search["onHide"]): Replacer =>
    replacerOf({ ...rules, revision, shapes: SHAPES[revision], credentials, onHide });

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
  const firstRevision = (): Replacer => replacer(1, valuesAt(1));
  let former = once(firstRevision);
  return {
    text: (text) => current.text(text),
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
      former = once(firstRevision);
    },
  };
}

type Hasher = Pick<Ports, "sha256">;

const withHash = (id: string, safe: string, ports: Hasher): string =>
  safe === id ? id : `${safe}~${shortHash(ports, id)}`;

/** An id is written and printed, so it is redacted too. The hash keeps two such ids apart. */
export const safeId = (id: string, redactor: Redactor, ports: Hasher): string => withHash(id, redactor.name(id), ports);

/**
 * The name of a suite, a variant or a metric. Folders, slots and histories go by these, and an author chooses them, so
 * they stay as the first revision of the rules redacted them.
 */
export const lastingId = (id: string, redactor: Redactor, ports: Hasher): string =>
  withHash(id, redactor.formerName(id), ports);

/** A case's id, with the one that an older store has for it where that is another. */
export function caseIds(given: string, redactor: Redactor, ports: Hasher): { id: string; recordedAs?: string } {
  const [id, formerId] = [safeId(given, redactor, ports), lastingId(given, redactor, ports)];
  return id === formerId ? { id } : { id, recordedAs: formerId };
}
