// Finds the credentials in the environment, so that their values are redacted wherever they turn up.

import { escapeRegex } from "../basics/text.js";
import type { Variables } from "../ports.js";
import type { Revision } from "./detectors.js";
import type { Detector } from "./spans.js";
import { isPlainWords, isStandIn } from "./values.js";

/** Gives the first value of a variable that is not empty. */
export function variable(variables: Variables, wanted: string): string | undefined {
  return variables.find(([name, value]) => name === wanted && value !== "")?.[1];
}

const ENDS_LIKE_CREDENTIAL = /(?:KEY|TOKEN|SECRET|PASSWORD)$/i;
/** Matches `MYSQL_PWD` and `DB_PASS`, but not `PWD` alone, which is the working folder. */
const ENDS_LIKE_PASSWORD = /_(?:PWD|PASS|PW)$|PASSWD$|PASSPHRASE$/i;
/** Matches `OPENAI_API_KEY_2` and `SECRET_KEY_BASE`. The next pattern then rules out `TOKEN_URL` and `KEY_FILE`. */
const HAS_CREDENTIAL_WORD = /(?:^|_)(?:(?:API)?KEYS?|TOKEN|SECRET|PASSWORD|CREDENTIALS?|AUTH|PAT|SALT)(?:_|\d|$)/i;
const NAMES_A_SETTING = /_(?:URL|URI|ENDPOINT|HOST|DOMAIN|FILE|PATH|DIR|SOCK|NAME|ID|ARN|MODEL)$/i;
const NAMES_A_FIELD = /(?:SORT|CACHE|PARTITION|PRIMARY|PROJECT|STORAGE)_KEY$/i;

function isCredential(name: string, value: string): boolean {
  if (NAMES_A_FIELD.test(name)) return !isPlainWords(value);
  if (ENDS_LIKE_CREDENTIAL.test(name) || ENDS_LIKE_PASSWORD.test(name)) return true;
  return HAS_CREDENTIAL_WORD.test(name) && !NAMES_A_SETTING.test(name) && !isPlainWords(value) && /\d/.test(value);
}

/** Gives the password of a URL or a connection string, both as written and with its percent escapes decoded. */
function passwordsIn(value: string): string[] {
  const written = (/^[\w+:]+:\/\/[^\s:/]*:(?!\d+\/)(\S+)@/.exec(value) ??
    /(?:^|;) ?(?:Password|Pwd|AccountKey)=([^;]+)/i.exec(value))?.[1];
  if (written === undefined) return [];
  return [
    written,
    written.replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16))),
  ];
}

/**
 * Lists the values of variables that are named like credentials or are among `also`, and the passwords inside any
 * value. A default such as `password` is left out: it is no secret, and hiding it would damage ordinary sentences.
 */
export function credentialValues(variables: Variables, also: readonly string[] = [], revision: Revision = 2): string[] {
  const values = variables.flatMap(([name, given]) => {
    const value = given.trim();
    if (also.includes(name)) return [value];
    if (revision === 1) return ENDS_LIKE_CREDENTIAL.test(name) ? [value] : [];
    return [...(isCredential(name, value) ? [value] : []), ...passwordsIn(value)].filter((each) => !isStandIn(each));
  });
  return [...new Set(values)].filter((value) => value.length >= 8);
}

/** Gives a value in base64: alone, and as it appears at each of the three possible offsets inside longer data. */
function base64Forms(bytes: string): string[] {
  const whole = btoa(bytes);
  const inner = [0, 1, 2].map((offset) =>
    btoa("\0".repeat(offset) + bytes).slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  const forms = [whole, whole.replace(/=+$/, ""), ...inner];
  return [...forms, ...forms.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"))];
}

function encodings(value: string): string[] {
  const bytes = [...new TextEncoder().encode(value)];
  const hex = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const inUrl = encodeURIComponent(new TextDecoder().decode(Uint8Array.from(bytes)));
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    value.replaceAll("+", " "),
    inUrl,
    inUrl.replace(/%[0-9A-F]{2}/g, (code) => code.toLowerCase()),
    new URLSearchParams({ "": value }).toString().slice(1),
    value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;"),
    hex,
    hex.toUpperCase(),
    ...base64Forms(bytes.map((byte) => String.fromCharCode(byte)).join("")),
  ];
}

/** Gives a detector for each value, which finds it as it is and in its usual encodings. */
export function credentialDetectors(values: readonly string[]): Detector[] {
  return values.map((value) => {
    const longestFirst = [...new Set(encodings(value))].sort((a, b) => b.length - a.length);
    return { type: "credential", pattern: new RegExp(longestFirst.map(escapeRegex).join("|"), "g") };
  });
}
