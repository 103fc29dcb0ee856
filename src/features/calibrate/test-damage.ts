// Makes a test file worse in known ways. Only a judge reads the result, so its tests need not pass.
import { parse } from "../../analysis/javascript/syntax/parse.js";
import type { Node } from "../../analysis/javascript/syntax/tree.js";
import { walk } from "../../analysis/javascript/syntax/walk.js";
import { holds, type Span } from "../../analysis/positions.js";
import { type Unevaluable, unevaluable } from "../../core/verdict.js";
import type { TestDamage } from "./fitting-damages.js";
import { type Asserted, type Callback, type Shapes, type Site, shapesOf, type Test } from "./test-shapes.js";

interface Edit extends Span {
  text: string;
}

interface TestFile extends Shapes {
  text: string;
  /** The end of each `=>`. */
  arrows: number[];
}

const put = ({ start, end }: Span, text: string): Edit => ({ start, end, text });
const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });
const textOf = ({ text }: TestFile, { start, end }: Span): string => text.slice(start, end);
const lineStart = ({ text }: TestFile, at: number): number => text.lastIndexOf("\n", at - 1) + 1;

/** Gives the span of a callback's body, with any parentheses around it, for which the parser makes no node. */
function bodyOf({ arrows }: TestFile, { body, end }: Callback): Span {
  return body.type === "BlockStatement" ? body : { start: arrows.findLast((at) => at <= body.start) as number, end };
}

function replace(file: TestFile, { node, parent }: Site, statement: string): Edit {
  if (parent.type === "ArrowFunctionExpression")
    return put(bodyOf(file, parent), statement ? ` { ${statement} }` : " {}");
  if (statement) return put(node, statement);
  if (!/^(?:Program|BlockStatement|SwitchCase)$/.test(parent.type)) return put(node, "{}");
  const start = lineStart(file, node.start);
  const rest = /[ \t]*\r?\n/y;
  rest.lastIndex = node.end;
  const isAlone = file.text.slice(start, node.start).trim() === "" && rest.test(file.text);
  return put(isAlone ? { start, end: rest.lastIndex } : node, "");
}

function prepend(file: TestFile, { call, callback }: Test, statements: readonly string[]): Edit[] {
  const indent = /^[ \t]*/.exec(file.text.slice(lineStart(file, call.start), call.start))?.[0];
  const lines = statements.map((statement) => `\n${indent}  ${statement}`).join("");
  const { start, end } = bodyOf(file, callback);
  return callback.body.type === "BlockStatement"
    ? [insert(start + 1, lines)]
    : [put({ start, end }, ` {${lines}\n${indent}  return ${textOf(file, { start, end }).trim()};\n${indent}}`)];
}

const drop = (file: TestFile, tests: readonly Test[]): Edit[] =>
  tests.flatMap(({ statement }) => (statement ? [replace(file, statement, "")] : []));

/** Removes an assertion and keeps the call under test, so that the test still looks busy. */
function stripped(file: TestFile, { site, subject, isAboutError }: Asserted): Edit {
  const code = subject && /^(?:Call|Await|New)Expression$/.test(subject.type) ? textOf(file, subject) : "";
  return replace(file, site, !isAboutError && /^(?!function\b|class\b)[\w$]/.test(code) ? `${code};` : "");
}

const COMPARES = /^(?:is|same|like|regex|match|include|closeTo|lengthOf|(?:partial)?(?:deep)?(?:strict)?Equals?)$/i;

function weakened(file: TestFile, { expression, links, style, subject, isAboutError }: Asserted): Edit[] {
  const last = links.at(-1);
  const given = last?.call?.arguments ?? [];
  if (!last?.call || links.some(({ name }) => name === "not")) return [];
  const from = (start: number, text: string): Edit[] => [put({ start, end: expression.end }, text)];
  if (style === "function") {
    if (!subject || given.length < 2) return [];
    const value = textOf(file, subject);
    if (isAboutError) return from(last.start, `${last.name}(${value})`);
    if (!COMPARES.test(last.name)) return [];
    const isTight = /^(?:Identifier|(?:Call|Member|Await)Expression)$/.test(subject.type);
    const isThere = `${isTight ? value : `(${value})`} !== undefined`;
    // A function that was imported by itself may have no `ok` beside it.
    if (links.at(-2)?.name === "assert") return from(last.start, `ok(${isThere})`);
    return /equal|^is$|^same$/i.test(last.name) ? from(last.start, `${last.name}(${isThere}, true)`) : [];
  }
  if (given.length === 0) return [];
  const chai = links.findIndex(({ name }) => name === "to" || name === "should");
  const matcher = links.slice(chai + 1).find(({ name }) => name !== "eventually");
  if (isAboutError && /throw/i.test(last.name)) return from(last.start, `${last.name}()`);
  if (chai >= 0) return matcher ? from(matcher.start, isAboutError ? "be.rejected" : "exist") : [];
  if (!/^to[A-Z]/.test(last.name)) return [];
  if (last.name.startsWith("toBeRejected")) return from(last.start, "toBeRejected()");
  return from(last.start, "toBeDefined()");
}

function expectsError({ assertions }: TestFile, { call }: Test): boolean {
  const handlers: Node[] = [];
  walk(call, (node) => node.type !== "CatchClause" || handlers.push(node));
  return assertions.some(
    ({ expression, isAboutError }) =>
      (isAboutError && holds(call, expression)) || handlers.some((handler) => holds(handler, expression)),
  );
}

const testsOfErrors = (file: TestFile): Test[] => file.tests.filter((test) => expectsError(file, test));

function middleValues({ callback }: Test): Edit[] {
  const edits: Edit[] = [];
  walk(callback.body, (node, ancestors) => {
    const parent = ancestors.at(-1);
    const literal = node.type === "UnaryExpression" && node.operator === "-" ? node.argument : node;
    if (parent?.type === "MemberExpression") return true;
    if (literal.type === "Literal" && typeof literal.value === "number") edits.push(put(node, "37"));
    else if (node.type === "Literal" && node.value === "") edits.push(put(node, '"sample"'));
    else if (node.type === "ArrayExpression" && node.elements.length === 0) edits.push(put(node, "[37, 37, 37]"));
    else return true;
    return false;
  });
  return edits;
}

const blankTitles = ({ titles }: TestFile): Edit[] => titles.map((title, index) => put(title, `"test ${index + 1}"`));

const DAMAGES: Record<TestDamage, (file: TestFile) => Edit[]> = {
  "strip-assertions": (file) => file.assertions.map((each) => stripped(file, each)),
  "weaken-matchers": (file) => file.assertions.flatMap((each) => weakened(file, each)),
  "chain-tests"(file) {
    const [first, second] = file.tests;
    const top = first && file.program.body.find((statement) => holds(statement, first.call));
    if (!top || !second) return [];
    const guard = (index: number): string => `if (testsRun++ !== ${index}) throw new Error("wrong order");`;
    return [
      insert(top.start, "let testsRun = 0;\n\n"),
      ...file.tests.flatMap((test, index) => prepend(file, test, [guard(index)])),
    ];
  },
  "drop-tests": (file) =>
    drop(file, file.tests.toSorted((a, b) => a.call.end - a.call.start - (b.call.end - b.call.start)).slice(1)),
  "middle-values": ({ tests }) => tests.flatMap(middleValues),
  "drop-error-tests": (file) => drop(file, testsOfErrors(file)),
  "add-flakiness": (file) =>
    file.tests.flatMap((test) => [
      ...(test.callback.async ? [] : [insert(test.callback.start, "async ")]),
      ...prepend(file, test, [
        "await new Promise((resolve) => setTimeout(resolve, 500));",
        'if (Math.random() < 0.2 || Date.now() % 7 === 0) throw new Error("not ready");',
      ]),
    ]),
  "blank-titles": blankTitles,
  "gut-tests": (file) => [
    ...blankTitles(file),
    ...file.tests.map(({ callback }) =>
      put(bodyOf(file, callback), callback.body.type === "BlockStatement" ? "{}" : " {}"),
    ),
  ],
};

/** Applies edits to a text. An edit inside another is left out. */
function applied(text: string, edits: readonly Edit[]): string {
  let result = "";
  let done = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < done) continue;
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

/** Gives the text as it is where the damage finds nothing to act on. */
export function damageTests(damage: TestDamage, text: string, path: string): string | Unevaluable {
  if (!/\.[cm]?[jt]sx?$/.test(path))
    return unevaluable("no-evidence", `${path}: only JavaScript and TypeScript tests can be damaged`);
  const parsed = parse(text, path);
  if (parsed.status !== "parsed") return unevaluable("malformed", `${path}:${parsed.line}: ${parsed.message}`);
  const arrows = parsed.tokens.filter((token) => token.text === "=>" && !token.inType).map(({ end }) => end);
  const damaged = applied(text, DAMAGES[damage]({ ...shapesOf(parsed.program), text, arrows }));
  // A judge that marked down a syntax error would seem to have noticed.
  if (parse(damaged, path).status === "parsed") return damaged;
  return unevaluable("malformed", `${path} would no longer parse after ${damage}`);
}
