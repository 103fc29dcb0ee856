// The process in which `record` replays an app.
import { serveReplays } from "./project/app-child.js";

// An app that sees a channel may take this for its own process manager, so the channel is kept from it.
const send = (process.send as NonNullable<typeof process.send>).bind(process);
process.send = undefined;
process.on(
  "message",
  serveReplays(JSON.parse(process.argv[2] as string), (message) => send(message)),
);
// An app may have left a timer open.
process.on("disconnect", () => process.exit(0));
