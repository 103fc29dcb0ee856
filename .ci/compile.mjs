// Compiles each file of src/ into .build/, for the tests and the benchmarks. It checks no types.
import { readdirSync, rmSync } from "node:fs";
// esbuild is the compiler that tsup brings.
import { buildSync } from "esbuild";

export function compile() {
  rmSync(".build", { recursive: true, force: true });
  buildSync({
    entryPoints: readdirSync("src", { recursive: true })
      .filter((file) => file.endsWith(".ts"))
      .map((file) => `src/${file}`),
    outdir: ".build",
    target: "es2022",
    sourcemap: true,
    logLevel: "error",
  });
}
