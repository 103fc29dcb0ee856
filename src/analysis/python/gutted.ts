// What a Python test with no real assertion shows of itself, for `rules/certainty.ts` to judge.
import { isGutted, RESULT_NAME } from "../rules/certainty.js";
import { commentsIn } from "../rules/comments.js";
import { codeOf } from "./module.js";
import type { Test, TestFile } from "./test-file.js";
import { awaited, below, is, isFunction, isLoop, type Node } from "./tree.js";

const isIdle = (statement: Node): boolean =>
  statement.type === "Pass" ||
  (statement.type === "Expr" && statement.value.type === "Constant") ||
  /^(?:return|assert (?:True|1|1 == 1)(?:, .*)?|self\.assertTrue\(True\)|print\([^()]*\))$/.test(codeOf(statement));

/** The variable, if it is named like a result, in which a test's last statement keeps what the project's own code gives. */
function unreadIn(last: Node | undefined, { reader }: TestFile): string {
  if (last?.type !== "Assign") return "";
  const [value, [target]] = [awaited(last.value), last.targets];
  const isResult = value.type === "Call" && reader.targetOf(value.func).kind === "own";
  return isResult && target?.type === "Name" && RESULT_NAME.test(target.id) ? target.id : "";
}

/** Whether a test that makes no real assertion was left empty or has lost its assertions. */
export function isGuttedTest(test: Test, file: TestFile): boolean {
  const { node, words } = test;
  const last = node.body.findLast((statement) => !isIdle(statement));
  // The fixtures and decorators of an empty test may be what it is there to run.
  if (!last && node.params.filter(({ name }) => name !== "self").length + node.decorators.length > 0) return false;
  // Comments after the last statement belong to the test for as long as they are indented below its `def`.
  const { text } = file.module;
  const depth = node.start - text.lastIndexOf("\n", node.start);
  const [tail = ""] = new RegExp(String.raw`^.*(?:[\r\n]+[ \t]{${depth},}#.*)*`).exec(text.slice(node.end)) ?? [];
  const unread = unreadIn(last, file);
  return isGutted({
    path: file.module.path,
    title: words,
    remarks: commentsIn(file.module, { start: node.start, end: node.end + tail.length }),
    isIdle: !last,
    // A test that calls such a thing gets the benefit of the doubt instead.
    mayCheck: false,
    // A name such as `test_poll_raises` can give the cause as well as the outcome, so the name alone shows nothing.
    isStraight:
      unread !== "" && !below(node).some((each) => isFunction(each) || isLoop(each) || is(each, "Try", "With")),
    dropsResult: false,
    unread,
  });
}
