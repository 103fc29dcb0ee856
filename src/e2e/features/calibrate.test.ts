import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/project.js";
import { CART_TEST, smallLibrary } from "../support/small-library.js";
import { scoreOf, standIn } from "../support/stand-in.js";

test("calibrate says its cost first, reports on a blind judge, and changes no file", async (t) => {
  const p = project(t, {}, { fixture: "shop" });
  const server = await standIn(t, () => scoreOf(5));
  p.env = server.env;
  const files = () => [p.store(), p.read("test/cart.test.js")];
  const before = files();
  assert.match((await p.expect(0, "calibrate --dry-run")).stdout, /Would make 66 judge calls/);
  await p.expect(2, "calibrate --max-cases 0");
  assert.equal(server.requests.length, 0);

  const { stdout, stderr } = await p.expect(1, "calibrate --max-cases 2 --repeats 0 --min 50 --format json");
  const { score, summary } = JSON.parse(stdout);
  assert.match(stderr, /^Making 30 judge calls/);
  assert.deepEqual([score, summary.damaged.tried, server.requests.length], [0, 16, 30]);
  assert.deepEqual(files(), before);
});

test("calibrate damages the test that the judge reads, also where it is named for no source", async (t) => {
  const server = await standIn(t, () => scoreOf(5));
  const p = smallLibrary(t, { judge: { provider: "openai", model: "m" } }, { "test/paying.test.js": CART_TEST });
  p.remove("test/cart.test.js");
  const { stdout } = await p.expect(1, "calibrate --repeats 0 --min 50 --format json", server.env);
  assert.ok(JSON.parse(stdout).summary.damaged.tried > 0);
  assert.ok(server.requests.every(({ body }) => body.messages[1].content.includes("test/paying.test.js")));
});
