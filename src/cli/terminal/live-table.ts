// Keeps the table of a `record` up to date on a terminal.
import { setImmediate } from "node:timers/promises";
import { lane } from "../../core/basics/concurrency.js";
import { count } from "../../core/basics/text.js";
import type { Plan } from "../../core/plan.js";
import type { CallEvent, Observer } from "../../core/session.js";
import { withInterruption } from "../../host/processes/interruption.js";
import { painter } from "../../reports/terminal.js";
import type { Console } from "../command.js";
import type { Pace } from "./pace.js";
import { createBoard } from "./record-board.js";
import { boardLines, variantLines } from "./record-table.js";
import { screenOf } from "./screen.js";
import { hasPricesIn, spentLines } from "./spending.js";

const FRAME = 100;
/** A tool works for minutes between two calls, and its count and the time left go on changing. */
const SLOW_FRAME = 1000;

/** Leaves the variants' lines behind. After an interruption it also says what was spent, and how to go `on`. */
export function withLiveTable<T>(
  console: Console,
  plans: readonly Plan[],
  pace: Pace,
  on: string,
  play: (observer: Observer) => Promise<T>,
): Promise<T> {
  const board = createBoard(plans);
  const paint = painter(console.hasColour("stderr"));
  const events: CallEvent[] = [];
  const inTurn = lane(1);
  let state: "idle" | "drawn" | "closed" = "idle";
  let drawnAt = 0;
  let isComplete = false;
  let timer: NodeJS.Timeout | undefined;
  const ticker = setInterval(refresh, SLOW_FRAME).unref();

  function draw(): void {
    clearTimeout(timer);
    timer = undefined;
    drawnAt = Date.now();
    if (state === "drawn") console.panel(boardLines(board, screenOf(paint), pace.lines()));
  }

  /** Not by the timer alone, which an app that blocks would hold up. */
  function refresh(): void {
    if (Date.now() - drawnAt >= FRAME) draw();
    else timer ??= setTimeout(draw, FRAME).unref();
  }

  function close(): void {
    const wasDrawn = state === "drawn";
    state = "closed";
    clearInterval(ticker);
    process.stderr.off("resize", draw);
    if (!wasDrawn) return;
    console.panel([]);
    const table = variantLines(board, { ...screenOf(paint), rows: Number.POSITIVE_INFINITY });
    for (const line of [...table, "", ...(isComplete ? [] : interruption())]) console.tell(line);
  }

  function interruption(): string[] {
    const cutOff = board.running();
    return [
      "Interrupted. Finished calls are kept.",
      ...spentLines(events, hasPricesIn(plans)),
      ...(cutOff > 0 ? [`Cut off, and not counted: ${count(cutOff, "call")}.`] : []),
      "--stale redoes no recording that is still fresh, as after --force or in a suite with no dependsOn.",
      `Next: ${on}`,
    ];
  }

  process.stderr.on("resize", draw);
  return withInterruption(close, async () => {
    const result = await play({
      onCall(event) {
        if (event.step === "started" && state === "idle") [state, drawnAt] = ["drawn", 0];
        events.push(event);
        board.onCall(event);
        refresh();
      },
      onCase(run) {
        board.onCase(run);
        pace.onCaseEnded(run.suite);
        refresh();
      },
      // A signal is heard between two turns of the event loop, and an app that blocks never lets it turn.
      pause: () => inTurn(() => setImmediate().then(() => setImmediate())),
    });
    isComplete = true;
    return result;
  });
}
