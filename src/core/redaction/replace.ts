// Puts markers in the place of what detectors find, in text and in JSON, which stays valid.

import { type Json, parseJson } from "../basics/json.js";
import { credentialDetectors } from "./credentials.js";
import { atRevision, type Revision } from "./detectors.js";
import { CONTEXT, type Detector, findEscapedSpans, findSpans, type Span } from "./spans.js";
import { acrossChunks, applyEdits, type Edit, withoutSpelling } from "./streams.js";

export const MARKER = /\[redacted:([\w-]{1,40})\]/g;
/** The markers of secrets. Every other marker stands for personal data. */
export const SECRET_TYPES = ["key", "token", "private-key", "credential"];
const markerOf = (type: string): string => `[redacted:${type}]`;

/** In JSON that is part of a longer text, a marker in a number's place needs quotes. */
const isJsonNumber = (text: string, { start, end }: Span): boolean =>
  /[^\\]": ?$/.test(text.slice(Math.max(0, start - 4), start)) && /^\d+\s*[,}]/.test(text.slice(start, end + 20));

/** Overlapping spans become one, so that no part of either is left. */
function merged(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else apart.push(span);
  }
  return apart;
}

function editsOf(text: string, spans: Span[], onHide: ReplacerOptions["onHide"]): Edit[] {
  return merged(spans).map((span) => {
    onHide?.(span.type, text.slice(span.start, span.end));
    const marker = markerOf(span.type);
    return { ...span, text: isJsonNumber(text, span) ? `"${marker}"` : marker };
  });
}

/** Applies `change` between the markers, which makes a second redaction change nothing. */
function betweenMarkers(text: string, lead: string, change: (piece: string, lead: string) => string): string {
  let before = lead;
  const pieces = text.split(MARKER).map((piece, index) => {
    const changed = index % 2 === 1 ? markerOf(piece) : change(piece, before);
    before = (before + changed.slice(-CONTEXT)).slice(-CONTEXT);
    return changed;
  });
  return pieces.join("");
}

/** Models and word processors write no-break spaces and hyphens into numbers. Each character keeps its position. */
const withPlainSigns = (text: string): string =>
  text.replace(/[\u00a0\u2007\u2009\u202f]/g, " ").replace(/[\u2010-\u2013\u2212]/g, "-");

/** Finds the end of the string or number that starts at `start` in valid JSON. */
function endOfToken(json: string, start: number): number {
  let at = start + 1;
  if (json[start] === '"') {
    while (json[at] !== '"') at += json[at] === "\\" ? 2 : 1;
    return at + 1;
  }
  while (/[\d.eE+-]/.test(json[at] ?? "")) at++;
  return at;
}

/** In `{ "name": "DB_PASSWORD", "value": "…" }`, the name is the value's real key. */
const [NAME, VALUE] = [/^(?:name|key)$/i, /^value$/i];

/** Where a value stands in JSON. */
interface Place {
  /** The value's own key. An item of a list has none. */
  key: string;
  /** The word that describes the value: its key, the key of its list, or the `name` beside it. */
  label: string;
}

const NOWHERE: Place = { key: "", label: "" };

/** Rewrites the strings and numbers of valid JSON, keeping the rest of the text as it is. */
function rewriteJsonText(json: string, rewrite: (value: string | number, place: Place, raw: string) => Json): string {
  const opening = /["\d-]/g;
  let result = "";
  let done = 0;
  let previous = "";
  let listKey = "";
  let name: string | undefined;
  for (let match = opening.exec(json); match; match = opening.exec(json)) {
    opening.lastIndex = endOfToken(json, match.index);
    const gap = json.slice(done, match.index);
    const raw = json.slice(match.index, opening.lastIndex);
    const value = JSON.parse(raw) as string | number;
    const signs = gap.replace(/\s/g, "");
    const key = signs === ":" ? previous : "";
    if (signs !== ",") listKey = signs === ":[" ? previous : "";
    if (signs.includes("{")) name = undefined;
    if (NAME.test(key)) name = String(value);
    const rewritten = rewrite(value, { key, label: VALUE.test(key) ? (name ?? key) : key || listKey }, raw);
    result += gap + (rewritten === value ? raw : JSON.stringify(rewritten));
    previous = String(value);
    done = opening.lastIndex;
  }
  return result + json.slice(done);
}

export interface ReplacerOptions {
  revision: Revision;
  /** The built-in detectors to use. */
  shapes: readonly Detector[];
  /** The values of credential variables. */
  credentials?: readonly string[];
  patterns?: Record<string, RegExp> | undefined;
  allow?: readonly (string | RegExp)[] | undefined;
  /** This is called with each value that a marker replaces. */
  onHide?: ((type: string, value: string) => void) | undefined;
}

export interface Replacer {
  text(text: string): string;
  json(value: Json): Json;
}

export function createReplacer({
  revision,
  shapes,
  credentials = [],
  patterns = {},
  allow = [],
  onHide,
}: ReplacerOptions): Replacer {
  const builtIn = atRevision(revision, shapes);
  const byKey = builtIn.filter(({ member }) => member);
  const userDetectors = Object.entries(patterns).map(
    ([type, { source, flags }]): Detector => ({ type, pattern: new RegExp(source, `${flags}g`) }),
  );
  const literal = [...credentialDetectors(credentials), ...userDetectors];
  // Where two spans start together, the earlier detector names the marker. So known formats of keys come first, then
  // the values of variables, and guesses last.
  const isFirst = ({ type, since }: Detector): boolean => SECRET_TYPES.includes(type) && (type === "key" || !since);
  const detectors = [
    ...builtIn.filter(isFirst),
    ...literal.slice(0, credentials.length),
    ...builtIn.filter((each) => !isFirst(each) && !each.since),
    ...userDetectors,
    ...builtIn.filter((each) => !isFirst(each) && each.since),
  ];
  const plainSigns = revision === 1 ? String : withPlainSigns;
  const isAllowed = (found: string): boolean =>
    allow.some((allowed) =>
      typeof allowed === "string" ? allowed === plainSigns(found) || allowed === found : allowed.test(found),
    );

  function spansIn(piece: string, lead?: string): Span[] {
    const searched = plainSigns(piece);
    const spans = findEscapedSpans(searched, detectors, lead);
    // A password or a user's pattern may itself hold a backslash or a no-break space.
    const all = piece.includes("\\") || searched !== piece ? spans.concat(findSpans(piece, literal)) : spans;
    return all.filter(({ start, end }) => !isAllowed(piece.slice(start, end)));
  }

  const plain = (piece: string, lead: string): string =>
    applyEdits(piece, editsOf(piece, spansIn(piece, lead), onHide));

  /** Searches the joined pieces of a stream. Markers are blanked first, so that they are not found again. */
  const spansInJoined = (joined: string): Span[] =>
    spansIn(joined.replace(MARKER, ({ length }) => "\n".repeat(length)));
  const isSensitive = (joined: string): boolean => revision === 2 && spansInJoined(joined).length > 0;
  const inStream = (given: string): string =>
    revision === 1 ? given : acrossChunks(given, (joined) => editsOf(joined, spansInJoined(joined), onHide));

  /** Redacts until nothing changes. Hiding one key can expose the start of another that follows it with no gap. */
  function settled(text: string, lead: string): string {
    let current = text;
    for (let round = 0; round < 8; round++) {
      const next = betweenMarkers(current, lead, plain);
      if (next === current) break;
      current = next;
    }
    return current;
  }

  /** Gives the type of secret that a value is because of the key that it stands under, if any. */
  function typeByKey(key: string, given: string): string | undefined {
    const value = plainSigns(given);
    const isOfType = ({ member, unless }: Detector): boolean =>
      member?.(key, value) === true && !unless?.(value, `${key}: "`, "");
    return given.includes("[redacted:") ? undefined : byKey.find(isOfType)?.type;
  }

  /** A user's pattern may span a key and its value, as `/"mrn": ?"\w+"/` does. */
  function typeByPattern(key: string, raw: string): string | undefined {
    const members =
      userDetectors.length === 0 || key === "" ? [] : [":", ": "].map((colon) => JSON.stringify(key) + colon + raw);
    return members.flatMap((member) => {
      const valueAt = member.length - raw.length;
      return findSpans(member, userDetectors).filter(({ start, end }) => start < valueAt - 1 && end > valueAt);
    })[0]?.type;
  }

  function scalar(value: string | number, place: Place, raw = JSON.stringify(value)): Json {
    const given = typeof value === "number" ? raw : value;
    const label = (revision === 1 ? place.key : place.label).slice(-CONTEXT);
    const hidden = text(given, label && `${label}: `);
    const kept = hidden === given ? value : hidden;
    if (label === "" || isAllowed(given) || hidden.replace(MARKER, "") === "") return kept;
    // A header whose token is hidden keeps its scheme.
    const type = /^\w+ \[redacted:[\w-]+\]$/.test(hidden) ? undefined : typeByKey(label, given);
    const found = type ?? typeByPattern(place.key, hidden === given ? raw : JSON.stringify(hidden));
    if (found === undefined) return kept;
    onHide?.(found, given);
    return markerOf(found);
  }

  function text(whole: string, lead = ""): string {
    const given = inStream(whole);
    const isJsonText = /^\s*[[{"]/.test(given) && parseJson(given) !== undefined;
    // A whole service-account file can be the value of one variable.
    const isCredential = credentials.some((value) => value.startsWith("{") && given.includes(value));
    return isJsonText && !isCredential ? rewriteJsonText(given, scalar) : settled(given, lead);
  }

  function json(value: Json, place = NOWHERE): Json {
    if (typeof value === "string" || typeof value === "number") return scalar(value, place);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value))
      return withoutSpelling(value, isSensitive).map((item) => json(item, { key: "", label: place.key }));
    const members = new Map<string, Json>();
    const repeats = new Map<string, number>();
    const named = Object.entries(value).find(([name]) => NAME.test(name))?.[1];
    for (const [name, member] of Object.entries(value)) {
      const hidden = text(name);
      let free = hidden;
      // Two addresses as keys would otherwise become one key, and a value would be lost.
      while (members.has(free) || (hidden !== name && Object.hasOwn(value, free))) {
        repeats.set(hidden, (repeats.get(hidden) ?? 1) + 1);
        free = `${hidden}#${repeats.get(hidden)}`;
      }
      members.set(
        free,
        json(member, { key: name, label: VALUE.test(name) && typeof named === "string" ? named : name }),
      );
    }
    return Object.fromEntries(members);
  }

  function jsonWithChunks(value: Json): Json {
    const written = JSON.stringify(value);
    const hidden = inStream(written);
    return json(hidden === written ? value : JSON.parse(hidden));
  }

  return { text: (given) => text(given), json: jsonWithChunks };
}
