import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, get, request } from "node:http";
import { connect } from "node:http2";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type TestContext, test } from "node:test";
import { startLoopback } from "./loopback.js";

async function started(t: TestContext) {
  const model = createServer(({ url, headers }, outgoing) => outgoing.end(`${url} ${headers.host} ${headers.signed}`));
  await once(model.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(model.address() as AddressInfo).port}`;
  const strays: string[] = [];
  const server = await startLoopback({
    answer: (_request, forward) => forward(),
    locate: (name, path) => (name === "MODEL" ? new URL(`http://${host}/v1${path}`) : undefined),
    sign: ({ headers }) => ({ ...headers, signed: "again" }),
    onStray: (address) => strays.push(address),
  });
  t.after(() => Promise.all([server.close(), model.close()]));
  return { ...server, host, strays, url: `${server.baseUrl("MODEL")}/chat?a=1`, passed: `/v1/chat?a=1 ${host} again` };
}

const tunnel = (origin: string, path: string) => once(request(origin, { method: "CONNECT", path }).end(), "connect");

const WAYS: Record<string, (origin: string, url: string) => Promise<string>> = {
  "HTTP/1": async (_origin, url) => (await fetch(url)).text(),
  "HTTP/2": (origin, url) =>
    text(
      connect(origin)
        .on("error", () => {})
        .request({ ":path": url.slice(origin.length) }),
    ),
  "the server as a proxy": async (origin, path) => text((await once(get(origin, { path }), "response"))[0]),
  async "a tunnel to the server"(origin, url) {
    const [, socket] = await tunnel(origin, new URL(origin).host);
    return text((await once(get(url, { createConnection: () => socket }), "response"))[0]);
  },
};

for (const [way, ask] of Object.entries(WAYS)) {
  test(`a request over ${way} goes where it would have gone`, async (t) => {
    const { origin, url, passed, strays } = await started(t);
    assert.deepEqual([await ask(origin, url), strays], [passed, []]);
  });
}

test("a request without the random word, or for another address, is refused", async (t) => {
  const { origin, baseUrl, host, strays } = await started(t);
  const [unknown, unplaced] = await Promise.all([fetch(`${origin}/guess/MODEL/chat`), fetch(baseUrl("OTHER"))]);
  const [proxied] = await once(get(origin, { path: `http://${host}/v1/chat` }), "response");
  const [tunnelled, socket] = await tunnel(origin, host);
  socket.destroy();
  assert.deepEqual([unknown.status, unplaced.status, proxied.statusCode, tunnelled.statusCode], [400, 400, 400, 403]);
  assert.deepEqual(strays, [host, host]);
});
