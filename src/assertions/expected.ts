// Ties a case's `expected` to the custom checks that read it.
import type { Assertion } from "./output/output.js";

/** Gives the second parameter of a function's source as it is written: a name, or a pattern in braces. */
function secondParameter(source: string): string | undefined {
  const parameters = [""];
  let depth = 0;
  for (const sign of /^[^(=]*\((.*)/s.exec(source)?.[1] ?? "") {
    depth += Number("([{".includes(sign)) - Number(")]}".includes(sign));
    if (depth < 0) break;
    if (depth === 0 && sign === ",") parameters.push("");
    else parameters[parameters.length - 1] += sign;
  }
  return parameters[1]?.trim();
}

/**
 * Says whether a function takes `expected` from its second argument. Where that is missed, as when it passes the argument
 * on, the output must equal `expected` too, so a miss never checks less.
 */
export function readsExpected(check: unknown): boolean {
  const source = String(check);
  const facts = secondParameter(source) ?? "";
  if (facts.startsWith("{")) return /[{,]\s*expected\b/.test(facts);
  const name = /^[\w$]+/.exec(facts)?.[0].replaceAll("$", "\\$");
  const use = String.raw`(?<![\w$.])${name}\??\.expected\b|[{,]\s*expected\b[^{}]*\}\s*=\s*${name}(?![\w$.])`;
  return name !== undefined && new RegExp(use).test(source);
}

export const usesExpected = (assertion: Assertion): boolean =>
  "parts" in assertion ? assertion.parts.some(usesExpected) : assertion.readsExpected === true;

/**
 * Puts `expected` among the parameters of each check that reads it, and of the combinations around it. An edited value
 * then shows as a change, and a verdict that was recorded before redaction no longer holds.
 */
export function withExpected(assertion: Assertion, expected: unknown): Assertion {
  if (expected === undefined || !usesExpected(assertion)) return assertion;
  const tied = { ...assertion, params: { own: assertion.params, expected } };
  return "parts" in tied ? { ...tied, parts: tied.parts.map((part) => withExpected(part, expected)) } : tied;
}
