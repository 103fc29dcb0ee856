import assert from "node:assert/strict";
import { test } from "node:test";
import { mlflowStandIn } from "../../e2e/support/mlflow-stand-in.js";
import { standIn } from "../../e2e/support/stand-in.js";
import { mlflowAt } from "./client.js";
import { logToMlflow } from "./mlflow.js";

const log = (server, values, variables = {}) =>
  logToMlflow(mlflowAt(server.url, Object.entries(variables)), "ours", [
    { title: "shop", key: "k1", tags: {}, series: new Map([["spend", values]]) },
  ]);

test("only what the server lacks is sent, and another order gets a new run", async (t) => {
  const server = await mlflowStandIn(t);
  const sent = [];
  for (const values of [[0, 2], [0, 2], [0, 2, 3], [0], [0, 3, 2], [0, 3, 2]]) sent.push(await log(server, values));
  assert.deepEqual(sent, [2, 0, 1, 0, 3, 0]);
  assert.deepEqual(server.logged(), ["spend 0:0,spend 1:2,spend 2:3", "spend 0:0,spend 1:3,spend 2:2"]);
});

test("a long history goes in batches, and an export that broke off goes on", async (t) => {
  const server = await mlflowStandIn(t);
  const values = Array.from({ length: 2100 }, (_, at) => at);
  const { reply } = server;
  server.reply = (request) => (request.body.metrics?.[0].step === 1000 ? { status: 503, body: "" } : reply(request));
  await assert.rejects(log(server, values), /runs\/log-batch gave HTTP 503/);
  server.reply = reply;
  assert.deepEqual([await log(server, values), await log(server, values)], [1100, 0]);
});

test("credentials go in the header", async (t) => {
  const server = await mlflowStandIn(t);
  const headers = [];
  for (const variables of [{}, { TOKEN: "t" }, { TOKEN: "t", USERNAME: "u", PASSWORD: "p" }]) {
    const named = Object.entries(variables).map(([name, value]) => [`MLFLOW_TRACKING_${name}`, value]);
    await log(server, [1], Object.fromEntries(named));
    headers.push(server.requests.at(-1).headers.authorization);
  }
  assert.deepEqual(headers, [undefined, "Bearer t", "Basic dTpw"]);
});

test("a redirect is not followed", async (t) => {
  const other = await standIn(t);
  const server = await standIn(t, () => ({ status: 307, headers: { location: other.url }, body: "" }));
  await assert.rejects(log(server, [1]), /Redirects are not followed/);
  assert.deepEqual(other.requests, []);
});

for (const [reply, problem] of [
  [{ body: "<html>Sign in</html>" }, /gave no JSON object/],
  [{ body: {} }, /reply has no experiment.experiment_id/],
  [{ status: 404, body: "" }, /HTTP 404. Check that the address/],
  [{ body: { experiment: { experiment_id: "1", lifecycle_stage: "deleted" } } }, /"ours" is deleted/],
  [{ body: { experiment: { experiment_id: "1" }, next_page_token: "a" } }, /has no end/],
]) {
  test(`a server that answers ${JSON.stringify(reply)} is a failure`, async (t) => {
    await assert.rejects(log(await standIn(t, () => reply), [1]), { code: "REPLAYGATE_CALL", message: problem });
  });
}

test("a bad address or token is refused without being quoted", async (t) => {
  const { url } = await standIn(t);
  for (const [address, token] of [
    ["hunter2"],
    [url.replace("//", "//u:hunter2@")],
    [`${url}?k=hunter2`],
    [url, "hunter2\nx"],
  ]) {
    assert.throws(
      () => mlflowAt(address, [["MLFLOW_TRACKING_TOKEN", token ?? ""]]),
      ({ code, message }) => code === "REPLAYGATE_INPUT" && !message.includes("hunter2"),
    );
  }
});
