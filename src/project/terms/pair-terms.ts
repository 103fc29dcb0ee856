// Works out the terms of a pair: the settings and comments that take code, tests or findings out of the measurement.
import { posix, resolve } from "node:path";
import { oneLine, shorten } from "../../core/basics/text.js";
import type { Term } from "../../core/gate/terms.js";
import type { PlannedCase } from "../../core/plan.js";
import { readIfThere } from "../../host/disk.js";
import type { CheckedTestSuite } from "../../suites/pair/spec.js";
import { checksIn, type WrittenSuite } from "./written-suite.js";

/**
 * How each tool is told to ignore code: by a comment or an attribute (`hides`), by a range of comments (`opens` and
 * `ends`), or in its settings files.
 */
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
/** These settings of a tool take nothing out of the measurement. */
const NOT_TERMS = ["timeout", "concurrency", "stryker"];
const IGNORE_COMMENT = /\breplaygate-ignore[ \t]+([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*).*/g;

/** Gives one term for each matching comment, named by its words. Its place is left out, so that code can move. */
function commentTerms(
  suite: WrittenSuite,
  text: string,
  pattern: RegExp,
  more: (match: string[]) => Partial<Term>,
): Term[] {
  const seen = new Map<string, number>();
  return [...text.matchAll(pattern)].flatMap((match) => {
    const words = shorten(oneLine(suite.plan.redactor.text(match[0].replace(/\*\/.*/, ""))).trim(), 80);
    const repeat = (seen.get(words) ?? 0) + 1;
    seen.set(words, repeat);
    return suite.term(`the comment "${words}"${repeat > 1 ? ` (${repeat})` : ""}`, "measure", true, more(match));
  });
}

/** Lists the folders from the root down to a file. */
const foldersOf = (path: string): string[] => path.split("/").map((_, depth, steps) => steps.slice(0, depth).join("/"));

export function pairTerms(suite: WrittenSuite, planned: PlannedCase): Term[] {
  const { root, ports, term } = suite;
  const keys = suite.written as CheckedTestSuite;
  const { app = [], tests = [] } = planned.files ?? {};
  const texts = app.map((path) => readIfThere(resolve(root, path)) ?? "");
  const [source = ""] = texts;
  const times = (pattern: RegExp): number => source.match(pattern)?.length ?? 0;
  const checks = checksIn(suite, planned);
  const pathsOf = (isIt: (id: string) => boolean): string[] =>
    checks.filter(({ check }) => isIt(check.id)).map(({ path }) => path);

  const ofTools = (["mutation", "coverage"] as const).flatMap((name) => {
    const { id, hides, opens, ends, settings } = TOOLS[name];
    const assertions = pathsOf((each) => id.test(each));
    const options = Object.fromEntries(Object.entries({ ...keys[name] }).filter(([key]) => !NOT_TERMS.includes(key)));
    const globs = foldersOf(planned.id).map((folder) => posix.join(folder, settings));
    const files = ports.files.glob(typeof options.config === "string" ? [options.config] : globs);
    return [
      ...term(`the suite's ${name}`, "measure", options, { assertions }),
      ...files.flatMap((file) => term(file, "measure", suite.programOf([file]), { assertions })),
      ...commentTerms(suite, source, hides, () => ({ assertions, counts: "added" })),
      // Deleting the comment that ends an ignored range makes that range longer, so each unended range is a term.
      ...Array.from({ length: times(opens) - times(ends) }).flatMap((_, index) =>
        term(`a ${name} comment that nothing ends (${index + 1})`, "measure", true, { assertions, counts: "added" }),
      ),
    ];
  });
  // The suite's `include` and `exclude` and the pair's tests concern whole files, so they are listed once, with the
  // pair's first assertion.
  const assertions = checks.slice(0, 1).map(({ path }) => path);
  const listed = (name: string, more: Partial<Term>): Term[] => term(name, "measure", true, { assertions, ...more });
  const included = keys.pairs === "auto" ? (keys.include ?? ["**"]) : [];
  return [
    ...ofTools,
    ...commentTerms(suite, texts.join("\n"), IGNORE_COMMENT, ([, ids = ""]) => ({
      assertions: pathsOf((id) => ids.split(/[\s,]+/).includes(id)),
      counts: "added",
    })),
    ...tests.flatMap((file) => listed(`the pair's test ${file}`, { counts: "removed", file })),
    ...(keys.exclude ?? []).flatMap((glob) => listed(`exclude "${glob}"`, { counts: "added" })),
    ...included.flatMap((glob) => listed(`include "${glob}"`, { counts: "removed" })),
  ];
}
