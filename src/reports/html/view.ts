import type { RunReport } from "../../core/report.js";
import type { PrettyOptions } from "../pretty.js";
import type { Row } from "../rows.js";
import type { Evidence } from "./evidence.js";
import type { Markup } from "./markup.js";

/** What each part of the page is made from. */
export interface View {
  report: RunReport;
  rows: readonly Row[];
  evidence: Evidence;
  options: PrettyOptions;
}

/** A titled part of the page, with a link in the header. */
export interface Part {
  id: string;
  title: string;
  body: Markup;
}
