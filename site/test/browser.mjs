// A page in this machine's Chromium. A missing browser is a failure, never a skip.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

function executablePath() {
  const { CHROMIUM, PATH = "" } = process.env;
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = (CHROMIUM ? [CHROMIUM] : onPath).find((file) => existsSync(file));
  if (!found) throw new Error("Chromium was not found. Install it, or set CHROMIUM to the browser's path.");
  return found;
}

function isLocal({ protocol, hostname }) {
  return ["file:", "data:", "blob:"].includes(protocol) || ["127.0.0.1", "localhost", "[::1]"].includes(hostname);
}

// The tests of a file share one browser. It closes once none has a page, since it would keep the process alive.
let shared;
let users = 0;

function release() {
  users--;
  setTimeout(async () => {
    if (users > 0) return;
    const launching = shared;
    shared = undefined;
    await (await launching?.catch(() => undefined))?.close();
  }, 300);
}

/** `problems` collects console errors, page errors, and requests that would leave this machine, which are not sent. */
export async function openPage(t, contextOptions = {}) {
  shared ??= chromium.launch({ executablePath: executablePath(), args: QUIET });
  users++;
  let context;
  t.after(async () => {
    try {
      await context?.close();
    } finally {
      release();
    }
  });
  context = await (await shared).newContext(contextOptions);
  const problems = [];
  context.on("console", (message) => message.type() === "error" && problems.push(`console: ${message.text()}`));
  context.on("weberror", (error) => problems.push(`page: ${error.error().message}`));
  context.on("request", (request) => isLocal(new URL(request.url())) || problems.push(`request: ${request.url()}`));
  await context.route(
    (url) => !isLocal(url),
    (route) => route.abort(),
  );
  return { page: await context.newPage(), problems };
}
