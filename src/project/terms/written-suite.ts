// Gives access to one suite as it was written, from which its terms are read.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { isCode, referencesIn } from "../../analysis/javascript/imports.js";
import type { Module, Place } from "../../analysis/javascript/user-code/module.js";
import { type Check, leafChecks, nameAssertions } from "../../core/assertion.js";
import { isInputError } from "../../core/basics/errors.js";
import { shortHash } from "../../core/basics/hash.js";
import { canonical, comparableJson } from "../../core/basics/json.js";
import { once } from "../../core/basics/memo.js";
import { groupBy } from "../../core/basics/text.js";
import { CODE } from "../../core/call.js";
import type { Term } from "../../core/gate/terms.js";
import type { PlannedCase } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import type { LoadedSuite } from "../../core/selection.js";
import type { CommandLine } from "../../host/processes/user-command.js";
import type { CodeReader } from "../../host/user-code.js";

export interface TermContext {
  root: string;
  ports: Ports;
  code: CodeReader;
  /** In the checkout of a base, where the project lies today. A suite may spell out that path. */
  home?: string;
}

export type WrittenSuite = ReturnType<typeof readSuite>;

export function readSuite({ file, plan }: LoadedSuite, context: TermContext) {
  const { root, ports, code, home = root } = context;
  // The base is read in another folder, so the project's own path must not count.
  const spellings = [root, home].flatMap((path) => [pathToFileURL(path).href, JSON.stringify(path).slice(1, -1), path]);
  const unrooted = (text: string): string => spellings.reduce((rest, path) => rest.replaceAll(path, "."), text);

  /** Gives the hashes of the project's files that a command names, by their paths. */
  function programOf(command: CommandLine | false | undefined): Record<string, string> {
    const line = typeof command === "string" ? unrooted(command) : (command || []).map(unrooted);
    const { hashes = {} } = code.ofCommand(line) ?? {};
    return Object.fromEntries(Object.entries(hashes).map(([name, each]) => [name.slice(CODE.length), each]));
  }

  /** Lists the suite's file and the project's files that it imports, nearest first. */
  function modules(): Module[] {
    const paths = new Set(isCode(file) ? [file] : []);
    for (const path of paths) {
      for (const specifier of referencesIn(readFileSync(resolve(root, path), "utf8")).modules) {
        const imported = code.sources.imported(specifier, path);
        if (imported !== undefined && isCode(imported)) paths.add(imported);
      }
    }
    return [...paths].flatMap((path) => code.sources.moduleAt(path) ?? []);
  }

  const allModules = once(modules);
  const functionsByText = once(() => {
    const given = allModules().flatMap((module) => {
      const source = readFileSync(resolve(root, module.path), "utf8");
      return module.calls
        .flatMap((call) => call.arguments)
        .filter(({ type }) => type === "ArrowFunctionExpression" || type === "FunctionExpression")
        .map((node) => ({ module, node, text: source.slice(node.start, node.end) }));
    });
    return groupBy(given, ({ text }) => text);
  });
  /** Lists the places where a function with this very text is an argument. */
  const functionSites = (text: string): Place[] => functionsByText().get(text) ?? [];

  function hash(value: unknown): string {
    try {
      return shortHash(ports, unrooted(canonical(comparableJson(value))));
    } catch (error) {
      // A stored output can be a value that cannot be hashed, so the error's message stands for it.
      if (isInputError(error)) return shortHash(ports, error.message);
      throw error;
    }
  }

  /** Makes a term from a value's hash. An absent value gives no term. */
  const term = (name: string, sort: Term["sort"], value: unknown, more?: Partial<Term>): Term[] =>
    value === undefined ? [] : [{ name, sort, hash: hash(value), ...more }];
  const written: Readonly<Record<string, unknown>> = { ...plan.written };
  return { ...context, plan, written, modules: allModules, functionSites, hash, programOf, term };
}

/** Lists each check of a case, with the name of the assertion that it is or is part of. */
export function checksIn(
  { plan }: WrittenSuite,
  { assertions }: PlannedCase,
): { path: string; check: Check<object> }[] {
  return nameAssertions(assertions, plan.redactor).flatMap((named) =>
    leafChecks(named).map(({ assertion }) => ({ path: named.path, check: assertion })),
  );
}
