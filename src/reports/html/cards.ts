// A case as a card, and an assertion as a line of it. The page's script puts the same pieces together.

import { percent } from "../../core/basics/text.js";
import type { CaseVariantKey } from "../../core/result.js";
import type { Finding } from "../../core/verdict.js";
import { findingsOutsideChange } from "../changed-code.js";
import { withVariant } from "../remarks.js";
import { findingText, kindText, messagesOf, type Row, stateOf, toneOf, untoldFindings } from "../rows.js";
import { type Content, counted, html, type Markup } from "./markup.js";

/** A source or an output, which a card shows on demand. */
export interface Panel {
  title: string;
  note: string;
  body: Markup;
}

const MOST_FINDINGS = 5;
export const MARKS = { pass: "✓", fail: "✗", unevaluable: "?", gone: "–", weakened: "!" };

export function caseTitle(key: CaseVariantKey): Markup {
  return html`<bdi class="suite">${key.suite}</bdi> › <bdi>${withVariant(key.case, key)}</bdi>`;
}

export function rowHead(row: Row): Markup {
  const own = toneOf(row);
  const tone = row.weakening && (own === "pass" || own === "gone") ? "weakened" : own;
  return html`<div class="head ${tone}"><i aria-hidden="true">${MARKS[tone]}</i><code>${row.assertion}</code> <span class="kind">${kindText(row)}</span> <span class="state">${row.blocks && html`<span class="tag">blocks</span> `}${stateOf(row)}</span></div>`;
}

export function findingDiff({ diff }: Finding): Content {
  const lines = diff?.map((line) => (line.startsWith("-") ? html`<del>${line}\n</del>` : html`<ins>${line}\n</ins>`));
  return lines && lines.length > 0 && html`<pre class="diff">${lines}</pre>`;
}

export function findingList(findings: readonly Finding[], source: string | undefined): Content {
  const items = findings.map((finding) => {
    const { file, line } = finding;
    const place = line === undefined ? file : `${file}:${line}`;
    const link =
      file === source && line !== undefined
        ? html`<button type="button" data-line="${line}" title="Show in the source">${place}</button> `
        : html`<code>${place}</code> `;
    return html`<li>${file !== undefined && link}${findingText(finding)}${findingDiff(finding)}</li>`;
  });
  return items.length > 0 && html`<ul>${items}</ul>`;
}

/** `source` is the file that the card can show. */
export function rowDetail(row: Row, source: string | undefined): Markup {
  const { result, change } = row;
  const pressing = findingsOutsideChange(row);
  const ids = new Set(pressing.map(({ id }) => id));
  const shown = pressing.slice(0, MOST_FINDINGS);
  const rest = [...pressing.slice(MOST_FINDINGS), ...untoldFindings(row).filter(({ id }) => !ids.has(id))];
  const messages = [
    change?.movedFrom !== undefined && `moved from ${change.movedFrom}`,
    ...messagesOf(row),
    result?.score !== undefined && !result.message && `score ${percent(result.score)}`,
  ];
  return html`${[
    messages.map((message) => message && html`<p>${message}</p>`),
    result?.reason && html`<blockquote><b>Judge</b> ${result.reason}</blockquote>`,
    findingList(shown, source),
    rest.length > 0 &&
      html`<details><summary>${counted(rest.length, shown.length > 0 ? "more finding" : "finding")}</summary>${findingList(rest, source)}</details>`,
  ]}`;
}

export function card(rows: readonly Row[], source: string | undefined, panels: Content): Markup {
  const details = rows.map((row) => rowDetail(row, source));
  // Assertions with the same trouble, such as one stale recording, share one message.
  const isShared = (at: number): boolean =>
    rows[at]?.result?.cause !== undefined && details[at]?.markup === details[at + 1]?.markup;
  const items = rows.map((row, at) => html`<li>${rowHead(row)}${!isShared(at) && details[at]}</li>`);
  return html`<article><h4>${caseTitle(rows[0] as Row)}</h4><ul class="rows">${items}</ul>${panels}</article>`;
}
