// The clock and the random numbers of one run of a case. A live run gets the real ones and notes them as "pins". A
// replay gets its pins back, or else a far-off date and seeded numbers.
//
// Each caller has its own queue for each source, so that an SDK's retry does not shift the app's values. A reading
// that is made while a module is evaluated belongs to no case: it is never pinned, and takes nothing from a queue.
//
// Pins are committed, so they must hold no secret. Random bytes are pinned only where they are as few as an id has and
// the app or a library for ids has drawn them. `crypto.randomInt`, which makes one-time codes, is never pinned.
//
// FROZEN: a case with no pins was rehearsed with `FAR_OFF` and these seeded values, and may not replay with others.
import { hash } from "node:crypto";
import { basename } from "node:path";
import { isRecord } from "../../core/basics/json.js";
import { type Region, realRegion } from "./region.js";
import type { Caller, Chance } from "./surroundings.js";

export type Pins = {
  timeZone: string;
  locale: string;
  /** The values in order with spaces between them, by caller and then by source. */
  readings: Record<string, Record<string, string>>;
};

/** The name of a source of random bytes is this, followed by their number. */
export const BYTES = "crypto.bytes";
/** The bytes of a UUID. Keys and tokens usually have more. */
export const LARGEST_ID = 16;
const MAKES_IDS = /^(?:app|uuid|uuidv7|short-uuid|nanoid|ulidx?|cuid|@paralleldrive\/cuid2)$/;
/** A loop that waits or samples makes far more readings than any prompt shows. */
const LONGEST_QUEUE = 200;
/** After this many readings of a source, nobody asks who makes them, since that takes longer than the reading. */
const MOST_TRACED = 5000;

/** It is a Sunday in August, at 03:47 in UTC. */
const FAR_OFF = Date.UTC(2093, 7, 23, 3, 47, 11);
const NEUTRAL: Region = { timeZone: "UTC", locale: "en-US" };
/** With these pins the clock starts on a Wednesday in February 2003. No caller has the name of their one queue. */
export const LONG_AGO: Pins = { ...NEUTRAL, readings: { "": { Date: String(Date.UTC(2003, 1, 12, 14, 9, 31)) } } };
const APP: Caller = { files: [], name: "app" };

const uptime = performance.now.bind(performance);
const isRegion = (source: string): source is keyof Region => source === "timeZone" || source === "locale";
const isText = (source: string): boolean => source === "crypto.randomUUID" || source.startsWith(BYTES);
/** `Date` and `Date.now` have a queue each, and are one clock. */
const clockOf = (source: string): string | undefined => /^(?:Date|performance)/.exec(source)?.[0];

/** Gives a function that counts how often it has been given each key before. */
function counter(): (key: string) => number {
  const counts = new Map<string, number>();
  return (key) => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count;
  };
}

export function isPins(value: unknown): value is Pins {
  if (!isRecord(value) || !isRecord(value.readings)) return false;
  const isQueue = ([source, queue]: [string, unknown]): boolean =>
    typeof queue === "string" &&
    queue.split(" ").every((each) => (isText(source) ? /^[\da-f-]+$/.test(each) : Number.isFinite(Number(each))));
  return (
    [value.timeZone, value.locale].every((each) => typeof each === "string" && /^[\w/+:-]+$/.test(each)) &&
    Object.values(value.readings).every((queues) => isRecord(queues) && Object.entries(queues).every(isQueue))
  );
}

const mayBePinned = (source: string, { name, loading }: Caller): boolean =>
  !loading && source !== "crypto.randomInt" && (!source.startsWith(BYTES) || MAKES_IDS.test(name));

/** Gives the real values. `pins` gives those that were read, or nothing if the case has read none. */
export function liveChance(): Chance & { pins(): Pins | undefined } {
  const queues = new Map<string, Map<string, (number | string)[]>>();
  const count = counter();
  let usesRegion = false;
  return {
    read(source, real, caller = () => APP) {
      const value = real();
      usesRegion ||= isRegion(source);
      const by = isRegion(source) || count(source) >= MOST_TRACED ? undefined : caller();
      if (!by || !mayBePinned(source, by)) return value;
      const own = queues.get(by.name) ?? new Map<string, (number | string)[]>();
      const queue = own.get(source) ?? [];
      if (queue.length < LONGEST_QUEUE) queue.push(value);
      queues.set(by.name, own.set(source, queue));
      return value;
    },
    pins() {
      if (queues.size === 0 && !usesRegion) return undefined;
      const readings = [...queues].map(([name, own]) => [
        name,
        Object.fromEntries([...own].map(([source, queue]) => [source, queue.join(" ")])),
      ]);
      return { ...realRegion(), readings: Object.fromEntries(readings) };
    },
  };
}

export const readsDate = ({ readings }: Pins): boolean =>
  Object.values(readings).some((queues) => Object.keys(queues).some((source) => clockOf(source) === "Date"));

/** Gives the pins without their random values. */
export function onlyClocks(pins: Pins): Pins {
  const readings = Object.entries(pins.readings).flatMap(([name, queues]) => {
    const kept = Object.entries(queues).filter(([source]) => clockOf(source));
    return kept.length > 0 ? [[name, Object.fromEntries(kept)]] : [];
  });
  return { ...pins, readings: Object.fromEntries(readings) };
}

function seeded(source: string, seed: string): number | string {
  const hex = hash("sha256", seed);
  if (source.startsWith(BYTES)) return hex.slice(0, 2 * Number(source.slice(BYTES.length)));
  if (!isText(source)) return Number.parseInt(hex.slice(0, 13), 16) / 2 ** 52;
  return hex.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-4$3-a$4-$5");
}

/** All cases share this clock, so that a module's cache or rate limit never sees time go back. */
const unpinnedTime = (clock: string): number => (clock === "Date" ? FAR_OFF + Math.floor(uptime()) : uptime());

/** Counts the random values of modules, so that they get the same ones whichever case loads them. */
const countInModule = counter();

/**
 * Gives the pinned values back, and goes on from there. With no pins, the date is far off and advances as time does.
 * `seed` tells this run from those beside it, which must not get the same ids.
 */
export function replayedChance(pins?: Pins, seed = ""): Chance {
  const queues = new Map<string, string[]>();
  /** For each pinned clock, the latest time that it has shown, and when. */
  const shown = new Map<string, { time: number; at: number }>();
  for (const [name, own] of Object.entries(pins?.readings ?? {})) {
    for (const [source, queue] of Object.entries(own)) {
      queues.set(`${name} ${source}`, queue.split(" "));
      const [clock, time] = [clockOf(source), Number.parseFloat(queue)];
      if (clock && time < (shown.get(clock)?.time ?? Number.POSITIVE_INFINITY))
        shown.set(clock, { time, at: uptime() });
    }
  }
  const count = counter();

  function timeOn(clock: string, source: string, caller: () => Caller): number {
    const last = shown.get(clock);
    const by = last && caller();
    if (!last || !by || by.loading) return unpinnedTime(clock);
    const pinned = queues.get(`${by.name} ${source}`)?.shift();
    if (pinned === undefined) return last.time + Math.floor(uptime() - last.at);
    if (Number(pinned) >= last.time) shown.set(clock, { time: Number(pinned), at: uptime() });
    return Number(pinned);
  }

  function valueFrom(source: string, caller: () => Caller): number | string {
    if (isRegion(source))
      return (pins && pins[source] !== NEUTRAL[source] && !caller().loading ? pins : NEUTRAL)[source];
    const traced = count(source) < MOST_TRACED ? caller : () => APP;
    const clock = clockOf(source);
    if (clock) return timeOn(clock, source, traced);
    const { name, loading } = traced();
    const key = `${loading ? basename(loading) : name} ${source}`;
    if (loading) return seeded(source, `${key} ${countInModule(key)}`);
    const pinned = queues.get(key)?.shift();
    if (pinned === undefined) return seeded(source, `${seed} ${key} ${count(key)}`);
    return isText(source) ? pinned : Number(pinned);
  }

  return { read: <T>(source: string, _real: () => T, caller = () => APP) => valueFrom(source, caller) as T };
}
