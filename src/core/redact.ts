import { credentialDetectors, credentialValues } from "./credentials.js";
import {
  CREDENTIAL_KEY,
  type Detector,
  findEscapedSpans,
  findSpans,
  looksRandom,
  PERSONAL_DETECTORS,
  SECRET_DETECTORS,
  type Span,
} from "./detectors.js";
import { shortHash } from "./hash.js";
import { type Json, parseJson } from "./json.js";
import type { Ports } from "./ports.js";

export interface RedactionRules {
  /** Further things to hide. The key goes into the marker. */
  patterns?: Record<string, RegExp> | undefined;
  /** Text that stays although it looks sensitive: the exact text, or a pattern found in it. */
  allow?: (string | RegExp)[] | undefined;
  /** Names of further variables that hold credentials. */
  variables?: readonly string[] | undefined;
}

export interface Redactor {
  text(text: string): string;
  json(value: Json): Json;
  /** For ids, which must be the same on every machine: a credential of plain words is not looked for. */
  name(name: string): string;
  /** Takes in credentials that a user's code has put into the environment meanwhile. */
  refresh(): void;
}

export const MARKER = /\[redacted:([\w-]{1,40})\]/g;
const markerOf = (type: string): string => `[redacted:${type}]`;

/** Overlapping spans become one, so that no part of either is left. */
function replaceSpans(text: string, spans: Span[]): string {
  let result = "";
  let done = 0;
  for (const { start, end, type } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= done) result += text.slice(done, start) + markerOf(type);
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

/** Applies `change` between the markers, which makes a second redaction change nothing. */
function betweenMarkers(text: string, change: (piece: string) => string): string {
  if (!text.includes("[redacted:")) return change(text);
  return text
    .split(MARKER)
    .map((piece, index) => (index % 2 === 1 ? markerOf(piece) : change(piece)))
    .join("");
}

/** The end of the string or number that starts at `start` in valid JSON. */
function endOfToken(json: string, start: number): number {
  let at = start + 1;
  if (json[start] === '"') {
    while (json[at] !== '"') at += json[at] === "\\" ? 2 : 1;
    return at + 1;
  }
  while (/[\d.eE+-]/.test(json[at] ?? "")) at++;
  return at;
}

/** Rewrites the strings and numbers of valid JSON, keeping the rest of the text as it is. */
function rewriteJsonText(json: string, rewrite: (value: string | number, key: string, raw: string) => Json): string {
  const opening = /["\d-]/g;
  let result = "";
  let done = 0;
  let previous = "";
  for (let match = opening.exec(json); match; match = opening.exec(json)) {
    opening.lastIndex = endOfToken(json, match.index);
    const gap = json.slice(done, match.index);
    const raw = json.slice(match.index, opening.lastIndex);
    const value = JSON.parse(raw) as string | number;
    const rewritten = rewrite(value, gap.trim() === ":" ? previous : "", raw);
    result += gap + (rewritten === value ? raw : JSON.stringify(rewritten));
    previous = String(value);
    done = opening.lastIndex;
  }
  return result + json.slice(done);
}

function redactorOf(credentials: readonly string[], rules: RedactionRules): Pick<Redactor, "text" | "json"> {
  const known = credentialDetectors(credentials);
  const own = Object.entries(rules.patterns ?? {}).map(
    ([type, { source, flags }]): Detector => ({ type, pattern: new RegExp(source, `${flags}g`) }),
  );
  const detectors = [...SECRET_DETECTORS, ...known, ...PERSONAL_DETECTORS, ...own];
  const isAllowed = (found: string): boolean =>
    (rules.allow ?? []).some((allowed) => (typeof allowed === "string" ? allowed === found : allowed.test(found)));

  function plain(text: string): string {
    return betweenMarkers(text, (piece) => {
      const spans = findEscapedSpans(piece, detectors);
      // A password or a user's pattern may itself hold a backslash.
      const all = piece.includes("\\") ? spans.concat(findSpans(piece, [...known, ...own])) : spans;
      return replaceSpans(
        piece,
        all.filter(({ start, end }) => !isAllowed(piece.slice(start, end))),
      );
    });
  }

  /** Hiding one thing can bare the start of the next, as in two keys written with nothing between them. */
  function settled(text: string): string {
    let current = text;
    for (let round = 0; round < 8; round++) {
      const next = plain(current);
      if (next === current) break;
      current = next;
    }
    return current;
  }

  /** What a value is by its key alone. A user's pattern may span both, as `/"mrn": ?"\w+"/` does. */
  function typeByKey(key: string, value: string, raw: string): string | undefined {
    if (key === "" || isAllowed(value) || value.replace(MARKER, "") === "") return undefined;
    if (CREDENTIAL_KEY.test(key) && looksRandom(value)) return "credential";
    if (/^(?:proxy-)?authorization$/i.test(key) && /^(?:Basic|Bearer|Token) [\w.~+/=-]{8,}$/i.test(value))
      return "token";
    const members = own.length === 0 ? [] : [":", ": "].map((colon) => JSON.stringify(key) + colon + raw);
    return members.flatMap((member) => {
      const valueAt = member.length - raw.length;
      return findSpans(member, own).filter(({ start, end }) => start < valueAt - 1 && end > valueAt);
    })[0]?.type;
  }

  function scalar(value: string | number, key: string, raw = JSON.stringify(value)): Json {
    const given = typeof value === "number" ? raw : value;
    const hidden = typeof value === "number" ? settled(given) : text(given);
    const type = typeByKey(key, hidden, hidden === given ? raw : JSON.stringify(hidden));
    return type === undefined ? (hidden === given ? value : hidden) : markerOf(type);
  }

  function text(given: string): string {
    const isJsonText = /^\s*[[{"]/.test(given) && parseJson(given) !== undefined;
    // A whole service-account file can be the value of one variable.
    const isCredential = credentials.some((value) => value.startsWith("{") && given.includes(value));
    return isJsonText && !isCredential ? rewriteJsonText(given, scalar) : settled(given);
  }

  function json(value: Json, key = ""): Json {
    if (typeof value === "string" || typeof value === "number") return scalar(value, key);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => json(item));
    const members = new Map<string, Json>();
    const repeats = new Map<string, number>();
    for (const [name, member] of Object.entries(value)) {
      const hidden = text(name);
      let free = hidden;
      // Two addresses as keys would otherwise become one key, and a value would be lost.
      while (members.has(free) || (hidden !== name && Object.hasOwn(value, free))) {
        repeats.set(hidden, (repeats.get(hidden) ?? 1) + 1);
        free = `${hidden}#${repeats.get(hidden)}`;
      }
      members.set(free, json(member, name));
    }
    return Object.fromEntries(members);
  }

  return { text, json: (value) => json(value) };
}

/** Such as `postgres` or `checkout-v2`, which many a variable named KEY or PASSWORD holds. */
const isPlainWords = (value: string): boolean =>
  value.split(/[-_.:/ ]/).every((word) => /^[A-Z]?[a-z]{0,14}\d{0,4}$/.test(word));

/** The one place where text is made safe to write, print or send to a judge. */
export function createRedactor(variables: Ports["variables"], rules: RedactionRules = {}): Redactor {
  let credentials = credentialValues(variables(), rules.variables);
  let current = redactorOf(credentials, rules);
  const forNames = redactorOf(
    credentials.filter((value) => !isPlainWords(value)),
    rules,
  );
  const names = new Map<string, string>();
  return {
    text: (text) => current.text(text),
    json: (value) => current.json(value),
    name(name) {
      if (!names.has(name)) names.set(name, forNames.text(name));
      return names.get(name) as string;
    },
    refresh() {
      const added = credentialValues(variables(), rules.variables).filter((value) => !credentials.includes(value));
      if (added.length === 0) return;
      credentials = [...credentials, ...added];
      current = redactorOf(credentials, rules);
    },
  };
}

/** An id is written and printed, so it is redacted too. The hash keeps two such ids apart. */
export function safeId(id: string, redactor: Redactor, ports: Pick<Ports, "sha256">): string {
  const safe = redactor.name(id);
  return safe === id ? id : `${safe}~${shortHash(ports, id)}`;
}
