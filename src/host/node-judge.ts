// The judge on Node: the providers over fetch, and programs.
import { CallError } from "../core/errors.js";
import type { JudgeUsage, Ports } from "../core/ports.js";
import type { CommandRun } from "../judges/provider.js";
import { judgeOverFetch } from "./web-platform.js";

const LONGEST_REPLY = 4 * 1024 * 1024;

async function runCommand(root: string, variables: Ports["variables"], run: CommandRun): Promise<string> {
  const { runProcess } = await import("./process.js");
  const [program = "", ...args] = typeof run.command === "string" ? [run.command] : run.command;
  const printed = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const overflow = new AbortController();
  let size = 0;
  const { code } = await runProcess({
    name: "the judge's command",
    program,
    args,
    shell: typeof run.command === "string",
    cwd: root,
    env: { ...Object.fromEntries(variables().toReversed()), ...run.variables },
    input: run.input,
    seconds: run.seconds,
    signal: overflow.signal,
    onOutput(bytes, stream) {
      size += bytes.length;
      if (size <= LONGEST_REPLY) printed[stream].push(bytes);
      else overflow.abort(new CallError("the judge's command printed more than 4 MiB", "malformed"));
    },
  });
  if (code === 0) return Buffer.concat(printed.stdout).toString();
  // Whole, since a secret that is cut in two before redaction is no longer found.
  const errors = Buffer.concat(printed.stderr).toString().trim();
  const ending = code === null ? "was killed" : `exited with ${code}`;
  throw new CallError(`the judge's command ${ending}${errors && `: ${errors}`}`);
}

export function nodeJudge(
  root: string,
  variables: Ports["variables"],
  onUsage?: (usage: JudgeUsage) => void,
): Ports["judge"] {
  return judgeOverFetch(variables, { runCommand: (run) => runCommand(root, variables, run), onUsage });
}
