// Tells a credential from the words, placeholders and code that stand in the same places.

/** Says whether a value has 8 characters or more, a letter and a digit, and no space or bracket. */
export const looksRandom = (value: string): boolean =>
  /^[^\s()<>[\]{}]{8,}$/.test(value) && /\d/.test(value) && /[A-Za-z]/.test(value);

/** Says whether a value is made of short words, as `postgres` and `checkout-v2` are. */
export const isPlainWords = (value: string): boolean =>
  value.split(/[-_.:/ ]/).every((word) => /^[A-Z]?[a-z]{0,14}\d{0,4}$/.test(word));

/** Words that stand where a password would: the defaults of local services, types, and the results of validation. */
const STAND_INS =
  `password passwd pass pwd secret token postgres mysql redis root admin guest user username test testing
  example default changeme development localhost true false null none undefined string text required optional missing
  invalid incorrect wrong weak strong hidden redacted`.split(/\s+/);

/** Matches a reference: `${NAME}`, `{{name}}`, `$(command)`, `<name>`, `[name]`, `$NAME`, `%NAME%` or `%s`. */
const REFERENCE = /^(?:[$#]?\{[{\w]|\$\(|<[\w -]+>?$|\[[\w -]+\]?$|\$(?:[A-Z_]+\d?|[a-z_]+|\d)$|%\w+%$|%s$)/;
const MASK = /\*{3}|•|…|\.{3}|x{6}|^x+$/i;
const PATH = /^(?:~|\.{0,2})\/(?:[a-z._-]+|Users)(?:\/|$)/;
const NAMES_ITSELF = /your|here$|^(?:my|insert|replace|example|sample|dummy|placeholder)[-_]/i;

/** Says whether a value is a word such as `password`, or the path of a file. */
export const isStandIn = (value: string): boolean => STAND_INS.includes(value.toLowerCase()) || PATH.test(value);

/** Says whether a value only shows where a credential would go. */
export function isPlaceholder(value: string): boolean {
  if (isStandIn(value) || REFERENCE.test(value) || MASK.test(value)) return true;
  const isVariable = /^[A-Z]+\d?(?:_[A-Z]*\d{0,2})+$/.test(value);
  return isVariable || (NAMES_ITSELF.test(value) && isPlainWords(value.toLowerCase()));
}

const NAME = String.raw`(?:[A-Za-z_$]+\d{0,3}|[A-Za-z_$]{1,9}\d{1,5}[A-Z_]?[a-z]{2}[A-Za-z_]*)`;
/**
 * Matches code such as `hashlib.sha256`, `read(file1)`, `args[1]`, `Kind.API_KEY`, `new_password2` and `Uint8Array`.
 */
const CODE = new RegExp(
  [
    String.raw`^[a-z_$]\w*(?:\??\.${NAME})+(?:$|[([])`,
    String.raw`^${NAME}(?:\.${NAME})?[([](?![!@#%^&]|.*[)\]]\w)`,
    String.raw`^\w+\.[A-Z]+(?:_[A-Z]+)+$`,
    String.raw`^(?:[a-z]+_)*(?:password|secret|token|key|hash)_?\d$`,
    String.raw`^[A-Z][a-z]+\d{1,5}(?:Array|String|PublicKey|PrivateKey)\b`,
  ].join("|"),
);

/** Says whether a value that has no quotes is an expression. */
export const isCode = (value: string): boolean =>
  CODE.test(value.slice(0, 64)) && !(value.match(/[A-Za-z\d]{20,}/g) ?? []).some(isScrambled);

/** Says whether most of a text is not words, as in `Zx9Qw3Er7Ty1` and unlike in `parseHttp2ResponseHeaders`. */
export function isScrambled(text: string): boolean {
  const words = (text.match(/[A-Z]?[a-z]{3,}/g) ?? []).filter((word) => /[aeiou]/i.test(word));
  const share = (letters: RegExp): number => (text.match(letters)?.length ?? 0) / text.length;
  return words.join("").length < text.length * 0.55 && Math.min(share(/[a-z]/g), share(/[A-Z]/g)) >= 0.15;
}
