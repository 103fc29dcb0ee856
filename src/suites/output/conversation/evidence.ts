// Makes the evidence of a conversation from that of its turns. Each turn is an output of its own, with its own input,
// tool calls and usage. This file imports nothing from Node.
import { type Origin, type Output, outputOf } from "../../../assertions/output/output.js";
import { isRecord } from "../../../core/basics/json.js";
import { once } from "../../../core/basics/memo.js";
import { totalBill } from "../../../core/cost/usage.js";
import { isUnevaluable, type Unevaluable } from "../../../core/verdict.js";
import type { App } from "../run-app.js";
import type { Reported } from "../usage.js";

/** What is known about an output, with what it takes to split that of a conversation. */
export interface TurnsSource extends Origin, Pick<Reported, "byModel">, Pick<App, "userTurns"> {
  /** What each turn used. */
  byTurn?: readonly Reported[] | undefined;
}

/**
 * Splits a conversation's output, and what is known about it, by turns. It gives nothing for another case. `audit` may
 * put some other value in place of the list of turns, which then stands for each turn.
 */
export function splitTurns<S extends TurnsSource>(raw: unknown, source: S): [unknown, S][] | undefined {
  const { userTurns, byTurn, activity } = source;
  return userTurns?.map(({ input, expected: own }, at) => {
    const { usage, byModel } = byTurn?.[at] ?? {};
    const output = isRecord(raw) && Array.isArray(raw.turns) ? (raw.turns[at] ?? null) : raw;
    const expected = own === undefined && at === userTurns.length - 1 ? source.expected : own;
    return [
      output,
      { ...source, userTurns: undefined, input, expected, usage, byModel, activity: activity?.turns?.[at] },
    ];
  });
}

/** Its text is the answers alone, one after another. */
export function joinTurns(parsed: readonly (Output | Unevaluable)[], source: Origin): Output | Unevaluable {
  const turns: Output[] = [];
  for (const turn of parsed) {
    if (isUnevaluable(turn)) return { ...turn, message: `turns[${turns.length}]: ${turn.message}` };
    turns.push({ ...turn, earlier: [...turns] });
  }
  const whole = (of: readonly Output[]): Output => ({
    ...outputOf({ turns: of.map(({ value }) => value) }, { ...source, activity: undefined, isLiteral: true }),
    turns,
    answer: () => whole(turns.map((turn) => turn.answer())),
    text: once(() => of.map((turn) => turn.text()).join("\n\n")),
    texts: once(() => turns.flatMap((turn) => turn.texts())),
    written: once(() => turns.flatMap((turn) => turn.written())),
    usage: () => totalBill(turns.map((turn) => turn.usage())),
  });
  return whole(turns);
}
