// What the scripts on static criteria share: a folder of checkouts, read as pairs.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { isTestName, isTestPath } from "../analysis/javascript/test-code.js";
import { type PairFiles, staticCriteria } from "../assertions/pair/static-criteria.js";
import type { Scope } from "../core/assertion.js";
import { memoize } from "../core/basics/memo.js";
import { groupBy } from "../core/basics/text.js";
import type { Finding, Verdict } from "../core/verdict.js";
import { pathFrom } from "../host/disk.js";
import { createFiles } from "../host/files.js";
import { projectFiles } from "../host/project-root.js";
import { resolveAnywhere } from "../host/typescript/resolve.js";
import { importGraph } from "../tools/javascript/import-graph.js";
import { homeOf, testHomes } from "../tools/javascript/survey/homes.js";
import { surveyJavaScript } from "../tools/javascript/survey/survey.js";
import type { SurveyedTest } from "../tools/survey.js";

export interface Project {
  name: string;
  root: string;
  /** A test whose source is not clear has an empty one, and meets only the criteria that read tests. */
  pairs: PairFiles[];
}

export interface Found extends Finding {
  criterion: string;
  kind: string;
}

export const nameOf = ({ criterion, advisory }: Found): string => (advisory ? `${criterion} (advice)` : criterion);

/** `wanted` lists criteria and kinds, or is "blocking" for the findings that block by default. */
export const isWanted = ({ criterion, kind, advisory }: Found, wanted = ""): boolean =>
  wanted.split(",").some((it) => it === criterion || it === kind || (it === "blocking" && !advisory));

const NO_TEST = /(?:^|\/)(?:fixtures?|data|vendor|external|helpers?|support|e2e|examples?)\/|\.(?:d|tst)\.ts$|\.vue$/;

const DECLARES = /^\s*(?:await )?(?:(?:QUnit|t|tap)\.)?(?:test|it|describe)[\w.]*\(\s*["'`]/m;

/** `test_a.py` goes with the only `a.py` or `_a.py` outside the tests. */
function pythonPairs(root: string): [string, string[]][] {
  const paths = projectFiles({ root, path: "" }).filter((path) => path.endsWith(".py"));
  const sources = groupBy(
    paths.filter((path) => !/(?:^|\/)(?:t|tests?|docs?|examples?)\//.test(path)),
    (path) => basename(path).replace(/^_/, ""),
  );
  const tests = paths.filter((path) => /(?:^|\/)(?:t|tests?)\/(?:.*\/)?(?:test_\w+|\w+_test)\.py$/.test(path));
  return pairsByName(
    tests.map((path) => {
      const [only, other] = sources.get(basename(path).replace(/^test_|_test(?=\.)/, "")) ?? [];
      return { path, namedFor: other ? undefined : only };
    }),
  );
}

/** Groups tests by the source that they are named for. Each of the others stands alone, with an empty source. */
export function pairsByName(tests: readonly SurveyedTest[]): [string, string[]][] {
  const groups = groupBy(tests, ({ path, namedFor }) => namedFor ?? path);
  return Array.from(groups.values(), (own) => [own[0]?.namedFor ?? "", own.map(({ path }) => path)]);
}

function projectAt(folder: string, name: string): Project {
  const root = resolve(folder, name);
  const graph = importGraph((file) => homeOf(root, file));
  const read = memoize((path) => readFileSync(resolve(root, path), "utf8"));
  const resolveFrom = (specifier: string, from: string): string[] => {
    const at = dirname(resolve(root, from));
    return (resolveAnywhere(specifier, at, graph.tsconfigIn(at)) ?? []).map((file) => pathFrom(root, file));
  };
  const withFiles = ([source, tests]: [string, string[]]) => ({ source, tests, read, resolve: resolveFrom });
  if (existsSync(resolve(root, "pyproject.toml"))) return { name, root, pairs: pythonPairs(root).map(withFiles) };
  const isTest = (path: string): boolean =>
    /\.[cm]?[jt]sx?$/.test(path) &&
    (isTestName(path) || isTestPath(path)) &&
    !NO_TEST.test(path) &&
    DECLARES.test(read(path));
  const { tests } = surveyJavaScript(
    { root, files: createFiles(root), graph, homeOfTest: testHomes(root) },
    { isExcluded: () => false },
    undefined,
  );
  const sourceOf = new Map(tests.map(({ path, namedFor, onlyImport }) => [path, namedFor ?? onlyImport]));
  const paths = projectFiles({ root, path: "" }).filter(isTest);
  const all = pairsByName(paths.map((path) => ({ path, namedFor: sourceOf.get(path) })));
  return { name, root, pairs: all.map(withFiles) };
}

export function projectsIn(folder: string | undefined): Project[] {
  if (folder === undefined) throw new Error("Give a folder that holds a checkout of each project.");
  return readdirSync(folder)
    .sort()
    .map((name) => projectAt(folder, name));
}

const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

/** A fixed order that has nothing to do with the items. */
export function shuffled<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return items
    .map((item) => ({ item, rank: sha256(keyOf(item)) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ item }) => item);
}

const SCOPE = { ports: { sha256 }, redactor: { text: (text: string) => text } } as Scope;

export function findingsIn(
  pairs: readonly PairFiles[],
  only?: string,
): { findings: Found[]; malformed: Set<string>; inDoubt: number } {
  const criteria = staticCriteria().filter(({ id }) => id === (only ?? id));
  const findings: Found[] = [];
  const malformed = new Set<string>();
  let inDoubt = 0;
  for (const pair of pairs) {
    for (const { id, kind, check } of criteria) {
      const verdict = check(pair, SCOPE, id) as Verdict;
      inDoubt += Number(/(\d+) tests? (?:or files? )?given/.exec(verdict.message ?? "")?.[1] ?? 0);
      if (verdict.status === "fail")
        findings.push(...(verdict.findings ?? []).map((it) => ({ ...it, criterion: id, kind })));
      else if (verdict.status === "unevaluable" && verdict.cause === "malformed") malformed.add(verdict.message);
    }
  }
  return { findings, malformed, inDoubt };
}
