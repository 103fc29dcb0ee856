/**
 * esbuild's loaders for `import script from "./script.py?raw"`, which gives a file's text. All of the code in src/ is
 * TypeScript, so a file of any other language there is a page's or a child process's, and is only ever imported so.
 */
export const TEXT_LOADERS = { ".css": "text", ".py": "text", ".js": "text", ".cjs": "text", ".mjs": "text" };
