// The criteria of a test suite that read today's files, and so need no recording.

import { LANGUAGES, namesOf } from "../analysis/languages.js";
import type { CriterionId, Files, Flaw, Language, PairPaths } from "../analysis/rules/language.js";
import { covers, DIRECTIVE, silencersIn } from "../analysis/rules/silence.js";
import { isSourceCriterion } from "../analysis/rules/source.js";
import type { Check, Scope } from "../core/assertion.js";
import { shortHash } from "../core/hash.js";
import { remembered } from "../core/memo.js";
import { count, listSome, oneLine, shorten } from "../core/text.js";
import { type Finding, type Unevaluable, unevaluable, type Verdict } from "../core/verdict.js";
import type { Pair } from "./pair.js";

export type PairFiles = Pick<Pair, "source" | "tests"> & Files;

interface Criterion {
  id: CriterionId;
  kind: "structural" | "heuristic";
  ignoresChecks?: true;
}

const CRITERIA: readonly Criterion[] = [
  { id: "every-test-asserts", kind: "structural" },
  { id: "no-focused-tests", kind: "structural", ignoresChecks: true },
  { id: "no-skipped-tests", kind: "structural", ignoresChecks: true },
  { id: "no-duplicate-titles", kind: "structural", ignoresChecks: true },
  { id: "no-unawaited-assertions", kind: "structural" },
  { id: "every-assertion-can-fail", kind: "structural" },
  { id: "assertion-strength", kind: "heuristic" },
  { id: "no-conditional-assertions", kind: "heuristic" },
  { id: "no-sleeps", kind: "heuristic" },
  { id: "test-diversity", kind: "heuristic" },
  { id: "no-mocked-subject", kind: "heuristic" },
  { id: "error-paths", kind: "heuristic" },
  { id: "edge-values", kind: "heuristic", ignoresChecks: true },
  { id: "basis-paths", kind: "heuristic", ignoresChecks: true },
];

const languagesFor = (id: CriterionId, { source, tests }: PairPaths): Language[] =>
  LANGUAGES.filter(
    ({ has, lacks }) => !lacks.includes(id) && tests.some(has) && (!isSourceCriterion(id) || has(source)),
  );

/** False for a criterion of this file that cannot read the pair's language, or has no meaning in it. */
export function appliesTo(id: string, pair: PairPaths): boolean {
  const criterion = CRITERIA.find((each) => each.id === id);
  return !criterion || languagesFor(criterion.id, pair).length > 0;
}

function describe({ test, name, problem, fix }: Flaw, redact: (text: string) => string): string {
  const noun = test?.sort === "group" ? "group" : "test";
  const title = test?.title ? `${noun} "${shorten(oneLine(redact(test.title)), 80)}"` : `a ${noun}`;
  return `${test ? title : name === undefined ? "the file" : "a function"} ${problem}. ${fix}.`;
}

/** Reads `test/group/occurrence`, so that a finding also outlasts the renaming of its group. */
function identityOf({ test, name, key }: Flaw, ports: Scope["ports"]): string {
  const groups: string[] = [];
  for (let group = test?.parent; group; group = group.parent) groups.push(group.label);
  return [[test?.label ?? name ?? "", key], groups].map((parts) => shortHash(ports, JSON.stringify(parts))).join("/");
}

/** For one plan: what is read for one criterion or pair serves all the others. */
export function staticCriteria(assertionFunctions: readonly string[] = []): Check<PairFiles>[] {
  const listed = [...new Set(assertionFunctions)].sort();
  let project: Files | undefined;
  const finderOf = remembered((language: Language) => language.finder(project as Files, listed));
  const partsOf = new WeakMap<PairFiles, (language: Language) => PairPaths>();
  const silencersOf = remembered(silencersIn);

  function flawsOf(id: CriterionId, pair: PairFiles): Flaw[] | Unevaluable {
    const languages = languagesFor(id, pair);
    if (languages.length === 0) {
      const able = LANGUAGES.filter(({ lacks }) => !lacks.includes(id));
      return unevaluable("no-evidence", `the files are not ${namesOf(able)}`);
    }
    project ??= pair;
    const { source, tests } = pair;
    const partOf = partsOf.get(pair) ?? remembered(({ has }: Language) => ({ source, tests: tests.filter(has) }));
    partsOf.set(pair, partOf);
    const found = languages.map((language) => finderOf(language)(id, partOf(language)));
    const bad = found.find((each) => "status" in each);
    if (bad) return unevaluable("malformed", `${bad.path}:${bad.line} cannot be parsed: ${bad.message}`);
    return (found as Flaw[][]).flat();
  }

  function verdictOf(id: string, all: readonly Flaw[], { ports, redactor }: Scope): Verdict {
    if (all.length === 0) return { status: "pass", message: "no findings" };
    const flaws = all.filter(({ isInDoubt }) => !isInDoubt);
    const occurrences = new Map<string, number>();
    const findings = flaws.flatMap((flaw): Finding[] => {
      const { file, offset } = flaw;
      const comments = silencersOf(file).filter((each) => each.ids.includes(id) && covers(each, flaw));
      if (comments.some(({ hasReason }) => hasReason)) return [];
      const identity = identityOf(flaw, ports);
      const occurrence = (occurrences.get(identity) ?? 0) + 1;
      occurrences.set(identity, occurrence);
      const note = comments.length > 0 ? ` Its ${DIRECTIVE} comment gives no reason, so it silences nothing.` : "";
      const message = describe(flaw, redactor.text) + note;
      return [{ id: `${identity}/${occurrence}`, file: file.path, line: file.lineAt(offset), message }];
    });
    const silenced = flaws.length - findings.length;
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
    if (findings.length > 0) return { status: "fail", message, findings };
    return { status: "pass", message, ...(silenced + places.length > 0 && { caveat: true }) };
  }

  return CRITERIA.map((criterion) => ({
    id: criterion.id,
    kind: criterion.kind,
    params: listed.length > 0 && !criterion.ignoresChecks ? { assertionFunctions: listed } : {},
    check(pair, scope) {
      const flaws = flawsOf(criterion.id, pair);
      return Array.isArray(flaws) ? verdictOf(criterion.id, flaws, scope) : flaws;
    },
  }));
}
