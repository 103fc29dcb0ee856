// What a secret or a piece of personal data looks like. Every pattern must run in linear time: it either has
// bounded repeats, or a look-behind that lets it start only at the beginning of a run of its own characters.

export interface Detector {
  /** The word in the marker, as in `[redacted:email]`. */
  type: string;
  /** Global. A group named `hide` ends the match and is the only part to hide. */
  pattern: RegExp;
  accepts?: (found: string) => boolean;
}

export interface Span {
  start: number;
  end: number;
  type: string;
}

/** Hyphenated prose such as `sk-learn-style-pipelines` has only short words. */
const isNotProse = (found: string): boolean =>
  found.split(/[-_]/).some((part) => !/^(?:[a-z]{0,14}|\d{1,4})$/.test(part));

/** Whether a value that is only named as a credential could be one, and is not a word, a placeholder or code. */
export const looksRandom = (found: string): boolean =>
  /^[^\s()<>[\]{}]{8,}$/.test(found) && /\d/.test(found) && /[A-Za-z]/.test(found);

const NAMES =
  "api[_-]?key|(?:secret|access|private)[_-]?key|secret|passw(?:or)?d|(?:access|auth|refresh|api)[_-]?token";

/** A JSON key whose value is a credential. */
export const CREDENTIAL_KEY = new RegExp(`(?:${NAMES}|^token)$`, "i");

/** Not inside a word, though after a percent escape or a colour code. */
const START = String.raw`(?:(?<![A-Za-z0-9])|(?<=%[0-9A-Fa-f]{2}|\[[\d;]{1,12}m))`;

const KEY_SHAPES = [
  String.raw`sk-(?:proj|ant|svcacct|admin|or-v1)-[\w-]{16,}`,
  String.raw`${START}sk-[\w-]{16,}`,
  String.raw`github_pat_\w{20,}`,
  "gh[pousr]_[A-Za-z0-9]{20,}",
  `${START}(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}`,
  `${START}(?:hf|gsk|npm|r8|pplx|xai)[_-][A-Za-z0-9]{30,}`,
  String.raw`${START}(?:glpat|pypi|nvapi)-[\w-]{20,}`,
  String.raw`${START}xox[abeprs]-[\w-]{10,}`,
  `${START}(?:AKIA|ASIA)[A-Z0-9]{16,}`,
  String.raw`${START}AIza[\w-]{30,}`,
  String.raw`${START}ya29\.[\w-]{20,}`,
  String.raw`${START}SG\.[\w-]{16,64}\.[\w-]{16,}`,
];

const PEM_LABEL = "[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----";
const PEM_WHOLE = `(?:[^-]|-(?!----)){0,20000}-----END ${PEM_LABEL}`;
const PEM_CUT_OFF = String.raw`(?:\s{1,20}[A-Za-z0-9+/=]{8,}){1,400}`;

export const SECRET_DETECTORS: readonly Detector[] = [
  { type: "private-key", pattern: new RegExp(`-----BEGIN ${PEM_LABEL}(?:${PEM_WHOLE}|${PEM_CUT_OFF})`, "g") },
  { type: "key", pattern: new RegExp(KEY_SHAPES.join("|"), "g"), accepts: isNotProse },
  { type: "token", pattern: /(?:(?<![\w-])|(?<=%[0-9A-Fa-f]{2}))eyJ[\w-]{8,}\.[\w-]{2,}(?:\.[\w-]*){1,3}/g },
  {
    type: "token",
    pattern: /\bBearer {1,4}(?<hide>[\w.~+/-]{16,}=*)/gi,
    accepts: (found) => /\d|[a-z][A-Z]/.test(found),
  },
  { type: "token", pattern: /\bAuthorization["']?: ?["']?Basic (?<hide>[A-Za-z0-9+/]{8,}=*)/gi },
  { type: "token", pattern: /[?&](?:key|token|sig|signature)=(?<hide>[\w.~%+/=-]{8,})/gi, accepts: looksRandom },
  { type: "credential", pattern: /:\/\/[^\s:/?#@"'[]{0,128}:(?<hide>[^\s/?#@"'[]{1,256})(?=@)/g },
  {
    type: "credential",
    pattern: new RegExp(String.raw`(?:${NAMES})["']? {0,4}[:=] {0,4}["']?(?<hide>[^\s"'\x60,;&\\]{8,})`, "gi"),
    accepts: looksRandom,
  },
];

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const value = Number(digits[digits.length - 1 - place]) * (place % 2 === 0 ? 1 : 2);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

/** The prefixes and lengths that card networks issue. One in ten other numbers passes the checksum alone. */
const CARD_NUMBER = /^(?:4\d{12}(?:\d{3}){0,2}|(?:5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[0689]\d{12})$/;

function isCard(found: string): boolean {
  const digits = found.replace(/\D/g, "");
  return CARD_NUMBER.test(digits) && passesLuhn(digits);
}

const LETTER = String.raw`A-Za-z\u00c0-\u024f\u0370-\u052f`;
const LOCAL = `[${LETTER}0-9._%+-]`;
const DOMAIN = String.raw`(?:[${LETTER}0-9-]{1,63}\.){1,8}[${LETTER}]{2,24}`;
/** `logo@2x.png`, `types@1.d.ts` and `git@host.com` have an address's form. */
const NOT_AN_ADDRESS = /^git@|\.(?:png|jpe?g|gif|svg|webp|avif|[cm]?[jt]sx?|json|css|tgz|patch)$/i;

export const PERSONAL_DETECTORS: readonly Detector[] = [
  {
    type: "email",
    pattern: new RegExp(`(?<!${LOCAL})${LOCAL}+@${DOMAIN}`, "g"),
    accepts: (found) => !NOT_AN_ADDRESS.test(found),
  },
  { type: "email", pattern: new RegExp(String.raw`(?<![\w.+-])[\w.+-]+%40${DOMAIN}`, "g") },
  {
    type: "card",
    pattern: /(?<!\w|\d[.-])(?:[2-6]\d{12,18}|[2-6]\d{3}(?:[ -]\d{4}){3}|3\d{3}[ -]\d{6}[ -]\d{4,5})(?!\w|[.-]\d)/g,
    accepts: isCard,
  },
];

export function findSpans(text: string, detectors: readonly Detector[]): Span[] {
  const spans: Span[] = [];
  for (const { type, pattern, accepts } of detectors) {
    // Not `matchAll`, which compiles the pattern anew for each text.
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      if (match[0] === "") pattern.lastIndex += (text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1;
      const found = match.groups?.hide ?? match[0];
      const end = match.index + match[0].length;
      if (found !== "" && (accepts?.(found) ?? true)) spans.push({ start: end - found.length, end, type });
    }
  }
  return spans;
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", '"': '"', "/": "/", "\\": "\\" };

/**
 * Finds spans as if backslash escapes were decoded, since logs quote JSON, and in `\nsk-…` a key seems to start
 * inside a word. Positions are those of the text as given.
 */
export function findEscapedSpans(text: string, detectors: readonly Detector[], levels = 3): Span[] {
  if (levels === 0 || !text.includes("\\")) return findSpans(text, detectors);
  const origin = new Uint32Array(text.length + 1);
  let length = 0;
  const decoded = text.replace(/\\u([0-9a-fA-F]{4})|\\([nrt"/\\])|[^\\]+|\\/g, (part, hex, letter, at: number) => {
    const piece = hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[letter] ?? part);
    for (let i = 0; i < piece.length; i++) origin[length++] = at + i;
    return piece;
  });
  origin[length] = text.length;
  return findEscapedSpans(decoded, detectors, length === text.length ? 0 : levels - 1).map(({ start, end, type }) => ({
    start: origin[start] as number,
    end: origin[end] as number,
    type,
  }));
}
