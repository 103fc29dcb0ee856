// Each ranking as a table, with a column that plots the scores and their intervals on one axis.
import { isMetric } from "../../core/gate/metric.js";
import { type RankedEntry, type Ranking, rankRuns } from "../../core/gate/ranking.js";
import { COLUMNS, caveatsOf, findingOf, headingOf, LEGEND, nameOf, rankOf } from "../ranking/ranking.js";
import { html, type Markup } from "./markup.js";
import type { Part, View } from "./view.js";

interface Axis {
  /** In percent. */
  ticks: number[];
  /** As a share of the width, so that the plot stretches and its text does not. */
  x(score: number): string;
}

/** The finest round steps of which five hold every interval. */
function axisOf({ entries }: Ranking): Axis {
  const ends = entries.flatMap(({ interval = [] }) => interval).map((end) => end * 100);
  const [low, high] = ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : [0, 100];
  const stepsOf = (step: number): number => Math.max(1, Math.ceil(high / step) - Math.floor(low / step));
  const step = [1, 2, 5, 10, 20].find((each) => stepsOf(each) <= 5) ?? 20;
  const [from, steps] = [Math.floor(low / step) * step, Math.min(5, stepsOf(step))];
  return {
    ticks: Array.from({ length: steps + 1 }, (_, at) => from + at * step),
    x: (score) => `${(((score * 100 - from) / (steps * step)) * 100).toFixed(2)}%`,
  };
}

function plot({ score, interval }: RankedEntry, { ticks, x }: Axis, best: number): Markup {
  if (score === undefined || interval === undefined) return html`could not be evaluated`;
  const upright = (kind: string, at: number): Markup =>
    html`<line class="${kind}" x1="${x(at)}" x2="${x(at)}" y2="100%"/>`;
  const grid = ticks.map((tick) => upright("tick", tick / 100));
  const caps = interval.map((end) => html`<line x1="${x(end)}" x2="${x(end)}" y1="-5" y2="5"/>`);
  // The inner picture starts at half the height, so that its marks keep their size in a tall row.
  const marks = html`<svg y="50%" overflow="visible"><line x1="${x(interval[0])}" x2="${x(interval[1])}"/>${caps}<circle cx="${x(score)}" r="5"/></svg>`;
  return html`<svg aria-hidden="true">${grid}${upright("best", best)}${marks}</svg>`;
}

/** A name from axes may break after each of them. */
const breakable = (name: string): Markup[] => name.split(/(?<=\w\/)/).map((part) => html`${part}<wbr>`);

function chart(ranking: Ranking): Markup {
  const axis = axisOf(ranking);
  const best = ranking.entries[0]?.score;
  const labels = axis.ticks.map((tick) => html`<text x="${axis.x(tick / 100)}" y="14">${tick}%</text>`);
  const scale = best !== undefined && html`<svg role="img" aria-label="Plot of score and interval">${labels}</svg>`;
  const titles = Object.keys(COLUMNS).map((title) => html`<th scope="col">${title}</th>`);
  const rows = ranking.entries.map((entry) => {
    const cells = Object.entries(COLUMNS).map(
      ([title, cellOf]) => html`<td data-title="${title}">${cellOf(entry)}</td>`,
    );
    return html`<tr class="${entry.standing ?? "unscored"}"><th scope="row"><span>${rankOf(entry)}</span> <bdi>${breakable(nameOf(entry))}</bdi></th><td class="plot">${plot(entry, axis, best ?? 0)}</td>${cells}</tr>\n`;
  });
  const caveats = caveatsOf(ranking).map((text) => html`<p>${text}</p>`);
  return html`<div class="ranking"><table><caption><b><bdi>${ranking.suite}</bdi>:</b> ${findingOf(ranking)}</caption><thead><tr><th scope="col">${headingOf(ranking)}</th><th scope="col" class="plot">${scale}</th>${titles}</tr></thead><tbody>${rows}</tbody></table>${caveats}</div>`;
}

const KEY =
  "A dot is a score, with its interval as a bar. It is hollow where the entry is behind. The dashed line is the leader's score.";

export function rankingCharts(rankings: readonly Ranking[], footnotes: readonly string[]): Markup {
  return html`${rankings.map(chart)}${[...footnotes, KEY].map((text) => html`<p class="aside">${text}</p>`)}`;
}

/** A shard has only some of the cases, and leaves the ranking to `merge`. */
export function ranking({ report: { results, usage, shard } }: View): Part | undefined {
  if (shard || results.every(({ variant }) => variant === undefined)) return undefined;
  const { rankings } = rankRuns([{ results: results.filter((result) => !isMetric(result)), usage }]);
  return rankings.length > 0
    ? { id: "variants", title: "Variants", body: rankingCharts(rankings, [LEGEND]) }
    : undefined;
}
