// Reads which packages a lockfile of npm, pnpm, Yarn or Bun holds. Copies of one package are taken together.
import { isRecord, parseJson } from "../../core/basics/json.js";

/** The versions of each package, and the packages on which any of those depends. */
export type Locked = Map<string, { versions: Set<string>; needs: Set<string> }>;

function add(locked: Locked, name: string, version: string | undefined, needs: readonly string[] = []): void {
  const entry = locked.get(name) ?? { versions: new Set(), needs: new Set() };
  locked.set(name, entry);
  if (version !== undefined) entry.versions.add(version);
  for (const need of needs) entry.needs.add(need);
}

const keysOf = (value: unknown): string[] => (isRecord(value) ? Object.keys(value) : []);

/** npm's first format nests `dependencies`, and the later ones list `packages` by their folders. */
function addNpm(locked: Locked, entries: unknown): void {
  for (const [key, entry] of Object.entries(isRecord(entries) ? entries : {})) {
    if (!isRecord(entry) || typeof entry.version !== "string") continue;
    add(locked, key.replace(/.*node_modules\//, ""), entry.version, keysOf(entry.requires ?? entry.dependencies));
    addNpm(locked, entry.dependencies);
  }
}

const NAME = String.raw`(?:@[\w.-]+/)?[\w.-]+`;
/** pnpm starts an entry with a name and a version, Yarn with a name and a range, and Bun has all on one line. */
const PNPM = new RegExp(String.raw`^  '?/?(${NAME})[@/](\d[^\s(_':]*).*:(?: \{\})?$`);
const YARN = new RegExp(`^"?(${NAME})@.*:$`);
const BUN = new RegExp(String.raw`^ +"[^"]+": \["(${NAME})@([^"]+)"(?:.*?"dependencies": (\{.*?\}))?`);
const FIELD = new RegExp(`^( +)["']?(${NAME})["']?:?(?: "?([^"]*))?`);

function addLines(locked: Locked, text: string): void {
  let name: string | undefined;
  let listIndent: number | undefined;
  for (const line of text.split(/\r?\n/)) {
    const start = PNPM.exec(line) ?? YARN.exec(line) ?? BUN.exec(line);
    const [, indent = "", key = "", value] = FIELD.exec(line) ?? [];
    if (start || /^\S/.test(line)) {
      [name, listIndent] = [start?.[1], undefined];
      if (name) add(locked, name, start?.[2], keysOf(parseJson(start?.[3] ?? "")?.value));
    } else if (name && listIndent !== undefined && indent.length > listIndent) add(locked, name, undefined, [key]);
    else if (name) {
      listIndent = key === "dependencies" ? indent.length : undefined;
      if (key === "version") add(locked, name, value);
    }
  }
}

export function readLockfile(text: string): Locked {
  const locked: Locked = new Map();
  const json = parseJson(text)?.value;
  if (isRecord(json)) addNpm(locked, json.packages ?? json.dependencies);
  if (locked.size === 0) addLines(locked, text);
  return locked;
}
