// promptfoo's tests in a CSV file. A column is a variable, unless its name starts with two underscores.
import { readTable } from "../../formats/table/table.js";
import type { Settings } from "./move.js";
import { isScript } from "./runtime/files.js";

/** A cell that starts with none of these types is a text that the output must equal. */
const TYPES = `answer-relevance bleu classifier i?contains(?:-all|-any)? contains-(?:html|json|sql|xml)
  context-(?:faithfulness|recall|relevance) conversation-relevance cost equals factuality finish-reason g-eval gleu
  guardrails is-(?:html|json|refusal|sql|xml) is-valid-(?:function|openai-function|openai-tools)-call javascript latency
  levenshtein (?:llm|search|agent)-rubric meteor model-graded-(?:closedqa|factuality) moderation perplexity(?:-score)? pi python
  regex rouge-[nls] ruby similar(?::cosine|:dot|:euclidean)? skill-used starts-with tool-call-f1
  trace-(?:error-spans|span-count|span-duration) trajectory:[a-z-]+ webhook word-count`.split(/\s+/);

const TYPED = new RegExp(`^((?:not-)?(?:${TYPES.join("|")}))(?:\\((\\d+(?:\\.\\d+)?)\\))?(?::(.*))?$`, "s");
const ALIASES: Record<string, string> = { fn: "javascript", eval: "javascript", grade: "llm-rubric" };
const HAS_THRESHOLD = /^(?:not-)?(?:answer-relevance|context-.*|cost|latency|levenshtein|rouge-.)$/;

function assertionIn(cell: string): Settings {
  const file = /^file:\/\/([^:]*)/.exec(cell)?.[1];
  if (file && isScript(file)) return { type: file.endsWith(".py") ? "python" : "javascript", value: cell };
  const [, type, given, value] =
    TYPED.exec(cell.replace(/^(?:fn|eval|grade)(?=:)/, (word) => ALIASES[word] as string)) ?? [];
  if (type === undefined) return { type: "equals", value: cell };
  const usual = HAS_THRESHOLD.test(type) ? 0.75 : type.endsWith("similar") ? 0.8 : undefined;
  return { type, value: value?.trim(), threshold: given === undefined ? usual : Number(given) };
}

function testIn(row: [column: string, cell: string][]): Settings {
  const test: Settings = { vars: {}, assert: [], options: {}, metadata: {} };
  const thresholds: [number, number][] = [];
  for (const [column, cell] of row) {
    const [, key, detail = ""] =
      /^__(expected|(?:prefix|suffix|description|providerOutput|metric|threshold|metadata)$|metadata:|config:)(.*)/.exec(
        column,
      ) ?? [];
    if (key === undefined) test.vars[column] = cell;
    else if (cell.trim() === "") continue;
    else if (key === "expected") test.assert.push(assertionIn(cell.trim()));
    else if (key === "prefix" || key === "suffix") test.options[key] = cell;
    else if (key === "threshold") test.threshold = Number(cell) || undefined;
    else if (key === "config:") thresholds.push([Number(/\d+/.exec(detail)?.[0] ?? 1) - 1, Number(cell)]);
    else if (key === "metadata:" && detail.endsWith("[]"))
      test.metadata[detail.slice(0, -2)] = cell.split(/(?<!\\),/).map((item) => item.trim().replace("\\,", ","));
    else if (key === "metadata:") test.metadata[detail] = cell;
    else if (key === "description" || key === "providerOutput") test[key] = cell;
  }
  for (const [index, threshold] of thresholds) Object.assign(test.assert[index] ?? {}, { threshold });
  return test;
}

export function testsInCsv(text: string): Settings[] {
  const { columns, rows } = readTable(text);
  return rows.map(({ cells }) => testIn(columns.map((column, at) => [column, cells[at] as string])));
}
