import assert from "node:assert/strict";
import { test } from "node:test";
import { nodePorts } from "../../../host/node-ports.js";
import { commandApp } from "../../output/command-app.js";
import { runServed } from "./served-run.js";

const ASK = `fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", headers: { authorization: "Bearer sk-or-1" } })
  .then(({ status }) => console.log(status))`;

for (const [isLive, asked, problem] of [
  [true, 0, /key does not look like the provider's, and OPENAI_BASE_URL is not set/],
  [undefined, 1, /^undefined$/],
]) {
  test(`a gateway's key is ${isLive ? "stopped when recording" : "answered on replay"}`, async () => {
    const ports = nodePorts(process.cwd());
    const requests = [];
    // It never calls `forward`, so nothing leaves this machine.
    const answer = async (request) => requests.push(request) && { status: 200, headers: {}, body: new Uint8Array() };
    const app = { id: "a", input: "", run: commandApp([process.execPath, "-e", ASK], process.cwd(), ports) };
    const served = await runServed(app, { ports, timeout: 60 }, { env: {}, answer, proxy: () => ({}), isLive });
    assert.match(String(served.problem), problem);
    assert.equal(requests.length, asked);
  });
}
