// Some scalars are valid YAML and yet do not mean what their author typed. In a suite or an eval that would weaken a
// check without a word, so these are refused with the two ways to write them.
import { type Cursor, stop } from "./cursor.js";
import type { ScalarNode } from "./node.js";
import type { Path } from "./to-json.js";

const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$|^0x[\da-f]+$|^0o[0-7]+$/i;

/** A postcode or a phone number. As a number it would lose its first character. */
const CODE = /^(?:0\d+|\+\d{7,})$/;

/** The keys under which a case holds its own data, where a key such as `pattern` has no meaning to us. */
const DATA_KEYS = ["input", "output", "expected", "metadata", "variants", "body", "equals", "value"];

/** The keys under which free text is written. */
const TEXT_KEYS = [...DATA_KEYS, "text", "pattern", "patterns", "rubric", "criteria", "reference", "prompt", "matches"];

/** `isCompared` says that the value may be compared with text, or sent as text, so that `3.10` is not `3.1`. */
function checkNumber(cursor: Cursor, { text, at }: ScalarNode, isCompared: boolean): void {
  if (!NUMBER.test(text) || !Number.isFinite(Number(text))) return;
  const read = String(Number(text));
  if (read !== text && (isCompared || CODE.test(text)))
    stop(
      cursor,
      `${text} would be read as the number ${read}. Write "${text}" for the text, or ${read} for the number.`,
      at,
    );
}

/** In `Order #123` the rest is a comment. A comment that is meant has a space after its `#`. */
export function checkComment(cursor: Cursor, { text, at, isPlain }: ScalarNode): void {
  if (
    isPlain &&
    /\p{L}/u.test(text) &&
    /^ #[\p{L}\p{N}]/u.test(cursor.text.slice(at + text.length, at + text.length + 3))
  )
    stop(
      cursor,
      'the text would end at "#", which starts a comment. Put it in quotes, or put a space after the "#".',
      at,
    );
}

/** The lines of a block are joined by a space or a line break, which becomes part of the pattern. */
function checkPattern(cursor: Cursor, { text, at }: ScalarNode, isBan: boolean): void {
  const body = text.trimEnd();
  if (/[ \n]\||\|[ \n]/.test(body) || (isBan && body.includes("\n"))) {
    const fix = String.raw`Write the pattern on one line in single quotes, with \n for a line break.`;
    stop(cursor, `the white space between the parts of this block would have to match too. ${fix}`, at);
  }
}

/** Refuses such a scalar, or gives the text to take in its place. */
export function asMeant(cursor: Cursor, node: ScalarNode, path: Path, isCompared: boolean): string | undefined {
  if (node.isPlain && node.tag === undefined) checkNumber(cursor, node, isCompared);
  const keys = path.filter((step) => typeof step === "string");
  if (isCompared || keys.some((key) => TEXT_KEYS.includes(key))) checkComment(cursor, node);
  if (node.isPlain || !/[|>]/.test(cursor.text.charAt(node.at)) || keys.some((key) => DATA_KEYS.includes(key)))
    return undefined;
  const isBan = keys.includes("patterns");
  if (isBan || keys.at(-1) === "pattern") checkPattern(cursor, node, isBan);
  // Assertions leave out a block's last line break themselves, since it is part of their stored hashes.
  return keys[0] === "redact" ? node.text.trimEnd() : undefined;
}
