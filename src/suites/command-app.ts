// An app that is a command. The input goes to standard input and never into the command, where a shell would run it.
import { CallError } from "../core/errors.js";
import type { Ports } from "../core/ports.js";
import { normalizeLineEnds } from "../core/text.js";
import { collector, inputAsText } from "./app-output.js";
import { type AppCall, LARGEST_OUTPUT } from "./output-case.js";

export function commandApp(command: string | string[], root: string, ports: Ports): AppCall["run"] {
  const [program = "", ...args] = typeof command === "string" ? [command] : command;
  return async (input, { signal, id, trial, variant }) => {
    const { runProcess } = await import("../host/process.js");
    const output = collector();
    const overflow = new AbortController();
    let errors = "";
    const { code } = await runProcess({
      name: "the command",
      program,
      args,
      shell: typeof command === "string",
      cwd: root,
      env: {
        ...Object.fromEntries(ports.variables().toReversed()),
        REPLAYGATE_CASE: id,
        REPLAYGATE_TRIAL: String(trial),
        REPLAYGATE_VARIANT: inputAsText(variant),
      },
      input: inputAsText(input),
      signal: AbortSignal.any([signal, overflow.signal]),
      onOutput(bytes, stream) {
        try {
          if (stream === "stdout") output.add(bytes);
          else if (errors.length < LARGEST_OUTPUT) errors += bytes.toString();
        } catch (error) {
          overflow.abort(error);
        }
      },
    });
    if (code === 0) return normalizeLineEnds(output.text()).replace(/\n$/, "");
    // Whole, since a secret that is cut in two before redaction is no longer found.
    throw new CallError(
      `the command ${code === null ? "was killed" : `exited with ${code}`}${errors.trim() && `: ${errors}`}`,
    );
  };
}
