// Real SDKs are recorded against a scripted model on loopback, and replayed with no key and no network.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { execute, project } from "../support/project.js";
import { REPO } from "../support/shared-data.js";
import { npm } from "../support/tarball.js";

const skip = spawnSync("unshare", ["-rn", "true"]).status !== 0 && "this system has no network namespaces";

test("real SDKs", async (t) => {
  const p = project(t, {}, { fixture: "sdks", linked: false });
  await npm(p.root, "ci");
  p.link("replaygate", REPO);
  const { COOKIE, KEY, scriptedModel } = await import(pathToFileURL(p.path("model.js")).href);
  const model = await scriptedModel();
  // The SDKs get nothing of this machine's: no variable, and no file of settings in the home folder.
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  const bare = { ...unset, PATH: process.env.PATH, HOME: p.root };

  async function replay(code) {
    const words = ["-rn", process.execPath, p.bin, "run", "--format", "json"];
    const ran = await execute("unshare", words, { cwd: p.root, env: bare });
    assert.equal(ran.code, code, ran.stdout + ran.stderr);
    return JSON.parse(ran.stdout);
  }

  await p.expect(0, "record", { ...bare, ...model.env });
  const store = p.store();
  const cases = Object.entries(store)
    .filter(([path]) => path.startsWith("recordings"))
    .map(([, text]) => JSON.parse(text))
    .map(({ case: id, slots }) => ({ id, ...slots.output.recording.result }));
  const loops = cases.map(({ id }) => id).filter((id) => id.endsWith("loop"));

  await t.test("every case is replayable, with each of its requests, tool calls and tokens", () => {
    assert.deepEqual([cases.length, loops.length, model.paths.length], [62, 21, 83]);
    for (const { id, app, activity, usage } of cases) {
      const [requests, calls] = loops.includes(id) ? [2, [{ name: "get_weather", args: { city: "Oslo" } }]] : [1, []];
      assert.deepEqual(
        [id, app.exchanges?.length, activity.toolCalls, usage.inputTokens],
        [id, requests, calls, 10 * requests],
      );
    }
  });

  await t.test("no prompt, key, cookie or address is stored", () => {
    // These two results list the conversation so far.
    const files = Object.entries(store).filter(([path]) => !/results.(?:langgraph|gemini)-loop/.test(path));
    assert.doesNotMatch(JSON.stringify(files), new RegExp(`terse|weather in|${KEY}|${COOKIE}|127\\.0\\.0\\.1`));
  });

  await t.test(
    "with no request watched, each result gives its answer, calls and tokens, and no cut stream passes",
    async () => {
      const ran = await execute(process.execPath, ["check-results.js"], {
        cwd: p.root,
        env: { ...bare, ...model.env },
      });
      assert.equal(ran.code, 0, ran.stderr);
      const { whole, cut } = JSON.parse(ran.stdout);
      assert.deepEqual([Object.keys(whole).length, Object.keys(cut).length], [25, 14]);
      for (const [way, [answer, calls, tokens, text]] of Object.entries(whole)) {
        const isLoop = way.endsWith("loop");
        assert.deepEqual([way, answer, calls], [way, "pass", isLoop ? "pass 1 tool call" : "pass 0 tool calls"]);
        // A stream for a user interface has no counts, and Gemini's loop has only those of its last reply.
        const hasCounts = way !== "vercel-ui-loop" && way !== "gemini-loop";
        assert.match(`${way} ${tokens}`, hasCounts ? new RegExp(`pass ${isLoop ? 30 : 15} tokens`) : /unevaluable/);
        if (/^(?:gemini|vercel|langchain)/.test(way)) assert.deepEqual([way, text], [way, "pass"]);
      }
      for (const [way, [verdict]] of Object.entries(cut))
        assert.match(`${way} ${verdict}`, /unevaluable the stream (?:broke off|ended with an error)/);
    },
  );

  await t.test("they replay in a network namespace, where an edited tool makes its loops stale", { skip }, async () => {
    const { results, notes } = await replay(0);
    assert.deepEqual([results.length, notes], [cases.length, []]);
    p.edit("apps/weather.js", "celsius: 4", "celsius: 5");
    const open = (await replay(3)).results.filter(({ status }) => status !== "pass");
    assert.deepEqual(open.map((result) => result.case).sort(), loops.filter((id) => !id.includes("tool-error")).sort());
    for (const { message } of open) assert.match(message, /^recording is stale \(.*request 2/);
  });
});
