// Entry for `module.register`, which runs hooks on a thread of their own. Node 20 has no other way.
import { builtInCompiler, type Compiler, projectCompiler } from "./compiler.js";
import { createHooks, type Hooks } from "./module-hooks.js";

let hooks: Hooks;

export function initialize(folder: string): void {
  hooks = createHooks((projectCompiler(folder) ?? builtInCompiler()) as Compiler);
}

export const resolve: Hooks["resolve"] = (specifier, context, next) => hooks.resolve(specifier, context, next);
export const load: Hooks["load"] = (url, context, next) => hooks.load(url, context, next);
