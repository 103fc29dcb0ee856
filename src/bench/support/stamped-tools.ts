// This module stands in for the JavaScript toolchain in a project whose folders are copies that differ only in their
// name, as in `shop0000` and `shop0001`. The real tools run on the first copy, and each other copy gets their results
// under its own name. All that replaygate does with those results, and so the whole store, is real.
import type { ResolveHook } from "node:module";
import type { FunctionTools, TestsJob, TriedMutant } from "../../tools/function-tools.js";
import { openJavaScript as openReal } from "../../tools/javascript/toolchain.js";
import type { Project, Toolchain } from "../../tools/toolchain.js";

/** The names have one length, so a position in one copy is the same in all. */
export const copyName = (index: number): string => `shop${String(index).padStart(4, "0")}`;
const FIRST = copyName(0);
const copyOf = (path: string): string => /shop\d{4}/.exec(path)?.[0] ?? FIRST;

/** Replaces a copy's name in every string and key of a value. */
function renamed<T>(value: T, from: string, to: string): T {
  const inner = <Part>(part: Part): Part => renamed(part, from, to);
  if (typeof value === "string") return value.replaceAll(from, to) as T;
  if (Array.isArray(value)) return value.map(inner) as T;
  if (value instanceof Map) return new Map(inner([...value])) as T;
  return value?.constructor === Object ? (Object.fromEntries(inner(Object.entries(value))) as T) : value;
}

function stamped(real: FunctionTools): FunctionTools {
  const results = new Map<string, Promise<unknown>>();
  /** Asks the same of the first copy, unless that was done before. `path` lies in the copy that wants the result. */
  async function asFirst<Asked, Result>(
    path: string,
    job: TestsJob,
    asked: Asked,
    ask: (job: TestsJob, asked: Asked, narrow: (files: readonly string[]) => string[]) => Promise<Result>,
  ): Promise<Result> {
    const copy = copyOf(path);
    const narrow = (files: readonly string[]): string[] =>
      renamed(
        files.filter((file) => file.includes(copy) || !/shop\d{4}/.test(file)),
        copy,
        FIRST,
      );
    const [tests, same] = [narrow(job.tests), renamed(asked, copy, FIRST)];
    const key = JSON.stringify([tests, same]);
    if (!results.has(key)) results.set(key, ask({ ...job, tests }, same, narrow));
    return renamed((await results.get(key)) as Result, FIRST, copy);
  }
  return {
    ...real,
    reach: (job, limits) => asFirst(job.tests[0] as string, job, null, (first) => real.reach(first, limits)),
    async cover(job, sources, options) {
      const parts = [];
      for (const source of sources) {
        const part = await asFirst(source, job, source, (first, same, narrow) =>
          real.cover(first, [same], { ...options, needed: narrow(options.needed) }),
        );
        parts.push(part);
      }
      return {
        failures: parts.flatMap(({ failures }) => failures),
        files: new Map(parts.flatMap(({ files }) => [...files])),
        provenance: parts[0]?.provenance ?? "",
      };
    },
    async mutate(job, requests, options) {
      const parts = [];
      for (const request of requests) {
        const own = options.watched.filter(({ file }) => file.includes(copyOf(request.source)));
        const part = await asFirst(request.source, job, [request, own] as const, (first, [same, watched], narrow) =>
          real.mutate(first, [same], { ...options, needed: narrow(options.needed), watched }),
        );
        const indexes = own.map((each) => options.watched.indexOf(each));
        for (const { entered = {} } of [...part.mutants.values()].filter(Array.isArray).flat() as TriedMutant[])
          for (const [test, some] of Object.entries(entered)) entered[test] = some.map((at) => indexes[at] as number);
        parts.push(part);
      }
      return {
        mutants: new Map(parts.flatMap(({ mutants }) => [...mutants])),
        unsteady: new Map(parts.flatMap(({ unsteady }) => [...unsteady])),
        provenance: parts[0]?.provenance ?? "",
      };
    },
  };
}

export function openJavaScript(project: Project): Toolchain {
  const real = openReal(project);
  return { ...real, byFunction: stamped(real.byFunction as FunctionTools) };
}

/** Once this module is registered with Node, it is what the table of toolchains imports for JavaScript. */
export const resolve: ResolveHook = (specifier, context, next) =>
  next(specifier === "./javascript/toolchain.js" ? import.meta.url : specifier, context);
