// A judge sees only the answer in an SDK's whole result. Its recording still knows that output by a hash of the whole,
// as the first release's do, so those stay fresh. The answer's hash is its likeness, so a new id or time is no change.
import { hashValue } from "../../core/basics/hash.js";
import { canonical, comparableJson } from "../../core/basics/json.js";
import type { Ports } from "../../core/ports.js";
import type { Output } from "../output/output.js";
import type { Consultation } from "./consult.js";

/** The first release kept no getters, and could not read a result with a tool's error in it. */
function firstReleaseText({ value, asText }: Output): string {
  try {
    return typeof value === "string" ? value : canonical(comparableJson(value));
  } catch {
    return asText();
  }
}

/** Gives a consultation about an output as it is recorded. It changes only where the output is an SDK's result. */
export function aboutOutput(output: Output, ports: Ports, consultation: Consultation): Consultation {
  const { inputs } = consultation;
  if (
    inputs.output === undefined ||
    !output.isSdkResult() ||
    inputs.output !== hashValue(ports, output.answer().text())
  )
    return consultation;
  return {
    ...consultation,
    inputs: { ...inputs, output: hashValue(ports, firstReleaseText(output)) },
    likeness: { names: () => ["output"], rehash: () => inputs.output, portable: () => undefined },
  };
}
