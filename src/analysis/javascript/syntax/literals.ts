// The values of literals and names, from their text.

const ESCAPE = /\\(?:u\{([\da-fA-F]+)\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|([0-3][0-7]{0,2}|[4-7][0-7]?)|(\r\n|.))/gs;
const CONTROLS: Readonly<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Resolves the escapes in a name, or in the inside of a string or template. */
export function unescaped(raw: string): string {
  if (!raw.includes("\\")) return raw;
  return raw.replace(ESCAPE, (whole, point?: string, unit?: string, byte?: string, octal?: string, other?: string) => {
    if (other !== undefined) return /[\r\n\u2028\u2029]/.test(other) ? "" : (CONTROLS[other] ?? other);
    const code = Number.parseInt(point ?? unit ?? byte ?? octal ?? "", octal === undefined ? 16 : 8);
    return code > 0x10ffff ? whole : String.fromCodePoint(code);
  });
}

/** The value of a string token, given with its quotes. */
export const stringValue = (raw: string): string => unescaped(raw.slice(1, -1));

export function numberValue(raw: string): number | bigint {
  const digits = raw.replaceAll("_", "");
  if (digits.endsWith("n")) return BigInt(digits.slice(0, -1));
  return /^0[0-7]+$/.test(digits) ? Number.parseInt(digits, 8) : Number(digits);
}
