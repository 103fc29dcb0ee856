// A card for each metric, with its accepted values, today's value and the limit on one plot.
import { amountText, limitText, type Measured, referenceText, valueText } from "../../core/gate/metric.js";
import { withVariant } from "../remarks.js";
import { type Row, stateOf, toneOf } from "../rows.js";
import { unaccepted } from "../trends.js";
import { MARKS } from "./cards.js";
import { type Content, counted, html, type Markup } from "./markup.js";
import type { Part, View } from "./view.js";

const MOST_POINTS = 40;
const PLOT = { left: 62, right: 310, top: 12, bottom: 98 };

function plot(metric: Measured): Content {
  const { history, limit, unit, value } = metric;
  const accepted = history.slice(-MOST_POINTS);
  const values = [...accepted, unaccepted(metric) ?? []].flat();
  if (values.length === 0) return undefined;
  const shown = limit === undefined ? values : [...values, limit];
  const [low, high] = [Math.min(...shown), Math.max(...shown)];
  const between = (from: number, to: number, share: number): string =>
    (from + (to - from) * (Number.isFinite(share) ? share : 0.5)).toFixed(1);
  const x = (at: number): string => between(PLOT.left + 8, PLOT.right, at / (values.length - 1));
  const y = (each: number): string => between(PLOT.bottom, PLOT.top, (each - low) / (high - low));
  const level = (kind: string, at: number): Markup =>
    html`<line class="${kind}" x1="${PLOT.left}" x2="${PLOT.right + 6}" y1="${y(at)}" y2="${y(at)}"/>`;
  const scale = [...new Set([low, high])].map(
    (end) => html`${level("tick", end)}<text x="${PLOT.left - 5}" y="${y(end)}">${amountText(end)}</text>`,
  );
  const dots = values.map((each, at) => {
    const isToday = value !== undefined && at === values.length - 1;
    const name = at < accepted.length ? `Update ${history.length - accepted.length + at + 1}` : "This run";
    return html`<circle class="${isToday ? "today" : "earlier"}" cx="${x(at)}" cy="${y(each)}" r="${isToday ? 5 : 2.5}"><title>${name}: ${amountText(each, unit)}</title></circle>`;
  });
  const line = values.map((each, at) => `${x(at)},${y(each)}`).join(" ");
  const label = `Values, oldest first: ${values.map((each) => amountText(each)).join(", ")}`;
  return html`<svg viewBox="0 0 320 110" role="img" aria-label="${label}">${scale}${limit !== undefined && level("limit", limit)}<polyline points="${line}"/>${dots}</svg>`;
}

function card(row: Row): Content {
  const { result } = row;
  if (!result?.metric) return undefined;
  const { metric, status, message } = result;
  const tone = toneOf(row);
  const facts = [
    metric.direction !== "neutral" && `${metric.direction} is better`,
    referenceText(metric),
    limitText(metric),
    metric.history.length > 0 && counted(metric.history.length, "accepted value"),
  ];
  const why = status === "unevaluable" && html`<p>${message}</p>`;
  return html`<figure class="${tone}"><figcaption><span><bdi>${withVariant(row.suite, row)}</bdi> › <b><bdi>${metric.name}</bdi></b></span><strong>${valueText(metric)}</strong> <em><i aria-hidden="true">${MARKS[tone]}</i> ${stateOf(row)}</em></figcaption>${plot(metric)}<p>${facts.filter(Boolean).join(" · ")}</p>${why}</figure>\n`;
}

const KEY =
  "A small dot is a value that a baseline update accepted, and the large dot is this run. The dashed line is the limit.";

export function metrics({ rows }: View): Part | undefined {
  const cards = rows.flatMap((row) => card(row) ?? []);
  if (cards.length === 0) return undefined;
  const body = html`<div class="metrics">${cards}</div><p class="aside">${KEY}</p>`;
  return { id: "metrics", title: "Metrics", body };
}
