// Temporary projects, and the built command run in them.
import { spawn } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { REPO } from "./shared-data.js";

export function execute(program, args, options = {}) {
  const { NODE_TEST_CONTEXT: _context, ...inherited } = process.env;
  const child = spawn(program, args, { ...options, env: { ...inherited, ...options.env } });
  const output = { stdout: "", stderr: "" };
  for (const name of Object.keys(output)) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const finished = new Promise((resolve) => child.on("close", (code, signal) => resolve({ code, signal, ...output })));
  return Object.assign(finished, { child });
}

/** A folder that is removed after the test. An object among `files` is written as JSON. */
export function project(t, files = {}, { name = "project", fixture = undefined, linked = true } = {}) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "replaygate-test-")));
  t.after(() => rmSync(top, { recursive: true, force: true }));
  const root = join(top, name);
  mkdirSync(root);
  if (fixture)
    cpSync(join(REPO, "fixtures", fixture), root, {
      recursive: true,
      filter: (path) => !path.endsWith("node_modules"),
    });

  const self = {
    root,
    path: (file) => join(root, file),
    read: (file) => readFileSync(join(root, file), "utf8"),
    remove: (file) => rmSync(join(root, file), { recursive: true }),
    write(more) {
      for (const [file, content] of Object.entries(more)) {
        mkdirSync(dirname(join(root, file)), { recursive: true });
        writeFileSync(
          join(root, file),
          typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
        );
      }
    },
    edit(file, from, to) {
      const text = self.read(file);
      if (text.replace(from, to) === text) throw new Error(`${file} does not hold ${from}`);
      self.write({ [file]: text.replace(from, to) });
    },
    link(dependency, target) {
      mkdirSync(dirname(join(root, "node_modules", dependency)), { recursive: true });
      symlinkSync(target, join(root, "node_modules", dependency), "junction");
    },
    /** Every file of the store, by its path. */
    store() {
      const entries = readdirSync(root).includes(".m2aitestkit")
        ? readdirSync(self.path(".m2aitestkit"), { recursive: true })
        : [];
      const stored = entries.filter((file) => /\.(json|tmp|lock)$/.test(file)).sort();
      return Object.fromEntries(stored.map((file) => [file, self.read(`.m2aitestkit/${file}`)]));
    },
    bin: join(linked ? REPO : join(root, "node_modules/replaygate"), "dist/bin.js"),
    env: {},
    cli: (args, env = {}) =>
      execute(process.execPath, [self.bin, ...(Array.isArray(args) ? args : args.split(" "))], {
        cwd: root,
        env: { ...self.env, ...env },
      }),
    /** Runs a command that must end with this exit code. */
    async expect(code, args, env = {}) {
      const result = await self.cli(args, env);
      if (result.code !== code)
        throw new Error(`replaygate ${args}: exit ${result.code}, not ${code}\n${result.stdout}${result.stderr}`);
      return result;
    },
    report: async (code, args = "", env = {}) =>
      JSON.parse((await self.expect(code, `run --format json ${args}`.trim(), env)).stdout),
  };
  self.write(files);
  if (linked) self.link("replaygate", REPO);
  return self;
}

/** The source of a suite file, with every export of the package in scope as `r`. */
export const suiteSource = (body) => `import * as r from "replaygate";\nexport default ${body};\n`;

/** `case assertion change` for each diff entry. */
export const changesOf = (report) => report.diff.map((entry) => `${entry.case} ${entry.assertion} ${entry.change}`);
