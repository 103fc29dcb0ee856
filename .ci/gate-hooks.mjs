// The module hooks of gate-loader.cjs, for coverage.
import { readFileSync } from "node:fs";
import { transform } from "esbuild";

export function resolve(specifier, context, next) {
  const isSource = specifier.startsWith(".") && context.parentURL?.endsWith(".ts");
  return next(isSource ? specifier.replace(/\.js$/, ".ts") : specifier, context);
}

export async function load(url, context, next) {
  if (!url.endsWith(".ts")) return next(url, context);
  const options = { loader: "ts", sourcemap: "inline", sourcefile: url };
  const { code } = await transform(readFileSync(new URL(url), "utf8"), options);
  return { format: "module", source: code, shortCircuit: true };
}
