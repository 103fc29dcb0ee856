// The clock and the network as Node and browsers both offer them. This file imports nothing from Node.
import type { Ports, Timer } from "../core/ports.js";
import { createJudge } from "../judges/providers.js";

export const timer: Timer = (milliseconds, action) => {
  const handle = setTimeout(action, milliseconds);
  return () => clearTimeout(handle);
};

/** Where a name comes twice, the first counts. */
export function judgeOverFetch(variables: Ports["variables"]): Ports["judge"] {
  return createJudge({
    variable: (wanted) => variables.find(([name, value]) => name === wanted && value !== "")?.[1],
    fetch: (url, init) => fetch(url, init),
    timer,
    now: () => Date.now(),
  });
}
