import assert from "node:assert/strict";
import { test } from "node:test";
import { createGuard } from "./guard.js";

const TOKEN = "a".repeat(16);
const guardOf = (more = {}) => createGuard({ host: "127.0.0.1", token: undefined, hosts: [], origins: [], ...more });

test("anything beyond loopback needs a token", () => {
  for (const host of ["127.0.0.1", "127.8.0.1", "localhost", "::1", "[::1]"]) guardOf({ host });
  guardOf({ origins: ["http://localhost:5173", "http://[::1]:5173"] });
  const exposed = ["0.0.0.0", "0", "::", "192.0.2.1", "127.example.test", "localhost.example.test"];
  for (const more of [...exposed.map((host) => ({ host })), { hosts: ["a.test"] }, { origins: ["https://a.test"] }]) {
    assert.throws(() => guardOf(more), /a token is needed/, JSON.stringify(more));
    guardOf({ ...more, token: TOKEN });
  }
  assert.throws(() => guardOf({ token: "short" }), /16 or more/);
  for (const origin of ["*", "null", "a.test", "https://a.test/page"])
    assert.throws(() => guardOf({ token: TOKEN, origins: [origin] }), /must be an origin/);
});

test("the Host must be the server's own", () => {
  const [local, open] = [guardOf(), guardOf({ host: "0.0.0.0", token: TOKEN, hosts: ["gate.example.test"] })];
  for (const host of ["localhost:1", "LOCALHOST", "127.0.0.1:1", "[::1]:1"]) local.checkPlace({ host });
  for (const host of ["192.0.2.1:1", "gate.example.test:443"]) {
    open.checkPlace({ host });
    assert.throws(() => local.checkPlace({ host }), /Host/);
  }
  for (const host of [undefined, "a.test", "localhost.a.test", "127.0.0.1.a.test", "a.test@localhost", "localhost/a"])
    for (const guard of [local, open]) assert.throws(() => guard.checkPlace({ host }), /Host/, host);
});

test("an Origin must be the server's own or a listed one", () => {
  const guard = guardOf({ origins: ["http://localhost:5173/"] });
  const from = (origin) => guard.checkPlace({ host: "localhost:1", origin });
  assert.deepEqual([from("http://localhost:1"), from("http://localhost:5173")], [undefined, "http://localhost:5173"]);
  for (const origin of ["", "null", "http://localhost:2", "https://a.test"])
    assert.throws(() => from(origin), /Origin/);
});

test("only the whole token is taken", () => {
  const guard = guardOf({ token: TOKEN });
  guard.checkToken({ authorization: `bearer ${TOKEN}` });
  for (const authorization of [undefined, "Bearer ", TOKEN, `Bearer ${TOKEN}a`, `Bearer ${TOKEN.slice(1)}`])
    assert.throws(() => guard.checkToken({ authorization }), /token/);
});
