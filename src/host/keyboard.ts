import { setTimeout as pause } from "node:timers/promises";

/** Long enough for the terminal to hand over what was typed ahead. */
const TYPED_AHEAD = 50;

/**
 * Gives `action` the keys of the terminal, one for each question. Ctrl-C, Ctrl-D and the end of the input read as
 * `quit`. A key that comes before its question is dropped, and pasted text and escape sequences come whole, so that
 * neither can answer for something unseen.
 */
export async function withKeys<T>(quit: string, action: (key: () => Promise<string>) => Promise<T>): Promise<T> {
  const { stdin } = process;
  let answer: ((key: string) => void) | undefined;
  let hasEnded = false;
  function end(): void {
    hasEnded = true;
    answer?.(quit);
  }
  function take(text: string): void {
    if (text.includes("\u0003") || text.includes("\u0004")) end();
    else answer?.(text);
  }
  stdin.setRawMode(true).setEncoding("utf8").on("data", take).on("end", end).on("error", end);
  try {
    await pause(TYPED_AHEAD);
    return await action(() =>
      hasEnded
        ? Promise.resolve(quit)
        : new Promise((resolve) => {
            answer = resolve;
          }),
    );
  } finally {
    stdin.setRawMode(false).off("data", take).pause();
  }
}
