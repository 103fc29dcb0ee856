// The random parts of made-up secrets, which are the same on every run.
import { sha256 } from "../../core/basics/sha256.js";

const DIGITS = "0123456789";
const UPPER = `ABCDEFGHIJKLMNOPQRSTUVWXYZ${DIGITS}`;
const BASE62 = `abcdefghijklmnopqrstuvwxyz${UPPER}`;

type Maker = (length: number) => string;

export function seededRandom(
  seed: string,
): Record<"b62" | "b64" | "url" | "hex" | "upper" | "digits", Maker> & { uuid(): string } {
  let drawn = 0;
  const draw = (size: number): number => Number.parseInt(sha256(`${seed} ${drawn++}`).slice(0, 8), 16) % size;
  const of =
    (alphabet: string): Maker =>
    (length) =>
      Array.from({ length }, () => alphabet[draw(alphabet.length)]).join("");
  const hex = of(`${DIGITS}abcdef`);
  return {
    b62: of(BASE62),
    b64: of(`${BASE62}+/`),
    url: of(`${BASE62}-_`),
    hex,
    upper: of(UPPER),
    digits: of(DIGITS),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join("-"),
  };
}
