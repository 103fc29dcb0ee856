// Chooses how `record` lets a person pick cases and watch them. The list and the table need a terminal.
import { InputError } from "../../core/basics/errors.js";
import type { Plan } from "../../core/plan.js";
import { withKeys } from "../../host/keyboard.js";
import { withCleanup } from "../../host/processes/cleanup.js";
import type { TerminalHooks } from "../../project/record.js";
import { painter } from "../../reports/terminal.js";
import type { Console, Given } from "../command.js";
import { withLiveTable } from "./live-table.js";
import type { Pace } from "./pace.js";
import { pickFrom, QUIT } from "./pick.js";
import { canDraw, screenOf } from "./screen.js";

function pickOn(console: Console, plans: readonly Plan[]): Promise<Plan[]> {
  const paint = painter(console.hasColour("stderr"));
  let draw = (): void => {};
  const redraw = (): void => draw();
  function close(): void {
    process.stderr.off("resize", redraw);
    process.stdin.setRawMode(false);
    console.panel([]);
  }
  process.stderr.on("resize", redraw);
  return withCleanup(close, () =>
    withKeys(QUIT, (key) =>
      pickFrom(plans, {
        key,
        show(frame) {
          draw = () => console.panel(frame(screenOf(paint)));
          draw();
        },
      }),
    ),
  );
}

/** `on` is the command that goes on after an interruption. */
export function terminalHooks(given: Given, console: Console, pace: Pace, on: string): TerminalHooks {
  const picks = given.has("pick");
  if (picks && given.has("prune"))
    throw new InputError("--prune would take what was not picked for unused. Give --pick or --prune.");
  if (picks && !(canDraw() && process.stdin.isTTY))
    throw new InputError("--pick needs a terminal. Choose with --suite, --case and --variant instead.");
  // Some CI services give a terminal, and keep every frame in their log.
  const isLive = canDraw() && !process.env.CI && !given.has("dry-run");
  return {
    pick: picks ? (plans) => pickOn(console, plans) : undefined,
    watch(plans, play) {
      pace.expect(plans);
      if (isLive) return withLiveTable(console, plans, pace, on, play);
      return play({ onCase: ({ suite }) => pace.onCaseEnded(suite) });
    },
  };
}
