// Host names (RFC 1123), and their international labels (RFC 5891 to 5893). JavaScript does not expose a character's
// direction or joining type, so those two rules go by its script.
import { fromPunycode, toPunycode } from "./punycode.js";

const ASCII = /^\p{ASCII}*$/u;
const LETTER_OR_DIGIT = /[\p{Ll}\p{Lo}\p{Lm}\p{Mn}\p{Mc}\p{Nd}]/u;
const ALSO_ALLOWED = /[-\u00df\u03c2\u06fd\u06fe\u0f0b\u3007]/;
const EXCEPTED =
  /[\u0640\u07fa\u3031-\u3035\u303b\u1100-\u11ff\ua960-\ua97f\ud7b0-\ud7ff]|[\u302e-\u302f]|[\u20d0-\u20ff]/;
const RIGHT_TO_LEFT = /(?=\p{L})[\u0590-\u08ff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const ARABIC_DIGIT = /[\u0660-\u0669]/;
const EUROPEAN_DIGIT = /[\d\u06f0-\u06f9]/;
const JOINING = /[\p{Script=Arabic}\p{Script=Syriac}\p{Script=Nko}\p{Script=Mongolian}]/u;

/** A virama has combining class 9: normalising puts it after a mark of class 8 and before one of class 10. */
function isVirama(letter: string): boolean {
  const moves = (a: string, b: string): boolean => a !== b && (a + b).normalize("NFD") === b + a;
  return letter !== "" && moves(letter, "\u3099") && moves("\u05b0", letter);
}

function isAllowed(letter: string, index: number, letters: readonly string[]): boolean {
  const [before = "", after = ""] = [letters[index - 1], letters[index + 1]];
  switch (letter) {
    case "\u00b7":
      return before === "l" && after === "l";
    case "\u0375":
      return /\p{Script=Greek}/u.test(after);
    case "\u05f3":
    case "\u05f4":
      return /\p{Script=Hebrew}/u.test(before);
    case "\u30fb":
      return /[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Han}]/u.test(letters.join(""));
    case "\u200c":
      return isVirama(before) || (JOINING.test(before) && JOINING.test(after));
    case "\u200d":
      return isVirama(before);
    default:
      if (ALSO_ALLOWED.test(letter)) return true;
      return (
        LETTER_OR_DIGIT.test(letter) && !EXCEPTED.test(letter) && !/\p{Changes_When_NFKC_Casefolded}/u.test(letter)
      );
  }
}

function isWideLabel(label: string): boolean {
  if (/^[-\p{M}]|-$|^..--/u.test(label) || label !== label.normalize("NFC")) return false;
  return [...label].every(isAllowed);
}

/** Holds for every label, once any label of the name runs right to left. */
function keepsDirection(label: string): boolean {
  const letters = [...label.replace(/\p{Mn}/gu, "")];
  if (!/^[\p{L}\p{Nl}]/u.test(label)) return false;
  if (!RIGHT_TO_LEFT.test(letters[0] ?? "")) return !RIGHT_TO_LEFT.test(label) && !ARABIC_DIGIT.test(label);
  const isLeftToRight = (letter: string): boolean => /\p{L}/u.test(letter) && !RIGHT_TO_LEFT.test(letter);
  return !letters.some(isLeftToRight) && !(ARABIC_DIGIT.test(label) && EUROPEAN_DIGIT.test(label));
}

/** A label as people read it, if it is valid. */
function readLabel(label: string): string | undefined {
  if (!/^[a-z\d-]{1,63}$/.test(label) || label.startsWith("-") || label.endsWith("-")) return undefined;
  if (!label.startsWith("xn--")) return label;
  const wide = fromPunycode(label.slice(4));
  return wide !== undefined && isWideLabel(wide) && `xn--${toPunycode(wide)}` === label ? wide : undefined;
}

const MOST_OCTETS = 253;

export function isHostname(text: string): boolean {
  if (text.length > MOST_OCTETS || !ASCII.test(text)) return false;
  const labels = text.toLowerCase().split(".").map(readLabel);
  if (!labels.every((label) => label !== undefined)) return false;
  return !labels.some((label) => RIGHT_TO_LEFT.test(label) || ARABIC_DIGIT.test(label)) || labels.every(keepsDirection);
}

export function isIdnHostname(text: string): boolean {
  if (text.length > 2 * MOST_OCTETS) return false;
  const labels = text.split(/[.\u3002\uff0e\uff61]/);
  return isHostname(labels.map((label) => (ASCII.test(label) ? label : `xn--${toPunycode(label)}`)).join("."));
}
