import assert from "node:assert/strict";
import { once } from "node:events";
import { Agent, createServer, get, type IncomingMessage, request, type ServerResponse } from "node:http";
import * as http2 from "node:http2";
import * as https from "node:https";
import { type AddressInfo, createConnection, type Server, type Socket } from "node:net";
import { text } from "node:stream/consumers";
import { describe, type TestContext, test } from "node:test";
import { brotliCompressSync, deflateSync, gunzipSync, gzipSync } from "node:zlib";
import type { Answerer, HttpReply, HttpRequest } from "../../../formats/model-apis/http.js";
import { installNetworkHooks } from "../network.js";
import { current, type Surroundings, within } from "../surroundings.js";
import { bytesOf } from "./messages.js";

installNetworkHooks();

interface Sent {
  headers?: Record<string, string>;
  body?: string | Buffer;
  signal?: AbortSignal;
}
interface Got {
  status: number | undefined;
  header(name: string): unknown;
  body: AsyncIterable<Uint8Array>;
}
type Handler = (incoming: IncomingMessage, outgoing: ServerResponse) => unknown;

const byFetch = (response: Response): Got => ({
  status: response.status,
  header: (name) => response.headers.get(name) ?? undefined,
  body: response.body as AsyncIterable<Uint8Array>,
});

function overSession(session: http2.ClientHttp2Session, url: string, { headers, body = "", signal }: Sent) {
  const { pathname, search } = new URL(url);
  const stream = session.request({ ":method": "POST", ":path": pathname + search, ...headers }, { signal });
  return new Promise<Got>((resolve, reject) => {
    stream.on("error", reject).end(body);
    stream.on("response", (head) => resolve({ status: head[":status"], header: (name) => head[name], body: stream }));
  });
}

const CLIENTS: Record<string, (url: string, sent?: Sent) => Promise<Got>> = {
  fetch: (url, sent) => fetch(url, { method: "POST", body: "", ...sent }).then(byFetch),
  "fetch of a Request": (url, sent) => fetch(new Request(url, { method: "POST", ...sent })).then(byFetch),
  http: (url, { body, ...options } = {}) =>
    new Promise((resolve, reject) => {
      const respond = (got: IncomingMessage) =>
        resolve({ status: got.statusCode, header: (name) => got.headers[name], body: got });
      request(url, { method: "POST", ...options }, respond)
        .on("error", reject)
        .end(body);
    }),
  http2: (url, sent = {}) => {
    const session = http2.connect(url).on("error", () => {});
    return overSession(session, url, sent).finally(() => session.close());
  },
};

async function listen(t: TestContext, server: Server): Promise<string> {
  const sockets: Socket[] = [];
  await once(server.on("connection", (socket) => sockets.push(socket)).listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const unreached: Handler = () => assert.fail("The request reached the server.");
const reply = (body: string): HttpReply => ({ status: 200, headers: {}, body: Buffer.from(body) });
const closed = (answer: Answerer): Surroundings => ({ answer, allows: () => false });
/** Forwards as a recorder does, which gives the app a reply of its own making. */
const copy: Answerer = async (_request, forward) => ({ ...(await forward()) });

function promised<T = void>() {
  let resolve = (_value: T) => {};
  return { promise: new Promise<T>((given) => (resolve = given)), resolve };
}

for (const [name, send] of Object.entries(CLIENTS)) {
  const start = (t: TestContext, handler: Handler) =>
    listen(t, name === "http2" ? http2.createServer(handler as never) : createServer(handler));

  describe(name, () => {
    test("the answerer gets the decoded request outside the case, and the app gets its reply", async (t) => {
      const url = `${await start(t, unreached)}/v1/chat?a=1`;
      let seen: [HttpRequest, Surroundings] | undefined;
      const answer: Answerer = async (asked) => {
        seen = [asked, current()];
        return { status: 418, headers: { "content-type": "text/tea" }, body: Buffer.from("brewed") };
      };
      const sent = { headers: { "X-Key": "k", "content-encoding": "gzip" }, body: gzipSync("héllo") };
      const got = await within(closed(answer), () => send(url, sent));
      assert.deepEqual([got.status, got.header("content-type"), await text(got.body)], [418, "text/tea", "brewed"]);
      const [{ method, url: asked, headers, body }, surroundings] = seen ?? assert.fail();
      assert.deepEqual([method, asked.href, Buffer.from(body).toString()], ["POST", url, "héllo"]);
      assert.deepEqual([headers["x-key"], headers["content-encoding"], surroundings], ["k", undefined, {}]);
    });

    test("cases that run at once each get their own answers", async (t) => {
      const url = await start(t, unreached);
      const run = (id: string) =>
        within(
          closed(async () => reply(id)),
          async () => text((await send(url)).body),
        );
      assert.deepEqual(await Promise.all(["a", "b", "c"].map(run)), ["a", "b", "c"]);
    });

    test("outside any surroundings the server answers", async (t) => {
      const url = await start(t, (_incoming, outgoing) => outgoing.end("real"));
      assert.equal(await text((await send(url)).body), "real");
    });

    for (const [coding, compress] of Object.entries({ gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync })) {
      test(`a forwarded request is no socket of the app, and a reply in ${coding} is decoded`, async (t) => {
        const url = await start(t, async (incoming, outgoing) => {
          const body = compress(`${incoming.url} ${incoming.headers["x-key"]} ${await text(incoming)}`);
          outgoing.writeHead(201, { "content-encoding": coding, "content-length": body.length }).end(body);
        });
        const got = await within(closed(copy), () => send(`${url}/a?b`, { headers: { "x-key": "k" }, body: "c" }));
        assert.deepEqual([got.status, await text(got.body)], [201, "/a?b k c"]);
        assert.deepEqual([got.header("content-encoding"), got.header("content-length")], [undefined, undefined]);
      });
    }

    test("a reply that is only passed on keeps its encoding", async (t) => {
      const url = await start(t, (_in, out) => out.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("z")));
      const got = await within(
        closed((_request, forward) => forward()),
        () => send(url),
      );
      const bytes = await bytesOf(got.body);
      const body = name.startsWith("fetch") ? bytes : gunzipSync(bytes);
      assert.deepEqual([got.header("content-encoding"), body.toString()], ["gzip", "z"]);
    });

    test("a stream passes chunk by chunk, and the server hears when the app hangs up", async (t) => {
      const { promise: hungUp, resolve } = promised();
      const url = await start(t, (_incoming, outgoing) => outgoing.on("close", resolve).write("first"));
      const got = await within(closed(copy), () => send(url));
      for await (const chunk of got.body) {
        assert.equal(Buffer.from(chunk).toString(), "first");
        break;
      }
      await hungUp;
    });

    test("an endless stream is read on demand", async (t) => {
      const { promise: count, resolve } = promised<number>();
      async function* endless() {
        let chunks = 0;
        try {
          for (; ; chunks++) yield Buffer.alloc(2 ** 16);
        } finally {
          resolve(chunks);
        }
      }
      const url = await start(t, unreached);
      const got = await within(
        closed(async () => ({ ...reply(""), body: endless() })),
        () => send(url),
      );
      for (let turn = 0; turn < 50; turn++) await new Promise(setImmediate);
      for await (const _chunk of got.body) break;
      assert.ok((await count) < 10);
    });

    test("an abort before the reply reaches the app and the server", async (t) => {
      const { promise: hungUp, resolve } = promised();
      const controller = new AbortController();
      const url = await start(t, (_incoming, outgoing) => outgoing.on("close", resolve) && controller.abort());
      const sent = within(closed(copy), () => send(url, { signal: controller.signal }));
      await assert.rejects(sent, { name: "AbortError" });
      await hungUp;
    });

    test("an abort during the body reaches the app and the server", async (t) => {
      const { promise: hungUp, resolve } = promised();
      const controller = new AbortController();
      const url = await start(t, (_incoming, outgoing) => outgoing.on("close", resolve).write("first"));
      const read = text((await within(closed(copy), () => send(url, { signal: controller.signal }))).body);
      controller.abort();
      await assert.rejects(read);
      await hungUp;
    });

    test("the answerer's signal ends a forwarded stream", async (t) => {
      const controller = new AbortController();
      const url = await start(t, (_incoming, outgoing) => outgoing.write("first"));
      const answer: Answerer = async (_request, forward) => ({ ...(await forward(controller.signal)) });
      const read = text((await within(closed(answer), () => send(url))).body);
      controller.abort();
      await assert.rejects(read);
    });

    test("the app gets the error of a connection that breaks", async (t) => {
      const url = await listen(
        t,
        createServer().on("connection", (socket) => socket.resetAndDestroy()),
      );
      const codeOf = (error: { code?: string; cause?: object }): unknown =>
        error.cause ? codeOf(error.cause) : error.code;
      const code = await within(closed(copy), () => send(url)).catch(codeOf);
      assert.match(String(code), /^(?:ECONNRESET|EPIPE|UND_ERR_SOCKET)$/);
    });

    test("an answerer that throws, before or during the body, gives the app an error", async (t) => {
      const url = await start(t, unreached);
      const cause = new Error("broken");
      const early = within(
        closed(() => Promise.reject(cause)),
        () => send(url),
      );
      await assert.rejects(early, (error: Error) => (error.cause ?? error) === cause);
      async function* breaking() {
        yield Buffer.from("half");
        throw cause;
      }
      const answer = async () => ({ ...reply(""), body: breaking() });
      await assert.rejects(within(closed(answer), async () => text((await send(url)).body)));
    });

    test("a server that the app starts is a part of the app, and its handlers run in the case that called", async (t) => {
      const model = await start(t, unreached);
      const handler: Handler = (incoming, outgoing) =>
        incoming.resume().on("end", async () => outgoing.end(await text((await send(model)).body)));
      const url = await within(
        closed(async () => reply("starter")),
        () => start(t, handler),
      );
      const run = (id: string) =>
        within(
          closed(async () => reply(id)),
          async () => text((await send(url)).body),
        );
      assert.deepEqual([...(await Promise.all(["a", "b"].map(run))), await run("c")], ["a", "b", "c"]);
    });
  });
}

test("fetch follows a redirect, and the response says where it ended", async (t) => {
  const server = createServer(async (incoming, outgoing) => {
    if (incoming.url === "/old") outgoing.writeHead(307, { location: "/new" }).end();
    else outgoing.writeHead(200, { "set-cookie": ["a=1", "b=2"] }).end(await text(incoming));
  });
  const url = await listen(t, server);
  const sent = new Request(`${url}/old`, { method: "PUT", body: "kept" });
  const response = (await within(closed(copy), () => fetch(sent))).clone();
  assert.deepEqual([response.url, response.redirected, await response.text()], [`${url}/new`, true, "kept"]);
  assert.deepEqual(response.headers.getSetCookie(), ["a=1", "b=2"]);
});

test("fetch forwards a form with the boundary that its header names", async (t) => {
  const server = createServer(async (incoming, outgoing) => {
    outgoing.writeHead(200, { "content-type": incoming.headers["content-type"] }).end(await bytesOf(incoming));
  });
  const url = await listen(t, server);
  const body = new FormData();
  body.set("file", "words");
  const response = await within(closed(copy), () => fetch(url, { method: "POST", body }));
  assert.equal((await response.formData()).get("file"), "words");
});

test("fetch forwards through the app's dispatcher, and leaves a data URL alone", async (t) => {
  const url = await listen(t, createServer(unreached));
  const cause = new Error("dispatched");
  const dispatcher = { dispatch: () => assert.fail(cause) } as never;
  for (const init of [{ dispatcher }, { dispatcher, method: "POST", body: "" }])
    await assert.rejects(
      within(closed(copy), () => fetch(url, init)),
      { cause },
    );
  assert.equal(await (await within(closed(assert.fail as never), () => fetch("data:,here"))).text(), "here");
});

test("a request goes through the app's agent only when it is forwarded", async (t) => {
  const proxy = new URL(
    await listen(
      t,
      createServer((incoming, outgoing) => outgoing.end(incoming.headers.host)),
    ),
  );
  const url = new URL(await listen(t, createServer(unreached)));
  const connect = t.mock.fn(() => createConnection(Number(proxy.port), proxy.hostname));
  const agent = Object.assign(new Agent(), { createConnection: connect });
  const ask = (answer: Answerer, options: object) =>
    within(closed(answer), async () => text((await once(get(url, options), "response"))[0]));
  assert.deepEqual([await ask(async () => reply("stored"), { agent }), connect.mock.callCount()], ["stored", 0]);
  assert.deepEqual([await ask(copy, { agent }), await ask(copy, { createConnection: connect })], [url.host, url.host]);
});

test("an https request is forwarded with its TLS options", async (t) => {
  const psk = Buffer.alloc(16, 1);
  const tls = { ciphers: "PSK+HIGH", maxVersion: "TLSv1.2" } as const;
  const server = https.createServer({ ...tls, pskCallback: () => psk }, (_incoming, outgoing) => outgoing.end("safe"));
  const url = (await listen(t, server)).replace("http", "https");
  const options = { ...tls, pskCallback: () => ({ psk, identity: "app" }), checkServerIdentity: () => undefined };
  let asked = "";
  const answer: Answerer = (each, forward) => {
    asked = each.url.origin;
    return copy(each, forward);
  };
  const [got] = await within(closed(answer), () => once(https.get(url, options), "response"));
  assert.deepEqual([asked, await text(got)], [url, "safe"]);
});

test("a request's callbacks run in its case, and its time limit holds", async (t) => {
  const url = await listen(
    t,
    createServer(() => {}),
  );
  const answering = closed(async () => reply("x"));
  const atEnd = new Promise((resolve) => {
    within(answering, () => get(url, (got) => got.resume().on("end", () => resolve(current()))));
  });
  assert.equal(await atEnd, answering);
  const waiting = within(closed(copy), () => get(url, { timeout: 1 }));
  await once(waiting, "timeout");
  assert.equal((await once(waiting.destroy(), "error"))[0].code, "ECONNRESET");
});

for (const [where, opener] of Object.entries({ "in a case": closed(async () => reply("opener")), "before any": {} })) {
  test(`an HTTP/2 session that was opened ${where} serves each request by its own surroundings`, async (t) => {
    const url = await listen(
      t,
      http2.createServer((_incoming, outgoing) => outgoing.end("real")),
    );
    const session = within(opener, () => http2.connect(url));
    const ask = (surroundings: Surroundings, sent = {}) =>
      within(surroundings, async () => text((await overSession(session, url, sent)).body));
    const cases = [closed(async () => reply("a")), closed(async () => reply("b")), closed(copy), {}];
    assert.deepEqual(await Promise.all(cases.map((each) => ask(each))), ["a", "b", "real", "real"]);
    await assert.rejects(ask(closed(copy), { headers: { "content-type": "application/grpc" } }), /ECONNREFUSED/);
    session.destroy();
  });
}
