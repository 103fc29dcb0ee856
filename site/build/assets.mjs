import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { TEXT_LOADERS } from "../../.ci/text-files.mjs";

// esbuild is tsup's dependency, and a package manager need not put it where we could import it.
const esbuild = createRequire(createRequire(import.meta.url).resolve("tsup"))("esbuild");
const inSite = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Scripts are classic ones, since a page that is opened as a file cannot load a module. */
async function bundle(entry, more = {}) {
  const options = { bundle: true, minify: true, format: "iife", target: "es2022", write: false, ...more };
  const { outputFiles } = await esbuild.build({ entryPoints: [inSite(entry)], ...options });
  return outputFiles[0].text;
}

export async function buildAssets() {
  const worker = await bundle("playground/worker.ts", { loader: TEXT_LOADERS });
  return [
    ["assets/playground.js", await bundle("playground/main.ts", { define: { WORKER_SOURCE: JSON.stringify(worker) } })],
    ["assets/docs.js", await bundle("assets/docs.ts")],
    ["assets/site.css", await bundle("assets/site.css")],
    ["assets/logo.svg", readFileSync(inSite("assets/logo.svg"))],
  ];
}
