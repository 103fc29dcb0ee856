import { numberIn } from "../../core/basics/validate.js";
import { variable } from "../../core/redaction/credentials.js";
import { variablesOf } from "../../host/node-ports.js";
import { listen } from "../../server/http/server.js";
import { TOKEN_VARIABLE } from "../../server/settings.js";
import type { Command } from "../command.js";
import { wholeOf } from "../flags/arguments.js";
import { onStop, SERVER_FLAGS, serviceOf } from "../flags/server-flags.js";

const USUAL_PORT = 4747;

export const serve: Command = {
  summary: "Serve evaluations over HTTP, as REST and as MCP",
  topic: "Servers",
  flags: {
    port: { value: "N", help: `the port, or 0 for any that is free (default ${USUAL_PORT})` },
    host: { value: "ADDRESS", help: `where to listen; any but loopback needs ${TOKEN_VARIABLE} (default: 127.0.0.1)` },
    "allow-host": { value: "NAME", repeats: true, help: "a name by which clients reach it, as through a proxy" },
    "allow-origin": { value: "ORIGIN", repeats: true, help: "a site whose pages may call it" },
    ...SERVER_FLAGS,
  },
  examples: [
    ["serve", "on loopback, with the static criteria alone"],
    ["serve --provider openai --model MODEL --allow-code", "with a judge, coverage and mutation"],
  ],

  async execute(path, given, console) {
    const service = serviceOf(path, given, console);
    const access = {
      host: given.get("host")?.[0] ?? "127.0.0.1",
      token: variable(variablesOf(service.settings.root)(), TOKEN_VARIABLE),
      hosts: given.get("allow-host") ?? [],
      origins: given.get("allow-origin") ?? [],
    };
    const server = await listen(service, access, numberIn(0, 65535)(wholeOf(given, "port", 0) ?? USUAL_PORT, "--port"));
    const stopped = new Promise<void>(onStop);
    console.print(`Listening on ${server.url}\n`);
    console.tell(`Docs: ${server.url}/docs   MCP: ${server.url}/mcp`);
    if (service.settings.allowCode) console.tell("Whoever can reach this server can run code as this user.");
    await stopped;
    console.tell("Finishing the open requests. Interrupt again to cancel them.");
    onStop(server.drop);
    await server.drain();
    return 0;
  },
};
