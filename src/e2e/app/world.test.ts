import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { withGit } from "../support/git-project.js";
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
