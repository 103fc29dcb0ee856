// The hooks between an app and the network. They work on two levels. A request made with `fetch`, `node:http(s)` or
// `node:http2` goes to the surroundings' `answer`, and opens no socket unless it is forwarded. Whatever else reaches
// for the network, such as a database client, a WebSocket or undici's own `fetch`, must get past `allows`.
//
// The files take Node's modules from `process.getBuiltinModule`. An `import` reads every export of a module, and for
// `node:http` that loads undici.
import { hookDatagrams, hookLookups } from "./network/dns-and-udp.js";
import { hookFetch } from "./network/fetch.js";
import { hookHttp } from "./network/http.js";
import { hookHttp2 } from "./network/http2.js";
import { hookServers } from "./network/own-servers.js";
import { hookSockets } from "./network/sockets.js";
import { installOnce } from "./surroundings.js";

export function installNetworkHooks(): void {
  installOnce("network", () => {
    hookFetch();
    hookHttp();
    hookHttp2();
    hookServers();
    hookSockets();
    hookDatagrams();
    hookLookups();
  });
}
