// Kills, a full disk, a read-only folder and two writers: nothing is lost, and the next run finishes the job.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { execute, project, suiteSource } from "../support/project.js";
import { seeded } from "../support/random.js";

const KILLS = Number(process.env.KILLS ?? 12);

/** Each `VERSION` makes every recording stale, and changes every entry of the baseline. */
const SUITE = suiteSource(`["a", "b", "c"].map((name) => ({
  name,
  variants: ["x", "y"],
  dependsOn: ["a.suite.mjs"],
  run: ({ version }) => \`answer \${version}\\n\`.repeat(200),
  assertions: [r.contains("answer")],
  cases: [1, 2, 3, 4, 5, 6].map((id) => ({ id, input: { version: process.env.VERSION } })),
}))`);

const made = (t) => project(t, { "a.suite.mjs": SUITE });
const jsonIn = (p) => Object.fromEntries(Object.entries(p.store()).filter(([file]) => file.endsWith(".json")));

async function storeOf(p, VERSION) {
  await p.expect(0, "record", { VERSION });
  await p.expect(0, "run --update-baseline", { VERSION });
  return jsonIn(p);
}

/** Each recording and each baseline is that of one of the stores, and none is gone. */
function checkWhole(now, ...stores) {
  assert.deepEqual(Object.keys(now), Object.keys(stores[0]));
  const partsOf = (text) =>
    text.includes('"slots"') ? Object.values(JSON.parse(text).slots).map((slot) => JSON.stringify(slot)) : [text];
  for (const [file, text] of Object.entries(now)) {
    assert.equal(partsOf(text).length, partsOf(stores[0][file]).length, file);
    for (const [at, part] of partsOf(text).entries())
      assert.ok(
        stores.some((store) => partsOf(store[file])[at] === part),
        file,
      );
  }
}

const restore = (p, store) =>
  p.write(Object.fromEntries(Object.entries(store).map(([file, text]) => [`.m2aitestkit/${file}`, text])));

/** Resolves once the command has begun to write, so that no kill is spent on its start. */
async function whenWriting(p, folder, running) {
  let isOver = false;
  running.then(() => (isOver = true));
  const isBusy = () => readdirSync(p.path(`.m2aitestkit/${folder}`)).some((name) => name.endsWith(".lock"));
  while (!isOver && !isBusy()) await new Promise(setImmediate);
}

test(`${KILLS} kills of record and of --update-baseline lose nothing`, async (t) => {
  const p = made(t);
  const [before, after] = [await storeOf(p, "1"), await storeOf(p, "2")];
  const recorded = {
    ...after,
    ...Object.fromEntries(Object.entries(before).filter(([file]) => /^baselines/.test(file))),
  };
  const random = seeded(5);
  let kills = 0;
  for (let tries = 0; kills < KILLS; tries++) {
    assert.ok(tries < KILLS * 20, "the commands end before they can be killed");
    const [command, start, folder, span] =
      kills % 2 === 0 ? ["record", before, "recordings/a", 80] : ["run --update-baseline", recorded, "baselines", 8];
    restore(p, start);
    const running = p.cli(command, { VERSION: "2" });
    await whenWriting(p, folder, running);
    const delay = random.below(span);
    if (delay > 0) await setTimeout(delay);
    running.child.kill("SIGKILL");
    if ((await running).signal !== "SIGKILL") continue;
    checkWhole(jsonIn(p), before, after);
    // Only the first rounds wait until a lock counts as abandoned.
    const locks = ++kills > 1 ? Object.keys(p.store()).filter((file) => file.endsWith(".lock")) : [];
    for (const lock of locks) utimesSync(p.path(`.m2aitestkit/${lock}`), 0, 0);
    await p.expect(0, command, { VERSION: "2" });
    assert.deepEqual(jsonIn(p), command === "record" ? recorded : after);
    for (const file of Object.keys(p.store())) if (!file.endsWith(".json")) p.remove(`.m2aitestkit/${file}`);
  }
});

test("two records at once, on the same files, keep each other's recordings", async (t) => {
  const whole = await storeOf(made(t), "1");
  const p = made(t);
  await Promise.all(["x", "y"].map((variant) => p.expect(0, `record --variant ${variant}`, { VERSION: "1" })));
  await Promise.all(
    ["x", "y"].map((variant) => p.expect(0, `run --update-baseline --variant ${variant}`, { VERSION: "1" })),
  );
  assert.deepEqual(p.store(), whole);
});

const hasMounts = spawnSync("unshare", ["-rm", "true"]).status === 0;

for (const [fault, setUp, message] of [
  ["a full disk", "cat /dev/zero > .m2aitestkit/filler 2>/dev/null", /the disk is full/],
  ["a read-only folder", "mount -o remount,ro .m2aitestkit", /read-only/],
]) {
  test(`${fault} is exit 2, and changes nothing`, { skip: !hasMounts && "needs user namespaces" }, async (t) => {
    const p = made(t);
    const before = await storeOf(p, "1");
    for (const command of ["record", "run --update-baseline"]) {
      const start = jsonIn(p);
      // The store is moved onto a small disk of its own, and back.
      const script = `mv .m2aitestkit kept; mkdir .m2aitestkit; mount -t tmpfs -o size=1m none .m2aitestkit || exit 9
        cp -r kept/. .m2aitestkit; rm -r kept; ${setUp}; "$0" "$1" ${command}; code=$?
        cp -r .m2aitestkit kept; umount .m2aitestkit; rmdir .m2aitestkit; rm -f kept/filler; mv kept .m2aitestkit; exit $code`;
      const words = ["-rm", "sh", "-c", script, process.execPath, p.bin];
      const { code, stderr } = await execute("unshare", words, { cwd: p.root, env: { VERSION: "2" } });
      assert.equal(code, 2, stderr);
      assert.match(stderr, message);
      assert.deepEqual(p.store(), start);
      await p.expect(0, command, { VERSION: "2" });
      assert.notDeepEqual(jsonIn(p), start);
    }
    assert.deepEqual(Object.keys(p.store()), Object.keys(before));
  });
}

const BACKTRACKS = `{ id: "x", output: "${"a".repeat(64)}b" }`;

for (const [keys, culprit] of [
  ["assertions: [r.matches(/^(a+)+$/)]", "matches(^(a+)+$)"],
  ['assertions: [r.custom("spins", () => { for (;;); })]', "spins"],
  ["assertions: [r.isJson()], parse() { for (;;); }", "parse()"],
]) {
  test(`${culprit}, which never returns, is exit 2`, async (t) => {
    const p = project(t, { "a.suite.mjs": suiteSource(`{ name: "a", timeout: 1, ${keys}, cases: [${BACKTRACKS}] }`) });
    const { stderr } = await p.expect(2, "run");
    assert.ok(stderr.startsWith(`replaygate: ${culprit} of case "x" kept the processor busy for 5 s.`), stderr);
    assert.equal(stderr.trim().split("\n").length, 1);
  });
}

test("a function that only waits is not taken for one that hangs", async (t) => {
  const waits = 'r.custom("waits", () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 7000) !== "")';
  const suite = `{ name: "a", timeout: 1, assertions: [${waits}], cases: [{ id: "x", output: "" }] }`;
  assert.equal((await project(t, { "a.suite.mjs": suiteSource(suite) }).report(0)).summary.pass, 1);
});
