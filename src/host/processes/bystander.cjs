// Kills its parent at the second Ctrl-C, which the terminal sends to both. It is a process because threads get no
// signals, and it ends with its input.
const parent = process.ppid;
const say = (text) => process.stderr.write(`\r\x1b[K\x1b[C\x1b[J\r${text}\n`);
process.stdin.on("end", process.exit).resume();
process.once("SIGINT", () => {
  setTimeout(say, 1000, "A suite's code is busy. Press Ctrl-C again to kill it. Finished calls are kept.");
  process.once("SIGINT", () => {
    say("Killed.");
    process.kill(parent, "SIGKILL");
    process.exit();
  });
});
