import { findUp, readConfig } from "../host/disk.js";

export const ownVersion = (): string => String(readConfig(findUp(import.meta.dirname, "package.json")).version);
