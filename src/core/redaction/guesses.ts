// Detects secrets that can only be guessed from how they look. Ids, hashes and encoded files look much the same, so
// most of this file is about leaving those alone. Hex and other text in one case counts only near a word such as "key".

import type { Detector } from "./spans.js";
import { isCode, isScrambled } from "./values.js";

/** The ids of model APIs and payment services, publishable keys, and digests that name their algorithm. */
const ID_PREFIX =
  /^(?:call|toolu|srvtoolu|tooluse|msg|chatcmpl|cmpl|gen|resp|req|run|step|thread|asst|file|batch|trace|span|sess|evt|user|org|proj|cs|pk|phc|sha\d+)[_-]/;
/** The starts of PNG, JPEG, GIF, WebP, PDF, zip and gzip in base64, of SSH and X.509 public keys, and of IPFS ids. */
const DATA_PREFIX = /^(?:iVBOR|R0lGOD|UklGR|JVBER|UEsDB|H4sI|AAAA|MII|MFkw|Qm|0x|\/)/;

const ID_NAME = /(?:(?<![a-z])[iI]|I)[dD]s?\W{1,8}$/;
const DATA_NAME =
  /(?:hash|digest|checksum|sha\d*|integrity|etag|signature|fingerprint|nonce|cursor|(?:page|next|continuation|sync).?token|(?:pub|public|idempotency|cache|primary|partition|object).?key|address|wallet|base64|b64_json|data|image|encrypted_content|commit|revision|h1)(?: is)?\W{1,8}$/i;

function isEncodedText(found: string): boolean {
  const digits = found.slice(0, 32).replaceAll("-", "+").replaceAll("_", "/");
  return /^[\t-~]+$/.test(atob(digits));
}

/** Says whether the text is part of a URL, a path, a query, a file's name or a longer block of base64. */
function isPartOfMore(found: string, before: string, after: string): boolean {
  if (/\w\.$/.test(before) && found.includes("/")) return true;
  if (/[?&#][\w-]+=$|:\d+$|[\w+/]{40}\r?\n$/.test(before)) return true;
  return /^\.[a-z]{2,4}\b/.test(after) || (found.length >= 60 && /^\r?\n[\w+/=]{20}/.test(after));
}

function isRandom(found: string): boolean {
  const body = found.replace(/^(?:[a-z]+\d?[_-])+/, "");
  if (body.length < 32 || found.length > 200) return false;
  const runs = body.match(/[A-Za-z0-9]{12,}/g) ?? [];
  // The alphabet and hex in mixed case are not random, and a long name in code has no scrambled part.
  return /\d/.test(body) && !/abcdef|^[\da-f-]+$/i.test(body) && runs.some(isScrambled) && isScrambled(body);
}

const SCRAMBLED: Detector = {
  type: "credential",
  since: 2,
  // A match starts at the start of a word, or after a terminal's colour code.
  pattern: /(?:(?<![\w+/-])(?![\d;]{1,12}(?<=\[[\d;]{1,12})m)|(?<=\[[\d;]{1,12}m))[\w+/-]{32,}={0,2}/g,
  accepts: isRandom,
  unless: (found, before, after) =>
    ID_PREFIX.test(found) ||
    DATA_PREFIX.test(found) ||
    ID_NAME.test(before) ||
    DATA_NAME.test(before) ||
    isPartOfMore(found, before, after) ||
    isEncodedText(found),
};

const HINTS_AT_KEY =
  /(?:(?<![a-z])key|api.?key|secret|token|credential|password|(?:client|api|sdk)\()(?![a-z])[^.\n]{0,40}\s*$/i;

const IN_ONE_CASE: Detector = {
  type: "credential",
  since: 2,
  pattern: /(?<![\w./-])(?:[a-z\d]{32,128}|[A-Z\d]{32,128})(?![\w/-]|\.\w)/g,
  accepts: (found) => /\d/.test(found) && /[a-z]/i.test(found),
  unless: (found, before) =>
    !HINTS_AT_KEY.test(before) || DATA_PREFIX.test(found) || ID_NAME.test(before) || DATA_NAME.test(before),
};

const HINTS_AT_PASSWORD =
  /pass(?!ed|ing|enger|port)|pwd|psk|log ?[io]n|sign.?in|creds|credential|secur|secret|admin|root|user|auth(?!or\b)|\s-p /i;
/** Matches a name for a password that is too short or too odd for the detectors in named-secrets.ts. */
const OPENS_PASSWORD = /(?:(?:pass|pw|psk|creds)["'*]{0,2} ?[:=]|\wpass| -p)[ "'*\x60]{0,4}$/i;

/** Finds a word that meets the usual rules for a password, near a word about signing in. */
const STRONG_PASSWORD: Detector = {
  type: "credential",
  since: 2,
  pattern: /(?<![^\s"'`=:(,*])[A-Za-z\d][\w!@#$%^&*-]{7,39}(?![^\s"'`,;.)]|\.\w)/g,
  accepts: (found) => [/[a-z]/, /[A-Z]/, /\d/].every((sort) => sort.test(found)),
  unless(found, before, after) {
    // `iPhone15!` ends a sentence, and `Sheet1!A1` is a cell.
    const hasSign = /[!@#$^](?![A-Z]\d+$)./.test(found) || (found.endsWith("!") && /["'\x60]$/.test(before));
    return isCode(found) || !(OPENS_PASSWORD.test(before) || (hasSign && HINTS_AT_PASSWORD.test(before + after)));
  },
};

/** Finds a password with no capital. It must have a symbol, and follow "password" or a tool's option for one. */
const LOWER_CASE_PASSWORD: Detector = {
  ...STRONG_PASSWORD,
  accepts: (found) => /[a-z]{3}/.test(found) && /\d[!@#$*]+[a-z\d]|[!$]\d/.test(found),
  unless: (found, before) => isCode(found) || !/passw|storepass|securestring|net user/i.test(before),
};

export const GUESSING_DETECTORS: readonly Detector[] = [SCRAMBLED, IN_ONE_CASE, STRONG_PASSWORD, LOWER_CASE_PASSWORD];
