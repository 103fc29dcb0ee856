// Finds the numbers in prose, as in "$1,234.50", "1.234,50 €", "-5", "12%" and "1.2 million".

/** One number, or several that are given together, as in "3-5", "3 or 4" and "5:30". */
export interface Mention {
  /** A value is NaN where its digits are no number, as in 1.2.3 or 5½. */
  values: number[];
  start: number;
  end: number;
}

export type DecimalMark = "." | ",";

const SIGN = String.raw`(?<![\p{LC}\d%])(?:[-−–](?:[A-Z]{0,2}\p{Sc} ?)?|(?:[Mm]inus|[Nn]egative) \p{Sc}?)`;
/** Digits that follow a letter, as in A17 and INV-42, are part of a name. */
const NOT_IN_NAME = String.raw`(?<![\p{LC}\d_]|\p{LC}-|\d[.,])`;
const DIGITS = String.raw`\d{1,3}(?:[ \u00a0\u202f\u2009'’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+`;
const SCALE = String.raw`(?:[kKMB]|bn|[ \u00a0](?:[Hh]undred|[Tt]housand|[MmBb]illion|[Tt]rillion|bn))(?!\p{L})|[万億亿]`;
const NUMBER = new RegExp(
  String.raw`(?:(${SIGN})|${NOT_IN_NAME})(${DIGITS})(?:[eE]([-+]?\d+)|(${SCALE}))?( ?\p{No})?`,
  "gu",
);

const EXPONENTS: Record<string, number> = {
  hu: 2,
  k: 3,
  th: 3,
  万: 4,
  億: 8,
  亿: 8,
  m: 6,
  mi: 6,
  b: 9,
  bn: 9,
  bi: 9,
  tr: 12,
};

/** What stands between two numbers that are given together. */
const LINK = /^:$|^ ?[%\p{Sc}]? ?(?:[-–—/]|,? ?(?:to|or)|,) ?\p{Sc}?$/u;

/** Gives the digits with a point for their decimal mark. `usual` settles the one doubtful form, that of 1,234. */
function plainDigits(written: string, usual: DecimalMark): string | undefined {
  const digits = written.replace(/[^\d.,]/g, "");
  const marks: string[] = digits.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  if (last === undefined) return digits;
  const isGrouping = /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits) ? last !== usual : marks.indexOf(last) < marks.length - 1;
  const end = isGrouping ? digits.length : digits.lastIndexOf(last);
  const whole = digits.slice(0, end);
  // India writes groups of two before the last one.
  const isWhole = /^\d*$|^\d{1,3}([.,])(?:(?:\d{3}\1)*|(?:\d\d\1)*)\d{3}$/.test(whole);
  return isWhole ? `${whole.replace(/\D/g, "")}.${digits.slice(end + 1)}0` : undefined;
}

export function numbersIn(text: string, usual: DecimalMark = "."): Mention[] {
  const mentions: Mention[] = [];
  for (const match of text.matchAll(NUMBER)) {
    const [written, sign, digits = "", exponent, scale = "", fraction] = match;
    const power = exponent ?? EXPONENTS[scale.trim().slice(0, 2).toLowerCase()] ?? 0;
    const value = fraction ? Number.NaN : Number(`${sign ? "-" : ""}${plainDigits(digits, usual)}e${power}`);
    const [start, end, last] = [match.index, match.index + written.length, mentions.at(-1)];
    if (last && LINK.test(text.slice(last.end, start))) {
      last.values.push(value);
      last.end = end;
    } else mentions.push({ values: [value], start, end });
  }
  return mentions;
}
