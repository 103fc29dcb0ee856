// The criteria of a test suite that read today's files, and so need no recording.

import type { Unreadable } from "../analysis/syntax/parse.js";
import { positionsIn } from "../analysis/syntax/positions.js";
import type { Fault } from "../analysis/tests/fault.js";
import type { Module } from "../analysis/tests/module.js";
import { testsWithoutAssertion } from "../analysis/tests/rules-asserting.js";
import { duplicateTitles, focusedTests, skippedTests } from "../analysis/tests/rules-declared.js";
import { powerlessAssertions, unawaitedAssertions } from "../analysis/tests/rules-effective.js";
import { conditionalAssertions, copiedTests, weakTests } from "../analysis/tests/rules-habits.js";
import { mockedSubjects } from "../analysis/tests/rules-mocks.js";
import { sleeps } from "../analysis/tests/rules-sleeps.js";
import { thinlyTested, untestedErrors, untestedLimits } from "../analysis/tests/rules-source.js";
import { covers, DIRECTIVE, silencersIn } from "../analysis/tests/silence.js";
import { type IsSource, type Subject, subjectOf } from "../analysis/tests/subject.js";
import { type Files, remember, type TestFile, type TestReader, testReader } from "../analysis/tests/test-file.js";
import type { Check, Scope } from "../core/assertion.js";
import { shortHash } from "../core/hash.js";
import { count, escapeRegex, listSome, oneLine, shorten } from "../core/text.js";
import { type Finding, type Unevaluable, unevaluable, type Verdict } from "../core/verdict.js";
import type { Pair } from "./pair.js";

export type PairFiles = Pick<Pair, "source" | "tests"> & Files;

type Criterion = { id: string; kind: "structural" | "heuristic"; ignoresChecks?: true } & (
  | { inTests(file: TestFile, isInSource: (name: string) => boolean): Fault[] }
  | { inPair(files: readonly TestFile[], isSource: IsSource): Fault[] }
  | { inSource(subject: Subject): Fault[] }
);

const CRITERIA: readonly Criterion[] = [
  { id: "every-test-asserts", kind: "structural", inTests: testsWithoutAssertion },
  { id: "no-focused-tests", kind: "structural", inTests: focusedTests, ignoresChecks: true },
  { id: "no-skipped-tests", kind: "structural", inTests: skippedTests, ignoresChecks: true },
  { id: "no-duplicate-titles", kind: "structural", inTests: duplicateTitles, ignoresChecks: true },
  { id: "no-unawaited-assertions", kind: "structural", inTests: unawaitedAssertions },
  { id: "every-assertion-can-fail", kind: "structural", inTests: powerlessAssertions },
  { id: "assertion-strength", kind: "heuristic", inTests: weakTests },
  { id: "no-conditional-assertions", kind: "heuristic", inTests: conditionalAssertions },
  { id: "no-sleeps", kind: "heuristic", inTests: sleeps },
  { id: "test-diversity", kind: "heuristic", inTests: copiedTests },
  { id: "no-mocked-subject", kind: "heuristic", inPair: mockedSubjects },
  { id: "error-paths", kind: "heuristic", inSource: untestedErrors },
  { id: "edge-values", kind: "heuristic", inSource: untestedLimits, ignoresChecks: true },
  { id: "basis-paths", kind: "heuristic", inSource: thinlyTested, ignoresChecks: true },
];

const isScript = (path: string): boolean => /\.(?:[cm]?[jt]s|[jt]sx)$/i.test(path);

/** False for a criterion of this file that would have to read another language. Such a pair is not given it. */
export function appliesTo(id: string, { source, tests }: Pick<Pair, "source" | "tests">): boolean {
  const criterion = CRITERIA.find((each) => each.id === id);
  return !criterion || (tests.some(isScript) && (!("inSource" in criterion) || isScript(source)));
}

const defines = (source: string, name: string): boolean =>
  new RegExp(String.raw`(?<![\w$])${escapeRegex(name)}\s*[(=:<]`).test(source);

const malformed = (path: string, { line, message }: Unreadable): Unevaluable =>
  unevaluable("malformed", `${path}:${line} cannot be parsed: ${message}`);

function describe({ test, name, problem, fix }: Fault, redact: (text: string) => string): string {
  const noun = test?.sort === "group" ? "group" : "test";
  const title = test?.title ? `${noun} "${shorten(oneLine(redact(test.title)), 80)}"` : `a ${noun}`;
  return `${test ? title : name === undefined ? "the file" : "a function"} ${problem}. ${fix}.`;
}

/** Reads `test/group/occurrence`, so that a finding also outlasts the renaming of its group. */
function identityOf({ test, name, key }: Fault, ports: Scope["ports"]): string {
  const groups: string[] = [];
  for (let group = test?.parent; group; group = group.parent) groups.push(group.label);
  return [[test?.label ?? name ?? "", key], groups].map((parts) => shortHash(ports, JSON.stringify(parts))).join("/");
}

/** For one plan: what is read for one criterion or pair serves all the others. */
export function staticCriteria(assertionFunctions: readonly string[] = []): Check<PairFiles>[] {
  const listed = [...new Set(assertionFunctions)].sort();
  let shared: TestReader | undefined;
  const subjects = new WeakMap<PairFiles, Subject>();
  const linesOf = remember((module: Module) => {
    const positionOf = positionsIn(module.text);
    const lineAt = (offset: number): number => positionOf(offset).line;
    return { lineAt, silencers: silencersIn(module, lineAt) };
  });

  function faultsOf(criterion: Criterion, pair: PairFiles): Fault[] | Unevaluable {
    if (!appliesTo(criterion.id, pair)) return unevaluable("no-evidence", "only JavaScript and TypeScript are read");
    shared ??= testReader(pair, listed);
    const { textAt } = shared;
    const files: TestFile[] = [];
    for (const path of pair.tests.filter(isScript)) {
      const file = shared.testsAt(path);
      if (file.status !== "parsed") return malformed(path, file);
      files.push(file);
    }
    const isInSource = (name: string): boolean => isScript(pair.source) && defines(textAt(pair.source), name);
    if ("inTests" in criterion) return files.flatMap((file) => criterion.inTests(file, isInSource));
    const isSource: IsSource = (name, { module }) => pair.resolve(name, module.path)[0] === pair.source;
    if ("inPair" in criterion) return criterion.inPair(files, isSource);
    const source = shared.moduleAt(pair.source);
    if (source.status !== "parsed") return malformed(pair.source, source);
    if (!subjects.has(pair)) subjects.set(pair, subjectOf(source, files, isSource));
    return criterion.inSource(subjects.get(pair) as Subject);
  }

  function verdictOf(id: string, all: readonly Fault[], { ports, redactor }: Scope): Verdict {
    if (all.length === 0) return { status: "pass", message: "no findings" };
    const faults = all.filter(({ isInDoubt }) => !isInDoubt);
    const occurrences = new Map<string, number>();
    const findings = faults.flatMap((fault): Finding[] => {
      const { lineAt, silencers } = linesOf(fault.module);
      const comments = silencers.filter((each) => each.ids.includes(id) && covers(each, fault, lineAt));
      if (comments.some(({ hasReason }) => hasReason)) return [];
      const identity = identityOf(fault, ports);
      const occurrence = (occurrences.get(identity) ?? 0) + 1;
      occurrences.set(identity, occurrence);
      const note = comments.length > 0 ? ` Its ${DIRECTIVE} comment gives no reason, so it silences nothing.` : "";
      const message = describe(fault, redactor.text) + note;
      return [{ id: `${identity}/${occurrence}`, file: fault.module.path, line: lineAt(fault.offset), message }];
    });
    const silenced = faults.length - findings.length;
    const inDoubt = all.filter(({ isInDoubt }) => isInDoubt);
    const places = inDoubt.map(({ module, offset }) => `${module.path}:${linesOf(module).lineAt(offset)}`);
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
      const faults = faultsOf(criterion, pair);
      return Array.isArray(faults) ? verdictOf(criterion.id, faults, scope) : faults;
    },
  }));
}
