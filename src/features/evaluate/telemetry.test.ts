import assert from "node:assert/strict";
import { test } from "node:test";
import { bareRemote } from "./telemetry.js";

test("a remote loses its credentials", () => {
  for (const [remote, bare] of [
    ["https://host.test/a.git", "https://host.test/a.git"],
    ["https://token@host.test/a.git", "https://host.test/a.git"],
    ["https://me:p@s/s#@host.test/a.git", "https://host.test/a.git"],
    ["https://host.test/a.git?private_token=abc", "https://host.test/a.git"],
    ["git@host.test:org/a.git", "host.test:org/a.git"],
  ])
    assert.equal(bareRemote(remote), bare);
});
