// The part of the page that says how the new and edited code is tested.

import { groupBy } from "../../core/basics/text.js";
import { caseKeyText } from "../../core/result.js";
import { CHANGED_CODE, changedCodeOf } from "../changed-code.js";
import type { Row } from "../rows.js";
import { caseTitle, findingList } from "./cards.js";
import { html } from "./markup.js";
import type { Part, View } from "./view.js";

export function changedCode({ rows, evidence }: View): Part | undefined {
  const summary = changedCodeOf(rows);
  if (!summary) return undefined;
  const cards = [...groupBy(summary.spots, ({ row }) => caseKeyText(row)).values()].map((some) => {
    const row = some[0]?.row as Row;
    const list = findingList(
      some.map(({ spot }) => spot),
      evidence.fileOf(row),
    );
    return html`<article><h4>${caseTitle(row)}</h4><ul class="rows"><li>${list}</li></ul>${evidence.panelsOf(row)}</article>`;
  });
  const more = summary.more && html`<p class="aside">… ${summary.more}. The results below have them all.</p>`;
  return {
    id: "changed-code",
    title: CHANGED_CODE,
    body: html`<div class="title"><h3>${summary.totals}</h3></div>${cards}${more}`,
  };
}
