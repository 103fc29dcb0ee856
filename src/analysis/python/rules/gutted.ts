// What an empty Python test shows of itself, for `analysis/certainty.ts` to judge.

import { isLeftEmpty } from "../../certainty.js";
import { commentsIn } from "../../comments.js";
import { codeOf } from "../module.js";
import { isBareConstant } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";
import type { Test, TestFile } from "../test-file.js";

const isIdle = (statement: Node): boolean =>
  statement.type === "Pass" ||
  isBareConstant(statement) ||
  /^(?:return|assert (?:True|1|1 == 1)(?:, .*)?|self\.assertTrue\(True\)|print\([^()]*\))$/.test(codeOf(statement));

/** Whether a test was left empty. In Python, one that has any code is too often there only to run it. */
export function isEmptyTest({ node, words }: Test, file: TestFile): boolean {
  // The fixtures and decorators of an empty test may be what it is there to run.
  const hasSetUp = node.params.some(({ name }) => name !== "self") || node.decorators.length > 0;
  if (hasSetUp || !node.body.every(isIdle)) return false;
  // Comments after the last statement belong to the test for as long as they are indented below its `def`.
  const { text } = file.module;
  const depth = node.start - text.lastIndexOf("\n", node.start);
  const [tail = ""] = new RegExp(String.raw`^.*(?:[\r\n]+[ \t]{${depth},}#.*)*`).exec(text.slice(node.end)) ?? [];
  const remarks = commentsIn(file.module, { start: node.start, end: node.end + tail.length });
  return isLeftEmpty({ path: file.module.path, title: words, remarks });
}
