// The JSON of a request, from its bytes.

import { parseJson } from "../core/basics/json.js";
import { isTooDeep } from "../formats/nesting.js";
import { refuse } from "./refusal.js";

/** Deeper data would overflow the stack wherever it is copied or checked. */
const DEEPEST = 200;

function textOf(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return refuse("bad-request", "the body is not UTF-8.", "body");
  }
}

export function readMessage(bytes: Uint8Array): unknown {
  const { value } = parseJson(textOf(bytes)) ?? refuse("bad-request", "the body is not JSON.", "body");
  return isTooDeep(value, DEEPEST - 1)
    ? refuse("too-large", `the body is nested more than ${DEEPEST} deep.`, "body")
    : value;
}

export const refuseSize = (most: number): never =>
  refuse("too-large", `the body has more than ${most} bytes. Send less at a time.`, "body");
