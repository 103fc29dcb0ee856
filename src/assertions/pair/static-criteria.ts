// The criteria of a test suite that read today's files, and so need no recording.

import { covers, DIRECTIVE, silencersIn } from "../../analysis/ignore-comments.js";
import type {
  CriterionId,
  Declared,
  Files,
  Inspection,
  Language,
  PairPaths,
  StaticFinding,
} from "../../analysis/language.js";
import { LANGUAGES, namesOf } from "../../analysis/languages.js";
import { isSourceCriterion } from "../../analysis/source-rules.js";
import type { Check, Scope } from "../../core/assertion.js";
import { nameGlob } from "../../core/basics/glob.js";
import { shortHash } from "../../core/basics/hash.js";
import { memoize } from "../../core/basics/memo.js";
import { count, groupBy, listSome, oneLine, shorten } from "../../core/basics/text.js";
import { type Finding, type Unevaluable, unevaluable, type Verdict } from "../../core/verdict.js";
import type { Pair } from "./pair.js";

export type PairFiles = Pick<Pair, "source" | "tests"> & Files;

interface Criterion {
  id: CriterionId;
  kind: "structural" | "heuristic";
  /** Which of its findings block by default. The language marks those that are certain. */
  blocks: "all" | "certain" | "none";
  ignoresChecks?: true;
}

const CRITERIA: readonly Criterion[] = [
  { id: "every-test-asserts", kind: "structural", blocks: "certain" },
  { id: "no-focused-tests", kind: "structural", blocks: "all", ignoresChecks: true },
  { id: "no-skipped-tests", kind: "structural", blocks: "certain", ignoresChecks: true },
  { id: "no-duplicate-titles", kind: "structural", blocks: "certain", ignoresChecks: true },
  { id: "no-unawaited-assertions", kind: "structural", blocks: "certain" },
  { id: "every-assertion-can-fail", kind: "structural", blocks: "certain" },
  { id: "assertion-strength", kind: "heuristic", blocks: "none" },
  { id: "no-conditional-assertions", kind: "heuristic", blocks: "none" },
  { id: "no-sleeps", kind: "heuristic", blocks: "none" },
  { id: "test-diversity", kind: "heuristic", blocks: "none" },
  { id: "no-mocked-subject", kind: "heuristic", blocks: "none" },
  { id: "error-paths", kind: "heuristic", blocks: "none" },
  { id: "edge-values", kind: "heuristic", blocks: "none", ignoresChecks: true },
  { id: "basis-paths", kind: "heuristic", blocks: "none", ignoresChecks: true },
];

/** Revision 2 sees the tests that are declared through an extension of a runner, and assertions in timers. */
const REVISION = 2;

/** The kinds and ids that a suite's `blockOn` can name. */
export const STATIC_NAMES: readonly string[] = [...new Set(CRITERIA.flatMap(({ id, kind }) => [kind, id]))];

/** The criteria that give some or all of their findings as advice, in a suite with this `blockOn`. */
export function adviceUnder(blockOn: readonly string[] = []): Partial<Record<string, "some" | "all">> {
  const globs = blockOn.map(nameGlob);
  const advising = CRITERIA.filter(
    ({ id, kind, blocks }) => blocks !== "all" && !globs.some((matches) => matches(id) || matches(kind)),
  );
  return Object.fromEntries(advising.map(({ id, blocks }) => [id, blocks === "none" ? "all" : "some"]));
}

const languagesFor = (id: CriterionId, { source, tests }: PairPaths): Language[] =>
  LANGUAGES.filter(
    ({ has, lacks }) => !lacks.includes(id) && tests.some(has) && (!isSourceCriterion(id) || has(source)),
  );

/** False for a criterion of this file that cannot read the pair's language, or has no meaning in it. */
export function appliesTo(id: string, pair: PairPaths): boolean {
  const criterion = CRITERIA.find((each) => each.id === id);
  return !criterion || languagesFor(criterion.id, pair).length > 0;
}

function describe({ test, name, problem, fix }: StaticFinding, redact: (text: string) => string): string {
  const noun = test?.sort === "group" ? "group" : "test";
  const title = test?.title ? `${noun} "${shorten(oneLine(redact(test.title)), 80)}"` : `a ${noun}`;
  const source = name === undefined ? "the file" : `function "${shorten(redact(name), 80)}"`;
  return `${test ? title : source} ${problem}. ${fix}.`;
}

/** Reads `test/group/occurrence`, so that a finding also outlasts the renaming of its group. */
function identityOf({ test, name, key }: Pick<StaticFinding, "test" | "name" | "key">, ports: Scope["ports"]): string {
  const groups: string[] = [];
  for (let group = test?.parent; group; group = group.parent) groups.push(group.label);
  return [[test?.label ?? name ?? "", key], groups].map((parts) => shortHash(ports, JSON.stringify(parts))).join("/");
}

/**
 * The ids that findings would have in the sound tests which share a title with a faulty one. With them, the diff can
 * tell a fault that was mended in one group and made in another from a group that was renamed.
 */
function soundNamesakes(
  findings: readonly StaticFinding[],
  declared: readonly Declared[],
  ports: Scope["ports"],
): string[] {
  const byLabel = groupBy(declared, ({ label }) => label);
  const faulty = new Set(findings.map((finding) => identityOf(finding, ports)));
  const distinct = new Map(findings.map((finding) => [JSON.stringify([finding.test?.label, finding.key]), finding]));
  const namesakes = [...distinct.values()].flatMap(({ test: own, key }) =>
    ((own && byLabel.get(own.label)) || []).map((test) => identityOf({ test, key }, ports)),
  );
  return [...new Set(namesakes)].filter((identity) => !faulty.has(identity)).map((identity) => `${identity}/1`);
}

/** For one plan: what is read for one criterion or pair serves all the others. */
export function staticCriteria(
  assertionFunctions: readonly string[] = [],
  blockOn: readonly string[] = [],
): Check<PairFiles>[] {
  const advice = adviceUnder(blockOn);
  const listed = [...new Set(assertionFunctions)].sort();
  let project: Files | undefined;
  const inspectorOf = memoize((language: Language) => language.inspector(project as Files, listed));
  const partsOf = new WeakMap<PairFiles, (language: Language) => PairPaths>();
  const silencersOf = memoize(silencersIn);

  function inspect(id: CriterionId, pair: PairFiles): Inspection | Unevaluable {
    const languages = languagesFor(id, pair);
    if (languages.length === 0) {
      const able = LANGUAGES.filter(({ lacks }) => !lacks.includes(id));
      return unevaluable("no-evidence", `the files are not ${namesOf(able)}`);
    }
    project ??= pair;
    const { source, tests } = pair;
    const partOf = partsOf.get(pair) ?? memoize(({ has }: Language) => ({ source, tests: tests.filter(has) }));
    partsOf.set(pair, partOf);
    const found = languages.map((language) => inspectorOf(language)(id, partOf(language)));
    const bad = found.find((each) => "status" in each);
    if (bad) return unevaluable("malformed", `${bad.path}:${bad.line} cannot be parsed: ${bad.message}`);
    const parts = found as Inspection[];
    return {
      findings: parts.flatMap(({ findings }) => findings),
      declared: () => parts.flatMap(({ declared }) => declared()),
    };
  }

  function verdictOf(
    { id, blocks }: Criterion,
    { findings: all, declared }: Inspection,
    { ports, redactor }: Scope,
  ): Verdict {
    if (all.length === 0) return { status: "pass", message: "no findings" };
    const sure = all.filter(({ isInDoubt }) => !isInDoubt);
    const occurrences = new Map<string, number>();
    const findings = sure.flatMap((finding): Finding[] => {
      const { file, offset, since, isCertain } = finding;
      const comments = silencersOf(file).filter((each) => each.ids.includes(id) && covers(each, finding));
      if (comments.some(({ hasReason }) => hasReason)) return [];
      const identity = identityOf(finding, ports);
      const occurrence = (occurrences.get(identity) ?? 0) + 1;
      occurrences.set(identity, occurrence);
      const note = comments.length > 0 ? ` Its ${DIRECTIVE} comment gives no reason, so it silences nothing.` : "";
      const message = describe(finding, redactor.text) + note;
      const marks = {
        ...(since && { since }),
        ...(advice[id] && !isCertain && { advisory: true as const }),
        ...(blocks === "certain" && !isCertain && { uncertain: true as const }),
      };
      return [{ id: `${identity}/${occurrence}`, file: file.path, line: file.lineAt(offset), message, ...marks }];
    });
    const silenced = sure.length - findings.length;
    const inDoubt = all.filter(({ isInDoubt }) => isInDoubt);
    const places = inDoubt.map(({ file, offset }) => `${file.path}:${file.lineAt(offset)}`);
    const noun = inDoubt.every(({ test }) => test) ? ["test", "tests"] : ["test or file", "tests or files"];
    const message = [
      findings.length > 0 ? count(findings.length, "finding") : "no findings",
      silenced > 0 && `${silenced} silenced by a comment`,
      places.length > 0 &&
        `${count(places.length, noun[0] as string, noun[1])} given the benefit of the doubt (${listSome(places, 3)})`,
    ]
      .filter(Boolean)
      .join("; ");
    const doubted = places.length > 0 && { doubted: places.length };
    if (findings.length === 0)
      return { status: "pass", message, ...doubted, ...(silenced + places.length > 0 && { caveat: true }) };
    const cleared = soundNamesakes(sure, declared(), ports);
    const isAdvice = findings.every(({ advisory }) => advisory);
    return {
      status: "fail",
      message,
      ...doubted,
      findings,
      ...(cleared.length > 0 && { cleared }),
      ...(isAdvice && { advisory: true }),
    };
  }

  return CRITERIA.map((criterion) => ({
    id: criterion.id,
    kind: criterion.kind,
    params: listed.length > 0 && !criterion.ignoresChecks ? { assertionFunctions: listed } : {},
    revision: REVISION,
    check(pair, scope) {
      const found = inspect(criterion.id, pair);
      if ("findings" in found) return verdictOf(criterion, found, scope);
      return advice[criterion.id] === "all" ? { ...found, advisory: true } : found;
    },
  }));
}
