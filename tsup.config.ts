import { defineConfig, type Options } from "tsup";
import { TEXT_LOADERS } from "./.ci/text-files.mjs";

const browser = { index: "src/index.ts" };
const node = {
  "index.node": "src/index.node.ts",
  node: "src/node.ts",
  promptfoo: "src/promptfoo.ts",
  setup: "src/setup.ts",
};

const shared: Options = {
  target: "node20",
  loader: TEXT_LOADERS,
  removeNodeProtocol: false,
  silent: true,
  minify: true,
  // A stack trace names our functions.
  keepNames: true,
  // Node prints the whole line of an error that nobody catches.
  esbuildOptions: (options) => Object.assign(options, { lineLimit: 200 }),
};

const code: Options[] = [
  // The command, its child processes and the library on Node, which share their code.
  {
    ...shared,
    // `keepNames` costs a call each time that a named inner function is made, which slows a large replay by a tenth.
    // So this build leaves its names as they are. The others do not, to keep the package small.
    ...{ minify: false, keepNames: false, minifyWhitespace: true, minifySyntax: true },
    format: "esm",
    entry: {
      ...node,
      bin: "src/bin.ts",
      "replay-child": "src/replay-child.ts",
      "job-child": "src/job-child.ts",
      "app-child": "src/app-child.ts",
    },
    // esbuild makes a chunk for each set of entries that share code, and Node is slow to load fifty modules.
    // What is injected belongs to every entry, and so becomes one chunk.
    inject: ["src/start-up.ts"],
  },
  // The library for browsers, and the two files that Node's module loader takes.
  {
    ...shared,
    format: "esm",
    entry: { ...browser, hooks: "src/host/typescript/hooks.ts", register: "src/host/typescript/register.ts" },
  },
  {
    ...shared,
    format: "cjs",
    entry: { ...browser, setup: node.setup, "common-js": "src/common-js.ts" },
    publicDir: ".ci/entries",
    define: { "import.meta.dirname": "__dirname" },
  },
];

const types: Options = {
  ...shared,
  format: ["esm", "cjs"],
  entry: { ...browser, node: node.node, promptfoo: node.promptfoo },
  dts: { only: true },
};

export default defineConfig(({ dts }) => (dts === false ? code : [...code, types]));
