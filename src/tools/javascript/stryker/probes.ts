// Probes show which functions a run enters. In the copy of the project, each watched function starts with a call that
// scripts/entered.cjs writes down. This file adds those calls to the files that have no mutants, and keeps their lines
// as they are. scripts/instrument.mjs adds them to the others, once their mutants are made.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isComponent } from "../../../analysis/javascript/outline/component.js";
import { offsetsIn, type Span } from "../../../analysis/positions.js";
import { groupBy } from "../../../core/basics/text.js";
import type { WatchedCode } from "../../function-tools.js";
import type { Stage } from "./process-runs.js";
import type { Slot } from "./test-runs.js";

export interface Probe {
  /** Its index among the watched code. */
  index: number;
  /** The call, as an expression. */
  call: string;
  /** It is absent for a probe that tells of a file being loaded. */
  at?: { body: Span; end: number; isExpression: boolean } | undefined;
}

export interface ProbedFile {
  text: string;
  probes: Probe[];
}

/** It does nothing where the function is not defined, as in code that a test sends to a browser. */
const callOf = (index: number): string =>
  `void (globalThis.__replaygate__ || (globalThis.process || 0).__replaygate__ || isNaN)(${index})`;

/** A directive such as "use strict" holds only while it comes first in its block. */
const BLOCK_START = /\{(?:(?:\s|\/\/.*|\/\*(?:[^*]|\*(?!\/))*\*\/)*(["'])use [\w ]+\1;?)*/y;

export function probesByFile(watched: readonly WatchedCode[]): Map<string, ProbedFile> {
  // A component's file ends in markup, so only its functions tell that it was loaded.
  const probed = [...watched.entries()].filter(([, code]) => code.function || !isComponent(code.file));
  const byFile = groupBy(probed, ([, { file }]) => file);
  return new Map(
    [...byFile].map(([file, entries]) => {
      const text = readFileSync(file, "utf8");
      const offsetOf = offsetsIn(text);
      const probes = entries.map(([index, { function: found }]) => ({
        index,
        call: callOf(index),
        at: found && {
          body: { start: offsetOf(found.body.start), end: offsetOf(found.body.end) },
          end: offsetOf(found.range.end),
          isExpression: found.isExpression === true,
        },
      }));
      return [file, { text, probes }];
    }),
  );
}

/** Gives what a probe adds to a text, by offset. */
function additionsOf(text: string, { call, at }: Probe): [offset: number, added: string][] {
  if (!at) return [[text.length, `\n;${call};\n`]];
  const { start, end } = at.body;
  if (at.isExpression)
    return [
      [start, `(${call}, `],
      [end, ")"],
    ];
  BLOCK_START.lastIndex = start;
  return [[start + (BLOCK_START.exec(text)?.[0].length ?? 1), `;${call};`]];
}

export function withProbes({ text, probes }: ProbedFile): string {
  const additions = probes.flatMap((probe) => additionsOf(text, probe)).sort(([a], [b]) => a - b);
  const parts = additions.map(([offset, added], index) => text.slice(additions[index - 1]?.[0] ?? 0, offset) + added);
  return parts.join("") + text.slice(additions.at(-1)?.[0] ?? 0);
}

/** Makes the slots that `open` gives tell which of `count` probes each run called. */
export const watching =
  (open: (stage: Stage) => Slot, count: number) =>
  (stage: Stage): Slot => {
    const { scratch, env } = stage;
    const file = join(scratch, `entered-${env.STRYKER_MUTATOR_WORKER}`);
    const NODE_OPTIONS = `--require ${JSON.stringify(join(scratch, "entered.cjs"))} ${env.NODE_OPTIONS ?? ""}`;
    const variables = { NODE_OPTIONS, REPLAYGATE_ENTERED: file, REPLAYGATE_PROBES: String(count) };
    const slot = open({ ...stage, env: { ...env, ...variables } });
    return {
      close: slot.close,
      async run(request) {
        writeFileSync(file, "");
        const outcome = await slot.run(request);
        return { ...outcome, entered: Array.from(readFileSync(file, "utf8").match(/\d+/g) ?? [], Number) };
      },
    };
  };
