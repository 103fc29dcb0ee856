import { defineConfig, type Options } from "tsup";
import { asCommonJs } from "./.ci/common-js.mjs";

const library = { index: "src/index.ts", "index.node": "src/index.node.ts" };
const shared: Options = {
  format: "esm",
  target: "node20",
  removeNodeProtocol: false,
  silent: true,
  minify: true,
  // Node prints the whole line of an error that nobody catches.
  esbuildOptions: (options) => Object.assign(options, { lineLimit: 200 }),
};

export default defineConfig([
  // All of the code, once. build.mjs adds the ES entries that lead here.
  {
    ...shared,
    entry: {
      ...library,
      node: "src/node.ts",
      bin: "src/bin.ts",
      "replay-child": "src/replay-child.ts",
      "job-child": "src/job-child.ts",
    },
    outExtension: () => ({ js: ".cjs" }),
    plugins: [{ name: "common-js", renderChunk: (code) => ({ code: asCommonJs(code) }) }],
  },
  // What a browser, a bundler or Node's loader needs as real ES modules.
  {
    ...shared,
    entry: { ...library, hooks: "src/host/typescript/hooks.ts", register: "src/host/typescript/register.ts" },
  },
  { ...shared, format: ["esm", "cjs"], entry: { index: library.index, node: "src/node.ts" }, dts: { only: true } },
]);
