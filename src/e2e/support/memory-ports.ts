// Ports for the tests of core/. `stored` is the store, by path.
import { createHash } from "node:crypto";
import { memoryStorage } from "../../core/store/memory-storage.js";

export function memoryPorts(more = {}) {
  const stored = new Map();
  return {
    stored,
    storage: memoryStorage(stored),
    sha256: (text) => createHash("sha256").update(text).digest("hex"),
    variables: () => [],
    relativize: (text) => text,
    ...more,
  };
}
