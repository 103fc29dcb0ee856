// Hooks for the clock and the random numbers, which ask the surroundings' `chance` for each reading. pins.ts has the
// two kinds of chance, and region.ts the hooks for the time zone and the locale.
import nodeCrypto from "node:crypto";
import { callerBelow, directCaller } from "./callers.js";
import { type Entry, type Intercepted, intercept } from "./intercept.js";
import { BYTES, LARGEST_ID } from "./pins.js";
import { inTimeZone } from "./region.js";
import { type Chance, current, outside } from "./surroundings.js";

export { isPins, liveChance, type Pins, replayedChance } from "./pins.js";

const realNow = Date.now;

/** Node's own code, such as the timers of its `fetch`, and a module loader get the real value. */
function reading<T extends number | string>(
  chance: Chance | undefined,
  source: string,
  entry: Entry,
  real: () => T,
): T {
  if (!chance || directCaller(entry) !== "other") return real();
  return outside(() => chance.read(source, real, () => callerBelow(entry)));
}

function hookSource(owner: object, key: string, source: string): void {
  intercept(owner, key, ({ chance }, { entry, proceed }) =>
    reading(chance, source, entry, () => proceed() as number | string),
  );
}

/** Says whether these arguments of `Date` may be a local time, as `2030, 0, 1` and `"2030-01-01 12:00"` are. */
const isLocalTime = (args: unknown[]): boolean =>
  args.length > 1 || (typeof args[0] === "string" && !args[0].endsWith("Z"));

function hookDate(): void {
  hookSource(Date, "now", "Date.now");
  intercept(globalThis, "Date", ({ chance }, { args, isNew, entry, proceed }) => {
    if (!isNew) return new Date(reading(chance, "Date", entry, realNow)).toString();
    if (args.length === 0) return proceed([reading(chance, "Date", entry, realNow)]);
    return isLocalTime(args) ? inTimeZone(chance, entry, proceed) : proceed();
  });
}

/** A formatter that is given no date reads the clock by itself. */
function hookFormatters(): void {
  const { prototype } = Intl.DateTimeFormat;
  const orNow = (date: unknown, entry: Entry): unknown =>
    date === undefined ? reading(current().chance, "Date", entry, realNow) : date;
  intercept(prototype, "formatToParts", (_, { args, entry, proceed }) => proceed([orNow(args[0], entry)]));
  // `format` is a getter, which gives each formatter one function that is bound to it.
  const boundTo = Object.getOwnPropertyDescriptor(prototype, "format")?.get as () => (date: unknown) => string;
  const hooks = new WeakMap<object, Entry>();
  Object.defineProperty(prototype, "format", {
    get() {
      const bound = boundTo.call(this);
      const format: Entry = hooks.get(bound) ?? ((date?: unknown) => bound(orNow(date, format)));
      hooks.set(bound, format);
      return format;
    },
  });
}

/** Replaces the random bytes that a call has given, where they are few enough to be an id. */
function withBytes(chance: Chance | undefined, { entry, proceed }: Intercepted): unknown {
  const given = proceed();
  if (!ArrayBuffer.isView(given) || given.byteLength === 0 || given.byteLength > LARGEST_ID) return given;
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.byteLength);
  bytes.write(
    reading(chance, BYTES + bytes.length, entry, () => bytes.toString("hex")),
    "hex",
  );
  return given;
}

function hookCrypto(): void {
  for (const owner of [nodeCrypto, nodeCrypto.webcrypto]) hookSource(owner, "randomUUID", "crypto.randomUUID");
  intercept(nodeCrypto.webcrypto, "getRandomValues", ({ chance }, call) => withBytes(chance, call));
  intercept(nodeCrypto, "randomBytes", ({ chance }, call) => withBytes(chance, call));
  intercept(nodeCrypto, "randomInt", ({ chance }, { args, entry, proceed }) => {
    const real = proceed();
    if (typeof real !== "number") return real;
    const [min, max] = (args[1] === undefined ? [0, args[0]] : args) as [number, number];
    const share = reading(chance, "crypto.randomInt", entry, () => (real - min + 0.5) / (max - min));
    return min + Math.floor(share * (max - min));
  });
}

export function hookChance(): void {
  hookDate();
  hookFormatters();
  hookSource(performance, "now", "performance.now");
  hookSource(Math, "random", "Math.random");
  hookCrypto();
}
