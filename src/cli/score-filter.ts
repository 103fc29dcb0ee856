// A line in, a line out, in order.

import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { parseJson } from "../core/basics/json.js";
import type { ExitCode } from "../core/gate/exit-code.js";
import { exitCodeOf } from "../core/gate/exit-code.js";
import type { ScoreResult, Scorer } from "../features/score/scorer.js";
import { withoutByteOrderMark } from "../formats/decode.js";

const NOT_JSON: ScoreResult = {
  error: 'the line is not JSON. Write it like { "task": "clamp", "tests": "..." }',
  cause: "bad-input",
};

/** A result is printed as soon as those before it are, and never waits for more input. */
export async function filterScores(input: Readable, scorer: Scorer, print: (line: string) => void): Promise<ExitCode> {
  const causes = new Set<string>();
  const printing: Promise<void>[] = [];
  let line = 0;
  for await (const text of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
    const row = parseJson(withoutByteOrderMark(text));
    const place = { line: ++line };
    printing.push(
      Promise.all([row ? scorer.score(row.value) : NOT_JSON, printing.at(-1)]).then(([result]) => {
        if (result.error !== undefined) causes.add(result.cause);
        print(`${JSON.stringify({ ...place, ...result })}\n`);
      }),
    );
    if (printing.length > 4 * scorer.width) await printing.shift();
  }
  await printing.at(-1);
  return causes.has("bad-input") ? 2 : exitCodeOf({ isUndecided: causes.size > 0 });
}
