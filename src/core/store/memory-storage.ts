// A store that lives in a map from path to text, for runs that must write no files.

import type { Storage } from "../ports.js";

export function memoryStorage(files: Map<string, string> = new Map()): Storage {
  return {
    read: (path) => files.get(path),
    update(path, change) {
      const text = change(files.get(path));
      if (text === undefined) files.delete(path);
      else files.set(path, text);
    },
    list: (folder) => [...files.keys()].filter((path) => path.startsWith(`${folder}/`)).sort(),
  };
}
