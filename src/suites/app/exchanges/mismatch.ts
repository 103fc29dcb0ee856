// Says in one line why a run does not fit its tape. The line has no hash and no text of a request, so all the cases that
// share a cause share the line.

import type { Exchange, StoredRequest } from "../tape.js";
import { type Asked, nameOf } from "./asked.js";
import { showsRedacted } from "./stored-response.js";

/** The first request that had no answer. */
export interface Miss {
  asked: Asked;
  /** Its place among today's requests to models. */
  number: number;
  /** An answer with a marker in it had been served by then. */
  followsMarkers: boolean;
}

const times = (n: number): string => ["once", "twice"][n - 1] ?? `${n} times`;
const labelOf = (part: string): string => part.slice(part.indexOf(" ") + 1);

function recordedName(exchange: Exchange, tape: readonly Exchange[]): string {
  return nameOf(exchange.request, tape.filter(({ request }) => request.to === "model").indexOf(exchange) + 1);
}

/** Lists the parts that only one of two requests has, with today's first. */
function differences(today: StoredRequest, recorded: StoredRequest): string[] {
  const [now, before] = [new Set(today.parts), new Set(recorded.parts)];
  return [...today.parts.filter((part) => !before.has(part)), ...recorded.parts.filter((part) => !now.has(part))];
}

function firstChange(today: StoredRequest, recorded: StoredRequest, name: string): string {
  const [now, before] = [today.parts.map(labelOf), recorded.parts.map(labelOf)];
  const at = today.parts.findIndex((part, index) => part !== recorded.parts[index]);
  const [label, old] = at < 0 ? [undefined, before[now.length]] : [now[at], before[at]];
  if (label === old) return label === undefined ? `${name} changed` : `${label} of ${name} changed`;
  const isNew = label !== undefined && !before.includes(label);
  const [part = "", verb] =
    isNew && (old === undefined || now.includes(old)) ? [label, "added to"] : [old, "removed from"];
  return `${part} ${/^the (?:tools|settings)$/.test(part) ? "were" : "was"} ${verb} ${name}`;
}

/** `unused` has the exchanges of the tape that were not served. The closest of them is taken to be the one meant. */
export function explainMiss(miss: Miss, tape: readonly Exchange[], unused: readonly Exchange[]): string {
  const { asked, number, followsMarkers } = miss;
  const today = asked.stored();
  const name = nameOf(today, number);
  const same = tape.filter(({ key }) => key === asked.key);
  if (same[0])
    return `${recordedName(same[0], tape)} was recorded ${times(same.length)}, asked ${times(same.length + 1)}`;
  if (followsMarkers && showsRedacted(asked.text))
    return `${name} holds a value that is redacted in an earlier answer. If it is not private, add it to redact.allow`;
  const [closest] = unused
    .filter(({ request }) => request.to === today.to && request.name === today.name)
    .map((exchange) => ({ exchange, distance: differences(today, exchange.request).length }))
    .sort((a, b) => a.distance - b.distance);
  if (!closest) return `${name} is new`;
  return firstChange(today, closest.exchange.request, recordedName(closest.exchange, tape));
}

export function explainUnused(exchange: Exchange, tape: readonly Exchange[], unused: readonly Exchange[]): string {
  const [recorded = 0, left = 0] = [tape, unused].map((list) => list.filter(({ key }) => key === exchange.key).length);
  const name = recordedName(tape.find(({ key }) => key === exchange.key) ?? exchange, tape);
  return left === recorded
    ? `${name} was recorded and never made`
    : `${name} was recorded ${times(recorded)}, asked ${times(recorded - left)}`;
}

export const unknownHost = (host: string): string =>
  `the app called ${host}, which is not a model API. Add it to the suite's services, as "record" or "ignore"`;
