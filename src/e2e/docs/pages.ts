// The manual's fenced blocks, and the means to run them.
import assert from "node:assert/strict";
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { readJsonc } from "../../formats/jsonc.js";
import * as library from "../../index.node.js";
import { recordProject, runProject } from "../../node.js";
import { execute } from "../support/project.js";
import { REPO } from "../support/shared-data.js";

export const read = (file) => readFileSync(join(REPO, file), "utf8");

export const PAGES = [
  "README.md",
  ...readdirSync(join(REPO, "docs"), { recursive: true })
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];

export const FENCED = /^(`{3,})(\w*)\n(.*?)^\1$/gms;

export const blocksOf = (page) =>
  Array.from(read(page).matchAll(FENCED), ([, , language, text]) => ({ language, text }));

export const pathOf = (name) => (name === "README" ? "README.md" : `docs/${name}.md`);

/** The one block of a page that holds `mark`. */
export function block(name, mark) {
  const found = blocksOf(pathOf(name)).filter(({ text }) => text.includes(mark));
  assert.equal(found.length, 1, `the number of blocks of ${pathOf(name)} that hold ${JSON.stringify(mark)}`);
  return found[0].text;
}

/**
 * Blocks that `check(t, ...texts)` executes, or holds against what the product prints. Each is named by some of its
 * text, or by `[page, text]` where it is on another page.
 */
export const runs = (page, marks, check) => ({
  places: marks.map((mark) => (Array.isArray(mark) ? mark : [page, mark])),
  check,
});

/** Blocks that cannot run here, and that `check` only loads or parses. */
export const loads = (page, marks, reason, check) => ({ ...runs(page, marks, check), reason });

export const slow = (example) => ({ ...example, isSlow: true });

export function register(test, examples) {
  for (const { places, reason, check } of examples) {
    const marks = places.map(([, mark]) => mark.trim()).join(" | ");
    test(`${places[0][0]}: ${marks}${reason ? ` (not run: ${reason})` : ""}`, (t) =>
      check(t, ...places.map(([page, mark]) => block(page, mark))));
  }
}

/** Throws where `from` is absent, so that an address of the manual is never called by accident. */
export function swap(text, from, to) {
  assert.ok(text.includes(from), `${JSON.stringify(from)} is not in:\n${text}`);
  return text.replaceAll(from, () => to);
}

/** A block that gives some keys of a JSON suite. */
export const keysIn = (text) => readJsonc(`{${text}}`);

/** Where a block leaves out its imports. */
export const IMPORTS = `import { ${Object.keys(library).join(", ")} } from "replaygate";\n`;

export function program(file, body, interpreter = "/bin/sh") {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `#!${interpreter}\n${body}\n`);
  chmodSync(file, 0o755);
}

/** Commands that need a registry, a service or another product. They do nothing, and any other use of them fails. */
const PASSED_OVER = {
  npm: "install|ci", // package.slow.test.ts installs the tarball
  gh: "pr",
  dotnet: "add|tool",
  "llama-server": "-m",
  claude: "mcp",
  copilot: "--version",
};

/** The environment of a shell in which `replaygate` and `npx replaygate` are the built command. */
export function shellEnvironment(p) {
  const folder = p.path("../programs");
  if (!p.env.PATH?.startsWith(folder)) {
    program(join(folder, "replaygate"), `exec '${process.execPath}' '${p.bin}' "$@"`);
    program(join(folder, "npx"), '[ "$1 $2" = "--no --" ] && shift 2\n[ "$1" = replaygate ] && exec "$@"');
    for (const [name, uses] of Object.entries(PASSED_OVER))
      program(join(folder, name), `case "$1" in ${uses}) ;; *) exit 127 ;; esac`);
    p.env = { ...p.env, PATH: folder + delimiter + process.env.PATH };
  }
  return p.env;
}

export const linesOf = (text) =>
  text
    .replaceAll("\\\n", " ")
    .split("\n")
    .filter((line) => /^\s*[^\s#]/.test(line));

/** Runs each line in a shell. It must end with `code`, or with the one in its `# exit N`. */
export async function shell(p, text, code = 0) {
  const results = [];
  for (const line of linesOf(text)) {
    const result = await execute("sh", ["-c", line], { cwd: p.root, env: shellEnvironment(p) });
    assert.equal(
      result.code,
      Number(/# exit (\d)/.exec(line)?.[1] ?? code),
      `${line}\n${result.stdout}${result.stderr}`,
    );
    results.push(result);
  }
  return results;
}

/** Runs a block as a module, and gives the value that `expression` then has. */
export async function valueAfter(p, code, expression, env = {}) {
  p.write({ "example.mjs": `${code}\nconsole.log(JSON.stringify(${expression}));` });
  const result = await execute(process.execPath, ["example.mjs"], { cwd: p.root, env: { ...p.env, ...env } });
  assert.equal(result.code, 0, result.stderr);
  return JSON.parse(result.stdout);
}

/** `record` and then `run`, in this process. */
export async function gated(p, options = {}) {
  const recorded = await recordProject(p.root);
  assert.equal(recorded.exitCode, 0, JSON.stringify(recorded));
  return runProject(p.root, options);
}

export const verdictsOf = ({ results }) =>
  results.map(({ assertion, status, cause }) => `${assertion} ${cause ?? status}`);

/** Each line of the sample is in the output, in order. `...` stands for anything, and with `figures` so does a number. */
export function assertShows(output, sample, { figures = false } = {}) {
  const plain = (text) => (figures ? text.replace(/\d+(?:\.\d+)?|[▁-█]+/g, "0") : text).replace(/ +/g, " ");
  const shown = plain(output);
  let from = 0;
  for (const part of sample.split(/\n|\.\.\./).map((each) => plain(each).trim())) {
    from = shown.indexOf(part, from);
    assert.ok(from >= 0, `${JSON.stringify(part)} is not in:\n${output}`);
    from += part.length;
  }
}

/** Every key of a sample is in the real value, with the same sort of value. */
export function assertHasKeys(real, sample, at = "$") {
  assert.equal(typeof real, typeof sample, at);
  if (typeof sample === "object")
    for (const [key, value] of Object.entries(sample)) assertHasKeys(real[key], value, `${at}.${key}`);
}
