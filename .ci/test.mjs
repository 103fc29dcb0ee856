// Runs the tests of one tier, or of several with commas between them. Further arguments keep only the files whose path
// contains one of them.
//   unit  the tests beside the code, which are quick enough to run on every save
//   e2e   src/e2e/, which runs the built command and needs only Node
//   slow  the *.slow.test.ts files, which install and run real tools
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { rootCertificates } from "node:tls";
import { fileURLToPath } from "node:url";
import { compile } from "./compile.mjs";
import { withoutProviders } from "./environment.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const [tiers = "", ...wanted] = process.argv.slice(2);
const tierOf = (file) => (file.endsWith(".slow.test.js") ? "slow" : file.startsWith("e2e") ? "e2e" : "unit");

compile();

// By name: given a folder, Node 22 runs its index.js as one passing test.
const files = readdirSync(".build", { recursive: true })
  .filter((file) => file.endsWith(".test.js") && tiers.split(",").includes(tierOf(file)))
  .filter((file) => wanted.length === 0 || wanted.some((part) => file.includes(part)))
  .map((file) => `.build/${file}`)
  .sort();
if (files.length === 0) throw new Error("no test file was found");

// With extra certificates every Node process takes three times as long to start, and only npm needs them.
const { NODE_EXTRA_CA_CERTS: extra, ...env } = withoutProviders(process.env);
if (extra && existsSync(extra)) {
  env.npm_config_cafile ??= resolve(".build/certificates.pem");
  writeFileSync(".build/certificates.pem", [...rootCertificates, readFileSync(extra, "utf8")].join("\n"));
}
// The slow tests often wait for an install or a time-out.
const concurrency = `--test-concurrency=${tiers === "slow" ? 3 : 2}`;
const reporters = [
  ["spec", "stdout"],
  ["tap", ".build/results.tap"],
].flatMap(([name, to]) => [`--test-reporter=${name}`, `--test-reporter-destination=${to}`]);
const { status } = spawnSync(
  process.execPath,
  ["--enable-source-maps", "--test", concurrency, ...reporters, ...files],
  {
    stdio: "inherit",
    env,
  },
);
const passed = Number(/^# pass (\d+)/m.exec(readFileSync(".build/results.tap", "utf8"))?.[1]);
if (status === 0 && !(passed > 0)) throw new Error("no test ran");
process.exitCode = status ?? 1;
