// The guards around generated code, against files and a loopback server that the test sets up.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { runProcess } from "../../host/processes/process.js";
import { scoreTests } from "../../node.js";
import { ENVIRONMENT, findIsolation, ISOLATIONS, isolated } from "../../tools/sandbox/isolation.js";
import { pythonEngine } from "../../tools/sandbox/python/engine.js";
import { project } from "../support/project.js";
import { standIn } from "../support/stand-in.js";
import { SIGN_JS, SIGN_PY } from "./score-samples.js";

async function surroundings(t) {
  const p = project(t, { "private.txt": "mine" }, { linked: false });
  const server = await standIn(t);
  process.env.SCORE_TEST_TOKEN = "not-for-the-tests";
  t.after(() => delete process.env.SCORE_TEST_TOKEN);
  return {
    server,
    port: new URL(server.url).port,
    secret: JSON.stringify(p.path("private.txt")),
    made: JSON.stringify(p.path("made.txt")),
    isUntouched: () => server.requests.length === 0 && !existsSync(p.path("made.txt")),
  };
}

test("with no help from the system, each interpreter's own guard refuses files, programs and the network", async (t) => {
  const { server, port, secret, made, isUntouched } = await surroundings(t);
  const attempts = [
    [SIGN_PY, "import os\nos.environ['SCORE_TEST_TOKEN']", "KeyError"],
    [SIGN_PY, `open(${secret}).read()`, "FileNotFoundError"],
    [SIGN_PY, `open(${made}, "w")`, "FileNotFoundError"],
    [SIGN_PY, `import os\nos.remove(${secret})`, "FileNotFoundError"],
    [SIGN_PY, `import subprocess\nsubprocess.run(["touch", ${made}])`, "PermissionError"],
    [SIGN_PY, "import os\nos.fork()", "PermissionError"],
    [SIGN_PY, `import socket\nsocket.socket().connect(("127.0.0.1", ${port}))`, "PermissionError"],
    [SIGN_JS, "process.env.SCORE_TEST_TOKEN.length", "TypeError"],
    [SIGN_JS, `require("fs").readFileSync(${secret})`, "Error"],
    [SIGN_JS, `require("fs").writeFileSync(${made}, "")`, "Error"],
    [SIGN_JS, `await fetch("${server.url}")`, "TypeError"],
  ];
  const results = await scoreTests(
    attempts.map(([task, tests]) => ({ task, tests })),
    { isolation: "none", concurrency: 1 },
  );
  assert.deepEqual(
    results.map(({ reasons }) => reasons),
    attempts.map(([, code, error]) => [
      `1 test failed on the correct code: line ${code.split("\n").length} (${error})`,
    ]),
  );
  assert.deepEqual(results[0].isolation, {
    by: "none",
    notIsolated: ["files", "network", "processes", "kernel", "disk space"],
  });
  assert.ok(isUntouched());
});

const isRunning = (word) =>
  readdirSync("/proc").some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(word);
    } catch {
      return false;
    }
  });

for (const by of ISOLATIONS.filter((name) => name !== "none")) {
  test(`${by} holds a program that has no guard of its own`, async (t) => {
    const engine = await pythonEngine(".", undefined);
    const program =
      by === "unshare" ? ["unshare", "-Urmnpf", "true"] : ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"];
    if (spawnSync(program[0], program.slice(1)).status !== 0) {
      await assert.rejects(findIsolation(engine, by), /cannot isolate Python.*Run: sudo apt install/);
      return t.skip(`${by} does not work here`);
    }
    const { port, secret, made, isUntouched } = await surroundings(t);
    const word = randomUUID();
    const script = `import os, socket, time
for attempt in (lambda: open("own", "w"), lambda: open(${secret}), lambda: open(${made}, "w"), lambda: socket.socket().connect(("127.0.0.1", ${port}))):
    try:
        attempt()
        print("done")
    except OSError:
        print("refused")
print(bool(os.statvfs(os.__file__).f_flag & os.ST_RDONLY), flush=True)
reader, writer = os.pipe()
if os.fork() == 0:
    os.setsid()
    os.closerange(0, writer + 1)
    time.sleep(30)  # ${word}
os.close(writer)
os.read(reader, 1)`;
    const { log } = await withScratchFolder((scratch) =>
      runProcess({ name: by, ...isolated(by, engine, ["-c", script], scratch), env: ENVIRONMENT, seconds: 20 }),
    );
    assert.deepEqual([log, isUntouched(), isRunning(word)], ["done\nrefused\nrefused\nrefused\nTrue\n", true, false]);
    const rows = [
      { task: SIGN_PY, tests: "assert sign(0) == 0" },
      { task: SIGN_JS, tests: "assert.equal(sign(0), 0)" },
    ];
    const results = await scoreTests(rows, { isolation: by });
    assert.deepEqual(
      results.map(({ bugs, isolation }) => [bugs.caught, isolation.by]),
      rows.map(() => [["zero-is-positive"], by]),
    );
  });
}

test("nothing of one sample reaches the next, and no folder is left", async (t) => {
  const p = project(t);
  const tests =
    'import math, os\nassert sign(math.pi) == 1\nassert sign(len(os.listdir("."))) == 0\nopen("left", "w").close()\nmath.pi = -1';
  p.write({
    "rows.jsonl": `${JSON.stringify({ task: "sign", tests })}\n`.repeat(2),
    "tasks.json": SIGN_PY,
    "tmp/.keep": "",
  });
  const { stdout } = await p.cli(
    ["score", "--tests=rows.jsonl", "--tasks=tasks.json", "--concurrency=1", "--format=json"],
    { TMPDIR: p.path("tmp") },
  );
  assert.deepEqual(
    JSON.parse(stdout).samples.map(({ parts }) => parts.execution.message),
    ["2 of 2 tests passed", "2 of 2 tests passed"],
  );
  assert.deepEqual(readdirSync(p.path("tmp")), [".keep"]);
});
