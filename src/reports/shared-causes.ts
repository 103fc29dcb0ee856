// One edit to a prompt or a test file can leave every case of a suite without a verdict. Reports tell of that once.

import { count, groupBy, listSome } from "../core/basics/text.js";
import { recordHint } from "../core/play.js";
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

/** Fewer cases than this keep their own lines, each with the command that records it. */
const MANY_CASES = 4;

/** Gives the reason why a row has no verdict, without the advice that names its own case. */
function whyOf(row: Row): string | undefined {
  const { why, message, cause } = row.result ?? {};
  if (!["unevaluable", "inherited"].includes(sectionOf(row))) return undefined;
  // These two causes are about one assertion, whose name would be lost.
  if (why !== undefined || cause === "malformed" || cause === "threw") return why;
  return message?.replace(`. ${recordHint(row.case)}`, "");
}

/** Takes out the rows whose cause several cases or variants have. The commonest cause comes first. */
export function splitSharedCauses(rows: readonly Row[]): { shared: SharedCause[]; rest: readonly Row[] } {
  const byCause = groupBy(rows.filter(whyOf), (row) => JSON.stringify([row.suite, row.result?.cause, whyOf(row)]));
  const shared = ([...byCause.values()] as SharedCause["rows"][])
    .map((some) => ({ some, names: [...new Set(some.map((row) => withVariant(row.case, row)))] }))
    .filter(({ some, names }) => names.length >= (some[0].result?.why === undefined ? MANY_CASES : 2))
    .sort((a, b) => b.names.length - a.names.length)
    .map(({ some, names }) => ({
      rows: some,
      line: `${count(new Set(some.map((row) => row.case)).size, "case")}: ${whyOf(some[0])}`,
      names: listSome(names, 5),
    }));
  const taken = new Set(shared.flatMap((cause) => cause.rows));
  return { shared, rest: taken.size === 0 ? rows : rows.filter((row) => !taken.has(row)) };
}
