import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { describe, test } from "node:test";
import { withGit } from "../support/git-project.js";
import { standIn } from "../support/stand-in.js";
import { appProject } from "./app-project.js";

describe("what a replayed app sees of the world", { concurrency: 2 }, () => {
  test("a prompt with the author's local date replays in another time zone and locale", async (t) => {
    const p = await appProject(t, 'export const answer = (q) => ask("Now: " + new Date().toLocaleString(), q);', {
      cases: ["one"],
    });
    await p.record(0, "", { TZ: "Asia/Tokyo", LC_ALL: "de_DE.UTF-8" });
    const { timeZone, locale } = p.stored().pins;
    assert.deepEqual([timeZone, locale], ["Asia/Tokyo", "de-DE"]);
    assert.deepEqual(await p.messages(0, "", { TZ: "UTC", LC_ALL: "C" }), []);
  });

  for (const [form, listen, call] of [
    ["a number", "PORT", "(await fetch(url)).text()"],
    ["options", '{ port: String(PORT), host: "127.0.0.1" }', "text(await new Promise((got) => get(url, got)))"],
  ]) {
    test(`a server whose fixed port is given as ${form} is rehearsed while the live one holds that port`, async (t) => {
      const probe = createServer().listen(0, "127.0.0.1");
      await once(probe, "listening");
      const { port } = probe.address();
      await once(probe.close(), "close");
      const app = `import { createServer, get } from "node:http";
        import { text } from "node:stream/consumers";
        const PORT = ${port};
        createServer(async (request, response) => response.end(await ask(request.url))).listen(${listen});
        export async function answer(q) {
          const url = "http://127.0.0.1:" + PORT + "/" + q;
          return ${call};
        }`;
      const p = await appProject(t, app, { keys: 'replay: "app",' });
      assert.equal((await p.record()).paid, 2);
      assert.deepEqual(await p.messages(0), []);
      p.edit("app.js", "response.end(await ask(request.url))", "response.end((await ask(request.url)).slice(4))");
      await p.expect(1, "run");
    });
  }

  for (const [path, code] of [
    ["/v1/traces/ingest", 0],
    ["/v1/other", 3],
  ]) {
    test(`record exits ${code} where a queue that an import started posts to ${path}, as a case does`, async (t) => {
      const service = await standIn(t, () => ({ body: {} }));
      const app = `const post = (path) => fetch(new URL(path, "${service.env.OPENAI_BASE_URL}"), { method: "POST", body: "{}" }).catch(() => {});
        let flush;
        const flushed = new Promise((resolve) => { flush = resolve; }).then(() => post("${path}"));
        export async function answer(q) {
          flush();
          await Promise.all([flushed, post("/v1/traces/ingest")]);
          return ask(q);
        }`;
      const p = await appProject(t, app, { keys: 'replay: "app",', cases: ["one"] });
      const { printed } = await p.record(code);
      if (code !== 0) return assert.match(printed, /opened a socket to 127\.0\.0\.1:\d+ outside any case/);
      const uploads = service.requests.length;
      assert.deepEqual(await p.messages(0), []);
      assert.deepEqual([uploads, service.requests.length], [2, 2]);
    });
  }

  test("a trace holds under --base and in a shard, and --prune removes one that is replaced", async (t) => {
    const app = 'import { prompt } from "./prompt.js";\nexport const answer = (q) => ask(prompt, q);';
    const files = { "prompt.js": 'export const prompt = "Be brief.";' };
    const p = withGit(await appProject(t, app, { keys: 'replay: "outputs",', files }));
    const lists = () => Object.keys(p.store()).filter((path) => path.includes("traces"));
    await p.record();
    await p.expect(0, "run --update-baseline");
    p.commit();
    const before = lists();
    assert.equal(before.length, 1);
    assert.deepEqual(await p.messages(0, "--base HEAD"), []);

    p.edit("prompt.js", "brief", "kind");
    assert.deepEqual(await p.messages(3, "--base HEAD"), ["recording is stale (prompt.js changed)"]);
    for (const shard of ["1/2", "2/2"]) await p.record(0, `--stale --prune --shard ${shard}`);
    assert.equal(lists().length, 1);
    assert.notDeepEqual(lists(), before);
    assert.deepEqual(await p.messages(0), []);
  });
});
