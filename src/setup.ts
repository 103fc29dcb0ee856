// `replaygate/setup`, which a test runner loads before the app. An SDK's client keeps the `fetch` and the key that it
// finds when it is made, which is often while the app is imported.
import { hash } from "node:crypto";
import { installNetworkHooks } from "./host/app/network.js";
import { installWorldHooks } from "./host/app/world.js";
import { dotenvOf } from "./host/dotenv.js";
import { fileStorage } from "./host/file-storage.js";
import { locate } from "./host/project-root.js";
import { readVariables } from "./suites/app/variables.js";

const { root } = locate(".");
installWorldHooks(root);
installNetworkHooks();

const dotenv = Object.fromEntries(dotenvOf(root));
if (/^(?:1|true)$/i.test(process.env.REPLAYGATE_RECORD ?? dotenv.REPLAYGATE_RECORD ?? "")) {
  for (const [name, value] of Object.entries(dotenv)) process.env[name] ??= value;
} else {
  const { placeholders } = readVariables({ storage: fileStorage(root), sha256: (text) => hash("sha256", text) });
  // A placeholder must not shut out a value in `.env`, which other tests may load and need.
  for (const [name, value] of Object.entries(placeholders)) process.env[name] ||= dotenv[name] || value;
}
