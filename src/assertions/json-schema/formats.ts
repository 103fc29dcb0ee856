// Each format takes time linear in the text: no pattern here has two ways to match the same characters.
import { isEmail, isIpv4, isIpv6, isUri, isUriTemplate } from "./format-addresses.js";
import { isHostname, isIdnHostname } from "./format-hostnames.js";
import { regexOf } from "./pattern.js";

function isDate(text: string): boolean {
  const [, year = 0, month = 0, day = 0] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text)?.map(Number) ?? [];
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = [31, isLeap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] ?? 0;
  return day >= 1 && day <= days;
}

const TIME = /^([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(?:[Zz]|([+-])([01]\d|2[0-3]):([0-5]\d))$/;
const MINUTES_A_DAY = 24 * 60;

function isTime(text: string): boolean {
  const [, hour, minute, second, sign, offsetHour = 0, offsetMinute = 0] = TIME.exec(text) ?? [];
  if (second !== "60") return second !== undefined;
  // A leap second ends the day in UTC.
  const offset = (Number(offsetHour) * 60 + Number(offsetMinute)) * (sign === "-" ? -1 : 1);
  return (Number(hour) * 60 + Number(minute) - offset + 1) % MINUTES_A_DAY === 0;
}

/** RFC 3339 lets a duration start and end at any unit, but skip none between. */
function isDuration(text: string): boolean {
  const units = text.replace(/\d+/g, "0");
  const [whole, date = "", time = ""] = /^P((?:0[YMD]){0,3})(?:T((?:0[HMS]){1,3}))?$/.exec(units) ?? [];
  return (
    units === "P0W" || (whole !== undefined && whole !== "P" && "0Y0M0D".includes(date) && "0H0M0S".includes(time))
  );
}

const isPointer = (text: string): boolean => (text === "" || text.startsWith("/")) && !/~(?![01])/.test(text);

function isRelativePointer(text: string): boolean {
  const rest = text.replace(/^(?:0|[1-9]\d*)/, "");
  return rest !== text && (rest === "#" || isPointer(rest));
}

export const FORMATS = {
  date: isDate,
  time: isTime,
  "date-time": (text) => /^[Tt]$/.test(text.charAt(10)) && isDate(text.slice(0, 10)) && isTime(text.slice(11)),
  duration: isDuration,
  email: (text) => isEmail(text, false),
  "idn-email": (text) => isEmail(text, true),
  hostname: isHostname,
  "idn-hostname": isIdnHostname,
  ipv4: isIpv4,
  ipv6: isIpv6,
  uri: (text) => isUri(text, {}),
  "uri-reference": (text) => isUri(text, { relative: true }),
  iri: (text) => isUri(text, { international: true }),
  "iri-reference": (text) => isUri(text, { relative: true, international: true }),
  "uri-template": isUriTemplate,
  uuid: (text) => /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text),
  "json-pointer": isPointer,
  "relative-json-pointer": isRelativePointer,
  regex: (text) => regexOf(text, "u") !== undefined,
} satisfies Record<string, (text: string) => boolean>;
