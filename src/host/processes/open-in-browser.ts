import { spawn } from "node:child_process";
import { delimiter } from "node:path";
import { isFile } from "../disk.js";

/** An opener that fails does so at once. A browser that is still running by then has the page. */
const PATIENCE = 1000;

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** By convention `BROWSER` lists commands to try in turn, with `%s` for the page. No shell reads them. */
function commandsFor(page: string): string[][] {
  const listed = (process.env.BROWSER ?? "").split(delimiter).filter((entry) => entry.trim() !== "");
  const commands = listed.map((entry) => (isFile(entry) ? [entry] : entry.trim().split(/\s+/)));
  return (commands.length > 0 ? commands : [OPENERS[process.platform] ?? ["xdg-open"]]).map((words) =>
    words.some((word) => word.includes("%s")) ? words.map((word) => word.split("%s").join(page)) : [...words, page],
  );
}

function starts([program = "", ...words]: readonly string[]): Promise<boolean> {
  return new Promise((resolve) => {
    const child = spawn(program, words, { stdio: "ignore", detached: true });
    const timer = setTimeout(settle, PATIENCE, true);
    function settle(isOpen: boolean): void {
      clearTimeout(timer);
      child.unref();
      resolve(isOpen);
    }
    child.on("error", () => settle(false)).on("exit", (code) => settle(code === 0));
  });
}

/** `page` is an absolute path. Says whether something took it. */
export async function openInBrowser(page: string): Promise<boolean> {
  for (const command of commandsFor(page)) if (await starts(command)) return true;
  return false;
}
