import { count, groupBy, listSome } from "../../core/basics/text.js";
import type { ExitCode } from "../../core/gate/exit-code.js";
import type { CaseKey } from "../../core/store/case-file.js";
import type { Cause } from "../../core/verdict.js";
import { TOP_SCORE } from "../../judges/answer.js";
import { type Paint, painter, printable } from "../terminal.js";
import { type Block, indented, noticedLine, titled } from "../text-blocks.js";

/** One answer of the judge, held against its answer on the undamaged text. */
export interface Trial {
  case: string;
  /** `none` for a repeat on the undamaged text. */
  damage: string;
  /** Of the score. `skipped`: the damage had nothing to act on. `failed`: a score is missing. */
  outcome: "lower" | "same" | "higher" | "skipped" | "failed";
  /** From 0 to 1. For a damage, the lowest undamaged score, and for a repeat the first. */
  from?: number;
  to?: number;
  /** With the first undamaged verdict as the baseline, `run` would exit 1. */
  blocked?: boolean;
  /** It would, were the assertion not advisory or waived. */
  excused?: true;
  reason?: string;
  cause?: Cause;
  message?: string;
}

interface Counts {
  /** With those that failed. */
  tried: number;
  blocked: number;
  excused: number;
  failed: number;
}

export interface Tally {
  damaged: Counts & { noticed: number; skipped: number };
  repeated: Counts & { disagreed: number };
}

export interface CriterionTally extends Tally {
  suite: string;
  criterion: string;
  trials: Trial[];
}

export interface CalibrationReport {
  formatVersion: 1;
  exitCode: ExitCode;
  dryRun?: true;
  /** The share of the damage that was noticed, from 0 to 1. Absent where none was tried. */
  score?: number;
  min?: number;
  calls: { planned: number; answered: number; failed: number };
  cases: (CaseKey & { calls: number })[];
  summary: Tally;
  criteria: CriterionTally[];
  /** Every failed call, also one that a quorum forgave. */
  failures: (CaseKey & { slot: string; message: string })[];
  /** Cases whose output or tests could not be damaged. */
  unevaluable: (CaseKey & { cause: Cause; message: string })[];
  notes: string[];
}

const ending = (trials: readonly Trial[], ...outcomes: Trial["outcome"][]): Trial[] =>
  trials.filter(({ outcome }) => outcomes.includes(outcome));

const countsOf = (trials: readonly Trial[]): Counts => ({
  tried: trials.length - ending(trials, "skipped").length,
  blocked: trials.filter(({ blocked }) => blocked).length,
  excused: trials.filter(({ excused }) => excused).length,
  failed: ending(trials, "failed").length,
});

const isRepeat = ({ damage }: Trial): boolean => damage === "none";

export function tallyOf(trials: readonly Trial[]): Tally {
  const [damaged, repeated] = [trials.filter((trial) => !isRepeat(trial)), trials.filter(isRepeat)];
  return {
    damaged: {
      ...countsOf(damaged),
      noticed: ending(damaged, "lower").length,
      skipped: ending(damaged, "skipped").length,
    },
    repeated: { ...countsOf(repeated), disagreed: ending(repeated, "lower", "higher").length },
  };
}

function gateText({ blocked, excused, failed }: Counts): string {
  const spared = excused > 0 ? ` (${blocked + excused} if not advisory or waived)` : "";
  return `the gate would block ${blocked}${spared}${failed > 0 ? `; ${failed} not measured` : ""}`;
}

const points = (score = 0): number => Number((score * TOP_SCORE).toFixed(2));

const scoreText = (trial: Trial): string => `${trial.case} ${points(trial.from)} → ${points(trial.to)}`;
const scoresOf = (trials: readonly Trial[]): string => listSome(trials.map(scoreText), 3);

function damageLine(damage: string, trials: readonly Trial[]): string {
  const { tried, noticed, skipped } = tallyOf(trials).damaged;
  const missed = ending(trials, "same", "higher");
  const parts = [
    tried > 0 && `${noticed} of ${tried}`,
    missed.length > 0 && `missed ${scoresOf(missed)}`,
    skipped > 0 && `does not apply to ${count(skipped, "case")}`,
  ];
  return `${damage}: ${parts.filter(Boolean).join("; ")}`;
}

function criterionLines({ criterion, damaged, repeated, trials }: CriterionTally, paint: Paint): string[] {
  const isOpen = damaged.tried === 0 || damaged.failed + repeated.failed > 0;
  const isSound = damaged.noticed === damaged.tried && repeated.disagreed === 0;
  const mark = isOpen ? paint("yellow", "?") : isSound ? paint("green", "✓") : paint("red", "✗");
  const damages = trials.filter((trial) => !isRepeat(trial));
  const others = ending(trials.filter(isRepeat), "lower", "higher");
  const which = others.length > 0 ? ` (${scoresOf(others)})` : "";
  const details = [...groupBy(damages, ({ damage }) => damage)].map(([damage, some]) => damageLine(damage, some));
  const disagreed = `${repeated.disagreed} of ${repeated.tried}${which}`;
  if (repeated.tried > 0) details.push(`undamaged: disagreed with itself in ${disagreed}; ${gateText(repeated)}`);
  const head =
    damaged.tried === 0 ? "not calibrated" : `noticed ${damaged.noticed} of ${damaged.tried}; ${gateText(damaged)}`;
  return [`  ${mark} ${printable(criterion)}: ${head}`, ...details.map((line) => `      ${printable(line)}`)];
}

/** Those with the same message stand together, as all do when a key is missing. */
function problemLines({ unevaluable, failures, criteria }: CalibrationReport): string[] {
  const unmeasured = criteria.flatMap(({ suite, trials }) =>
    ending(trials, "failed")
      .map(({ case: id, message = "" }) => ({ suite, case: id, message }))
      .filter(({ message }) => !failures.some((failure) => message.endsWith(failure.message))),
  );
  return [...groupBy([...unevaluable, ...failures, ...unmeasured], ({ message }) => message)].flatMap(
    ([message, some]) => [
      `  ${printable(listSome([...new Set(some.map((each) => `${each.suite} › ${each.case}`))]))}`,
      `      ${printable(message)}`,
    ],
  );
}

function verdictLines({ dryRun, score, min, summary, calls, exitCode }: CalibrationReport): string[] {
  if (dryRun) return [`Would make ${count(calls.planned, "judge call")}, and store nothing (exit ${exitCode})`];
  if (score === undefined) return [`NO VERDICT: there was nothing to damage (exit ${exitCode})`];
  const { damaged, repeated } = summary;
  const sentence = `the judge gave a lower score to ${damaged.noticed} of ${count(damaged.tried, "damaged text")}`;
  return [
    noticedLine(sentence, { score, min, exitCode }, exitCode === 3 || damaged.failed > 0),
    `Of those ${damaged.tried}, ${gateText(damaged)}.`,
    repeated.tried === 0
      ? "It was not asked twice, so a lower score may be chance."
      : `On undamaged text it disagreed with itself in ${repeated.disagreed} of ${count(repeated.tried, "repeat")}; ${gateText(repeated)}.`,
    `${calls.answered} of ${count(calls.planned, "call")} answered${calls.failed > 0 ? `, ${calls.failed} failed` : ""}.`,
  ];
}

export function formatCalibration(report: CalibrationReport, colour: boolean): string {
  const paint = painter(colour);
  const { dryRun, cases, criteria, notes, exitCode } = report;
  const [verdict = "", ...rest] = verdictLines(report);
  const calls = cases.map((each) => `  ${printable(`${each.suite} › ${each.case}`)}: ${count(each.calls, "call")}`);
  const linesOf = (some: CriterionTally[]): string[] => some.flatMap((each) => criterionLines(each, paint));
  const blocks = titled(paint, [
    ["Would call", dryRun ? calls : []],
    ...[...groupBy(criteria, ({ suite }) => suite)].map(([suite, some]): Block => [suite, linesOf(some)]),
    ["Could not be measured", problemLines(report)],
    ["Notes", indented(notes)],
  ]);
  const end = [paint(exitCode === 0 ? "bold" : "red", verdict), ...rest].join("\n");
  return `${[...blocks, end].join("\n\n")}\n`;
}
