// Detects secrets by where they stand: after a name, in a header, in a URL or on a command line.

import { ASSIGNS, IS, labelled, OPENS } from "./labels.js";
import type { Detector } from "./spans.js";
import { isCode, isPlaceholder, isPlainWords, isScrambled, looksRandom } from "./values.js";

const COMMON_NAMES =
  "api[_-]?key|(?:secret|access|private)[_-]?key|secret|passw(?:or)?d|(?:access|auth|refresh|api)[_-]?token";
const COMMON_KEY = new RegExp(`(?:${COMMON_NAMES}|^token)$`, "i");

const SUFFIX = String.raw`(?:_(?:\d\d?|base|prod|dev|old|new))?`;
const PASSWORD = `(?:pass(?:word|wd|phrase|code|wort)|pwd|(?<!boarding|first|second|day)[_.]pass|_pw|contraseña|mot de passe|senha|wachtwoord|hasło|lösenord|пароль|密码|パスワード|비밀번호)${SUFFIX}`;
const KEY = `(?:(?:api|secret|access|private|account|auth|app|client|master|admin|license|signing|encryption|subscription|functions|role)[ _-]?key|secret|credential|(?<!(?:page|next|continuation|sync|idempotency).?)token|(?<![a-z])_?auth)${SUFFIX}`;
/** `AC` starts the id of a Twilio account, which stands in the place of a name. */
const ANY_NAME = new RegExp(String.raw`${PASSWORD}|${KEY}|AC[\da-f]{32}`, "i");
const PASSWORD_KEY = new RegExp(`(?:${PASSWORD}|^pass)s?$`, "i");
const SECRET_KEY = new RegExp(`${KEY}(?:(?<!token)s)?$`, "i");

/** A value with no quotes. It ends before closing punctuation, and before the next `name=` of a list. */
const BARE = String.raw`(?<hide>(?:[^\s"'\x60,;&<\\]|[,;&](?![\w ]{1,30}=|[\s"']|$)){4,4096}(?<![.,:*)\]}。]))`;
const QUOTED = String.raw`(?<quote>["'\x60])(?<hide>(?![,)\]}+])(?:(?!\k<quote>)\S){4,256})(?=\k<quote>)`;

const isMixed = (found: string): boolean => /[A-Za-z]/.test(found) && /\d/.test(found);
/** Says whether a value is words such as `payment-service-v2` or `AZ-900-certified`, a date or a link. */
const isWords = (found: string): boolean =>
  /^\d{4}-\d\d-\d\dT|^https?:/.test(found) || (/[-_.:/]/.test(found) && isPlainWords(found.replace(/^[A-Z]+/, "")));
const couldBeKey = (found: string): boolean =>
  /^\S{8,}$/.test(found) && (isMixed(found) ? !isWords(found) : found.length >= 16 && isScrambled(found));
/** People choose passwords, so anything but a word may be one. */
const couldBePassword = (found: string): boolean =>
  found.length >= 6 &&
  (isMixed(found) || /^\d+$|\w[!@#$%^&*]+(?:\w|$)|^[a-z]+(?:-[a-z]+){3}/i.test(found) || couldBeKey(found));
/** Where nothing but a password can stand, a word is one too. */
const isOneWord = (found: string): boolean => /^\S{6,}$/.test(found) && /[A-Za-z\d]/.test(found);
/** Says whether a value may be a passphrase. A message such as "must have 8 characters" has a digit too, and is not. */
const isPassphrase = (found: string): boolean =>
  /^.{8,40}$/.test(found) && /\d/.test(found) && !/must|least|char|requir/i.test(found);

const isHarmless = (found: string): boolean => isPlaceholder(found) || isCode(found);
/** Says whether a value is a placeholder or code. Only a value with no quotes can be code. */
const isHarmlessHere = (found: string, before: string, after: string): boolean =>
  /["']$/.test(before) ? isPlaceholder(found) : isHarmless(found + (/^[([]/.test(after) ? "(" : ""));
/** Recognises a technical term, as in "the password is base64-encoded" and "the token is SHA-256". */
const isTerm = (found: string): boolean =>
  /^\w+(?:-\d+)?-(?:[a-z]+|[A-Z]+)$/.test(found) ||
  /^\d{4}-\d\d-\d\d|^https?:|^(?:sha|aes|base|pbkdf|argon|oauth|erc)-?\d/i.test(found);

const FIRST_REVISION: readonly Detector[] = [
  {
    type: "token",
    pattern: /\bBearer {1,4}(?<hide>[\w.~+/-]{16,}=*)/gi,
    accepts: (found) => /\d|[a-z][A-Z]/.test(found),
    unless: isPlaceholder,
  },
  {
    type: "token",
    pattern: /\bAuthorization["']?: ?["']?Basic (?<hide>[A-Za-z0-9+/]{8,}=*)/gi,
    member: (key, value) =>
      /^(?:proxy-)?authorization$/i.test(key) && /^(?:Basic|Bearer|Token) [\w.~+/=-]{8,}$/i.test(value),
    unless: (found) => isPlaceholder(found.replace(/^\w+ /, "")),
  },
  {
    type: "token",
    pattern: /[?&](?:key|token|sig|signature)=(?<hide>[\w.~%+/=-]{8,})/gi,
    accepts: looksRandom,
    unless: (found) => isPlaceholder(found) || /^[A-Z]+-\d+$/.test(found),
  },
  {
    type: "credential",
    pattern: /:\/\/[^\s:/?#@"'[]{0,128}:(?<hide>[^\s/?#@"'[]{1,256})(?=@)/g,
    unless: isPlaceholder,
  },
  {
    type: "credential",
    pattern: new RegExp(String.raw`(?:${COMMON_NAMES})["']? {0,4}[:=] {0,4}["']?(?<hide>[^\s"'\x60,;&\\]{8,})`, "gi"),
    accepts: looksRandom,
    member: (key, value) => COMMON_KEY.test(key) && looksRandom(value),
    unless: isHarmlessHere,
  },
];

const SCHEME = "(?:Basic|Bearer|Token|Api-?Key|Key|Bot|OAuth|SSWS|[\\w-]{1,20}-Key) |[\\w-]{2,24} (?=[\\w+/-]{20})";
const COOKIES = String.raw`[\w.-]{1,64}=[^\s;"']{0,4096}(?:; ?[\w.-]{1,64}=[^\s;"']{0,4096}){0,50}`;
const hasSession = (cookies: string): boolean =>
  cookies.split(";").some((pair) => {
    const value = pair.slice(pair.indexOf("=") + 1);
    return couldBeKey(value) && !isPlaceholder(value);
  });

const rule = (type: string, pattern: string, accepts: (found: string) => boolean, flags = "gi"): Detector => ({
  type,
  since: 2,
  pattern: new RegExp(pattern, flags),
  cue: [PASSWORD, KEY].some((names) => pattern.includes(names)) ? ANY_NAME : undefined,
  accepts,
  unless: isHarmlessHere,
});

const IN_HEADERS: readonly Detector[] = [
  {
    ...rule(
      "token",
      String.raw`authorization["']?(?:${ASSIGNS}|, ?(?=["']))${OPENS}(?:${SCHEME}|(?=\S{12}))${BARE}`,
      couldBeKey,
    ),
    member: (key, value) => /authorization$/i.test(key) && value.length >= 12 && couldBeKey(value.replace(/^\S+ /, "")),
    unless: (found) => isHarmless(found.replace(/^\S+ /, "")),
  },
  labelled("token", String.raw`cookie|\s-b`, COOKIES, hasSession),
  rule("token", `(?:sess(?:ion)?_?id|\\bsid|signature|[?&](?:code|appid))=(?=[^\\s&;]{20})${BARE}`, couldBeKey),
];

const IN_URLS: readonly Detector[] = [
  {
    ...rule(
      "credential",
      String.raw`://[^\s:/?#"'[]{0,128}:(?<hide>[^\s"'@]{1,256}(?:@[^\s"'@/,]{0,64}){0,4})(?=@)`,
      Boolean,
    ),
    // A port that is followed by a path or a query with an `@` only looks like a password.
    unless: (found) => /^\d+[/?#]/.test(found) || isPlaceholder(found),
  },
  rule("credential", String.raw`://(?<hide>[\w-]{20,200})(?=@)`, couldBeKey),
  rule(
    "token",
    String.raw`/(?:reset|verify|confirm|activate|invite|magic|password)[\w-]{0,20}/(?:\w{1,12}/)?(?<hide>[\w-]{20,200})`,
    couldBeKey,
  ),
  // The first revision hid a password only as far as its first `@`, and recordings hold the rest.
  {
    ...rule("credential", String.raw`^(?<hide>@[^\s"'@/,]{1,64})(?=@)`, Boolean),
    unless: (_found, before) => !before.endsWith(":[redacted:credential]"),
  },
];

const IN_COMMANDS: readonly Detector[] = [
  rule("credential", `IDENTIFIED BY ${QUOTED}`, isOneWord, "g"),
  rule("credential", String.raw`(?:wandb|vault) login (?=\S{20})${BARE}`, couldBeKey),
  // This finds a name and its value as two arguments, or a Twilio account and its token.
  rule(
    "credential",
    String.raw`\(["'](?:[\w.-]{0,40}(?:${PASSWORD}|${KEY})|AC[\da-f]{32})["'], ?${QUOTED}`,
    couldBePassword,
  ),
  rule("credential", String.raw`\s-u ["']?(?<hide>[\w-]{20,200})(?=:)`, couldBeKey),
  rule(
    "credential",
    String.raw`\bcurl\b[^|;]{0,400}?\s(?:-u ?|--user[ =])["']?[^\s:"']{0,128}:(?<hide>[^\s"']{1,256})`,
    Boolean,
  ),
  rule(
    "credential",
    String.raw`\b(?:mysql\w{0,5} [^\n]{0,200}?(?<= )-p|(?:sshpass|docker login[^\n]{0,100}?) -p |redis-cli[^\n]{0,100}? -a )["']?${BARE}`,
    isOneWord,
    "g",
  ),
  rule(
    "credential",
    String.raw`(?:auth ?= ?|BasicAuth|Credentials?|\.(?:login|authenticate))\(["'][^"'\n]{0,128}["'], ?${QUOTED}`,
    isOneWord,
  ),
];

const AFTER_NAMES: readonly Detector[] = [
  {
    ...rule("credential", `${PASSWORD}${ASSIGNS}${QUOTED}`, isOneWord),
    member: (key, value) => PASSWORD_KEY.test(key) && (isOneWord(value) || isPassphrase(value)),
  },
  rule("credential", String.raw`${PASSWORD}${ASSIGNS}["'](?<hide>\w[^"'\n]{7,39})(?=["'])`, isPassphrase),
  labelled(
    "credential",
    String.raw`passcode|\botp|\bpin(?: code| number)?|(?:one-time|verification|access|login|sign-in) code`,
    String.raw`\d{4,8}(?![\w-])`,
  ),
  rule("credential", String.raw`\b(?<hide>\d{4,8})(?= is your [\w -]{0,30}(?:code|OTP|PIN)\b)`, Boolean),
  rule("credential", "(?:パスワードは|密码是)(?<hide>[!-~]{6,64})", couldBePassword),
  // Google shows an app password as four groups of four letters.
  labelled("credential", "app[ _]password", String.raw`[a-z]{4}(?: [a-z]{4}){3}\b`, (found) =>
    /[^aeiouy ]{4}/.test(found),
  ),
  rule(
    "credential",
    String.raw`(?:(?:seed|recovery) phrase|mnemonic)(?: is)?: (?<hide>[a-z]{3,8}(?: [a-z]{3,8}){11,23})\b`,
    Boolean,
  ),
  labelled(
    "credential",
    "(?:backup|recovery|gift[ _]?card|2fa|mfa)[ _]?code",
    String.raw`[a-z\d]{4,20}(?:-[a-z\d]{4,8}){0,5}`,
    (found) => /\d/.test(found) && found.length >= 6,
  ),
  rule("credential", `${PASSWORD}${ASSIGNS}${OPENS}${BARE}`, couldBePassword),
  // This finds a password in a variable's line or in a connection string.
  rule("credential", `(?:PASSWORD|PASSWD|_PASS|_PWD|SECRET|; ?(?:Password|Pwd|PWD))=${BARE}`, isOneWord, "g"),
  {
    ...rule("credential", `${KEY}${ASSIGNS}${OPENS}${BARE}`, couldBeKey),
    member: (key, value) => SECRET_KEY.test(key) && couldBeKey(value),
  },
  rule(
    "credential",
    String.raw`(?<!PUBLIC|PUBLISHABLE|CACHE|IDEMPOTENCY)_KEY${ASSIGNS}${OPENS}(?=\S{16})${BARE}`,
    couldBeKey,
    "g",
  ),
  {
    ...rule(
      "credential",
      String.raw`(?:${PASSWORD}|${KEY})\*{0,2}(?:${IS}|\s)(?:\x60{3}\w{0,10}\n)?${OPENS}${BARE}`,
      (found) => found.length >= 8 && isMixed(found),
    ),
    unless: (found, before, after) =>
      isTerm(found) ||
      isHarmlessHere(found, before, after) ||
      // Without a verb or a colon, the next word is a value only if it looks like nothing else.
      (/(?:token|secret|key|auth|credential) $/i.test(before) && !(found.length >= 16 && couldBeKey(found))),
  },
  labelled(
    "credential",
    "(?:pass|seed|recovery)[ _]?phrase|mnemonic",
    `(?<=^|["'])[a-z]{2,12}(?: [a-z]{2,12}){3,23}(?=$|["'])`,
  ),
];

export const NAMED_SECRET_DETECTORS: readonly Detector[] = [
  ...FIRST_REVISION,
  ...IN_HEADERS,
  ...IN_URLS,
  ...IN_COMMANDS,
  ...AFTER_NAMES,
];
