import { defineConfig, type Options } from "tsup";

const library = { index: "src/index.ts", "index.node": "src/index.node.ts", node: "src/node.ts" };
const shared: Options = { target: "node20", removeNodeProtocol: false, silent: true };

export default defineConfig([
  {
    ...shared,
    format: "esm",
    entry: {
      ...library,
      bin: "src/bin.ts",
      hooks: "src/host/hooks.ts",
      register: "src/host/register.ts",
      "replay-child": "src/replay-child.ts",
      "job-child": "src/job-child.ts",
    },
  },
  { ...shared, format: "cjs", entry: { index: library.index, "index.node": library["index.node"] } },
  // Only this entry needs the shim for import.meta.url, which a browser could not load.
  { ...shared, format: "cjs", entry: { node: library.node }, shims: true },
  { ...shared, format: ["esm", "cjs"], entry: { index: library.index, node: library.node }, dts: { only: true } },
]);
