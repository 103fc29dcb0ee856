// Tells the files that are not production code, by their place, their name and their content.
//
// Production code that is wrongly left out would go ungated, so each rule is narrow. A folder's name counts only at the
// top of a package: `scripts/` holds scripts, and `lib/scripts/` does not.
import { join, posix } from "node:path";
import { parse } from "../../../analysis/javascript/syntax/parse.js";
import type { Statement } from "../../../analysis/javascript/syntax/tree.js";
import type { Span } from "../../../analysis/positions.js";
import { memoize, once } from "../../../core/basics/memo.js";
import { readIfThere } from "../../../host/disk.js";
import type { Reason } from "../../left-out.js";
import type { LeftOutAs } from "../../survey.js";
import { dependenciesOf } from "../test-script.js";
import { below, folderOf, type SurveyedProject } from "./project.js";
import { runnerGlob } from "./runner-glob.js";

type Rules = readonly (readonly [RegExp, LeftOutAs])[];

const TOP_FOLDERS: Rules = [
  [/^(?:examples?|samples?|demos?)$/, "example"],
  [/^(?:docs?|documentation|(?:\w+-)?playgrounds?)$/, "documentation"],
  [/^(?:stories|storybook)$/, "story"],
  [/^(?:bench|benchmarks?|perf)$/, "benchmark"],
  [/^(?:scripts?|build)$/, "script"],
  [/^(?:(?:test|spec)s?[_-]\w+|\w+[_-]tests?|e2e|cypress|playwright|fixtures?|mocks)$/, "test helper"],
  [/^(?:dist|vendor|vendored|third[_-]party|bower_components|flow-typed|lcov-report)$/, "generated"],
];
const ANY_FOLDERS: Rules = [
  [
    /^(?:tests?|specs?|test-(?:utils|helpers)|__(?:tests?|mocks?|(?:test)?fixtures?|snapshots|helpers)__)$/,
    "test helper",
  ],
  [/^__stories__$/, "story"],
  [/^__bench(?:marks?)?__$/, "benchmark"],
  [/^(?:generated|__generated__)$/, "generated"],
];
const TOP_FILES: Rules = [
  [/^(?:jest|vitest|mocha|karma)[._-].*setup|^(?:jest|vitest|mocha)\.(?!conf|workspace)/i, "test helper"],
  [
    /[.-](?:conf(?:ig)?|preset)\.(?:[\w-]+\.)?\w+$|^(?:gulpfile|gruntfile|dangerfile|vitest\.workspace)\./i,
    "configuration",
  ],
  [/^(?:example|demo)\.\w+$/, "example"],
  [/^bench(?:marks?)?\.\w+$/, "benchmark"],
  [/^(?:build|release)\.\w+$/, "script"],
];
const ANY_FILES: Rules = [
  [/\.d\.(?:\w+\.)?[cm]?ts$/, "types only"],
  [/\.(?:(?:test|spec)-d|tst)\.\w+$/, "types only"],
  [/\.(?:min|bundle|generated|gen)\.\w+$|_pb\.\w+$/, "generated"],
  [/\.stor(?:y|ies)\.\w+$/, "story"],
  [/\.bench(?:mark)?\.\w+$/, "benchmark"],
  [/\.cy\.\w+$/, "browser test"],
  [
    /^\.|\.suite\.\w+$|^(?:webpack|rollup|vite|vitest|jest|babel|karma|eslint|playwright)\.(?:\w+\.)?conf/,
    "configuration",
  ],
  [/^(?:setup[._-]?(?:tests?|jest|vitest)|tests?[._-]?(?:utils?|helpers?|setup))\.\w+$/i, "test helper"],
];
/** Nothing imports a web framework's routes, and their folders are named after addresses such as `/api/test`. */
const ROUTE = /^(?:src\/)?(?:pages\/api\/(?!.*__)|(?:app|routes)\/.*\/\+?(?:route|page|layout|server)\.\w+$)/;
const SITE_BUILDER = /^(?:@docusaurus\/core|vitepress|vuepress|nextra|docus|@astrojs\/starlight|fumadocs-core)$/;

const sortBy = (rules: Rules, name: string): LeftOutAs | undefined => rules.find(([rule]) => rule.test(name))?.[1];

const LEADING_COMMENTS = /^(?:\s*(?:#!.*|\/\/.*|\/\*[\s\S]*?\*\/|["']use strict["'];?))*/;
const SAYS_GENERATED =
  /@generated\b|\bgenerated\b[\s\S]*\b(?:do not|don't) (?:edit|modify)|\bthis file (?:is|was|has been) (?:auto(?:matically)?[ -]?)?generated/i;

function isGenerated(text: string): boolean {
  if (SAYS_GENERATED.test(LEADING_COMMENTS.exec(text.slice(0, 1500))?.[0] ?? "")) return true;
  if (text.includes("\n//# sourceMappingURL=") && /\n\/\/# sourceMappingURL=[^\s`]+\s*$/.test(text)) return true;
  // Minified code has very long lines that hold many statements, where a long string holds none.
  const lines = text.length > 2000 ? text.split("\n") : [];
  return (
    text.length > 200 * lines.length && lines.some((line) => line.length > 1000 && line.split("return").length > 10)
  );
}

function leavesNoCode(statement: Statement): boolean {
  if (statement.type === "TypeDeclaration" || statement.type === "EmptyStatement") return true;
  if (statement.type === "ImportDeclaration") return statement.typeOnly || statement.specifiers.length > 0;
  if (statement.type === "NamespaceDeclaration") return statement.body.body.every(leavesNoCode);
  if (statement.type === "ExportAllDeclaration") return statement.typeOnly;
  if (statement.type !== "ExportNamedDeclaration") return false;
  const { typeOnly, declaration, specifiers } = statement;
  return typeOnly || (declaration ? leavesNoCode(declaration) : specifiers.every((each) => each.typeOnly));
}

function hasOnlyTypes(text: string, path: string): boolean {
  // Most files show at a glance that they hold code, and are not parsed.
  if (!/\.[cm]?tsx?$/.test(path) || /^(?:export )?(?:default|const(?! enum)|let|function|async|class)\b/m.test(text))
    return false;
  const parsed = parse(text, path, { tokens: false });
  // A compiler may put the values of a `const enum` where they are used, and then no test can load its file.
  const isConstEnum = ({ start, end }: Span): boolean => /^(?:export\s+)?const\s+enum\b/.test(text.slice(start, end));
  return parsed.status === "parsed" && parsed.program.body.every((node) => leavesNoCode(node) || isConstEnum(node));
}

/** These sorts stay out even where production code imports them, since nobody writes tests for them. */
export const staysOut = ({ as }: Reason): boolean => as === "generated" || as === "types only";

export function reasonsIn(project: SurveyedProject) {
  const { root, textOf, isPackage, packageOf, manifestOf } = project;

  /** Gives the patterns of the `.gitignore` files in and above a folder, for paths from the root. */
  const ignoreRules = memoize((folder): { pattern: RegExp; ignores: boolean }[] => {
    const file = posix.join(folder, ".gitignore");
    const lines = project.has(file) ? (readIfThere(join(root, file)) ?? "").split("\n") : [];
    const own = lines
      .map((line) => line.trim().replace(/\/$/, ""))
      .filter((line) => /^[^#]/.test(line))
      .map((line) => {
        const glob = line.replace(/^!/, "");
        return {
          pattern: runnerGlob(posix.join(folder, glob.includes("/") ? "." : "**", glob)),
          ignores: glob === line,
        };
      });
    return [...own.reverse(), ...(folder === "" ? [] : ignoreRules(folderOf(folder)))];
  });
  const isIgnored = (path: string): boolean =>
    ignoreRules(folderOf(path)).find(({ pattern }) => pattern.test(path))?.ignores ?? false;

  const needed = once(
    () => new Set(project.packages.flatMap((folder) => Object.keys(manifestOf(folder).dependencies ?? {}))),
  );

  function sortOfFolder(folder: string): LeftOutAs | undefined {
    const [name, parent] = [posix.basename(folder), folderOf(folder)];
    if (isIgnored(folder) || /(?:^|\/)(?:public|static|assets)\/(?:\w+\/)?vendor$/.test(folder)) return "generated";
    if (!isPackage(folder))
      return sortBy(ANY_FOLDERS, name) ?? (isPackage(parent) ? sortBy(TOP_FOLDERS, name) : undefined);
    const manifest = manifestOf(folder);
    const isPublished = (own: Record<string, unknown>): boolean => own.name !== undefined && !own.private;
    // A workspace may publish a package of any name, such as `packages/scripts`, or need it at run time.
    if ((isPublished(manifest) && !isPackage(parent)) || needed().has(String(manifest.name))) return undefined;
    const isSite =
      (/^(?:website|site|www)$/.test(name) && isPackage(parent) && isPublished(manifestOf(parent))) ||
      (!isPublished(manifest) && dependenciesOf(manifest).some((each) => SITE_BUILDER.test(each)));
    return isSite ? "documentation" : (sortBy(ANY_FOLDERS, name) ?? sortBy(TOP_FOLDERS, name));
  }

  /** The outermost reason holds, but for a generated folder inside another sort, which must stay out. */
  const ofFolder = memoize((folder): Reason | undefined => {
    if (folder === "") return undefined;
    const [outer, as] = [ofFolder(folderOf(folder)), sortOfFolder(folder)];
    return outer && as !== "generated" ? outer : as && { as, folder };
  });

  function ofFile(path: string): Reason | undefined {
    const [name, home] = [posix.basename(path), packageOf(path)];
    const inFolder = ofFolder(ROUTE.test(below(home, path)) ? home : folderOf(path));
    const own = isIgnored(path) ? "generated" : sortBy(ANY_FILES, name);
    if (inFolder && (staysOut(inFolder) || !own || !staysOut({ as: own }))) return inFolder;
    const as = own ?? (below(home, path) === name ? sortBy(TOP_FILES, name) : undefined);
    return as && { as };
  }

  function ofContent(path: string): Reason | undefined {
    if (isGenerated(textOf(path))) return { as: "generated" };
    return hasOnlyTypes(textOf(path), path) ? { as: "types only" } : undefined;
  }

  return { ofFolder, ofFile: memoize(ofFile), ofContent: memoize(ofContent) };
}

export type Reasons = ReturnType<typeof reasonsIn>;
