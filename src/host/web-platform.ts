// The clock and the network as Node and browsers both offer them. This file imports nothing from Node.

import type { Ports, Timer } from "../core/ports.js";
import { variable } from "../core/redaction/credentials.js";
import type { Outside } from "../judges/provider.js";
import { createEmbedder, createJudge } from "../judges/providers.js";

export const timer: Timer = (milliseconds, action) => {
  const handle = setTimeout(action, milliseconds);
  return () => clearTimeout(handle);
};

type More = Pick<Outside, "runCommand" | "onUsage">;

export function webOutside(variables: Ports["variables"], more: More): Outside {
  return {
    ...more,
    variable: (wanted) => variable(variables(), wanted),
    fetch: (url, init) => fetch(url, init),
    timer,
    now: () => Date.now(),
  };
}

export const judgeOverFetch = (variables: Ports["variables"], more: More = {}): Ports["judge"] =>
  createJudge(webOutside(variables, more));

export const embedOverFetch = (variables: Ports["variables"]): Ports["embed"] =>
  createEmbedder(webOutside(variables, {}));
