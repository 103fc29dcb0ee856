// Which Stryker records a pair. A suite's pin is an exact version, or a major one, which means the release below.
import { CallError } from "../../../core/basics/errors.js";
import { ownValue } from "../../../core/basics/json.js";

/** The newest that runs on Node 20. */
export const USUAL_STRYKER = "9.6.1";
export const STRYKER_TEN = "10.1.1";

export const isPin = (text: string): boolean => /^(?:9|10|\d+\.\d+\.\d+)$/.test(text);

export const meetsPin = (version: string, pin: string): boolean => version === pin || version.startsWith(`${pin}.`);

export function isAtLeast(version: string, least: string): boolean {
  const [have, need] = [version, least].map((each) => each.split(".").map((part) => Number.parseInt(part, 10)));
  return ((have ?? []).map((part, index) => part - (need?.[index] ?? 0)).find((gap) => gap !== 0) ?? 0) >= 0;
}

/** `least` is the oldest Stryker that gives right answers with the project's runner. */
export function versionToInstall(pin: string | undefined, newestTen = STRYKER_TEN, least = "0"): string {
  const majors = { 9: USUAL_STRYKER, 10: newestTen };
  const version =
    pin === undefined ? (isAtLeast(USUAL_STRYKER, least) ? USUAL_STRYKER : least) : (ownValue(majors, pin) ?? pin);
  if (!isAtLeast(version, least)) {
    throw new CallError(
      `Stryker ${version} gives wrong results with this version of the test runner. Set "mutation": { "stryker": "${least}" }`,
    );
  }
  if (isAtLeast(version, "10") && !isAtLeast(process.versions.node, "22"))
    throw new CallError(`Stryker ${version} needs Node 22 or later. Record with a newer Node; run works on any`);
  return version;
}
