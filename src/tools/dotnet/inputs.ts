// The inputs of a C# pair. No import says which files a class needs, so they are whole projects:
//   file:PATH            the pair's own files, and what MSBuild reads
//   import:FOLDER/**...  a project of production code: its `.cs` files, or the rest
//   support:FOLDER/**... the same of a project for tests, less the tests that cannot touch the pair's
//   linked:GLOB          what a project takes from outside its folder
//   dotnet:dotnet        the suite's key of that name

import { posix, resolve } from "node:path";
import { isCSharp } from "../../analysis/csharp/support.js";
import { hashValue } from "../../core/basics/hash.js";
import { once } from "../../core/basics/memo.js";
import { type Hashes, IMPORT, type Likeness } from "../../core/call.js";
import { isFile } from "../../host/disk.js";
import { parseInputName } from "../file-inputs.js";
import type { DotnetKeys, PairTracer, Tracing } from "../toolchain.js";
import type { Neighbours } from "./neighbours.js";
import { folderOf, type Projects } from "./projects.js";

/** Paths are from the root. */
export interface Traced {
  root: string;
  source: string;
  tests: readonly string[];
  keys: DotnetKeys;
  configGlobs: readonly string[];
}

const [CODE, REST] = ["**/*.cs", "**/!(*.cs)"];
const FOLDER = /^(.*?)\/?\*\*\/(\*\.cs|!\(\*\.cs\))$/s;

/** C# that tests compare or feed to an analyser, where layout counts. */
const READ_AS_TEXT = /\.(?:verified|approved|expected)\.|(?:^|\/)_*(?:snapshots?|testdata)_*\//i;

export function dotnetTracer(
  { ports, hashes, settings }: Tracing,
  projects: Projects,
  neighbours: Neighbours,
  pair: Traced,
): { tracer: PairTracer; likeness: Likeness } {
  const { root, source, tests, keys, configGlobs } = pair;

  /** The files behind a name that stands for several. */
  function behind(scheme: string, subject: string): string[] | undefined {
    if (scheme === "linked") return projects.matching(subject);
    const [, folder, part] = FOLDER.exec(subject) ?? [];
    if (folder === undefined || (scheme !== "import" && scheme !== "support")) return undefined;
    const files = projects.filesIn(folder).filter((path) => isCSharp(path) === (part === "*.cs"));
    const unrelated = scheme === "support" ? neighbours.unrelatedTo(tests, folder) : undefined;
    return files.filter((path) => path !== source && !tests.includes(path) && !unrelated?.(path));
  }

  function rehash(name: string): string {
    const { scheme, subject } = parseInputName(name);
    if (scheme === "file") return ports.files.hash(subject);
    if (scheme === "dotnet") return hashValue(ports, keys);
    const files = behind(scheme, subject);
    return files
      ? hashValue(
          ports,
          files.map((path) => [path, ports.files.hash(path)]),
        )
      : "unknown";
  }

  const names = once((): string[] => {
    const named = [keys.project, keys.testProject].filter((path) => path !== undefined);
    const own = [...named, ...[source, ...tests].flatMap(projects.around)];
    const all = [...new Set(own.flatMap(projects.closureOf))];
    const builds = all.map(projects.buildOf);
    const wholes = all.flatMap((project) => {
      const scheme = projects.isForTests(project) ? "support:" : IMPORT;
      return [CODE, REST].map((part) => scheme + posix.join(folderOf(project), part));
    });
    // global.json chooses the SDK and the test platform, and the nearest one above a project counts.
    const sdks = all.flatMap((project) =>
      project.split("/").map((_, depth, parts) => posix.join(...parts.slice(0, depth), "global.json")),
    );
    const files = [source, ...tests, ...builds.flatMap((build) => build.settings), ...sdks];
    const globs = [...builds.flatMap(({ linked }) => linked), ...configGlobs];
    // With no project to say what is compiled, any file may be.
    const everything = tests.some((test) => projects.around(test).length === 0) ? [`support:${CODE}`] : [];
    const listed = [...files.map((path) => `file:${path}`), ...globs.map((glob) => `linked:${glob}`)];
    return [...new Set([...listed, ...wholes, ...everything, "dotnet:dotnet"])];
  });

  const hashCode = (path: string): string =>
    (!READ_AS_TEXT.test(path) && hashes.toLayout(path)) || ports.files.hash(path);

  /** The same after an edit to the layout or the comments of C# files. */
  function rehashCode(name: string): string | undefined {
    const { scheme, subject } = parseInputName(name);
    if (scheme === "file") return hashCode(subject);
    const files = behind(scheme, subject);
    return (
      files &&
      hashValue(
        ports,
        files.map((path) => [path, hashCode(path)]),
      )
    );
  }

  const tracer: PairTracer = {
    rehash,
    trace: (): Hashes => Object.fromEntries(names().map((name) => [name, rehash(name)])),
    files() {
      const paths = names().flatMap((name) => {
        const { scheme, subject } = parseInputName(name);
        return scheme === "file" ? subject : (behind(scheme, subject) ?? []);
      });
      return [...new Set(paths)].map((path) => resolve(root, path)).filter(isFile);
    },
  };
  const likeness: Likeness = {
    names: () => names().filter((name) => isCSharp(name) && !(name in settings)),
    rehash: rehashCode,
    portable: (inputs) => hashValue(ports, [inputs, tracer.trace()]),
  };
  return { tracer, likeness };
}
