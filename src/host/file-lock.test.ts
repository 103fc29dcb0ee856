import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, rmSync, utimesSync } from "node:fs";
import { hostname } from "node:os";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { project } from "../e2e/support/project.js";
import { whenUnlocked, withLock } from "./file-lock.js";

const { pid: dead } = spawnSync(process.execPath, ["--version"]);

for (const [name, owner, secondsOld, isWaitedFor] of [
  ["whose owner has died", `${dead} ${hostname()}\n`, 0, false],
  ["whose owner runs", `${process.pid} ${hostname()}\n`, 0, true],
  ["of another machine", `${dead} elsewhere\n`, 0, true],
  ["with no owner", "", 0, true],
  ["that is old", "", 11, false],
]) {
  test(`a lock ${name} is ${isWaitedFor ? "waited for" : "taken over"}`, async (t) => {
    const p = project(t, { "a.json.lock": owner }, { linked: false });
    const [file, lock, then] = [p.path("a.json"), p.path("a.json.lock"), Date.now() / 1000 - secondsOld];
    utimesSync(lock, then, then);
    const waiting = whenUnlocked(file).then(() => "free");
    assert.equal(await Promise.race([waiting, setImmediate("waiting")]), isWaitedFor ? "waiting" : "free");
    if (isWaitedFor) rmSync(lock);
    await waiting;
    withLock(file, () => p.write({ "a.json": p.read("a.json.lock") }));
    assert.deepEqual([p.read("a.json"), existsSync(lock)], [`${process.pid} ${hostname()}\n`, false]);
  });
}
