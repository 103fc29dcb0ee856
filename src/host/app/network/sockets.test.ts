import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { lookup, Resolver } from "node:dns";
import * as dns from "node:dns/promises";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { get } from "node:http";
import { type AddressInfo, connect, createServer, Socket } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { type TestContext, test } from "node:test";
import * as tls from "node:tls";
import { promisify } from "node:util";
import { installNetworkHooks } from "../network.js";
import { type Effect, within } from "../surroundings.js";

installNetworkHooks();

const HOST = "127.0.0.1";

/** Runs the action in a case that allows every socket or none, and gives the addresses that it asked for. */
async function asked(isAllowed: boolean, action: () => unknown): Promise<string[]> {
  const addresses = new Set<string>();
  const allows = ({ sort, what }: Effect) => addresses.add(`${sort} ${what}`) && isAllowed;
  await within({ allows, answer: () => assert.fail("This is no request.") }, action);
  return [...addresses];
}

/** Starts a server that sends back what it gets, and keeps it. */
async function echo(t: TestContext, path?: string) {
  const heard: string[] = [];
  const server = createServer((socket) => socket.on("data", (data) => heard.push(`${data}`)).pipe(socket));
  await once(server.listen(path === undefined ? { port: 0, host: HOST } : { path }), "listening");
  t.after(() => server.close());
  return { heard, port: (server.address() as AddressInfo).port };
}

const refused = (emitter: NodeJS.EventEmitter) => assert.rejects(once(emitter, "never"), { code: "ECONNREFUSED" });

const OPENERS: Record<string, (port: number) => NodeJS.EventEmitter> = {
  "net.connect": (port) => connect(port, HOST).end("secret"),
  "socket.connect": (port) => new Socket().connect(port, HOST),
  "tls.connect": (port) => tls.connect({ port, host: HOST }).end("secret"),
  "a WebSocket": (port) => get({ port, host: HOST, headers: { connection: "upgrade", upgrade: "websocket" } }),
  "a tunnel": (port) => get({ port, host: HOST, method: "CONNECT", path: `${HOST}:${port}` }),
};

for (const [name, open] of Object.entries(OPENERS)) {
  test(`${name} fails as a refused connection does`, async (t) => {
    const { port, heard } = await echo(t);
    assert.deepEqual(await asked(false, () => refused(open(port))), [`socket ${HOST}:${port}`]);
    assert.deepEqual(heard, []);
  });
}

test("a socket that is allowed works, and the lookup of its host is no second effect", async (t) => {
  const { port } = await echo(t);
  // The system reads this short form of the loopback address without asking a name server.
  const talk = async () => assert.equal(await text(connect(port, "127.1").end("hello")), "hello");
  assert.deepEqual(await asked(true, talk), [`socket 127.1:${port}`]);
});

for (const method of ["write", "end"] as const) {
  test(`${method} on a socket that was opened before the case is refused`, async (t) => {
    const { port, heard } = await echo(t);
    const pooled = connect(port, HOST);
    await once(pooled, "connect");
    const use = () => {
      pooled[method]("SELECT 1");
      return refused(pooled);
    };
    assert.deepEqual([await asked(false, use), heard], [[`socket ${HOST}:${port}`], []]);
  });
}

test("a Unix socket counts, and tsx's pipe does not", { skip: process.platform === "win32" }, async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "sockets-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [database, loader] = [join(folder, "db.sock"), join(folder, "tsx-0", "12.pipe")];
  mkdirSync(dirname(loader));
  await Promise.all([echo(t, database), echo(t, loader)]);
  const use = async () => {
    await refused(connect(database));
    await refused(get({ socketPath: database }));
    assert.equal(await text(connect(loader).end("file")), "file");
  };
  assert.deepEqual(await asked(false, use), [`socket ${database}`]);
});

test("a pipe to a child process and a standard stream do not count", async () => {
  const child = spawn(process.execPath, ["-e", "process.stdin.pipe(process.stdout)"]);
  const use = async () => {
    process.stderr.write("");
    child.stdin.end("piped");
    assert.equal(await text(child.stdout), "piped");
  };
  assert.deepEqual(await asked(false, use), []);
});

test("datagrams and questions to a name server are refused", async (t) => {
  const [server, client] = [createSocket("udp4"), createSocket("udp4")];
  t.after(() => [server.close(), client.close()]);
  await once(server.on("message", () => assert.fail("A datagram arrived.")).bind(0, HOST), "listening");
  const { port } = server.address();
  const [resolver, promising] = [new Resolver(), new dns.Resolver()];
  for (const each of [resolver, promising]) each.setServers([`${HOST}:${port}`]);
  const use = async () => {
    client.send("count", 0, 5, port, HOST);
    await refused(client);
    client.connect(port, HOST);
    await refused(client);
    const queries = [
      () => promisify(lookup)("127.1"),
      () => dns.lookup("127.0.1"),
      () => promisify(resolver.resolve4.bind(resolver))("a.test"),
      () => promising.resolveSrv("b.test"),
    ];
    for (const query of queries) await assert.rejects(query, { code: "ENOTFOUND" });
    assert.deepEqual(await promisify(lookup)(HOST), { address: HOST, family: 4 });
  };
  const names = [`${HOST}:${port}`, "127.1", "127.0.1", "a.test", "b.test"];
  assert.deepEqual(
    await asked(false, use),
    names.map((name) => `socket ${name}`),
  );
});

test("installing loads neither undici, TLS nor HTTP/2, and HTTP/2 is hooked when the app imports it", async (t) => {
  const { port } = await echo(t);
  const script = `
    const { installNetworkHooks } = await import("${new URL("../network.js", import.meta.url)}");
    const { within } = await import("${new URL("../surroundings.js", import.meta.url)}");
    installNetworkHooks();
    const early = process.moduleLoadList.filter((name) => /^NativeModule (.*undici|tls|http2)$/.test(name));
    const { connect } = await import("node:http2");
    const answer = async () => ({ status: 200, headers: {}, body: Buffer.from("hooked") });
    const stream = within({ answer, allows: () => false }, () => connect("http://${HOST}:${port}").request());
    stream.on("data", (data) => console.log(JSON.stringify([early, String(data)])));`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
  assert.deepEqual(JSON.parse(printed), [[], "hooked"]);
});
