// The keywords with no subschema: types, allowed values, numbers and strings.
import { isRecord, type Json, jsonType, ownValue } from "../../core/basics/json.js";
import { count, nearest } from "../../core/basics/text.js";
import { reject } from "../../core/basics/validate.js";
import { MARKER } from "../../core/redaction/redact.js";
import { withoutLastBreak } from "../last-break.js";
import { FORMATS } from "./formats.js";
import { identityOf } from "./identity.js";
import { patternOf } from "./pattern.js";
import { failed, type Limit, limits, onlyFor, type Site, type Validate } from "./validate.js";

type Test = (value: Json) => boolean;

const IS = {
  string: (value) => typeof value === "string",
  number: (value) => typeof value === "number",
  integer: Number.isInteger,
  boolean: (value) => typeof value === "boolean",
  array: Array.isArray,
  object: isRecord,
  null: (value) => value === null,
} satisfies Record<string, Test>;

function type({ keywords }: Site): Validate | undefined {
  if (keywords.type === undefined) return undefined;
  const names = [keywords.type].flat() as (keyof typeof IS)[];
  const fits = names.map((name): Test => IS[name]).reduce((a, b) => (value) => a(value) || b(value));
  const expected = names.join(" or ");
  return (value, trace) => fits(value) || failed(trace, "type", `has type ${jsonType(value)}, expected ${expected}`);
}

function among(allowed: readonly Json[], keyword: string, problem: string): Validate {
  const isNested = (value: Json): boolean => typeof value === "object" && value !== null;
  const simple = new Set(allowed);
  const nested = new Set(allowed.filter(isNested).map(identityOf));
  return (value, trace) =>
    (isNested(value) ? nested.size > 0 && nested.has(identityOf(value)) : simple.has(value)) ||
    failed(trace, keyword, problem);
}

function decimalOf(value: number): { digits: bigint; exponent: number } {
  const [mantissa = "", power] = value.toExponential().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  return { digits: BigInt(whole + fraction), exponent: Number(power) - fraction.length };
}

/** In decimal, as the numbers were written: in binary, 19.99 is no multiple of 0.01. */
function isMultiple(value: number, divisor: number): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(divisor)) return value % divisor === 0;
  if (!Number.isFinite(value)) return false;
  const [a, b] = [decimalOf(value), decimalOf(divisor)];
  const scale = 10n ** BigInt(Math.abs(a.exponent - b.exponent));
  return (a.exponent >= b.exponent ? (a.digits * scale) % b.digits : a.digits % (b.digits * scale)) === 0n;
}

const RANGES: Limit<number>[] = [
  ["minimum", (value, n) => value >= n, (n) => `is below the minimum of ${n}`],
  ["maximum", (value, n) => value <= n, (n) => `is above the maximum of ${n}`],
  ["exclusiveMinimum", (value, n) => value > n, (n) => `is not above ${n}`],
  ["exclusiveMaximum", (value, n) => value < n, (n) => `is not below ${n}`],
  ["multipleOf", isMultiple, (n) => `is not a multiple of ${n}`],
];

function codePoints(text: string): number {
  let points = 0;
  for (let at = 0; at < text.length; at += (text.codePointAt(at) as number) > 0xffff ? 2 : 1) points++;
  return points;
}

function pattern({ keywords }: Site): Validate<string> | undefined {
  if (typeof keywords.pattern !== "string") return undefined;
  const regex = patternOf(withoutLastBreak(keywords.pattern)) as RegExp;
  return (value, trace) => regex.test(value) || failed(trace, "pattern", "does not match the pattern");
}

/** Names that validators and generators use for the standard formats. */
const ALIASES = { url: "uri", datetime: "date-time", guid: "uuid", uuid4: "uuid" };

/** OpenAPI's and Pydantic's hints for storing or showing a value, which any text satisfies. */
const HINTS =
  /^(?:u?int\d*|float|double|decimal|binary|byte|password|(?:file-|directory-)?path|text|html|markdown|enum)$/;

function format({ keywords, place, checksFormats }: Site): Validate<string> | undefined {
  const name = keywords.format;
  if (typeof name !== "string" || checksFormats === false) return undefined;
  const fits = ownValue(FORMATS, ownValue(ALIASES, name) ?? name);
  if (!fits) {
    const isText = [keywords.type ?? "string"].flat().includes("string");
    const isCheckedOtherwise = (keywords.pattern ?? keywords.enum ?? keywords.const) !== undefined;
    if (!checksFormats && (!isText || isCheckedOtherwise || HINTS.test(name))) return undefined;
    const match = nearest(name, Object.keys(FORMATS));
    const fix = `${match ? `Did you mean "${match}"? ` : ""}Put a pattern in its place, or name it "x-format".`;
    reject(`${place}.format`, `"${name}" cannot be checked. ${fix}`);
  }
  const problem = `is not a valid ${name}`;
  // A recording keeps the verdict on the text before redaction wherever that was another.
  const isRedacted = (value: string): boolean => !checksFormats && value.search(MARKER) >= 0;
  return (value, trace) => fits(value) || isRedacted(value) || failed(trace, "format", problem);
}

const characters = (n: number): string => count(n, "character");

/** A code point is one or two units, so the length alone settles most strings. */
const LENGTHS: Limit<string>[] = [
  ["minLength", (text, n) => text.length >= 2 * n || codePoints(text) >= n, (n) => `is shorter than ${characters(n)}`],
  ["maxLength", (text, n) => text.length <= n || codePoints(text) <= n, (n) => `is longer than ${characters(n)}`],
];

export function scalarChecks(site: Site): (Validate | undefined)[] {
  const { const: only, enum: allowed } = site.keywords;
  return [
    type(site),
    only === undefined ? undefined : among([only], "const", "is not the one allowed value"),
    Array.isArray(allowed) ? among(allowed, "enum", "is none of the allowed values") : undefined,
    onlyFor(IS.number, limits(site, RANGES)),
    onlyFor(IS.string, [...limits(site, LENGTHS), pattern(site), format(site)]),
  ];
}
