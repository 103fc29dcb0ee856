// The layering of src/: a folder imports only from those before it, with no cycles, and the portable folders touch
// neither Node, the clock, nor the environment. tsconfig.portable.json checks the same for Node's globals.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const PORTABLE = ["core", "analysis", "formats", "judges", "assertions", "reports"];
const ORDER = [...PORTABLE, "host", "tools", "suites", "project", "features", "server", "cli", "e2e", "bench"];
// project/engine.ts is the one door to the engine. The layers above it may import only types from the engine's files.
const CLIENTS = ["features", "server", "cli"];
const ENGINE = /^core\/(?:evaluate|perform|play|record|report|run|run-trial|session|trial-results|trial-samples)\.ts$/;
const VALUE_IMPORT = /(?:^(?:import|export) (?!type )[^;=]*? from |\bimport\()"(\.[^"]+)"/gm;
const IMPURE =
  /\bDate\.now\b|\bnew Date\(\)|\bperformance\.|\bMath\.random\b|\bset(?:Timeout|Interval)\(|\bglobalThis\b|(?<![.\w])fetch\(|\blocaleCompare\b|\btoLocale/;

const files = readdirSync("src", { recursive: true })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => file.endsWith(".ts") && !file.endsWith(".test.ts"));
const folderOf = (file) => (file.includes("/") ? file.split("/")[0] : undefined);
const problems = [];
const graph = new Map();

for (const file of files) {
  const text = readFileSync(`src/${file}`, "utf8");
  const folder = folderOf(file);
  const specifiers = [
    ...text.matchAll(/^(?:import|export|\}) (?:.* )?from "([^"]+)";$|await import\("([^"]+)"\)/gm),
  ].map((m) => m[1] ?? m[2]);
  const targets = specifiers
    .filter((name) => name.startsWith("."))
    .map((name) => posix.join(file, "..", name.replace(/\.js$/, ".ts")));
  graph.set(file, targets);
  if (folder !== undefined && !ORDER.includes(folder)) problems.push(`${file}: ${folder}/ has no place in the order`);
  if (PORTABLE.includes(folder) && IMPURE.test(text)) problems.push(`${file} uses ${IMPURE.exec(text)[0]}`);
  for (const [, name] of CLIENTS.includes(folder) ? text.matchAll(VALUE_IMPORT) : []) {
    const target = posix.join(file, "..", name.replace(/\.js$/, ".ts"));
    if (ENGINE.test(target)) problems.push(`${file} imports ${target}. Use project/engine.ts, or import only types`);
  }
  if (folder === "e2e" || folder === "bench") continue;
  for (const name of specifiers.filter((each) => !each.startsWith("."))) {
    if (PORTABLE.includes(folder) || !name.startsWith("node:")) problems.push(`${file} imports ${name}`);
  }
  for (const target of folder === undefined ? [] : targets) {
    if (folderOf(target) === undefined || ORDER.indexOf(folderOf(target)) > ORDER.indexOf(folder))
      problems.push(`${file} imports ${target}`);
  }
}

const MOST_FILES = 25;
for (const folder of new Set(files.map(posix.dirname))) {
  const held = files.filter((file) => posix.dirname(file) === folder).length;
  if (held > MOST_FILES) problems.push(`${folder}/ has ${held} source files. Split it by subject`);
}

const done = new Set();
function visit(file, trail) {
  if (trail.includes(file)) problems.push(`cycle: ${[...trail.slice(trail.indexOf(file)), file].join(" > ")}`);
  else if (!done.has(file)) for (const target of graph.get(file) ?? []) visit(target, [...trail, file]);
  done.add(file);
}
for (const file of files) visit(file, []);

console.log(problems.length === 0 ? `The imports of ${files.length} files keep the rules.` : problems.join("\n"));
process.exitCode = problems.length === 0 ? 0 : 1;
