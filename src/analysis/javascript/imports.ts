// What a JavaScript or TypeScript file refers to. It errs on the side of too much: a name in a comment costs a
// needless recording, and a missed import would leave a wrong recording valid.

export interface References {
  /** Module specifiers. */
  modules: string[];
  /** Other strings that look like a file's path, such as a fixture that is read at run time. */
  paths: string[];
  /** Paths that lead to a folder named like test data, from which any file may be read. */
  folders: string[];
  /** The folders from which it loads modules by a pattern or a computed name. One that starts with `/` is from the package. */
  moduleFolders: string[];
}

const GAP = String.raw`(?:\s|/\*[^*]{0,200}\*/){0,200}`;
const LOADS = String.raw`import|require(?:\.resolve|Actual|Mock)?|importActual|(?:do|un)?[mM]ock`;
const MODULE = new RegExp(
  String.raw`\b(?:from|import|(?:${LOADS})${GAP}\()${GAP}(["'\x60])([^"'\x60\n]{1,500})\1`,
  "g",
);
const TYPE_ONLY = /^[ \t]*(?:import|export) type\s+(?:\{[^{}]*\}|\w+|\* as \w+)\s+from\s*["'][^"'\n]*["']/gm;
const PATH = /(["'`])((?:\.\.?\/[^"'`\n]{1,300})|[^\s"'`]{1,300}\.[A-Za-z]\w{0,9})\1/g;

/** The arguments of a `join`, as in `"fixtures", "a.json"`. */
const PIECES = /["'][\w./-]{1,100}["'](?:, ?["'][\w./-]{1,100}["']){1,8}/g;
const DATA_FOLDER =
  /["'`]((?:[\w.-]{1,100}\/){0,8}_{0,2}(?:fixtures?|(?:test-?)?data|samples|cases|golden)_{0,2})(?:\/?["'`](?!, ?["'])|\/[\w-]{0,100}\$\{)/g;

/** The arguments of `import.meta.glob` and `require.context`, and a path that goes on with `${` or `+`. */
const BY_PATTERN =
  /\b(?:import\.meta\.glob\w*(?:<[^(]{0,200}>)?|require\.context)\(\s*(\[[^\]]{0,1000}|[^\s,)]{1,300})/g;
const BY_COMPUTED_NAME =
  /\b(?:import|require)\(\s*(?:\/\*[^*]{0,200}\*\/\s*)?(`\.[^`\n]{0,300}\$\{|["']\.[^"'\n]{0,300}["']\s*\+)/g;
const FIXED_FOLDER = /["'`]((?:\.{0,2}\/)(?:[\w.@-]{1,100}\/){0,20})/g;

function moduleFoldersIn(code: string): string[] {
  const given = [...code.matchAll(BY_PATTERN), ...code.matchAll(BY_COMPUTED_NAME)].map((match) => match[1]).join();
  return [...new Set(Array.from(given.matchAll(FIXED_FOLDER), (match) => match[1] as string))];
}

/** Lists the modules that a file names, also those from which it takes only types. */
export const specifiersIn = (code: string): string[] => [
  ...new Set(Array.from(code.matchAll(MODULE), (match) => match[2] as string)),
];

/** Gives only the `modules` of `referencesIn`, which is quicker. */
export const modulesIn = (source: string): string[] => specifiersIn(source.replace(TYPE_ONLY, ""));

export function referencesIn(source: string): References {
  const code = source.replace(TYPE_ONLY, "");
  const modules = specifiersIn(code);
  const joined = Array.from(
    code.matchAll(PIECES),
    ([pieces]) => `"${pieces.slice(1, -1).replace(/["'], ?["']/g, "/")}"`,
  ).join("\n");
  const inBoth = (pattern: RegExp, group: number): string[] =>
    [...new Set(Array.from(`${code}\n${joined}`.matchAll(pattern), (match) => match[group] as string))].filter(
      (path) => !modules.includes(path),
    );
  return { modules, paths: inBoth(PATH, 2), folders: inBoth(DATA_FOLDER, 1), moduleFolders: moduleFoldersIn(code) };
}

export const isCode = (path: string): boolean => /\.(?:[cm]?[jt]sx?|vue|svelte)$/.test(path);
export const isTypeScript = (path: string): boolean => /\.(?:[cm]?ts|tsx)$/.test(path);
