import { assertOutput } from "../../index.node.js";

/** The result of one assertion on one output, whatever its status. */
export async function resultOf(assertion, output, options = {}) {
  const results = await assertOutput(output, [assertion], options).catch(
    (error) => error.results ?? Promise.reject(error),
  );
  return results[0];
}

/** `pass`, `fail`, or the cause of an unevaluable verdict. */
export const outcomeOf = ({ status, cause }) => cause ?? status;
