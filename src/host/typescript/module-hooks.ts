// Teaches Node's two module systems to resolve and load TypeScript.
import Module from "node:module";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isTypeScript } from "../../analysis/javascript/imports.js";
import { unobserved } from "../app/intercept.js";
import type { Compiler } from "./compiler.js";
import { isOwn, resolveLocal } from "./resolve.js";
import { tsconfigReader } from "./tsconfig.js";

interface ResolveContext {
  parentURL?: string | undefined;
  conditions?: Iterable<string>;
}

type Next<C> = (specifierOrUrl: string, context: C) => unknown;

/** They return what `next` returns, so they serve both the synchronous and the asynchronous hook interface. */
export interface Hooks {
  resolve(specifier: string, context: ResolveContext, next: Next<ResolveContext>): unknown;
  load(url: string, context: object, next: Next<object>): unknown;
}

const fileOf = (url: string | undefined): string | undefined =>
  url?.startsWith("file:") ? fileURLToPath(url) : undefined;

function localResolver(): (specifier: string, parent: string | undefined) => string | undefined {
  const tsconfigIn = tsconfigReader();
  return (specifier, parent) =>
    parent && isOwn(parent)
      ? unobserved(() => resolveLocal(specifier, dirname(parent), tsconfigIn(dirname(parent)))[0])
      : undefined;
}

export function createHooks(compiler: Compiler): Hooks {
  const [resolveFrom, tsconfigIn] = [localResolver(), tsconfigReader()];
  return {
    resolve(specifier, context, next) {
      const file = resolveFrom(specifier, fileOf(context.parentURL));
      if (file === undefined || [...(context.conditions ?? [])].includes("require")) return next(specifier, context);
      const url = pathToFileURL(file).href;
      // TypeScript lets JSON be imported without the attribute that Node demands.
      return file.endsWith(".json")
        ? { url, importAttributes: { type: "json" }, shortCircuit: true }
        : next(url, context);
    },
    load(url, context, next) {
      const file = fileOf(url);
      if (file === undefined || !isTypeScript(file)) return next(url, context);
      return unobserved(() => {
        const format = compiler.formatOf(file);
        return { format, source: compiler.compile(file, format, tsconfigIn(dirname(file))), shortCircuit: true };
      });
    },
  };
}

interface CommonJsInternals {
  _resolveFilename(specifier: string, parent?: { filename?: string }, ...rest: unknown[]): string;
  _extensions: Record<string, (module: { _compile(code: string, file: string): void }, file: string) => void>;
}

export function hookRequire(compiler: Compiler): void {
  const [resolveFrom, tsconfigIn] = [localResolver(), tsconfigReader()];
  const internals = Module as unknown as CommonJsInternals;
  const resolveFilename = internals._resolveFilename;
  internals._resolveFilename = function (specifier, parent, ...rest) {
    return resolveFilename.call(this, resolveFrom(specifier, parent?.filename) ?? specifier, parent, ...rest);
  };
  for (const extension of [".ts", ".cts", ".mts", ".tsx"]) {
    internals._extensions[extension] = (module, file) =>
      module._compile(
        unobserved(() => compiler.compile(file, "commonjs", tsconfigIn(dirname(file)))),
        file,
      );
  }
}
