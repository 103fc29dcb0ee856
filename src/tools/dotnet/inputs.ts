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
import { isFile, pathFrom } from "../../host/disk.js";
import { parseInputName } from "../file-inputs.js";
import type { PairJob, PairTracer, Tracing } from "../toolchain.js";
import { folderOf } from "./projects.js";
import type { Workspace } from "./target.js";

const [CODE, REST] = ["**/*.cs", "**/!(*.cs)"];
const FOLDER = /^(.*?)\/?\*\*\/(\*\.cs|!\(\*\.cs\))$/s;

/** C# that tests compare or feed to an analyser, where layout counts. */
const READ_AS_TEXT = /\.(?:verified|approved|expected)\.|(?:^|\/)_*(?:snapshots?|testdata)_*\//i;

export function dotnetTracer(workspace: Workspace, job: PairJob, { ports, hashes, settings, configGlobs }: Tracing) {
  const { root, keys, projects, neighbours } = workspace;
  const [source, tests] = [pathFrom(root, job.source), job.tests.map((test) => pathFrom(root, test))];

  /** The files behind a name that stands for several. */
  function behind(scheme: string, subject: string): string[] | undefined {
    if (scheme === "linked") return projects.matching(subject);
    const [, folder, part] = FOLDER.exec(subject) ?? [];
    if (folder === undefined || (scheme !== "import" && scheme !== "support")) return undefined;
    const files = projects.filesIn(folder).filter((path) => isCSharp(path) === (part === "*.cs"));
    const unrelated = scheme === "support" ? neighbours.unrelatedTo(tests, folder) : undefined;
    return files.filter((path) => path !== source && !tests.includes(path) && !unrelated?.(path));
  }

  /** Hashes the files that an input names, or gives nothing for an input that names none. */
  function hashInput(name: string, hashFile: (path: string) => string): string | undefined {
    const { scheme, subject } = parseInputName(name);
    if (scheme === "file") return hashFile(subject);
    const hashed = behind(scheme, subject)?.map((path) => [path, hashFile(path)]);
    return hashed && hashValue(ports, hashed);
  }

  const rehash = (name: string): string =>
    name.startsWith("dotnet:") ? hashValue(ports, keys) : (hashInput(name, ports.files.hash) ?? "unknown");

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

  /** This hash is the same after an edit to the layout or the comments of a C# file. */
  const hashCode = (path: string): string =>
    (!READ_AS_TEXT.test(path) && hashes.toLayout(path)) || ports.files.hash(path);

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
    rehash: (name) => hashInput(name, hashCode),
    portable: (inputs) => hashValue(ports, [inputs, tracer.trace()]),
  };
  return { tracer, likeness };
}
