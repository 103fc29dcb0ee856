// Follows how far each suite has come, and estimates the time left from the speed that it has had so far.

import { sum } from "../../core/gate/statistics.js";
import type { Plan } from "../../core/plan.js";
import { printable } from "../../reports/terminal.js";
import type { Progress } from "../../tools/job.js";

/** Something that a suite works through: its test files, its mutants or its cases. */
interface Stage {
  done: number;
  total: number;
  /** When work on it began, and how much was done by then. That part took no time, so it says nothing about speed. */
  start?: { at: number; done: number };
}

type Stages = Partial<Record<Progress["of"] | "cases", Stage>>;

export interface Pace {
  /** Takes the plans that are about to be played, so that their cases can be counted. */
  expect(plans: readonly Pick<Plan, "name" | "cases">[]): void;
  onCallStarted(suite: string): void;
  onCaseEnded(suite: string): void;
  onProgress(progress: Progress): void;
  /** Describes each suite that is under way, as in `unit: 40 of about 520 mutants, about 3 min left`. */
  lines(): string[];
  /** Gives the milliseconds that a suite's mutants still need, once enough of them were timed to rely on it. */
  timeForMutants(suite: string): number | undefined;
  mutantsTried(): number;
}

const SECOND = 1000;
export const MINUTE = 60 * SECOND;

/** A tool's start-up would make an earlier estimate far too long. */
const LEAST_MEASURED = 5 * SECOND;

/** Gives a duration no more exactly than an estimate deserves. */
export function durationText(milliseconds: number): string {
  const seconds = Math.max(5, Math.round(milliseconds / (5 * SECOND)) * 5);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.round(milliseconds / MINUTE);
  if (minutes < 60) return `${minutes} min`;
  const rounded = Math.round(minutes / 10) * 10;
  return `${Math.floor(rounded / 60)} h${rounded % 60 > 0 ? ` ${rounded % 60} min` : ""}`;
}

const isUnderWay = (stage: Stage | undefined): boolean => stage?.start !== undefined && stage.done < stage.total;

/** `now` gives the time in milliseconds. */
export function createPace(now: () => number): Pace {
  const suites = new Map<string, Stages>();

  function timeLeft(stage: Stage | undefined, leastMeasured: number): number | undefined {
    if (!stage?.start) return undefined;
    const [measured, done] = [now() - stage.start.at, stage.done - stage.start.done];
    return measured >= leastMeasured && done > 0 ? (measured / done) * (stage.total - stage.done) : undefined;
  }

  function lineOf(suite: string, stages: Stages): string[] {
    // The estimate of the mutants may have been too high, so the last case is what ends a suite.
    if (stages.cases && stages.cases.done === stages.cases.total) return [];
    const unit = (["test files", "mutants", "cases"] as const).find((each) => isUnderWay(stages[each]));
    const stage = unit && stages[unit];
    if (!stage) return [];
    const left = timeLeft(stage, LEAST_MEASURED);
    const counts = `${stage.done} of ${unit === "mutants" ? "about " : ""}${stage.total} ${unit}`;
    const time =
      left === undefined ? "" : `, about ${durationText(left)} left${unit === "test files" ? " for them" : ""}`;
    return [printable(`${suite}: ${counts}${time}`)];
  }

  return {
    expect(plans) {
      for (const { name, cases } of plans) suites.set(name, { cases: { done: 0, total: cases.length } });
    },
    onCallStarted(suite) {
      const cases = suites.get(suite)?.cases;
      if (cases) cases.start ??= { at: now(), done: cases.done };
    },
    onCaseEnded(suite) {
      const cases = suites.get(suite)?.cases;
      if (cases) cases.done++;
    },
    onProgress({ suite, of, done, total }) {
      const stages = suites.get(suite);
      const before = stages?.[of];
      // A count that goes back belongs to a new batch, which is timed by itself.
      const start = before && before.done <= done ? before.start : { at: now(), done };
      suites.set(suite, { ...stages, [of]: { done, total, start } });
    },
    lines: () => [...suites].flatMap(([suite, stages]) => lineOf(suite, stages)),
    timeForMutants: (suite) => timeLeft(suites.get(suite)?.mutants, MINUTE),
    mutantsTried: () => sum([...suites.values()].map(({ mutants }) => mutants?.done ?? 0)),
  };
}
