// Times `run` on a test suite of many pairs, which are copies of the shop fixture's three with an edit each.
// Stryker and coverage run on one copy, and their reports are imported for all. Usage: npm run bench replay-pairs [PAIRS]
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { withScratchFolder } from "../host/processes/cleanup.js";
import { toolEnvironment } from "../host/processes/process.js";
import { USUAL_STRYKER } from "../tools/javascript/stryker/version.js";
import { cachedPackages } from "../tools/tool-cache.js";

const REPO = fileURLToPath(new URL("../..", import.meta.url));
const NAMES = ["cart", "money", "shipping"];
const total = Number(process.argv[2] ?? 1000);
const folders = Array.from({ length: Math.ceil(total / NAMES.length) }, (_, index) => `shop${index}`);
const packages = ["core", "tap-runner"].map((name) => `@stryker-mutator/${name}@${USUAL_STRYKER}`);
const cache = await cachedPackages(packages, { install: true, notify: console.error });

function measure(root: string): void {
  const read = (path: string): string => readFileSync(join(root, path), "utf8");
  function write(path: string, content: string | object): void {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  function node(...args: string[]): number {
    const start = performance.now();
    const { NODE_EXTRA_CA_CERTS: _slowToLoad, ...env } = toolEnvironment();
    execFileSync(process.execPath, args, { cwd: root, env, stdio: "ignore" });
    return (performance.now() - start) / 1000;
  }
  const gate = (...args: string[]): number => node(join(REPO, "dist/bin.js"), ...args);
  const [sources, tests] = [NAMES.map((name) => `src/${name}.js`), NAMES.map((name) => `test/${name}.test.js`)];
  const copy = (folder: string): void => {
    // No two files are the same, so that no cache by content flatters the figure.
    for (const path of [...sources, ...tests])
      write(join(folder, path), `${readFileSync(join(REPO, "fixtures/shop", path), "utf8")}export let ${folder};\n`);
  };

  write("package.json", { type: "module" });
  copy("shop0");
  const first = (paths: string[]): string[] => paths.map((path) => `shop0/${path}`);
  const stryker = { testRunner: "tap", plugins: ["@stryker-mutator/tap-runner"], reporters: ["json"] };
  write("bare.json", { ...stryker, mutate: first(sources), tap: { testFiles: first(tests) } });
  node(join(cache, "node_modules/@stryker-mutator/core/bin/stryker.js"), "run", "bare.json");
  node(..."--test --experimental-test-coverage --test-reporter=lcov --test-reporter-destination=lcov.info".split(" "));
  const [mutants, lcov] = [JSON.parse(read("reports/mutation/mutation.json")), read("lcov.info")];

  for (const folder of folders) copy(folder);
  const pairs = folders.flatMap((folder) =>
    sources.map((source, at) => [`${folder}/${source}`, `${folder}/${tests[at]}`]),
  );
  const files = pairs.map(([path = ""]) => [path, { ...mutants.files[path.replace(/\d+/, "0")], source: read(path) }]);
  write("mutation.json", { schemaVersion: "2", files: Object.fromEntries(files) });
  write("lcov.info", folders.map((folder) => lcov.replaceAll("shop0/", `${folder}/`)).join(""));
  write("unit.suite.json", {
    ...{ name: "unit", pairs: Object.fromEntries(pairs.slice(0, total)), runner: { command: "true {tests}" } },
    ...{ mutation: { report: "mutation.json" }, coverage: { report: "lcov.info" } },
  });
  gate("record");
  gate("run", "--update-baseline");
  const seconds = Array.from({ length: 5 }, () => gate("run")).sort((a, b) => a - b)[2] as number;
  const lines = pairs.slice(0, total).flat().map(read).join("").split("\n").length;
  console.log(`Node ${process.version}: ${total} pairs with ${lines} lines replay in ${seconds.toPrecision(3)} s`);
}

await withScratchFolder(async (root) => measure(root));
