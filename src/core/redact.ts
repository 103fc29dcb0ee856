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
import { type Json, parseJson } from "./json.js";
import type { Ports } from "./ports.js";

export interface RedactionRules {
  /** Further things to hide. The key goes into the marker. */
  patterns?: Record<string, RegExp> | undefined;
  /** Text that stays although it looks sensitive: the exact text, or a pattern found in it. */
  allow?: (string | RegExp)[] | undefined;
}

export interface Redactor {
  text(text: string): string;
  json(value: Json): Json;
  /** For ids, which must be the same on every machine: a password that is a plain word is not looked for. */
  name(name: string): string;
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

function redactorOf(credentials: readonly string[], rules: RedactionRules): Omit<Redactor, "name"> {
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

  function scalar(value: string | number, key: string, raw = String(value)): Json {
    if (typeof value === "number") {
      const hidden = settled(raw);
      return hidden === raw ? value : hidden;
    }
    const hidden = text(value);
    const named = hidden === value && CREDENTIAL_KEY.test(key) && looksRandom(value) && !isAllowed(value);
    return named ? markerOf("credential") : hidden;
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

/** The one place where text is made safe to write, print or send to a judge. */
export function createRedactor(variables: Ports["variables"], rules: RedactionRules = {}): Redactor {
  const credentials = credentialValues(variables);
  const forNames = redactorOf(
    credentials.filter((value) => !/^[a-z_-]{0,19}$/i.test(value)),
    rules,
  );
  const names = new Map<string, string>();
  return {
    ...redactorOf(credentials, rules),
    name(name) {
      if (!names.has(name)) names.set(name, forNames.text(name));
      return names.get(name) as string;
    },
  };
}
