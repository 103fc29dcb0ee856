import { copyFileSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isFile, isFolder, isInside, statOf, upwards } from "../../../host/disk.js";
import type { Job } from "../../job.js";

/** Manifests and the configuration that tools look for in the folders above a file. */
const SETTINGS = /^(?!package-lock).*\.json$|\.config\.\w+$|^\.\w+rc(?:\.\w+)?$/;

/**
 * The folder in which Stryker is to make its copy of a package. It lies outside the project, so what the package needs
 * from around it is put around it. Only dependencies are linked: through a link, a mutant could delete real files.
 */
export function sandboxParent({ root, home }: Job, needed: readonly string[], scratch: string): string {
  const folders = upwards(home);
  const marked = (name: string): number =>
    folders.findIndex((folder, depth) => depth > 0 && statOf(join(folder, name)));
  const isRepository = statOf(join(home, ".git")) !== undefined;
  const top = folders[
    Math.max(folders.indexOf(root), marked("node_modules"), isRepository ? 0 : marked(".git"))
  ] as string;
  const mirrored = (path: string): string => join(scratch, "work", relative(top, path));
  mkdirSync(mirrored(top));
  if (top === home) return mirrored(top);

  const outside = needed.filter((file) => isInside(top, file) && !isInside(home, file));
  for (const folder of new Set([home, ...outside].flatMap((path) => upwards(dirname(path))))) {
    if (!isInside(top, folder)) continue;
    mkdirSync(mirrored(folder), { recursive: true });
    for (const name of readdirSync(folder)) {
      const path = join(folder, name);
      if (name === "node_modules" && isFolder(path)) symlinkSync(path, mirrored(path), "junction");
      else if (SETTINGS.test(name) && isFile(path)) copyFileSync(path, mirrored(path));
    }
  }
  for (const file of outside) copyFileSync(file, mirrored(file));
  return mirrored(dirname(home));
}
