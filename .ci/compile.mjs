// Compiles each file of src/ into .build/, for the tests and the benchmarks. It checks no types.
import { readdirSync, rmSync, writeFileSync } from "node:fs";
// esbuild is the compiler that tsup brings.
import { buildSync } from "esbuild";
import { TEXT_LOADERS } from "./text-files.mjs";

export function compile() {
  rmSync(".build", { recursive: true, force: true });
  buildSync({
    entryPoints: readdirSync("src", { recursive: true })
      .filter((file) => file.endsWith(".ts") && !file.endsWith(".d.ts"))
      .map((file) => `src/${file}`),
    outdir: ".build",
    // Only the files that are imported as text are bundled in.
    bundle: true,
    external: ["*.js"],
    packages: "external",
    loader: TEXT_LOADERS,
    platform: "node",
    format: "esm",
    target: "es2022",
    sourcemap: true,
    logLevel: "error",
  });
  // `record` starts this entry from the folder of its own code, since dist/ has only one folder.
  writeFileSync(".build/suites/app/app-child.js", 'import "../../app-child.js";\n');
}
