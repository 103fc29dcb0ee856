// The inputs of a run in which types are more than comments. A run whose compiler only drops them has none of these.
//
// After a change to one of these, the tests run again:
//   typed:PATH           a file's code with its types, where the run checks them
//   verbatim:PATH        a file's imports and exports as they are written, where the compiler keeps those of types too
//   stripped:PATH        those, and the syntax that Node refuses where it strips the types itself
//   exports:PATH#NAME    whether a file exports a value by a name that such an import asks for
// These are compiled into the code, so the mutants are tried again too:
//   declared:PATH#A,B    some of a file's types: a `declare const enum`, or those of which Vue makes props
//   aliased:PATH#A,B     the same without the members of interfaces, for `emitDecoratorMetadata`
//
// FROZEN: these names and hashes are stored in users' repositories.
import { dirname, join, posix, resolve } from "node:path";
import { isCode, isTypeScript } from "../../../analysis/javascript/imports.js";
import { componentOf } from "../../../analysis/javascript/outline/component.js";
import { READS_TYPES } from "../../../analysis/javascript/outline/outline.js";
import { type Parsed, parse } from "../../../analysis/javascript/syntax/parse.js";
import {
  type DeclaredType,
  declaredTypes,
  importedWithoutType,
  namesInMetadata,
  namesInTypes,
  unstrippableSyntax,
  verbatimLinks,
} from "../../../analysis/javascript/type-effects.js";
import { outlineOf, strictLanguageOf } from "../../../analysis/languages.js";
import { memoize } from "../../../core/basics/memo.js";
import { reachable } from "../../../core/basics/reachable.js";
import { groupBy } from "../../../core/basics/text.js";
import type { Files } from "../../../core/ports.js";
import { isInside, pathFrom, readConfig } from "../../../host/disk.js";
import { parseInputName } from "../../file-inputs.js";
import type { RunJob } from "../runners/runner.js";
import { dependenciesOf } from "../test-script.js";
import type { Builds, Places } from "./builds.js";
import type { Run } from "./inputs.js";
import { checkOfVitest, checksInScript, isTypeTest, typeFaults } from "./type-check.js";
import { typeGraph } from "./type-graph.js";

export const TYPE_INPUT = /^(?:typed|verbatim|stripped|exports|declared|aliased):/;

/** These take `verbatimModuleSyntax` and `emitDecoratorMetadata` from a tsconfig.json. Our own loader does not. */
const FOLLOWS_TSCONFIG =
  /^(?:vite(?:st|-node)?|tsx|ts-node|ts-jest|tsimp|esbuild-(?:register|jest)|@swc(?:-node)?\/.*)$/;
const VERBATIM_SETTING = /\b(?:onlyRemoveTypeImports|verbatimModuleSyntax)["']?\s*:\s*true/;
const METADATA_SETTING = /\bdecoratorMetadata["']?\s*:\s*true|transform-typescript-metadata/;
const DECLARES_GLOBALS = /^\s*declare (?:global|module)\b/m;
const CHECKED_FILES = "**/*.{ts,tsx,mts,cts,vue}";
const DECLARATION_FILES = "**/*.d.{ts,mts,cts}";

/** What the types of one run come to. */
export interface TypeInputs {
  own: string[];
  installed: string[];
  /** The names of the packages that the checker takes types from. */
  packages: string[];
  /** The errors of a check that the run itself did not make. */
  errors: string[];
}

export function typesOf(files: Files, places: Places, builds: Builds) {
  const { root, top, graph, lacking } = places;
  const types = typeGraph(places);
  const short = (file: string): string => pathFrom(root, file);
  const textOf = (file: string): string => files.text(short(file)) ?? "";
  const isLasting = (file: string): boolean => isInside(top, file) && !lacking(file);
  const globIn = (home: string, glob: string): string => posix.join(short(home), glob);
  const matching = (glob: string): string[] =>
    files
      .glob([glob])
      .map((path) => resolve(root, path))
      .filter(isLasting);
  const optionsOf = (file: string): Record<string, unknown> => graph.tsconfigIn(dirname(file)).compilerOptions;

  const parsedOf = memoize((file): Parsed | undefined => {
    const component = file.endsWith(".vue") ? componentOf(textOf(file), file) : undefined;
    const parsed = parse(component?.script ?? textOf(file), component?.extension ?? file);
    return parsed.status === "parsed" ? parsed : undefined;
  });
  function read<T>(file: string, from: (parsed: Parsed) => T[]): T[] {
    const parsed = isCode(file) ? parsedOf(file) : undefined;
    return parsed ? from(parsed) : [];
  }
  const declaredIn = memoize((file) => read(file, declaredTypes));
  const outlineFor = memoize((file) => outlineOf(textOf(file), file));

  function rehash(name: string): string {
    const { scheme, subject } = parseInputName(name);
    const file = resolve(root, subject);
    if (scheme === "typed") {
      // JavaScript has its types in comments.
      const options = { comments: !isTypeScript(file) };
      const text = files.text(subject);
      return (text && strictLanguageOf(file)?.fingerprint(text, file, options)?.text) || files.hash(subject);
    }
    if (scheme === "verbatim") return read(file, verbatimLinks).join("\n");
    if (scheme === "stripped") return [...read(file, verbatimLinks), ...read(file, unstrippableSyntax)].join("\n");
    const split = subject.lastIndexOf("#");
    const [owner, names] = [resolve(root, subject.slice(0, split)), subject.slice(split + 1).split(",")];
    if (scheme === "exports") return String(names.every((each) => outlineFor(owner)?.exports.includes(each)));
    return declaredIn(owner)
      .filter((each) => names.includes(each.name))
      .map((each) => (scheme === "aliased" && each.isInterface ? each.name : each.text))
      .join("\n");
  }

  const naming = (scheme: string, file: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`${scheme}:${short(file)}#${[...new Set(names)].sort()}`] : [];

  /** Names the types among the files that these names lead to. Names are matched and never resolved. */
  function typesNamed(scheme: "declared" | "aliased", start: readonly string[], among: readonly string[]): string[] {
    const byName = groupBy(among.flatMap(declaredIn), ({ name }) => name);
    const mentionsOf = (each: DeclaredType): string[] =>
      scheme === "aliased" && each.isInterface ? [] : each.mentions;
    const wanted = reachable(start, (name) => byName.get(name)?.flatMap(mentionsOf) ?? []);
    const namesIn = (file: string): string[] => declaredIn(file).flatMap(({ name }) => (wanted.has(name) ? name : []));
    return among.flatMap((file) => naming(scheme, file, namesIn(file)));
  }

  /** A file that never loads can still give the values of its enums, and of the constants that those are made of. */
  function inlinedFrom(checked: readonly string[], loaded: ReadonlySet<string>): string[] {
    const withEnums = checked.filter((file) => isTypeScript(file) && /\benum\s+[\w$]+\s*\{/.test(textOf(file)));
    const unloaded = withEnums.filter((file) => !loaded.has(file));
    const behind = graph.reach(unloaded, ({ imported }) => imported.filter((file) => !loaded.has(file)));
    const enumsIn = (file: string): string[] => declaredIn(file).flatMap(({ name, hasEnum }) => (hasEnum ? name : []));
    return [
      ...[...behind].filter((file) => isCode(file) && isLasting(file)).map((file) => `code:${short(file)}`),
      ...withEnums.flatMap((file) => naming("declared", file, enumsIn(file))),
    ];
  }

  /** An import that is kept needs a value to import, even if the file uses it only as a type. */
  function keptImports(scheme: string, some: readonly string[], loaded: readonly string[]): string[] {
    const asTypes = (file: string): string[] =>
      read(file, importedWithoutType).filter((name) => !outlineFor(file)?.imports.includes(name));
    const needed = new Set(some.flatMap(asTypes));
    const providedBy = (file: string): string[] => outlineFor(file)?.exports.filter((name) => needed.has(name)) ?? [];
    return [
      ...some.map((file) => `${scheme}:${short(file)}`),
      ...(needed.size > 0 ? loaded.flatMap((file) => naming("exports", file, providedBy(file))) : []),
    ];
  }

  const typedIn = memoize((home: string) =>
    matching(globIn(home, CHECKED_FILES)).filter((file) => !builds.buildOf(file)),
  );
  const globalsIn = memoize((home: string) =>
    typedIn(home).filter((file) => /\.d\.[cm]?ts$/.test(file) || DECLARES_GLOBALS.test(textOf(file))),
  );

  function packagesBehind(checked: readonly string[], home: string): string[] {
    const imported = checked.flatMap(types.specifiersOf).flatMap((name) => /^(?:@[^/]+\/)?\w[^/]*/.exec(name) ?? []);
    const listed = [home, root, top].flatMap((folder) => dependenciesOf(readConfig(join(folder, "package.json"))));
    return ["typescript", ...imported, ...listed.filter((name) => name.startsWith("@types/"))];
  }

  const faultsByCheck = new Map<string, ReturnType<typeof typeFaults>>();
  function faultsOf(job: RunJob, words: readonly string[], seconds: number): ReturnType<typeof typeFaults> {
    const key = JSON.stringify([job.home, words]);
    const faults = faultsByCheck.get(key) ?? typeFaults(job, words, seconds);
    faultsByCheck.set(key, faults);
    return faults;
  }

  /** `code` are the files that ran, as they are written, and `configs` the runner's configuration. */
  async function of(
    run: Run,
    code: readonly string[],
    configs: readonly string[],
    seconds: number,
  ): Promise<TypeInputs> {
    const { job, runner, watched } = run;
    const { home } = job;
    const loaded = code.filter((file) => isLasting(file) && !builds.buildOf(file));
    const typed = loaded.filter(isTypeScript);
    const config = configs.map(textOf).join("\n");

    const ofVitest = runner.package === "vitest" ? checkOfVitest(home, config) : undefined;
    const typeTests = ofVitest ? typedIn(home).filter(isTypeTest) : [];
    // vitest starts no checker without a test of types.
    const checks = [
      ...checksInScript(home).map((words) => ({ words, skipsSources: false })),
      ...(ofVitest && typeTests.length > 0 ? [ofVitest] : []),
    ];
    const isWhole = watched.checks === "project";
    const isCompiledWithTypes = isWhole || (watched.checks === "files" && typed.length > 0);
    const isChecked = isCompiledWithTypes || checks.length > 0;
    const seenBy = (start: readonly string[]): string[] => {
      const all = types.reach(start);
      const sources = all.filter(builds.buildOf).flatMap(builds.checkedSources);
      return [...new Set([...all, ...sources])].filter((file) => isLasting(file) && !builds.buildOf(file));
    };
    const near = isChecked ? seenBy([...code, ...globalsIn(home)]) : [];
    const checked = isChecked ? [...new Set([...near, ...seenBy(isWhole ? typedIn(home) : typeTests)])] : [];
    const found = await Promise.all(
      checks.map(async ({ words, skipsSources }) =>
        (await faultsOf(job, words, seconds)).filter(({ file }) => (skipsSources ? typeTests : checked).includes(file)),
      ),
    );

    const followsTsconfig = isCompiledWithTypes || [...watched.packages].some((name) => FOLLOWS_TSCONFIG.test(name));
    const isVerbatim = (file: string): boolean => {
      const { verbatimModuleSyntax, preserveValueImports, importsNotUsedAsValues = "remove" } = optionsOf(file);
      const isAsked = Boolean(verbatimModuleSyntax || preserveValueImports) || importsNotUsedAsValues !== "remove";
      return (followsTsconfig && isAsked) || VERBATIM_SETTING.test(config);
    };
    const hasMetadata = (file: string): boolean =>
      (followsTsconfig && optionsOf(file).emitDecoratorMetadata === true) || METADATA_SETTING.test(config);
    const inMetadata = (file: string): string[] => (hasMetadata(file) ? read(file, namesInMetadata) : []);
    const withProps = loaded.filter((file) => file.endsWith(".vue") && READS_TYPES.test(textOf(file)));
    const inProps = withProps.flatMap((file) => read(file, namesInTypes));
    // What a run has built itself is not among the files that it loaded.
    const inDecorators = (isWhole ? near.filter(isTypeScript) : typed).flatMap(inMetadata);

    return {
      own: [
        ...(isCompiledWithTypes ? inlinedFrom(near, new Set(code)) : []),
        ...(inDecorators.length > 0 ? typesNamed("aliased", inDecorators, isCompiledWithTypes ? near : typed) : []),
        ...typesNamed("declared", inProps, seenBy(withProps).filter(isTypeScript)),
      ],
      installed: [
        ...checked.map((file) => `typed:${short(file)}`),
        ...(isChecked ? matching(globIn(home, "tsconfig*.json")) : []).map((file) => `file:${short(file)}`),
        ...(isChecked ? [`files:${globIn(home, isWhole ? CHECKED_FILES : DECLARATION_FILES)}`] : []),
        ...(ofVitest ? [`files:${globIn(home, "**/*-d.*")}`] : []),
        ...(watched.stripsTypes
          ? keptImports("stripped", typed, loaded)
          : keptImports("verbatim", typed.filter(isVerbatim), loaded)),
      ],
      packages: isChecked ? packagesBehind(checked, home) : [],
      errors: [...new Set(found.flat().map(({ file, code }) => `the type check (${code} in ${short(file)})`))],
    };
  }

  /** The script's check may be a build, which must not go on beside the tests. */
  async function checkFirst(job: RunJob, seconds: number): Promise<void> {
    for (const words of checksInScript(job.home)) await faultsOf(job, words, seconds);
  }

  return { rehash, checkFirst, of };
}
