// Reads the body of a request as data, and writes that data in the form that is hashed.
import type { Hasher } from "../../core/basics/hash.js";
import { type Json, type JsonObject, parseJson } from "../../core/basics/json.js";
import { groupBy } from "../../core/basics/text.js";
import { binaryBytes, binaryText, utf8Text } from "./bytes.js";
import { readExact } from "./exact-json.js";
import type { HttpRequest } from "./http.js";

/** Gives the fields of a form or a query by name. A name that comes more than once has a list. */
export function formFields(pairs: Iterable<[string, Json]>): JsonObject {
  const groups = [...groupBy(pairs, ([name]) => name)];
  return Object.fromEntries(
    groups.map(([name, same]) => [name, same.length === 1 ? (same[0]?.[1] as Json) : same.map(([, value]) => value)]),
  );
}

/** The boundary is random, so only the parts are kept. A file stands as its name, its type and its hash. */
function multipartFields(body: Uint8Array, boundary: string, ports: Hasher): JsonObject | undefined {
  const parts = `\r\n${binaryText(body)}`.split(`\r\n--${boundary}`).slice(1);
  if (!parts.pop()?.startsWith("--")) return undefined;
  return formFields(
    parts.map((part): [string, Json] => {
      const gap = part.indexOf("\r\n\r\n");
      const [head, content] = [part.slice(0, gap), part.slice(gap + 4)];
      const [name = "", file, type] = [
        /; ?name="?([^"\r;]*)/i,
        /; ?filename="?([^"\r]*)/i,
        /^content-type: *(.*)/im,
      ].map((pattern) => pattern.exec(head)?.[1]);
      const text = file === undefined ? utf8Text(binaryBytes(content)) : undefined;
      return [name, text ?? { file: file ?? null, type: type ?? null, sha256: ports.sha256(content) }];
    }),
  );
}

export function readRequestBody({ headers, body }: HttpRequest, ports: Hasher): Json {
  const type = headers["content-type"] ?? "";
  const boundary = /^multipart\/.*boundary="?([^";]+)/i.exec(type)?.[1];
  const form = boundary === undefined ? undefined : multipartFields(body, boundary, ports);
  if (form) return form;
  const text = utf8Text(body);
  if (text === undefined) return { sha256: ports.sha256(binaryText(body)) };
  // Only a number with many digits, such as a seed, can be rounded to the same value as another.
  const parsed = /[:,[]\s*-?\d{16}/.test(text) ? readExact(text) : parseJson(text);
  if (parsed) return parsed.value;
  return /x-www-form-urlencoded/i.test(type) ? formFields(new URLSearchParams(text)) : text;
}

/** These keys hold the arguments or the result of a tool, which a model is shown as they are written. */
export const TOOL_DATA = new Set(["input", "args", "arguments", "response", "json"]);

/**
 * Writes a body with sorted keys, except where their order is a part of the prompt: in the data of a tool, and among
 * the properties of a schema, which a model fills in from first to last.
 */
export function canonicalBody(value: Json, key = ""): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((item) => canonicalBody(item)).join(",")}]`;
  if (TOOL_DATA.has(key)) return JSON.stringify(value);
  const isSchema = key === "properties";
  let members = "";
  for (const name of isSchema ? Object.keys(value) : Object.keys(value).sort())
    members += `${members && ","}${JSON.stringify(name)}:${canonicalBody(value[name] as Json, isSchema ? "" : name)}`;
  return `{${members}}`;
}
