// A command that goes on running while a test answers it or edits its files.
import { execute } from "./project.js";

export function running(t, p, words, nodeFlags = []) {
  const finished = execute(process.execPath, [...nodeFlags, p.bin, ...words], { cwd: p.root, env: p.env });
  const { child } = finished;
  t.after(() => child.kill());
  let unread = "";
  let check = () => {};
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      unread += text;
      check();
    });
  }
  /** Waits for the pattern, and returns the output since the last wait, up to its end. */
  const until = (pattern) =>
    new Promise((resolve, reject) => {
      const fail = () => reject(new Error(`${pattern} did not come after:\n${unread}`));
      const limit = setTimeout(fail, 60_000).unref();
      finished.then(fail);
      check = () => {
        const match = pattern.exec(unread);
        if (!match) return;
        const end = match.index + match[0].length;
        resolve(unread.slice(0, end));
        [unread, check] = [unread.slice(end), () => {}];
        clearTimeout(limit);
      };
      check();
    });
  return { child, finished, until };
}
