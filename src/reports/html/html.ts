// The report as one HTML file that needs no network.

import type { RunReport } from "../../core/report.js";
import { verdictLine } from "../next-step.js";
import { otherChangedOutputs } from "../outputs/excerpts.js";
import type { PrettyOptions } from "../pretty.js";
import { remarksOf, TOPICS } from "../remarks.js";
import { rowsOf } from "../rows.js";
import { caseTitle } from "./cards.js";
import { changedCode } from "./changed-code.js";
import { changes } from "./changes.js";
import { documentOf, pageScript } from "./document.js";
import { evidenceOf } from "./evidence.js";
import { html, jsonScript } from "./markup.js";
import { metrics } from "./metrics.js";
import { ranking } from "./ranking.js";
import { results } from "./results.js";
import { verdict } from "./verdict.js";
import type { Part, View } from "./view.js";

function remarks(topic: keyof typeof TOPICS): (view: View) => Part | undefined {
  return ({ report }) => {
    const lines = remarksOf(report, true).find((each) => each.topic === topic)?.lines;
    const items = lines?.map(({ subject, text }) => html`<li><b><bdi>${subject}</bdi>:</b> ${text}</li>`);
    return items && { id: topic, title: TOPICS[topic], body: html`<ul class="notes">${items}</ul>` };
  };
}

const [MOST_OUTPUTS, OPEN_OUTPUTS] = [100, 5];

/** Counts the changed outputs, and shows those that are not among the changes above. */
function changedOutputs(view: View): Part | undefined {
  const part = remarks("outputs")(view);
  const outputs = otherChangedOutputs(view.rows, false);
  const cards = outputs
    .slice(0, MOST_OUTPUTS)
    .map(
      (each, at) =>
        html`<article><h3>${caseTitle(each)}</h3>${view.evidence.panelsOf(each, at < OPEN_OUTPUTS)}</article>`,
    );
  const rest = outputs.length > cards.length && html`<p class="aside">The others are among the results.</p>`;
  return part && { ...part, body: html`${part.body}${cards}${rest}` };
}

function sources({ evidence }: View): Part | undefined {
  if (evidence.sources.length === 0) return undefined;
  return { id: "sources", title: "Sources", body: html`<div class="files">${evidence.sources}</div>` };
}

/** The parts below the verdict, in order. The policy forbids `style` attributes: use classes, or SVG's attributes. */
const PARTS: ((view: View) => Part | undefined)[] = [
  changedCode,
  remarks("statistics"),
  changes,
  changedOutputs,
  remarks("unmeasured"),
  metrics,
  ranking,
  remarks("trials"),
  remarks("notes"),
  results,
  sources,
];

export function formatHtml(report: RunReport, options: PrettyOptions = {}): string {
  const rows = rowsOf(report);
  const view: View = { report, rows, evidence: evidenceOf(report, rows), options };
  const parts = PARTS.flatMap((part) => part(view) ?? []);
  const body = html`<header><b>replaygate</b> <nav aria-label="Parts of the report">${parts.map(({ id, title }) => html`<a href="#${id}">${title}</a> `)}</nav></header>
<main>
${verdict(view)}
${parts.map(({ id, title, body }) => html`<section id="${id}" tabindex="-1"><h2>${title}</h2>${body}</section>\n`)}</main>
${jsonScript("panels", view.evidence.bodies)}`;
  return documentOf(`${verdictLine(report, rows)} · replaygate`, body, pageScript());
}
