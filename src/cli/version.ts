import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { findUp, readConfig } from "../host/disk.js";

export const ownVersion = (): string =>
  String(readConfig(findUp(dirname(fileURLToPath(import.meta.url)), "package.json")).version);
