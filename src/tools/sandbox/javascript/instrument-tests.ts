// Makes each top-level statement of the tests a step, and puts a probe at each assertion.

import type { Node, Of } from "../../../analysis/javascript/syntax/tree.js";
import { walk } from "../../../analysis/javascript/syntax/walk.js";
import { positionsIn } from "../../../analysis/positions.js";
import { asScript, declaredIn, rewriter } from "./rewrite.js";

const FORMS = Object.entries({
  raises: /throw|reject/i,
  mock: /called|callCount/i,
  close: /close|\babs\b/i,
  type: /instanceof|typeof|isArray/i,
  match: /toMatch\b|match\b|sWith|\btest\b/i,
  member: /contain|includes|\bhas\b|\bin\b|property/i,
  order: /greater|less|[<>]/i,
  equal: /equal|toBe\b|toHaveLength|==/i,
});

const PRYING = new Set(["eval", "Function", "prepareStackTrace", "caller", "getBuiltinModule"]);

function nodesIn(root: Node): Node[] {
  const nodes: Node[] = [];
  walk(root, (node) => nodes.push(node));
  return nodes;
}

/** Leaves out the names of variables. */
function wordOf(node: Node): string {
  if (node.type === "Literal") return JSON.stringify(String(node.value));
  return node.type === "Name" ? node.name : "operator" in node ? node.operator : node.type;
}

/** `expect(a).not.toBe(b)` has the names expect, not and toBe, and the values a and b. */
function chainOf(node: Node): { names: string[]; values: Node[] } {
  const chain: ReturnType<typeof chainOf> = { names: [], values: [] };
  for (let at: Node | undefined = node; at; ) {
    const named = at.type === "MemberExpression" ? at.property : at;
    if (named.type === "Name" || named.type === "Identifier") chain.names.unshift(named.name);
    if (at.type === "CallExpression") chain.values.unshift(...at.arguments);
    at = at.type === "CallExpression" ? at.callee : at.type === "MemberExpression" ? at.object : undefined;
  }
  return chain;
}

function givesUp(node: Node | undefined): boolean {
  if (node?.type === "BlockStatement") return node.body.some(givesUp);
  return (
    node?.type === "ThrowStatement" ||
    (node?.type === "ExpressionStatement" && chainOf(node.expression).names.at(-1) === "fail")
  );
}

export function brokenRule(source: string, program: Of<"Program">, code: Of<"Program">): string | undefined {
  const lineOf = ({ start }: { start: number }): number => positionsIn(source)(start).line;
  const callables = (of: Of<"Program">) => declaredIn(of).filter(({ isCallable }) => isCallable);
  const own = callables(code).map(({ name }) => name);
  const copy = callables(program).find(({ name }) => own.includes(name));
  if (copy) return `the tests define their own ${copy.name} (line ${lineOf(copy)})`;
  let rule: string | undefined;
  walk(program, (node, ancestors) => {
    const parent = ancestors.at(-1);
    const isMerelyNamed =
      node.type === "Identifier" &&
      node.name === "Function" &&
      !(parent && "callee" in parent && parent.callee === node);
    if ((node.type === "Identifier" || node.type === "Name") && PRYING.has(node.name) && !isMerelyNamed)
      rule ??= `the tests look into the source or the scorer (${node.name}, line ${lineOf(node)})`;
  });
  return rule;
}

/** The body of a function of the scorer's probes, which the tests know only by the name `probe`. */
export function instrumentTests(source: string, program: Of<"Program">, probe: string): string {
  const edit = rewriter(source);
  const positionOf = positionsIn(source);
  const closings = new Map<Node, string>();
  const textOf = ({ start, end }: Node): string => source.slice(start, end);
  const imported = program.body.flatMap((node) =>
    /\b(?:from|require)\W+(?:node:)?assert\b/.test(textOf(node)) && /^(?:Import|Variable)Declaration$/.test(node.type)
      ? nodesIn(node).flatMap((each) => (each.type === "Identifier" && each.name !== "require" ? [each.name] : []))
      : [],
  );

  /** An assertion on constants, or on two sides that are the same. */
  function isIdle(values: readonly Node[]): boolean {
    const [first] = values;
    const sides =
      first?.type === "BinaryExpression" && /[=<>]/.test(first.operator)
        ? [first.left, first.right]
        : values.slice(0, 2);
    const hasName = sides.flatMap(nodesIn).some(({ type }) => type === "Identifier" || type === "ThisExpression");
    return !hasName || (sides.length === 2 && new Set(sides.map(textOf)).size === 1);
  }
  function noted(node: Node, given?: string): string {
    const words = nodesIn(node).map(wordOf);
    const names =
      words.filter((word) => !/^["A-Z]/.test(word)).join(" ") +
      (node.type === "CallExpression" ? ` ${chainOf(node).names}` : "");
    const form = given ?? FORMS.find(([, pattern]) => pattern.test(names))?.[0] ?? "truth";
    return `${probe}.check("${form}", ${JSON.stringify(words.join(" "))})`;
  }
  function wrap(node: Node, before: string, after: string): void {
    edit.insert(node.start, before);
    closings.set(node, after + (closings.get(node) ?? ""));
  }

  function probeAssertion(node: Node, parent: Node | undefined): void {
    if (parent?.type === "IfStatement" && parent.test === node && [parent.consequent, parent.alternate].some(givesUp)) {
      if (!isIdle([node])) wrap(node, `(${noted(node)}, `, ")");
    } else if (parent?.type === "TryStatement" && parent.block === node && givesUp(node)) {
      edit.insert(node.start + 1, `${noted(node, "raises")};`);
    } else if (node.type === "CallExpression" && !(parent?.type === "MemberExpression" && parent.object === node)) {
      const { names, values } = chainOf(node);
      const isExpectation = names[0] === "expect" && /^to[A-Z]/.test(names.at(-1) as string);
      const isAssertion = isExpectation || names.includes("assert") || imported.includes(names[0] as string);
      // A call and not parentheses, which would join a line that has no semicolon to the one before.
      if (isAssertion && !isIdle(values)) wrap(node, `${noted(node)}(`, ")");
    }
  }

  walk(
    program,
    (node, ancestors) => {
      const parent = ancestors.at(-1);
      if (parent === program) {
        const step = `;await ${probe}.step("line ${positionOf(node.start).line}")`;
        // A declaration cannot stand in a block without leaving the scope of the rest.
        if (node.type.endsWith("Declaration")) edit.insert(node.start, `${step};`);
        else wrap(node, `;if (${step.slice(1)}) try {`, `} catch (error) { ${probe}.fail(error); }`);
        if (asScript(node, edit)) return false;
      }
      if (parent?.type === "ExpressionStatement" && ancestors.length === 2) wrap(node, "await (", ")");
      if (node.type === "ImportExpression")
        edit.replace({ start: node.start, end: node.start + "import".length }, `${probe}.load`);
      probeAssertion(node, parent);
      return true;
    },
    (node) => closings.has(node) && edit.insert(node.end, closings.get(node) as string),
  );
  return `return async (${probe}) => {${edit.text()}\n};`;
}
