// A choice of runner as it is typed after a flag.
import { extname, resolve } from "node:path";
import { InputError, within } from "../../core/basics/errors.js";
import { nearest } from "../../core/basics/text.js";
import { readJsonc } from "../../formats/jsonc.js";
import { readYaml } from "../../formats/yaml/read.js";
import { readUserText } from "../../host/disk.js";
import { AGENT_RUNNERS, type AgentChoice, agentChoice } from "./runners.js";

export const AGENT_FORMS = `${AGENT_RUNNERS.join(", ")}, command:LINE or script:FILE`;

/** A command needs its prefix, or a slip in a runner's name would be run by the shell. */
export function agentFromFlag(typed: string, flag: string, cwd: string): AgentChoice {
  const [, kind, rest = ""] = /^(command|script):(.+)$/s.exec(typed) ?? [];
  if (kind === "command") return { command: rest };
  if (kind === "script") {
    const read = extname(rest) === ".json" ? readJsonc : readYaml;
    return within(rest, () => agentChoice({ script: read(readUserText(resolve(cwd, rest))) }, ""));
  }
  const name = AGENT_RUNNERS.find((each) => each === typed);
  if (name) return name;
  const near = nearest(typed, AGENT_RUNNERS);
  throw new InputError(`${flag} cannot be "${typed}". ${near ? `Did you mean "${near}"?` : `Give ${AGENT_FORMS}.`}`);
}
