import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, sep } from "node:path";
import { SiteError } from "./site-error.mjs";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
};
const TEXT = "text/plain; charset=utf-8";

async function find(folder, url) {
  try {
    const path = decodeURIComponent(url.split("?")[0]);
    const file = join(folder, path, path.endsWith("/") ? "index.html" : "");
    if (!file.startsWith(join(folder, sep))) return undefined;
    return { type: TYPES[extname(file)] ?? TEXT, body: await readFile(file) };
  } catch {
    return undefined;
  }
}

/** Serves a folder on loopback. Port 0 takes any free one. */
export async function serve(folder, port) {
  const server = createServer(async (request, response) => {
    const found = await find(folder, request.url);
    response.writeHead(found ? 200 : 404, { "content-type": found?.type ?? TEXT, "cache-control": "no-cache" });
    response.end(found?.body ?? "There is no such page.\n");
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    throw new SiteError(`Cannot listen on port ${port} (${error.code}). Choose another: npm run site -- --port N`);
  });
  return { url: `http://127.0.0.1:${server.address().port}/`, server };
}
