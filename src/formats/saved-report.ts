// A report that `--format json` wrote. Keys that this version does not know are kept where they are.

import { ATTACHMENTS } from "../core/attachment.js";
import { within } from "../core/basics/errors.js";
import { isRecord, parseJson } from "../core/basics/json.js";
import {
  anyText,
  flag,
  listOf,
  mapOf,
  number,
  numberIn,
  oneOf,
  optional,
  record,
  reject,
  text,
  type Validator,
  wholeFrom,
} from "../core/basics/validate.js";
import { USAGE_FIGURES } from "../core/cost/usage.js";
import type { Change } from "../core/gate/diff.js";
import type { Weakening } from "../core/gate/gate.js";
import { DIRECTIONS, REFERENCES } from "../core/gate/metric.js";
import { buildReport, type RunReport, type ShardOfRun } from "../core/report.js";
import { keyText, type ResultKey } from "../core/result.js";
import { shardValidator } from "../core/store/shards.js";
import { CAUSES, KINDS, type Status } from "../core/verdict.js";
import { withoutByteOrderMark } from "./decode.js";

/** An object with at least these keys. It is checked in place, and not copied. */
function having(rules: Record<string, Validator<unknown>>): Validator<unknown> {
  const checks = Object.entries(rules);
  return (value, where) => {
    const given = record(value, where);
    for (const [key, check] of checks) check(given[key], where ? `${where}.${key}` : key);
    return given;
  };
}

/** Keys and not a list, so that the compiler notices a word that is left out. */
const wordOf = <T extends string>(words: Record<T, 1>): Validator<T> => oneOf(Object.keys(words) as T[]);

const STATUSES: Record<Status, 1> = { pass: 1, fail: 1, unevaluable: 1 };
const status = wordOf(STATUSES);
const someText = optional(anyText);
const whole = wholeFrom(0);
const mark = optional(flag);

const findings = listOf(
  having({
    id: anyText,
    file: someText,
    line: optional(wholeFrom(0)),
    message: anyText,
    diff: optional(listOf(anyText)),
    mutator: someText,
    function: someText,
    test: someText,
    advisory: mark,
    forbidden: mark,
  }),
);
const OF_CASE = { suite: text, case: text };
const VARIANT = { variant: optional(text) };
const SUBJECT = { ...OF_CASE, ...VARIANT, assertion: text, kind: oneOf(KINDS) };
const EXCUSE = { advisory: mark, waived: someText };
const TRANSITION = { from: optional(status), to: optional(status), findings };

const metric = having({
  name: text,
  measure: text,
  direction: oneOf(DIRECTIONS),
  against: (value, where) => (typeof value === "number" ? value : oneOf(REFERENCES)(value, where)),
  tolerance: number,
  unit: someText,
  history: listOf(number),
  ...Object.fromEntries(
    ["window", "relativeTolerance", "value", "reference", "limit"].map((key) => [key, optional(number)]),
  ),
});

const result = having({
  ...SUBJECT,
  ...EXCUSE,
  status,
  cause: optional(oneOf(CAUSES)),
  score: optional(numberIn(0, 1)),
  message: someText,
  reason: someText,
  findings: optional(findings),
  cleared: optional(listOf(anyText)),
  hash: someText,
  basis: someText,
  tolerance: optional(number),
  needsRecording: mark,
  why: someText,
  caveat: mark,
  deferred: optional(whole),
  unsteady: optional(listOf(anyText)),
  doubted: optional(whole),
  external: mark,
  inherited: mark,
  trials: optional(having({ passed: whole, total: whole, outcomes: text })),
  recorded: someText,
  outputChange: optional(oneOf(["changed", "unknown"])),
  gate: optional(oneOf(["statistical"])),
  metric: optional(metric),
});

const change = having({
  undecided: mark,
  mayBeNoise: mark,
  ...SUBJECT,
  ...EXCUSE,
  ...TRANSITION,
  change: wordOf<Change>({
    added: 1,
    regressed: 1,
    known: 1,
    fixed: 1,
    changed: 1,
    removed: 1,
    improved: 1,
    incomparable: 1,
    moved: 1,
    flipped: 1,
    edited: 1,
  }),
  changedCode: optional(having({ unit: oneOf(["mutant", "line", "branch"]), sound: whole, total: whole, findings })),
  obsolete: mark,
  message: someText,
  movedFrom: someText,
  accepted: mark,
});

const weakening = having({
  ...SUBJECT,
  ...TRANSITION,
  change: wordOf<Weakening["change"]>({
    regressed: 1,
    added: 1,
    changed: 1,
    removed: 1,
    lowered: 1,
    excused: 1,
    flipped: 1,
  }),
  message: anyText,
  reason: someText,
  minor: mark,
});

const allowed = listOf(oneOf([...KINDS, ...CAUSES]));

const sides = having({ before: listOf(number), now: listOf(number) });

const pairings = listOf(
  having({
    ...OF_CASE,
    ...VARIANT,
    assertion: text,
    before: text,
    now: text,
    isRedone: flag,
    broken: whole,
    scores: optional(sides),
    found: optional(sides),
  }),
);

const rates = optional(mapOf(number));

const trialSummary = having({
  suite: text,
  ...VARIANT,
  cases: whole,
  unmeasured: whole,
  passRate: optional(number),
  interval: optional(listOf(number)),
  passAtK: rates,
  passHatK: rates,
  flaky: listOf(text),
});

const pairedTest = having({
  suite: text,
  ...VARIANT,
  verdict: oneOf(["regression", "no-regression", "too-few", "undecided"]),
  ...Object.fromEntries(
    ["cases", "worse", "better", "unevaluable", "change", "p", "alpha"].map((key) => [key, number]),
  ),
  detectable: optional(number),
  collapsed: listOf(text),
  dropped: optional(listOf(text)),
  masked: mark,
  trialsNeeded: optional(whole),
});

const BILL = {
  calls: whole,
  unpriced: optional(listOf(anyText)),
  ...Object.fromEntries(USAGE_FIGURES.map((key) => [key, optional(number)])),
};

const usage = having({ ...OF_CASE, ...VARIANT, ...BILL, judge: optional(having(BILL)) });

const shardParts = having({
  index: wholeFrom(1),
  count: wholeFrom(1),
  run: anyText,
  pairings: having({ run: pairings, base: pairings }),
  typed: optional(having({ selection: anyText, attach: listOf(oneOf(ATTACHMENTS)) })),
});

const shard: Validator<unknown> = (value, where) => {
  const { index, count } = shardParts(value, where) as ShardOfRun;
  return shardValidator(`${index}/${count}`, where);
};

const SHOWN_TEXT = { trial: optional(whole), before: someText, after: someText };

const shownOutput = having({
  ...OF_CASE,
  ...VARIANT,
  ...SHOWN_TEXT,
  input: someText,
  since: someText,
  parts: optional(listOf(having({ ...SHOWN_TEXT, assertion: text, at: someText }))),
});

const wholeReport = having({
  exitCode: wholeFrom(0),
  summary: having({ pass: wholeFrom(0), fail: wholeFrom(0), unevaluable: wholeFrom(0) }),
  results: listOf(result),
  diff: listOf(change),
  notes: listOf(having({ suite: anyText, message: anyText })),
  policy: having({
    strict: mark,
    forbidWeakening: mark,
    allowUnevaluable: optional((value, where) => value === true || allowed(value, where)),
  }),
  suites: optional(listOf(having({ name: text, file: optional(text), k: optional(listOf(wholeFrom(1))) }))),
  trials: optional(listOf(trialSummary)),
  statistics: optional(listOf(pairedTest)),
  usage: optional(listOf(usage)),
  base: optional(having({ ref: anyText, weakenings: listOf(weakening) })),
  shard: optional(shard),
  attachments: optional(
    having({
      sources: optional(listOf(having({ ...OF_CASE, file: text, text: anyText, uncovered: listOf(wholeFrom(0)) }))),
      outputs: optional(listOf(shownOutput)),
    }),
  ),
});

const EDITED = "The report was edited or damaged. Make it again with: replaygate run --format json";

function byKey<T extends ResultKey>(items: readonly T[], where: string): Map<string, T> {
  const found = new Map<string, T>();
  for (const [index, item] of items.entries()) {
    if (found.has(keyText(item))) reject(`${where}[${index}]`, `repeats an earlier entry. ${EDITED}`);
    found.set(keyText(item), item);
  }
  return found;
}

/** Writers take the verdict from one part and the rows from another, so the parts must agree. */
function checkAgreement(report: RunReport): void {
  const results = byKey(report.results, "results");
  byKey(report.diff, "diff");
  byKey(report.base?.weakenings ?? [], "base.weakenings");
  for (const [index, { status, cause }] of report.results.entries()) {
    if ((status === "unevaluable") !== (cause !== undefined))
      reject(`results[${index}].cause`, `does not fit its status. ${EDITED}`);
  }
  for (const [index, entry] of report.diff.entries()) {
    const now = results.get(keyText(entry))?.status;
    if (entry.to !== now || (entry.change === "removed") !== (now === undefined))
      reject(`diff[${index}]`, `does not fit the results. ${EDITED}`);
  }
  const { summary, exitCode } = buildReport(report);
  for (const each of Object.keys(STATUSES) as Status[]) {
    if (report.summary[each] !== summary[each])
      reject(`summary.${each}`, `is ${report.summary[each]}, and the results give ${summary[each]}. ${EDITED}`);
  }
  if (report.exitCode !== exitCode)
    reject("exitCode", `is ${report.exitCode}, and the content gives ${exitCode}. ${EDITED}`);
}

/** The first release had no `needsRecording`. In its reports these words, which can no longer change, stand for it. */
function markUnrecorded({ results }: RunReport): void {
  for (const each of results) {
    if (each.status === "unevaluable" && each.message?.includes("Run: replaygate record")) each.needsRecording = true;
  }
}

/** `name` stands in front of any complaint. */
export function readReport(text: string, name: string): RunReport {
  return within(name, () => {
    const value = parseJson(withoutByteOrderMark(text))?.value;
    const { formatVersion, results } = isRecord(value) ? value : ({} as Record<string, unknown>);
    if (typeof formatVersion === "number" && formatVersion > 1)
      reject("", `it has formatVersion ${formatVersion}, and this replaygate reads 1. Upgrade replaygate.`);
    if (formatVersion !== 1 || results === undefined) {
      const problem = value === undefined ? "not valid JSON" : "not the report of a run";
      reject("", `it is ${problem}. Make one with: replaygate run --output report.json`);
    }
    const report = wholeReport(value, "") as RunReport;
    checkAgreement(report);
    markUnrecorded(report);
    return report;
  });
}
