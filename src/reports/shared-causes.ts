// One edit to a prompt or a tool can leave every case of a suite without a verdict. Reports tell of that once.

import { count, groupBy, listSome } from "../core/basics/text.js";
import { withVariant } from "./remarks.js";
import { type Row, sectionOf } from "./rows.js";

export interface SharedCause {
  /** All of these rows are of one suite, and have the same cause. */
  rows: [Row, ...Row[]];
  /** Such as `12 cases: the system message of request 1 changed`. It is not yet escaped. */
  line: string;
  /** Names the first few cases. */
  names: string;
}

/** The replay of an app gives its result a `why`, which is the message less the case's own advice and trial. */
function whyOf(row: Row): string | undefined {
  return ["unevaluable", "inherited"].includes(sectionOf(row)) ? row.result?.why : undefined;
}

/** Takes out the rows whose cause more than one case or variant has. The commonest cause comes first. */
export function splitSharedCauses(rows: readonly Row[]): { shared: SharedCause[]; rest: readonly Row[] } {
  const byCause = groupBy(rows.filter(whyOf), (row) => JSON.stringify([row.suite, row.result?.cause, whyOf(row)]));
  const shared = ([...byCause.values()] as SharedCause["rows"][])
    .map((some) => ({ some, names: [...new Set(some.map((row) => withVariant(row.case, row)))] }))
    .filter(({ names }) => names.length > 1)
    .sort((a, b) => b.names.length - a.names.length)
    .map(({ some, names }) => ({
      rows: some,
      line: `${count(new Set(some.map((row) => row.case)).size, "case")}: ${whyOf(some[0])}`,
      names: listSome(names, 5),
    }));
  const taken = new Set(shared.flatMap((cause) => cause.rows));
  return { shared, rest: taken.size === 0 ? rows : rows.filter((row) => !taken.has(row)) };
}
