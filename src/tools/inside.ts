import { isAbsolute } from "node:path";
import { pathFrom } from "../host/disk.js";

/** Whether a path from some folder leaves it. From another drive of Windows, such a path is absolute. */
export const isOutside = (path: string): boolean => path === ".." || path.startsWith("../") || isAbsolute(path);

export const isInside = (folder: string, path: string): boolean => !isOutside(pathFrom(folder, path));
