// Hooks that give each case the time zone and the locale of its `chance`, so that a date in a prompt is spelled on
// replay as it was on the author's machine.
import { callerBelow } from "./callers.js";
import { type Entry, intercept } from "./intercept.js";
import { type Chance, outside } from "./surroundings.js";

export interface Region {
  timeZone: string;
  locale: string;
}

const { DateTimeFormat } = Intl;
const regions = new Map<string | undefined, Region>();

/** Gives the process's own region, which the app may change by setting `TZ`. */
export function realRegion(): Region {
  const { TZ } = process.env;
  // Node gives no name for a zone that it does not know, and uses UTC.
  const { timeZone = "UTC", locale } = regions.get(TZ) ?? new DateTimeFormat().resolvedOptions();
  regions.set(TZ, { timeZone, locale });
  return { timeZone, locale };
}

/** Gives the value that the case has, if it is not the process's own. */
function otherThanReal(chance: Chance | undefined, key: keyof Region, entry: Entry): string | undefined {
  if (!chance) return undefined;
  return outside(() => {
    const real = realRegion()[key];
    const wanted = chance.read(
      key,
      () => real,
      () => callerBelow(entry),
    );
    return wanted === real ? undefined : wanted;
  });
}

/** A process has one time zone, and its cases run side by side. So the zone is changed for this one action. */
export function inTimeZone<T>(chance: Chance | undefined, entry: Entry, action: () => T): T {
  const wanted = otherThanReal(chance, "timeZone", entry);
  if (wanted === undefined) return action();
  return outside(() => {
    const [{ TZ }, { timeZone }] = [process.env, realRegion()];
    process.env.TZ = wanted;
    try {
      return action();
    } finally {
      // On Windows, deleting the variable does not bring the machine's zone back.
      process.env.TZ = TZ ?? timeZone;
      if (TZ === undefined) delete process.env.TZ;
    }
  });
}

function withLocale(chance: Chance | undefined, entry: Entry, [locales, ...rest]: unknown[]): unknown[] {
  const isDefault = locales === undefined || locales === "default" || (Array.isArray(locales) && locales.length === 0);
  return [(isDefault && otherThanReal(chance, "locale", entry)) || locales, ...rest];
}

const USES_LOCAL_TIME = /^(?:[gs]et(?!UTC|Time$|Milliseconds)|to(?:Date|Time)?String$)/;
const FORMATTERS = ["NumberFormat", "RelativeTimeFormat", "ListFormat", "PluralRules", "Collator"];

export function hookRegion(): void {
  const zoned = (owner: object, key: string): void =>
    intercept(owner, key, ({ chance }, { entry, proceed }) => inTimeZone(chance, entry, proceed));
  const localised = (owner: object, key: string): void =>
    intercept(owner, key, ({ chance }, { args, entry, proceed }) => proceed(withLocale(chance, entry, args)));
  const both = (owner: object, key: string): void =>
    intercept(owner, key, ({ chance }, { args, entry, proceed }) => {
      const given = withLocale(chance, entry, args);
      return inTimeZone(chance, entry, () => proceed(given));
    });
  for (const key of Object.getOwnPropertyNames(Date.prototype)) {
    if (USES_LOCAL_TIME.test(key)) zoned(Date.prototype, key);
    else if (key.startsWith("toLocale")) both(Date.prototype, key);
  }
  zoned(Date, "parse");
  both(Intl, "DateTimeFormat");
  localised(Number.prototype, "toLocaleString");
  for (const key of FORMATTERS) localised(Intl, key);
}
