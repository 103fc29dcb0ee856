import assert from "node:assert/strict";
import { test } from "node:test";
import { post } from "./http.js";

const broken = (status) =>
  new Response(new ReadableStream({ pull: (stream) => stream.error(new Error("reset")) }), { status });

for (const [name, status, requests, message] of [
  ["an answer that breaks off was paid for, and is not asked for again", 200, 1, /broke in the middle/],
  ["an error that breaks off is tried again", 503, 4, /cannot reach the judge/],
]) {
  test(name, async (t) => {
    const fetch = t.mock.fn(async () => broken(status));
    function timer(milliseconds, action) {
      if (milliseconds < 60_000) action();
      return () => {};
    }
    const request = {
      url: new URL("http://127.0.0.1/v1"),
      headers: {},
      body: {},
      seconds: 60,
      role: "judge",
      isFinal: () => false,
    };
    await assert.rejects(post({ fetch, timer, now: () => 0, variable: () => undefined }, request), message);
    assert.equal(fetch.mock.callCount(), requests);
  });
}
