// Turns one TypeScript file into JavaScript with whatever the user's project has installed.
import { readFileSync } from "node:fs";
import nodeModule from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { findUp, readConfig } from "../disk.js";
import { installedPackage } from "./resolve.js";
import type { Tsconfig } from "./tsconfig.js";

export type ModuleFormat = "module" | "commonjs";

export interface Compiler {
  formatOf(file: string): ModuleFormat;
  compile(file: string, format: ModuleFormat, tsconfig: Tsconfig): string;
}

function declaredFormat(file: string): ModuleFormat {
  if (/\.[cm]ts$/.test(file)) return file.endsWith(".mts") ? "module" : "commonjs";
  return readConfig(findUp(dirname(file), "package.json")).type === "module" ? "module" : "commonjs";
}

const EMIT_OPTIONS = [
  "experimentalDecorators",
  "useDefineForClassFields",
  "jsxFactory",
  "jsxFragmentFactory",
  "jsxImportSource",
];

/** Only what changes the meaning of the code. */
function emitOptions({ compilerOptions }: Tsconfig): Record<string, unknown> {
  return Object.fromEntries(Object.entries(compilerOptions).filter(([key]) => EMIT_OPTIONS.includes(key)));
}

const usesClassicJsx = (tsconfig: Tsconfig): boolean => tsconfig.compilerOptions.jsx === "react";

interface Esbuild {
  transformSync(source: string, options: object): { code: string };
}

/** In CommonJS, esbuild would leave `import.meta` empty without a word. */
function metaOf(file: string): Record<string, string> {
  const meta = { url: pathToFileURL(file).href, filename: file, dirname: dirname(file) };
  return Object.fromEntries(Object.entries(meta).map(([key, value]) => [`import.meta.${key}`, JSON.stringify(value)]));
}

function withEsbuild(esbuild: Esbuild): Compiler["compile"] {
  return (file, format, tsconfig) =>
    esbuild.transformSync(readFileSync(file, "utf8"), {
      loader: file.endsWith("x") ? "tsx" : "ts",
      format: format === "module" ? "esm" : "cjs",
      target: `node${process.versions.node}`,
      platform: "node",
      // Node cannot see the named exports of a TypeScript file in a CommonJS package, so those are required.
      supported: { "dynamic-import": format === "module" },
      define: format === "module" ? {} : metaOf(file),
      jsx: usesClassicJsx(tsconfig) ? "transform" : "automatic",
      sourcefile: file,
      sourcemap: "inline",
      logLevel: "silent",
      tsconfigRaw: { compilerOptions: emitOptions(tsconfig) },
    }).code;
}

interface Diagnostic {
  messageText?: string | { messageText: string };
  text?: string;
  start?: number;
  pos?: number;
}

interface Transpiler {
  transpileModule(source: string, options: object): { outputText: string; diagnostics?: Diagnostic[] };
}

function withTypeScript(typescript: Transpiler): Compiler["compile"] {
  return (file, format, tsconfig) => {
    const source = readFileSync(file, "utf8");
    // As numbers, which every version takes: ESNext or CommonJS, ES2022, and classic or automatic JSX.
    const emit = { module: format === "module" ? 99 : 1, target: 9, jsx: usesClassicJsx(tsconfig) ? 2 : 4 };
    const compilerOptions = { ...emitOptions(tsconfig), ...emit, esModuleInterop: true, inlineSourceMap: true };
    const { outputText, diagnostics = [] } = typescript.transpileModule(source, {
      fileName: file,
      compilerOptions,
      reportDiagnostics: true,
    });
    // TypeScript emits code even for a file that it cannot parse.
    const problem = diagnostics.find(({ start, pos }) => (start ?? pos ?? -1) >= 0);
    if (!problem) return outputText;
    const { messageText, text, start, pos } = problem;
    const line = source.slice(0, start ?? pos).split("\n").length;
    throw new SyntaxError(
      `${file}:${line}: ${text ?? (typeof messageText === "object" ? messageText.messageText : messageText)}`,
    );
  };
}

function installedCompiler(folder: string): Compiler["compile"] | undefined {
  const load = nodeModule.createRequire(join(folder, "package.json"));
  if (installedPackage("esbuild", folder)) return withEsbuild(load("esbuild"));
  const version = installedPackage("typescript", folder)?.version;
  // TypeScript 7.0 cannot transpile a single file.
  if (version === undefined || version.startsWith("7.0.")) return undefined;
  if (Number.parseInt(version, 10) < 7) return withTypeScript(load("typescript"));
  return withTypeScript(new (load("typescript/sync").API)({ cwd: folder }));
}

export function projectCompiler(folder: string): Compiler | undefined {
  const compile = installedCompiler(folder);
  return compile && { formatOf: declaredFormat, compile };
}

/** Node's own, from 22.13. It leaves `import` as it is, so every file becomes an ES module. */
export function builtInCompiler(): Compiler | undefined {
  const { stripTypeScriptTypes: strip } = nodeModule as {
    stripTypeScriptTypes?: (source: string, options: object) => string;
  };
  if (!strip) return undefined;
  return {
    formatOf: (file) => (file.endsWith(".cts") ? "commonjs" : "module"),
    compile: (file) => strip(readFileSync(file, "utf8"), { mode: "transform", sourceMap: true, sourceUrl: file }),
  };
}
