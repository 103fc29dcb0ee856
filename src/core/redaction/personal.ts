// Detects personal data: email addresses, and the numbers of cards, accounts, phones and people.

import { ASSIGNS, IS, labelled, OPENS } from "./labels.js";
import type { Detector } from "./spans.js";

const digitsOf = (found: string): string => found.replace(/\D/g, "");

function passesLuhn(found: string): boolean {
  const weighed = [...digitsOf(found)].reverse().map((digit, place) => Number(digit) * (place % 2 === 0 ? 1 : 2));
  return weighed.reduce((sum, value) => sum + (value > 9 ? value - 9 : value)) % 10 === 0;
}

/** The prefixes and lengths that card networks issue. One in ten other numbers passes the checksum alone. */
const CARD_NUMBER = /^(?:4\d{12}(?:\d{3}){0,2}|(?:5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[0689]\d{12})$/;

/** Says whether the text before a number names a thing, such as an order or a part, and not a person. */
const isOfThing = (_found: string, before: string): boolean =>
  /(?<![a-z])(?:order|invoice|tracking|serial|part|model|ticket|sku|isbn|imei)[ _]?(?:number|no\.?|id)?(?: is)?["'*:#= ]{1,6}$/i.test(
    before,
  );

/** Sizes and prices in a row, such as `256 512 1024`, have the form of a phone number. */
const isRound = (found: string): boolean => found.split(/\D+/).every((group) => +group % 10 === 0 || +group % 32 === 0);
const isHarmlessNumber = (found: string, before: string): boolean => isRound(found) || isOfThing(found, before);

const LETTER = String.raw`A-Za-z\u00c0-\u024f\u0370-\u052f`;
const LOCAL = `[${LETTER}0-9._%+-]`;
const DOMAIN = String.raw`(?:[${LETTER}0-9-]{1,63}\.){1,8}[${LETTER}]{2,24}`;
/** `logo@2x.png`, `types@1.d.ts` and `git@host.com` have an address's form. */
const NOT_AN_ADDRESS = /^git@|\.(?:png|jpe?g|gif|svg|webp|avif|[cm]?[jt]sx?|json|css|tgz|patch)$/i;
/** Other file names, versions, and products of matrices such as `x@self.weight` have that form too. */
const NOR_THESE = [
  /\.(?:pdf|txt|csv|docx?|xlsx?|pptx?|html|xml|ya?ml|log|zip|gz|service|weights?|bias|shape|values)$/i,
  /@v?\d+\.(?!com|net|org|cn)/,
  /@(?:self|this|np|torch)\.(?!com|net|org)/,
];

/** In a URL or a remote shell's command, `user@host` is not an email address. */
const BEFORE_HOST = /(?<!mailto):\/\/(?:[^\s/]*:[^\s/?=]*)?$|\b(?:ssh|sftp)(?: -\w \S+)* $/;

function isNoAddress(found: string, before: string, after: string): boolean {
  const isMethod = /^[_(]/.test(after) && !/\.(?:com|net|org|\w\w)$/.test(found);
  return isMethod || NOR_THESE.some((form) => form.test(found)) || (BEFORE_HOST.test(before) && !/^:\S+@/.test(after));
}

/** The countries whose IBANs have each length. */
const IBAN_LENGTHS = {
  15: "NO",
  16: "BE",
  18: "DK|FI|FO|GL|NL",
  19: "MK|SI",
  20: "AT|BA|EE|KZ|LT|LU|XK",
  21: "CH|HR|LI|LV",
  22: "BG|BH|CR|DE|GB|GE|IE|ME|RS|VA",
  23: "AE|GI|IL|IQ",
  24: "AD|CZ|ES|MD|PK|RO|SA|SE|SK|TN|VG",
  25: "PT",
  26: "IS|TR",
  27: "FR|GR|IT|MC|SM",
  28: "AL|AZ|BY|CY|DO|GT|HU|LB|PL",
  29: "BR|EG|QA|UA",
  30: "JO|KW|MU",
  31: "MT",
};
const IBANS = Object.entries(IBAN_LENGTHS).map(
  ([length, countries]) => String.raw`(?:${countries})\d\d(?:[ -]?[A-Z\d]){${+length - 4}}`,
);

/**
 * Checks ISO 13616: with its first four characters moved to the end and letters read as 10 to 35, it is 1 modulo 97.
 */
function isIban(found: string): boolean {
  const plain = found.replace(/[ -]/g, "");
  const digits = [...plain.slice(4), ...plain.slice(0, 4)].map((sign) => Number.parseInt(sign, 36)).join("");
  return BigInt(digits) % 97n === 1n;
}

/** Matches a number that has no other group of digits beside it. */
const alone = (number: string): RegExp => new RegExp(String.raw`(?<![\w.+-]|\d )(?:${number})(?!\w|[ .-]\d)`, "g");
/** Matches from `least` to `most` digits, in any grouping. */
const digits = (least: number, most: number): string =>
  String.raw`\(?\d(?:[ ()./-]{0,2}\d){${least - 1},${most - 1}}(?!\w|[.-]\d)`;
const isNoDate = (found: string): boolean =>
  !/^\+?(?:(?:19|20)\d\d[-./]\d\d[-./]\d\d|\d\d[-./]\d\d[-./]\d{4}$)/.test(found);
const NUMBER = String.raw`(?:[ _-]?(?:number|num|no\.?|#))?`;
const NATIONAL_IDS = "cpf|dni|nif|bsn|tfn|mrn|nric|pesel|personnummer|steuer-?id";

export const PERSONAL_DETECTORS: readonly Detector[] = [
  {
    type: "email",
    pattern: new RegExp(`(?<!${LOCAL})${LOCAL}+@${DOMAIN}`, "g"),
    accepts: (found) => !NOT_AN_ADDRESS.test(found),
    unless: isNoAddress,
  },
  { type: "email", pattern: new RegExp(String.raw`(?<![\w.+-])[\w.+-]+%40${DOMAIN}`, "g") },
  { type: "email", since: 2, pattern: new RegExp(String.raw`(?<![\w.+-])[\w.+-]+&#(?:64|x40);${DOMAIN}`, "g") },
  { type: "phone", since: 2, pattern: /\bwa\.me\/(?<hide>\d{10,15})\b/g },
  // Markdown escapes an underscore, and people spell out the signs to get past filters.
  {
    type: "email",
    since: 2,
    pattern: new RegExp(
      String.raw`(?<![\w.\\+-])(?:(?:[\w.+-]{1,64}\\_){1,4}[\w.+-]{1,64}@${DOMAIN}|[\w.+-]{1,64} ?[[(]at[\])] ?(?:[\w-]{1,63}(?:\.| ?[[(]dot[\])] ?)){1,4}[a-z]{2,24})`,
      "g",
    ),
    unless: (found, before, after) => NOT_AN_ADDRESS.test(found) || isNoAddress(found, before, after),
  },
  {
    type: "iban",
    since: 2,
    pattern: new RegExp(String.raw`\b(?:${IBANS.join("|")})\b`, "gi"),
    // A number that is labelled as an IBAN is hidden even with a typo, since it is still somebody's account.
    unless: (found, before) => !isIban(found) && !/iban\W{1,8}(?:is )?$/i.test(before),
  },
  {
    type: "card",
    pattern: /(?<!\w|\d[.-])(?:[2-6]\d{12,18}|[2-6]\d{3}(?:[ -]\d{4}){3}|3\d{3}[ -]\d{6}[ -]\d{4,5})(?!\w|[.-]\d)/g,
    accepts: (found) => CARD_NUMBER.test(digitsOf(found)) && passesLuhn(found),
    // Cards of 13 digits are no longer issued, and bar codes have 13.
    unless: (found, before) => (found.length === 13 && !/card|visa/i.test(before)) || isOfThing(found, before),
  },
  labelled("card", `(?:card|karte|carte|tarjeta|cartão|卡号?|カード(?:番号)?)${NUMBER}`, digits(13, 19), passesLuhn),
  labelled("card", String.raw`\bcv[vc]2?|security code`, String.raw`\d{3,4}\b`),
  { type: "ssn", pattern: /(?<![\w-])(?!000|666|9)\d{3}-(?!00)\d{2}-(?!0000)\d{4}(?!\w|-\d)/g, unless: isOfThing },
  { type: "ssn", since: 2, pattern: alone(String.raw`[0-8]\d\d \d\d \d{4}`), unless: isHarmlessNumber },
  labelled("ssn", `(?:ssn|(?<![a-z])itin|social[ _-]?security|my social)${NUMBER}\\)?`, digits(9, 9)),
  {
    type: "phone",
    pattern: /(?<![\w.-])(?:\([2-9]\d{2}\) ?|[2-9]\d{2}[-.])\d{3}[-.]\d{4}(?!\w|[.-]\d)/g,
    unless: isHarmlessNumber,
  },
  {
    type: "phone",
    pattern: /(?<![\w+])\+[1-9](?:[ ()-]{0,2}\d){9,14}(?!\w|\.\d)/g,
    // A line of a diff may add a date, a row of digits or a time in milliseconds.
    unless: (found) => !isNoDate(found) || /(?: \d\b){4}|^\+1\d{11}/.test(found),
  },
  {
    type: "phone",
    since: 2,
    pattern: alone(String.raw`(?:\+?1[ .-])?(?:\([2-9]\d\d\)[ -]?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}`),
    unless: isHarmlessNumber,
  },
  {
    type: "phone",
    since: 2,
    // These are numbers as they are dialled within Britain, Australia, Japan, France, Germany and other countries.
    pattern: alone(
      String.raw`0[2-9]\d?[ -]\d{4}[ -]\d{4}|0[1-9]\d\d \d{3} \d{3,4}|0[17]\d{3} \d{3} ?\d{3}|0[67](?:[ .]\d\d){4}|01[5-7]\d[ /]\d{7,8}`,
    ),
    unless: isOfThing,
  },
  labelled(
    "phone",
    `(?:(?<!\\bi)phone|(?<![a-z])(?:t[eé]l\\.?|tel[eé]fon[eo]?|mobile|cell|fax)|whatsapp|(?:my|contact|callback)(?= number| no\\b)|celular|handy(?:nummer)?|telefonnummer|téléphone|手机号?|电话|電話(?:番号)?)${NUMBER}`,
    `\\+?${digits(7, 15)}`,
    isNoDate,
  ),
  labelled(
    "phone",
    String.raw`\b(?:call|text|reach|contact|ring)(?:ed)?(?: me| us| him| her| them)?(?: back)? (?:at|on)`,
    digits(10, 12),
    isNoDate,
  ),
  // The forms of Brazil's CPF, Italy's codice fiscale, Mexico's CURP and India's PAN need no name.
  {
    type: "id-number",
    since: 2,
    pattern:
      /\b(?:\d{3}\.\d{3}\.\d{3}-\d\d|[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]|[A-Z]{4}\d{6}[HM][A-Z]{5}\w\d|[A-Z]{3}P[A-Z]\d{4}[A-Z])\b/g,
  },
  // SIN, EIN and NIE must be in capitals, because in lower case they are words of Spanish and German.
  {
    type: "id-number",
    since: 2,
    pattern: new RegExp(
      String.raw`\b(?:SIN|EIN|NIE)${NUMBER}(?:${ASSIGNS}|${IS}| )${OPENS}(?<hide>[XYZ]?\d(?:[ -]?\d){6,8}[A-Z]?)\b`,
      "g",
    ),
  },
  labelled(
    "id-number",
    `(?:(?<![a-z])(?:${NATIONAL_IDS})|身份证号?|\\ba/c|tax[ _]file|social[ _]insurance|(?:member|patient|insurance)[ _]id|medical[ _]record|\\bacct\\.?|(?:checking|savings)[ _]account|[ _]account(?<=(?:sort code|routing)[^\\n]{9,32}))${NUMBER}`,
    String.raw`[A-Z]{0,3}\d(?:[ .-]?\d){6,17}-?[A-Z]?\b`,
    isNoDate,
  ),
  labelled(
    "id-number",
    `(?:passport|national[ _](?:insurance|id)|\\bnino|\\bni number|driv(?:er'?s?|ing)[ _]licen[cs]e|tax[ _]?id|aadhaar|medicare|\\bnhs|bank[ _]account)${NUMBER}|account[ _]?(?:number|no\\.?)`,
    String.raw`(?:[A-Z]{0,5} ?\d(?:[ -]?\d){5,16}(?:[A-Z\d]{1,5}| [A-D])?|\d[A-Z]\w\d-?[A-Z]\w\d-?[A-Z]{2}\d\d)\b`,
    isNoDate,
  ),
];
