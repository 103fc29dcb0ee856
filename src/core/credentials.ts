import type { Detector } from "./detectors.js";
import type { Variables } from "./ports.js";
import { escapeRegex } from "./text.js";

export function variable(variables: Variables, wanted: string): string | undefined {
  return variables.find(([name, value]) => name === wanted && value !== "")?.[1];
}

/** The values of variables that are named like credentials, or that are among `also`. */
export function credentialValues(variables: Variables, also: readonly string[] = []): string[] {
  const named = variables.filter(([name]) => /(?:KEY|TOKEN|SECRET|PASSWORD)$/i.test(name) || also.includes(name));
  return [...new Set(named.map(([, value]) => value.trim()))].filter((value) => value.length >= 8);
}

/** Base64 of the value alone, and the digits that it fixes at each of the three offsets inside longer data. */
function base64Forms(bytes: string): string[] {
  const whole = btoa(bytes);
  const inner = [0, 1, 2].map((offset) =>
    btoa("\0".repeat(offset) + bytes).slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  const forms = [whole, whole.replace(/=+$/, ""), ...inner];
  return [...forms, ...forms.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"))];
}

function encodings(value: string): string[] {
  const bytes = [...new TextEncoder().encode(value)];
  const hex = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const inUrl = encodeURIComponent(new TextDecoder().decode(Uint8Array.from(bytes)));
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    value.replaceAll("+", " "),
    inUrl,
    inUrl.replace(/%[0-9A-F]{2}/g, (code) => code.toLowerCase()),
    new URLSearchParams({ "": value }).toString().slice(1),
    value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;"),
    hex,
    hex.toUpperCase(),
    ...base64Forms(bytes.map((byte) => String.fromCharCode(byte)).join("")),
  ];
}

/** Finds each value, as it is and in its usual encodings. */
export function credentialDetectors(values: readonly string[]): Detector[] {
  return values.map((value) => {
    const longestFirst = [...new Set(encodings(value))].sort((a, b) => b.length - a.length);
    return { type: "credential", pattern: new RegExp(longestFirst.map(escapeRegex).join("|"), "g") };
  });
}
