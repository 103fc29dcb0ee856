// From the facts of an execution to the five parts of the score, and the bugs that were caught.

import { count, listSome } from "../../core/basics/text.js";
import { sum } from "../../core/gate/statistics.js";
import { rounded } from "../../core/trials.js";
import type { Kind } from "../../core/verdict.js";
import { type Execution, type GeneratedTest, wordsIn } from "./facts.js";

export const SCORE_PARTS = {
  syntax: { id: "syntax", weight: 0.15, kind: "structural" },
  execution: { id: "execution", weight: 0.25, kind: "exact" },
  coverage: { id: "coverage", weight: 0.3, kind: "exact" },
  edgeCases: { id: "edge-cases", weight: 0.2, kind: "heuristic" },
  diversity: { id: "diversity", weight: 0.1, kind: "heuristic" },
} as const;

export type PartName = keyof typeof SCORE_PARTS;
export const PART_NAMES = Object.keys(SCORE_PARTS) as PartName[];

export interface ScorePart {
  /** From 0 to 1. */
  score: number;
  weight: number;
  kind: Kind;
  message: string;
}

export interface Scored {
  /** From 0 to 1. It is `partsScore` when every bug is caught, and falls to 15% of that when none is. */
  score: number;
  /** The weighted sum of the five parts, from 0 to 1. Bugs are no part of it. */
  partsScore: number;
  parts: Record<PartName, ScorePart>;
  bugs: { caught: string[]; missed: string[] };
  /** Why tests did not count. */
  reasons: string[];
  /** The tests import this module, which does not exist where they run. Their score is then 0. */
  missingModule?: string;
}

/** Tests that catch no bug keep this share of their five parts, so that a reward still tells them from prose. */
const SHARE_WITHOUT_BUGS = 0.15;

/** What earns full marks. No function takes every sort of edge value, or needs every form of assertion. */
const ENOUGH = { edges: 4, forms: 3, calls: 5 };

type Measure = [score: number, message: string];

const distinct = (tests: readonly GeneratedTest[], list: "checks" | "edges" | "calls" | "reached"): string[] => [
  ...new Set(tests.flatMap((test) => wordsIn(test[list]))),
];

const EXCLUSIONS = {
  failed: "failed on the correct code",
  skipped: "skipped",
  silent: "with no assertion that could fail",
  hollow: "still passing when the code does nothing",
  repeated: "repeating an earlier test",
};

function whyExcluded(test: GeneratedTest, catchers: ReadonlySet<string>): keyof typeof EXCLUSIONS | undefined {
  if (test.outcome !== "passed") return test.outcome;
  if (test.checks === "") return "silent";
  if (test.passesHollow && !catchers.has(test.name)) return "hollow";
  return test.repeats ? "repeated" : undefined;
}

function coverageOf(counted: readonly GeneratedTest[], points: readonly string[]): Measure {
  const reached = new Set(distinct(counted, "reached").map(Number));
  const missed = points.filter((_, index) => !reached.has(index));
  const lines = [...new Set(missed.map(Number))].sort((a, b) => a - b).map(String);
  const tally = `${points.length - missed.length} of ${points.length} statements and branches`;
  return missed.length === 0
    ? [1, tally]
    : [1 - missed.length / points.length, `${tally}; not at line ${listSome(lines, 10)}`];
}

function diversityOf(counted: readonly GeneratedTest[], passed: number): Measure {
  const [forms, calls] = [distinct(counted, "checks").length, distinct(counted, "calls").length];
  const variety = (Math.min(1, forms / ENOUGH.forms) + Math.min(1, calls / ENOUGH.calls)) / 2;
  const padding = passed > counted.length ? `, in ${counted.length} of ${passed} passing tests` : "";
  return [
    (variety * counted.length) / passed,
    `${count(forms, "form")} of assertion and ${count(calls, "distinct call")}${padding}`,
  ];
}

export function scoreExecution({ syntaxError, missingModule, stopped, points, tests, bugs }: Execution): Scored {
  const unusable = missingModule === undefined ? syntaxError : `the tests import ${missingModule}, which is not there`;
  const catchers = new Set(bugs.flatMap(({ failing }) => failing));
  const excludedFor = (reason: string | undefined): GeneratedTest[] =>
    tests.filter((test) => whyExcluded(test, catchers) === reason);
  const counted = excludedFor(undefined);
  const reasons = Object.entries(EXCLUSIONS).flatMap(([reason, words]) => {
    const names = excludedFor(reason).map(({ name, error }) => (error ? `${name} (${error})` : name));
    return names.length > 0 ? [`${count(names.length, "test")} ${words}: ${listSome(names, 3)}`] : [];
  });
  if (tests.length === 0) reasons.push(unusable ?? stopped ?? "no test and no assertion was run");

  const ran = counted.length + excludedFor("failed").length;
  const edges = distinct(counted, "edges").sort();
  const measures: Partial<Record<PartName, Measure>> = {
    syntax: unusable === undefined ? [1, "it parses"] : [0, unusable],
    ...(counted.length > 0 && {
      execution: [counted.length / ran, [`${counted.length} of ${count(ran, "test")} passed`, ...reasons].join("; ")],
      coverage: coverageOf(counted, wordsIn(points)),
      edgeCases: [
        Math.min(1, edges.length / ENOUGH.edges),
        `${edges.length} of ${ENOUGH.edges} sorts of edge value${edges.length > 0 ? `: ${edges.join(", ")}` : ""}`,
      ],
      diversity: diversityOf(counted, tests.filter(({ outcome }) => outcome === "passed").length),
    }),
  };
  const parts = PART_NAMES.map((name): [PartName, ScorePart] => {
    const [score, message] = measures[name] ?? [0, name === "execution" ? reasons.join("; ") : "no test counts"];
    return [name, { score: rounded(score), weight: SCORE_PARTS[name].weight, kind: SCORE_PARTS[name].kind, message }];
  });
  const ids = (isCaught: boolean): string[] =>
    bugs.filter(({ failing }) => failing.length > 0 === isCaught).map(({ id }) => id);
  const partsScore = sum(parts.map(([, { score, weight }]) => score * weight));
  return {
    score: rounded(partsScore * (SHARE_WITHOUT_BUGS + ((1 - SHARE_WITHOUT_BUGS) * ids(true).length) / bugs.length)),
    partsScore: rounded(partsScore),
    parts: Object.fromEntries(parts) as Scored["parts"],
    bugs: { caught: ids(true), missed: ids(false) },
    reasons,
    ...(missingModule !== undefined && { missingModule }),
  };
}
