// A conversation is one case, in which the app is run once for each of the user's turns. Its output is `{ turns }`, a
// list of what the app returned each time, so it is recorded, redacted and replayed like any other output. The user's
// words are no part of it. This file imports nothing from Node.
import { outputOf } from "../../../assertions/output/output.js";
import { toldIn } from "../../../assertions/output/told.js";
import type { Json } from "../../../core/basics/json.js";
import { isUnevaluable } from "../../../core/verdict.js";
import { copyOutput, parseOutput } from "../parse-output.js";
import { type App, type Message, type RunHooks, type RunScope, runApp } from "../run-app.js";

/** An output that `parse` refuses goes into the history as it is, so that the conversation is still recorded. */
export async function answerIn(raw: Json, { id, parse }: App, scope: RunScope): Promise<string> {
  const parsed = await parseOutput(copyOutput(raw), { id, parse }, scope);
  return toldIn(isUnevaluable(parsed) ? outputOf(raw) : parsed);
}

/**
 * It is new each time, so that an app which keeps its sessions never continues that of an earlier run. It need not be
 * secret, and older versions of jest give a test no `crypto`.
 */
function newSession(): string {
  const digits = Array.from({ length: 30 }, () => Math.floor(Math.random() * 16).toString(16)).join("");
  return digits.replace(/(.{8})(.{4})(.{3})(.{3})/, "$1-$2-4$3-a$4-");
}

/** Gives the same app, which also calls `hook` as each turn of a conversation starts. */
export const withTurnHook = <A extends App>(app: A, hook: () => void): A => ({
  ...app,
  onTurn() {
    app.onTurn?.();
    hook();
  },
});

/** Runs the app on a case's input, or on each of its turns. It gives the raw output, or throws what the app threw. */
export async function runCase(app: App, scope: RunScope, hooks: RunHooks): Promise<Json> {
  const session = newSession();
  if (!app.userTurns) return runApp(app, scope, hooks, { history: [], outputs: [], session });
  const history: Message[] = [];
  const turns: Json[] = [];
  for (const { input } of app.userTurns) {
    app.onTurn?.();
    // The app may add to what it is given, and a turn's latency must not be taken for that of the next.
    const earlier = { history: history.map((each) => ({ ...each })), outputs: turns.map(copyOutput), session };
    const reports: RunHooks["reports"] = [];
    const running = runApp({ ...app, input }, scope, { ...hooks, reports }, earlier);
    const output = await running.finally(() => hooks.reports?.push(...reports));
    turns.push(output);
    if (turns.length < app.userTurns.length)
      history.push(
        { role: "user", content: input },
        { role: "assistant", content: await answerIn(output, app, scope) },
      );
  }
  return { turns };
}
