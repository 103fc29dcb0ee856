// Finds the tests and assertions of a file, as far as damaging them needs. Code of a shape that is not known here is
// left as it is.
import type { Argument, Expression, Node, Of } from "../../analysis/javascript/syntax/tree.js";
import { walk } from "../../analysis/javascript/syntax/walk.js";
import { holds } from "../../analysis/positions.js";

export type Callback = Of<"FunctionExpression" | "ArrowFunctionExpression">;

export interface Link {
  name: string;
  start: number;
  /** The call of this link, if it is called. */
  call?: Of<"CallExpression">;
}

/** A node with its parent. */
export interface Site {
  node: Node;
  parent: Node;
}

export interface Test {
  call: Of<"CallExpression">;
  callback: Callback;
  /** The test's statement. It is absent where the call is not a statement of its own. */
  statement: Site | undefined;
}

export interface Asserted {
  /** A statement, or the body of an arrow function. */
  site: Site;
  expression: Expression;
  links: Link[];
  /** `function` is `assert.equal(a, b)`, `equal(a, b)` or `t.is(a, b)`. */
  style: "expect" | "should" | "function";
  /** The value under test. */
  subject: Argument | undefined;
  isAboutError: boolean;
}

export interface Shapes {
  program: Of<"Program">;
  /** The tests that run and hold no other test. */
  tests: Test[];
  /** The titles of tests and of their groups. */
  titles: Argument[];
  assertions: Asserted[];
}

/** `a(1).b.c(2)` has the links a, b and c. One that starts with no name has none for its start. */
function linksOf(expression: Node): Link[] {
  const links: Link[] = [];
  let call: Of<"CallExpression"> | undefined;
  for (let node: Node | undefined = expression; node; ) {
    const named: Node = node.type === "MemberExpression" && !node.computed ? node.property : node;
    if (named.type === "Identifier" || named.type === "Name") {
      links.unshift({ name: named.name, start: named.start, ...(call && { call }) });
    }
    call = node.type === "CallExpression" ? node : undefined;
    if (node.type === "CallExpression") node = node.callee;
    else if (node.type === "TaggedTemplateExpression") node = node.tag;
    else node = node.type === "MemberExpression" ? node.object : undefined;
  }
  return links;
}

const MODIFIERS = "(?:\\.(?:only|concurrent|sequential|serial|each|for|skipIf|runIf))*";
const TEST = new RegExp(`^(?:test|f?it|specify|(?:t|Deno|QUnit)\\.test)${MODIFIERS}$`);
const GROUP = new RegExp(`^(?:f?describe|suite|context|test\\.describe)${MODIFIERS}$`);
const SKIPPED = /^(?:x(?:it|test|describe)|(?:test|it|describe|suite|context)\.(?:skip|todo))(?:\.|$)/;
const ABOUT_ERROR = /^(?:toThrow|toBeRejected|throws?$|throwsAsync$|rejects$|rejected|isRejected$)/;
const OF_CONTEXT =
  /^(?:is|not|true|false|truthy|falsy|ok|notOk|like|regex|match|same|(?:not)?(?:deep|strict)?Equals?|throws(?:Async)?|rejects)$/i;
const ASSERT_MODULE = /^(?:node:)?assert(?:\/strict)?$/;

const isCallback = (node: Node | undefined): node is Callback =>
  node?.type === "FunctionExpression" || node?.type === "ArrowFunctionExpression";

/** The names under which `assert` or its functions are known. */
function assertNames({ body }: Of<"Program">): Set<string> {
  const names = new Set(["assert"]);
  for (const statement of body) {
    if (statement.type === "ImportDeclaration" && ASSERT_MODULE.test(statement.source.value))
      for (const { local } of statement.specifiers) names.add(local.name);
    for (const { id, init } of statement.type === "VariableDeclaration" ? statement.declarations : []) {
      const [first] = init ? linksOf(init) : [];
      const from = first?.name === "require" ? first.call?.arguments[0] : undefined;
      if (from?.type === "Literal" && ASSERT_MODULE.test(String(from.value)))
        walk(id, (node) => node.type !== "Identifier" || names.add(node.name));
    }
  }
  return names;
}

function assertedAt(site: Site, asserts: ReadonlySet<string>): Asserted | undefined {
  const { node, parent } = site;
  let expression: Node | undefined;
  if (node.type === "ExpressionStatement") expression = node.expression;
  else if (node.type === "ReturnStatement") expression = node.argument;
  else if (parent.type === "ArrowFunctionExpression" && parent.body === node) expression = node;
  if (expression?.type === "AwaitExpression") expression = expression.argument;
  if (expression?.type !== "CallExpression" && expression?.type !== "MemberExpression") return undefined;
  const links = linksOf(expression);
  const names = links.map(({ name }) => name);
  const [first = "", second = ""] = names;
  const isFunction =
    asserts.has(first) || second === "assert" || (first === "t" && names.length === 2 && OF_CONTEXT.test(second));
  const isExpect = /^expect(?:Async)?$/.test(first) || (second === "expect" && !links[0]?.call);
  const style = isExpect ? "expect" : isFunction ? "function" : names.includes("should", 1) ? "should" : undefined;
  if (!style) return undefined;
  const subject = style === "should" ? undefined : links.find(({ call }) => call)?.call?.arguments[0];
  const isAboutError = !names.includes("not") && names.some((name) => ABOUT_ERROR.test(name));
  return { site, expression, links, style, subject, isAboutError };
}

export function shapesOf(program: Of<"Program">): Shapes {
  const shapes: Shapes = { program, tests: [], titles: [], assertions: [] };
  const asserts = assertNames(program);
  walk(program, (node, ancestors) => {
    const parent = ancestors.at(-1) ?? program;
    const asserted = assertedAt({ node, parent }, asserts);
    if (asserted) {
      shapes.assertions.push(asserted);
      return false;
    }
    const callback = node.type === "CallExpression" ? node.arguments.findLast(isCallback) : undefined;
    if (node.type !== "CallExpression" || !callback) return true;
    const name = linksOf(node)
      .map((link) => link.name)
      .join(".");
    const [title] = node.arguments;
    if ((TEST.test(name) || GROUP.test(name)) && title && /^(?:Template)?Literal$/.test(title.type))
      shapes.titles.push(title);
    if (TEST.test(name)) {
      const at = ancestors.length - (parent.type === "AwaitExpression" ? 2 : 1);
      const [holder, statement] = [ancestors[at - 1], ancestors[at]];
      const outer = shapes.tests.at(-1);
      if (outer && holds(outer.call, node)) shapes.tests.pop();
      const site =
        holder && statement?.type === "ExpressionStatement" ? { node: statement, parent: holder } : undefined;
      shapes.tests.push({ call: node, callback, statement: site });
    }
    return !SKIPPED.test(name);
  });
  return shapes;
}
