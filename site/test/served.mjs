import { fileURLToPath } from "node:url";
import { serve } from "../build/serve.mjs";

/** The built site's address. It is under a sub-path, where a link from the root would lead nowhere. */
export async function servedSite(t) {
  const { url, server } = await serve(fileURLToPath(new URL("..", import.meta.url)), 0);
  t.after(() => server.close().closeAllConnections());
  return `${url}dist/`;
}
