// Loads TypeScript for the project's own gate. Stryker starts a process for each mutant, and all of them have the same
// code. One bundle in its copy of the project serves them all, which is several times quicker than module hooks.
const { existsSync, renameSync } = require("node:fs");
const Module = require("node:module");

if (process.env.STRYKER_MUTATOR_WORKER === undefined) {
  if (require("node:worker_threads").isMainThread) Module.register(`file://${__dirname}/gate-hooks.mjs`);
} else {
  Module.runMain = () => {
    const bundle = `${process.argv[1]}.cjs`;
    if (!existsSync(bundle)) {
      const outfile = `${bundle}.${process.pid}`;
      const define = { "import.meta.url": JSON.stringify(`file://${process.argv[1]}`) };
      require("esbuild").buildSync({
        entryPoints: [process.argv[1]],
        bundle: true,
        banner: { js: "'use strict';" },
        platform: "node",
        outfile,
        define,
      });
      renameSync(outfile, bundle);
    }
    require(bundle);
  };
}
