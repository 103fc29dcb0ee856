// Reads a request from each line of the input, starts a Node for it, and prints what that Node reported.
const { spawnSync } = require("node:child_process");
const { mkdirSync, readdirSync, rmSync } = require("node:fs");
const { join, resolve } = require("node:path");
const { createInterface } = require("node:readline");

const folder = resolve("run");

function commandFor({ seconds, limits }) {
  const node = [
    process.execPath,
    process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission",
    ...[`--allow-fs-read=${__dirname}`, `--allow-fs-read=${folder}`, `--allow-fs-write=${folder}`],
    ...["--no-warnings", `--max-old-space-size=${limits.memory / 2 / 1024 ** 2}`, join(__dirname, "run.cjs")],
  ];
  if (process.platform === "win32") return node;
  const ulimits = ["-c 0", `-d ${limits.memory / 1024}`, `-f ${limits.file / 512}`, `-S -t ${Math.ceil(seconds)}`];
  return ["/bin/sh", "-c", `${ulimits.map((limit) => `ulimit ${limit}; `).join("")}exec "$@"`, "sh", ...node];
}

createInterface({ input: process.stdin }).on("line", (input) => {
  const request = JSON.parse(input);
  const [program, ...args] = commandFor(request);
  mkdirSync(folder);
  const limits = {
    timeout: Math.ceil(request.patience * 1000),
    killSignal: "SIGKILL",
    maxBuffer: request.limits.report,
  };
  const { stdout, signal, error } = spawnSync(program, args, {
    ...limits,
    input,
    cwd: folder,
    stdio: ["pipe", "pipe", "ignore"],
  });
  if (!stdout) throw error;
  try {
    rmSync(folder, { recursive: true });
  } catch {}
  const isLate = signal === "SIGXCPU" || error?.code === "ETIMEDOUT";
  console.log(JSON.stringify({ output: String(stdout), isLate, isSpent: readdirSync(".").length > 1 }));
});
