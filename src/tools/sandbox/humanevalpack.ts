// Reads the rows of HumanEvalPack, which have a problem, its solution, one bug, and tests.
import { isRecord } from "../../core/basics/json.js";
import { reject, text } from "../../core/basics/validate.js";
import { compiles } from "./javascript/rewrite.js";

export const isHumanEvalPack = (row: unknown): row is Record<string, unknown> =>
  isRecord(row) && "canonical_solution" in row;

export const ROW_SCHEMA = { type: "object", required: ["task_id", "prompt", "canonical_solution", "buggy_solution"] };

/** One of the JavaScript solutions needs this package. */
const MD5 = 'module.exports = (text) => require("crypto").createHash("md5").update(text).digest("hex");\n';

export function humanEvalTask(row: Record<string, unknown>, where: string): unknown {
  const field = (key: string): string => text(row[key], where ? `${where}.${key}` : key);
  const [id, prompt] = [field("task_id"), field("prompt")];
  const language = /^(?:Python|JavaScript)(?=\/)/.exec(id)?.[0].toLowerCase();
  if (!language)
    reject(where, `"${id}" is not of HumanEvalPack's Python or JavaScript rows, which are those that can be scored.`);
  const [code, buggy] = [prompt + field("canonical_solution"), prompt + field("buggy_solution")];
  // Some JavaScript bugs are syntax errors. A version that does not load is refused, so the error waits for the call.
  const isBroken = language === "javascript" && !compiles(buggy);
  const bug = {
    id: row.bug_type ?? "bug",
    code: isBroken ? `function ${field("entry_point")}() { throw new SyntaxError(); }` : buggy,
  };
  return { id, language, code, bugs: [bug], ...(code.includes("js-md5") && { files: { "js-md5.js": MD5 } }) };
}

/** Its tests are made to be appended to a solution, where indented lines at their start are dead code of the function. */
export const humanEvalTests = (tests: string): string =>
  tests.replace(/^(?:[ \t].*\n|\n)+(?=def )/, (lines) => lines.replace(/.+/g, ""));
