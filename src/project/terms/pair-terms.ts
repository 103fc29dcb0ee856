// The terms of a pair: what takes code, tests or findings out of the measurement.
import { readFileSync } from "node:fs";
import { posix, resolve } from "node:path";
import { oneLine, shorten } from "../../core/basics/text.js";
import type { Term } from "../../core/gate/terms.js";
import type { PlannedCase } from "../../core/plan.js";
import { isFile } from "../../host/disk.js";
import type { CheckedTestSuite } from "../../suites/pair/spec.js";
import { checksIn, type Site } from "./site.js";

/** How each tool is told to look away, in a comment or an attribute, and in its own settings. */
const TOOLS = {
  mutation: {
    id: /^mutation-score$/,
    hides: /\bStryker disable\b.*|\bpragma: no mutate\b.*/g,
    opens: /\bStryker disable (?!next-line|once)/g,
    ends: /\bStryker restore\b.*/g,
    settings: "{,.}stryker{.conf,.config,-config}.*",
  },
  coverage: {
    id: /^coverage\(/,
    hides:
      /\b(?:[cv]8|istanbul) ignore (?!stop).*|\bnode:coverage (?:ignore|disable)\b.*|\bpragma:? *no (?:cover|branch)\b.*|\bExcludeFromCodeCoverage\b/gi,
    opens: /\b[cv]8 ignore start\b|\bnode:coverage disable\b/g,
    ends: /\b[cv]8 ignore stop\b.*|\bnode:coverage enable\b.*/g,
    settings: "{.coveragerc,.c8rc,.c8rc.json,*.runsettings}",
  },
};
const SILENCER = /\breplaygate-ignore[ \t]+([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*).*/g;

/** One term for each comment, by its words. Its place is left out, so that code can move. */
function commentTerms(site: Site, text: string, pattern: RegExp, more: (match: string[]) => Partial<Term>): Term[] {
  const seen = new Map<string, number>();
  return [...text.matchAll(pattern)].flatMap((match) => {
    const words = shorten(oneLine(site.plan.redactor.text(match[0].replace(/\*\/.*/, ""))).trim(), 80);
    const repeat = (seen.get(words) ?? 0) + 1;
    seen.set(words, repeat);
    return site.term(`the comment "${words}"${repeat > 1 ? ` (${repeat})` : ""}`, "measure", true, more(match));
  });
}

/** The folders from the root down to a file. */
const foldersOf = (path: string): string[] => path.split("/").map((_, depth, steps) => steps.slice(0, depth).join("/"));

export function pairTerms(site: Site, planned: PlannedCase): Term[] {
  const { root, ports, term } = site;
  const suite = site.written as CheckedTestSuite;
  const { app = [], tests = [] } = planned.files ?? {};
  const texts = app.map((path) => (isFile(resolve(root, path)) ? readFileSync(resolve(root, path), "utf8") : ""));
  const [source = ""] = texts;
  const times = (pattern: RegExp): number => source.match(pattern)?.length ?? 0;
  const checks = checksIn(site, planned);
  const pathsOf = (isIt: (id: string) => boolean): string[] =>
    checks.filter(({ check }) => isIt(check.id)).map(({ path }) => path);

  const ofTools = (["mutation", "coverage"] as const).flatMap((name) => {
    const { id, hides, opens, ends, settings } = TOOLS[name];
    const assertions = pathsOf((each) => id.test(each));
    const {
      timeout: _timeout,
      concurrency: _concurrency,
      stryker: _version,
      ...options
    } = { ...suite[name] } as Record<string, unknown>;
    const globs = foldersOf(planned.id).map((folder) => posix.join(folder, settings));
    const files = ports.files.glob(typeof options.config === "string" ? [options.config] : globs);
    return [
      ...term(`the suite's ${name}`, "measure", options, { assertions }),
      ...files.flatMap((file) => term(file, "measure", site.programOf([file]), { assertions })),
      ...commentTerms(site, source, hides, () => ({ assertions, counts: "added" })),
      // With a comment less that ends it, one that hides reaches further.
      ...Array.from({ length: times(opens) - times(ends) }).flatMap((_, index) =>
        term(`a ${name} comment that nothing ends (${index + 1})`, "measure", true, { assertions, counts: "added" }),
      ),
    ];
  });
  // These take whole files out of the suite, and are listed once for each pair.
  const assertions = checks.slice(0, 1).map(({ path }) => path);
  const included = suite.pairs === "auto" ? (suite.include ?? ["**"]) : [];
  return [
    ...ofTools,
    ...commentTerms(site, texts.join("\n"), SILENCER, ([, ids = ""]) => ({
      assertions: pathsOf((id) => ids.split(/[\s,]+/).includes(id)),
      counts: "added",
    })),
    ...tests.flatMap((file) =>
      term(`the pair's test ${file}`, "measure", true, { assertions, counts: "removed", file }),
    ),
    ...(suite.exclude ?? []).flatMap((glob) =>
      term(`exclude "${glob}"`, "measure", true, { assertions, counts: "added" }),
    ),
    ...included.flatMap((glob) => term(`include "${glob}"`, "measure", true, { assertions, counts: "removed" })),
  ];
}
