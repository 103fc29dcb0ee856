// Every row as compact data, and the form that filters it. page/script.js reads both.

import { groupBy } from "../../core/basics/text.js";
import { caseKeyText } from "../../core/result.js";
import { KINDS } from "../../core/verdict.js";
import { withVariant } from "../remarks.js";
import { type Row, SECTIONS, sectionOf } from "../rows.js";
import { caseTitle, rowDetail, rowHead } from "./cards.js";
import { isPressing, sectionsOf } from "./changes.js";
import { type Content, counted, figure, html, jsonScript, render } from "./markup.js";
import type { Part, View } from "./view.js";

interface Filter {
  /** Its key in the URL's hash. */
  name: string;
  label: string;
  of(row: Row): string;
  /** Values that are offered first, even where no row has them, with their labels. */
  known: [string, string][];
}

const plain = (values: readonly string[]): [string, string][] => values.map((value) => [value, value]);

const FILTERS: Filter[] = [
  { name: "section", label: "Section", of: sectionOf, known: Object.entries(SECTIONS) },
  {
    name: "status",
    label: "Status",
    of: (row) => row.result?.status ?? "gone",
    known: plain(["pass", "fail", "unevaluable", "gone"]),
  },
  { name: "kind", label: "Kind", of: (row) => row.kind, known: plain(KINDS) },
  { name: "suite", label: "Suite", of: (row) => withVariant(row.suite, row), known: [] },
];

/** Numbers each distinct text, in the order of first use. */
function table(first: readonly string[] = []): { texts: Map<string, number>; add(text: string): number } {
  const texts = new Map(first.map((text, at) => [text, at]));
  return { texts, add: (text) => texts.get(text) ?? texts.set(text, texts.size).size - 1 };
}

export function results({ rows, evidence }: View): Part {
  const pieces = table();
  const piece = (content: Content): number => pieces.add(render(content));
  const filters = FILTERS.map((filter) => ({
    ...filter,
    values: table(["", ...filter.known.map(([value]) => value)]),
    counts: [] as number[],
  }));
  function optionOf(filter: (typeof filters)[number], row: Row): number {
    const option = filter.values.add(filter.of(row));
    filter.counts[option] = (filter.counts[option] ?? 0) + 1;
    return option;
  }
  const cases = [...groupBy(rows, caseKeyText).values()].map((some) => {
    const first = some[0] as Row;
    const file = evidence.fileOf(first);
    const packed = some.map((row) => [
      piece(rowHead(row)),
      piece(rowDetail(row, file)),
      ...filters.map((filter) => optionOf(filter, row)),
    ]);
    return [piece(caseTitle(first)), piece(evidence.panelsOf(first)), packed];
  });
  const selects = filters.map(({ name, label, known, values, counts }) => {
    const labels = new Map(known);
    const options = [...values.texts].map(([value, at]) => {
      const text = at === 0 ? "All" : `${labels.get(value) ?? value} (${figure(counts[at] ?? 0)})`;
      return html`<option value="${value}">${text}</option>`;
    });
    return html`<div><label for="by-${name}">${label}</label><select id="by-${name}" name="${name}">${options}</select></div>`;
  });
  const quiet = rows.filter((row) => !isPressing(row));
  const listed = quiet.filter((row) => sectionOf(row) !== "passed");
  const body = html`<form class="scripted" hidden role="search" autocomplete="off"><div><label for="q">Search</label><input id="q" name="q" type="search" placeholder="Case, assertion or message" aria-keyshortcuts="/"></div>${selects}</form>
<div class="scripted pager" hidden><p role="status" id="shown"></p><button type="button" id="clear">Clear filters</button><button type="button" data-step="-1">Previous</button><button type="button" data-step="1">Next</button></div>
<div id="list" tabindex="-1">${sectionsOf(listed, evidence)}<p class="aside">Not listed: ${counted(quiet.length - listed.length, "passed assertion")}. The whole list and its filters need scripts.</p></div>
<div class="scripted pager" id="foot" hidden><p></p><button type="button" data-step="-1">Previous</button><button type="button" data-step="1">Next</button></div>
${jsonScript("rows", { pieces: [...pieces.texts.keys()], cases })}`;
  return { id: "results", title: "Results", body };
}
