import assert from "node:assert/strict";
import fs, { readFileSync } from "node:fs";
import fsp, { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { text } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { gitProject } from "../../e2e/support/git-project.js";
import { project } from "../../e2e/support/project.js";
import { clonedFiles, watchRoot } from "./files.js";
import { within } from "./surroundings.js";
import { installWorldHooks } from "./world.js";

installWorldHooks();

const hidesSecret = (path) => ({ isVisible: !path.endsWith("secret") });
const found = (exists) => exists || assert.fail(Object.assign(new Error(), { code: "ENOENT" }));

const READS = {
  readFileSync,
  readFile,
  "a URL": (path) => readFileSync(pathToFileURL(path)),
  "a relative buffer": (path) => readFileSync(Buffer.from(relative(".", path))),
  "a callback": (path) => promisify(fs.readFile)(path),
  open: async (path) => (await fsp.open(path)).close(),
  "numeric flags": (path) => fs.closeSync(fs.openSync(path, fs.constants.O_RDONLY)),
  "a stream": (path) => text(fs.createReadStream(path)),
  existsSync: (path) => found(fs.existsSync(path)),
  exists: async (path) => found(await promisify(fs.exists)(path)),
  "a quiet stat": (path) => found(fs.statSync(path, { throwIfNoEntry: false })),
  lstat: (path) => fsp.lstat(path),
  access: (path) => promisify(fs.access)(path),
  copyFile: (path) => fsp.copyFile(path, `${path}.copy`),
  loadEnvFile: (path) => process.loadEnvFile(path),
};

for (const [name, read] of Object.entries(READS)) {
  test(`${name} finds only a visible file`, async (t) => {
    const p = project(t, { secret: "", open: "" });
    const attempt = (file) => within({ files: hidesSecret }, async () => read(p.path(file)));
    await attempt("open");
    await assert.rejects(attempt("secret"), { code: "ENOENT" });
    await read(p.path("secret"));
  });
}

async function namesIn(dir) {
  const names = [];
  for await (const { name } of dir) names.push(name);
  return names;
}

for (const [name, list] of Object.entries({
  readdirSync: (folder) => fs.readdirSync(folder),
  "readdir with a callback": (folder) => promisify(fs.readdir)(folder),
  "readdir with types": async (folder) => (await fsp.readdir(folder, { withFileTypes: true })).map(({ name }) => name),
  "a recursive readdir": (folder) => fsp.readdir(folder, { recursive: true }),
  opendir: async (folder) => namesIn(await fsp.opendir(folder)),
})) {
  test(`${name} leaves out what is hidden`, async (t) => {
    const p = project(t, { secret: "", open: "" }, { linked: false });
    assert.deepEqual(await within({ files: hidesSecret }, () => list(p.root)), ["open"]);
  });
}

for (const [name, write] of Object.entries({
  writeFileSync: (path) => fs.writeFileSync(path, "new"),
  appendFile: (path) => promisify(fs.appendFile)(path, "new"),
  "open for update": async (path) => (await fsp.open(path, "r+")).close(),
  "a stream": (path) => finished(fs.createWriteStream(path).end("new")),
  rename: (path) => fsp.rename(path, `${path}2`),
  rm: (path) => fs.rmSync(path),
  mkdir: (path) => fsp.mkdir(`${path}2`),
})) {
  test(`${name} needs leave in the project, and none in the temporary folder`, async (t) => {
    const p = project(t, { file: "old", "../file": "old" });
    watchRoot(p.root);
    const heard = [];
    const attempt = (file, isAllowed) =>
      within({ allows: (effect) => heard.push(effect) && isAllowed }, async () => write(p.path(file)));
    await attempt("../file", false);
    assert.deepEqual(heard, []);
    await assert.rejects(attempt("file", false), { code: "EACCES" });
    assert.deepEqual(
      [p.read("file"), heard[0].sort, heard[0].what.replace(/2$/, "")],
      ["old", "write", p.path("file")],
    );
    await attempt("file", true);
  });
}

test("a callback runs in the surroundings of its case", async (t) => {
  const p = project(t, { secret: "" });
  const later = (done) => fs.readdir(p.root, () => done(fs.existsSync(p.path("secret"))));
  assert.equal(await within({ files: hidesSecret }, () => new Promise(later)), false);
});

test("a clone lacks ignored files and uncommitted .env files, and can import a build", async (t) => {
  const p = gitProject(t, { "app/.env.test": "", "app/kept.log": "" });
  p.commit();
  const build = "module.exports = () => require('fs').readFileSync(__dirname + '/prompt.txt', 'utf8');";
  p.write({
    ".gitignore": "node_modules\ndist\n*.log\n",
    "app/dist/a.cjs": build,
    "app/dist/b.mjs": "export default 1;",
  });
  const visible = [
    "app/.env.test",
    "app/.env.example",
    "app/kept.log",
    "app/new/a.md",
    "node_modules/a/.env",
    "../.env",
  ];
  const hidden = [".env", "app/.env", "app/.env.local", "app/new/.env", "app/new/a.log", "app/dist/prompt.txt"];
  p.write(Object.fromEntries([...visible, ...hidden].map((file) => [file, "text"])));
  await within({ files: clonedFiles(p.path("app")) }, async () => {
    assert.deepEqual(
      [...visible, ...hidden].filter((file) => fs.existsSync(p.path(file))),
      visible,
    );
    assert.deepEqual(fs.readdirSync(p.path("app")), [".env.example", ".env.test", "kept.log", "new"]);
    assert.equal(createRequire(p.path("app/a.js"))("./dist/a.cjs")(), "text");
    assert.equal((await import(pathToFileURL(p.path("app/dist/b.mjs")).href)).default, 1);
  });
});

test("outside a repository, only .env files are lacking", (t) => {
  const p = project(t, { ".env": "", "a.log": "" }, { linked: false });
  assert.deepEqual(
    within({ files: clonedFiles(p.root) }, () => fs.readdirSync(join(p.root))),
    ["a.log"],
  );
});

const sqlite = process.getBuiltinModule("node:sqlite");
test("Node's SQLite reads and writes its file", { skip: !sqlite }, (t) => {
  const p = project(t, { secret: "", open: "" });
  watchRoot(p.root);
  const open = (path, options = {}) =>
    within({ files: hidesSecret, allows: () => false }, () => new sqlite.DatabaseSync(path, options).close());
  open(":memory:");
  open(p.path("open"), { readOnly: true });
  assert.throws(() => open(p.path("open")), { code: "EACCES" });
  assert.throws(() => open(p.path("secret"), { readOnly: true }), { code: "ENOENT" });
});
