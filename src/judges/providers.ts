import type { Ports } from "../core/ports.js";
import type { Outside } from "./http.js";
import { askOpenAi } from "./openai.js";

const PROVIDERS = { openai: askOpenAi };

export function createJudge(outside: Outside): Ports["judge"] {
  return (settings, question) => PROVIDERS[settings.provider](outside, settings, question);
}
