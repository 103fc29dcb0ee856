// What an outage or a careless server must not leave behind.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/project.js";
import { scoreOf, standIn } from "../support/stand-in.js";

const suite = (judge) => ({
  "a.suite.json": {
    name: "a",
    judge: { provider: "openai", ...judge },
    cases: [{ id: "a", output: "Hi", assertions: [{ type: "judge", rubric: "Polite" }] }],
  },
});

test("an earlier outage does not let a quorum forgive a stale sample", async (t) => {
  const judge = await standIn(t, ({ body }) => scoreOf(body.model === "harsh" ? 0 : 5));
  const p = project(t, suite({ panel: ["kind", { model: "harsh" }], quorum: 1 }));
  p.env = judge.env;
  await p.expect(0, "record");
  judge.reply = ({ body }) => scoreOf(body.model === "harsh" ? null : 5);
  await p.expect(3, "record --force");
  await p.expect(1, "run");
  p.edit("a.suite.json", '"harsh"', '"harsh","temperature":0.2');
  assert.equal((await p.report(3)).results[0].cause, "stale");
});

test("a key in the endpoint's query is not stored when a verdict echoes it", async (t) => {
  const key = ["Zq81", "gateway"].join("");
  const judge = await standIn(t, () => JSON.parse(JSON.stringify(scoreOf(5)).replace(/reason\\":\\"/, `$&${key} `)));
  const p = project(t, suite({ model: "m" }));
  await p.expect(0, "record", { OPENAI_BASE_URL: `${judge.env.OPENAI_BASE_URL}?code=${key}` });
  assert.match((await p.report(0)).results[0].reason, /^\[redacted:credential\] /);
});
