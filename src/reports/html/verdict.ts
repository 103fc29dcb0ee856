// The top of the page: the verdict, the totals, and what was done to the gate since the base.

import { groupBy, percent } from "../../core/basics/text.js";
import { sum } from "../../core/gate/statistics.js";
import type { Status } from "../../core/verdict.js";
import { nextStep, reportTone, verdictLine } from "../next-step.js";
import { MARKS } from "./cards.js";
import { type Content, counted, figure, html, type Markup } from "./markup.js";
import type { View } from "./view.js";

const STATUSES: Status[] = ["pass", "fail", "unevaluable"];

/** One failure in 50,000 still gets a sliver. Gaps tell the parts apart without colour. */
function bar(summary: Record<Status, number>, total: number): Markup {
  const widths = STATUSES.map((status) => summary[status] && Math.max(8, Math.round((summary[status] / total) * 1000)));
  const before = (at: number): number => sum(widths.slice(0, at));
  const parts = STATUSES.map(
    (status, at) =>
      html`<rect class="${status}" x="${before(at)}" width="${Math.max(0, (widths[at] as number) - 3)}" height="1"/>`,
  );
  return html`<svg class="bar" viewBox="0 0 ${before(3) - 3} 1" preserveAspectRatio="none" aria-hidden="true">${parts}</svg>`;
}

function next({ report, options }: View): Content {
  const step = nextStep(report, options.selection ?? "", "below");
  return step && html`<p class="next"><b>Next:</b> ${step.advice && `${step.advice} `}<code>${step.command}</code></p>`;
}

function sinceBase({ report: { base } }: View): Content {
  if (!base) return undefined;
  const ref = html`<code>${base.ref}</code>`;
  if (base.weakenings.length === 0)
    return html`<p class="aside">Nothing was accepted, loosened or removed since ${ref}.</p>`;
  const byReason = groupBy(base.weakenings, ({ reason, minor }) =>
    reason === undefined ? (minor ? "Minor, so no reason is needed" : "No reason given") : `“${reason}”`,
  );
  const items = [...byReason].map(([reason, some]) => {
    const changes = [...groupBy(some, ({ change }) => change)].map(
      ([change, all]) => `${figure(all.length)} ${change}`,
    );
    return html`<li><bdi>${reason}</bdi> <span>${changes.join(", ")}</span></li>`;
  });
  return html`<div class="base weakened"><h2><i aria-hidden="true">${MARKS.weakened}</i> <span>${counted(base.weakenings.length, "assertion")} accepted, loosened or removed since ${ref}</span></h2><ul>${items}</ul></div>`;
}

export function verdict(view: View): Markup {
  const { summary, exitCode } = view.report;
  const tone = reportTone(view.report);
  const total = summary.pass + summary.fail + summary.unevaluable;
  const totals = STATUSES.map(
    (status) =>
      html`<a href="#results" data-filter="status=${status}" class="${summary[status] > 0 ? status : "gone"}"><i aria-hidden="true">${MARKS[status]}</i> <b>${figure(summary[status])}</b> ${status}</a> `,
  );
  const blocking = view.rows.filter((row) => row.blocks).length;
  const blockers =
    blocking > 0 &&
    html`<a href="#results" data-filter="section=blocking" class="fail"><i aria-hidden="true">${MARKS.fail}</i> <b>${figure(blocking)}</b> blocking</a> `;
  const share = total > 0 && `${percent(summary.pass / total)} of ${counted(total, "assertion")} passed · `;
  return html`<div class="verdict ${tone}"><h1><i aria-hidden="true">${MARKS[tone]}</i> <span>${verdictLine(view.report, view.rows)}</span></h1>${next(view)}${total > 0 && bar(summary, total)}<p class="totals">${blockers}${totals}<span>${share}exit code ${exitCode}</span></p></div>${sinceBase(view)}`;
}
