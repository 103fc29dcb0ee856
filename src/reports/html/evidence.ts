// The attachments as panels. Their bodies travel as data, so a browser lays out only those that are opened.

import { groupBy } from "../../core/basics/text.js";
import type { RunReport } from "../../core/report.js";
import type { CaseVariantKey } from "../../core/result.js";
import { caseKeyText } from "../../core/result.js";
import type { Row } from "../rows.js";
import { caseTitle, type Panel } from "./cards.js";
import { type Content, html, type Markup } from "./markup.js";
import { outputPanel } from "./outputs.js";
import { sourcePanel } from "./source.js";

export interface Evidence {
  /** The file whose source the case has. */
  fileOf(key: CaseVariantKey): string | undefined;
  /** With `showOutput`, a short output is open and in the page itself. */
  panelsOf(key: CaseVariantKey, showOutput?: boolean): Content;
  /** Every source, under its case's name. */
  sources: Markup[];
  /** By the number in `data-panel`. */
  bodies: string[];
}

const LONGEST_OPEN = 20_000;

export function evidenceOf({ attachments }: RunReport, rows: readonly Row[]): Evidence {
  const { sources = [], outputs = [] } = attachments ?? {};
  const rowsByCase = groupBy(sources.length > 0 ? rows : [], caseKeyText);
  const bodies: string[] = [];
  const numbered = (panel: Panel): Panel & { id: number } => ({ ...panel, id: bodies.push(panel.body.markup) - 1 });
  const summary = (title: Content, note: string): Markup =>
    html`<summary><b>${title}</b> <span>${note}</span></summary>`;
  const closed = ({ id, title, note }: Panel & { id: number }, name: Content = title): Markup =>
    html`<details class="panel" data-panel="${id}">${summary(name, note)}<p class="aside">This part needs scripts.</p></details>`;

  const sourceOf = new Map(
    sources.map((source) => {
      const panel = numbered(sourcePanel(source, rowsByCase.get(caseKeyText(source)) ?? []));
      return [caseKeyText(source), { source, panel }];
    }),
  );
  const outputOf = new Map(
    outputs.map((output) => {
      const panel = outputPanel(output);
      return [caseKeyText(output), panel && numbered(panel)];
    }),
  );
  return {
    fileOf: (key) => sourceOf.get(caseKeyText(key))?.source.file,
    panelsOf(key, showOutput) {
      const [source, output] = [sourceOf.get(caseKeyText(key)), outputOf.get(caseKeyText(key))];
      const open = output && showOutput && output.body.markup.length <= LONGEST_OPEN;
      return [
        source && closed(source.panel),
        open
          ? html`<details class="panel" open>${summary(output.title, output.note)}${output.body}</details>`
          : output && closed(output),
      ];
    },
    sources: [...sourceOf.values()].map(({ source, panel }) => closed(panel, caseTitle(source))),
    bodies,
  };
}
