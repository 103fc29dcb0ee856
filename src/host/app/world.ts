// Installs the hooks for all that an app sees of the world, other than the network.
import { syncBuiltinESMExports } from "node:module";
import { hookChance } from "./chance.js";
import { hookEffects } from "./effects.js";
import { hookFiles, watchRoot } from "./files.js";
import { hookRegion } from "./region.js";
import { installOnce } from "./surroundings.js";
import { hookVariables } from "./variables.js";

/**
 * It must be called before any user code loads, since a module may keep `Date.now` or `process.env` for itself. A write
 * below `root` counts as an effect even where the project lies in the temporary folder.
 */
export function installWorldHooks(root?: string): void {
  if (root !== undefined) watchRoot(root);
  installOnce("world", () => {
    hookChance();
    hookRegion();
    hookVariables();
    hookFiles();
    hookEffects();
    syncBuiltinESMExports();
  });
}
