import { sum } from "../core/gate/statistics.js";

const CODES = { red: 31, green: 32, yellow: 33, bold: 1, dim: 2 };

export type Colour = keyof typeof CODES;
export type Paint = (colour: Colour, text: string) => string;

export const COLOURS = { pass: "green", fail: "red", unevaluable: "yellow", gone: "dim" } as const;

export function painter(isOn: boolean | undefined): Paint {
  return isOn ? (colour, text) => `\u001b[${CODES[colour]}m${text}\u001b[0m` : (_colour, text) => text;
}

/** Users' text on one line, with nothing that a terminal or a CI log would take for a command. */
export function printable(text: string): string {
  return text
    .replace(/[\t\n\r]+/g, " ")
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd")
    .replace(/^ *::/, ": :")
    .replaceAll("##[", "## [");
}

const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\u30fc\uff01-\uff60]/u;

/** In a terminal's cells. */
export const widthOf = (text: string): number =>
  sum(Array.from(text, (char) => (/[\p{Mn}\p{Cf}]/u.test(char) ? 0 : WIDE.test(char) ? 2 : 1)));
