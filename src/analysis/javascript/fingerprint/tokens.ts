// The tokens that can be left out with no change of meaning. Frozen: see fingerprint.ts.
import type { Parsed } from "../syntax/parse.js";
import type { Token } from "../syntax/tokens.js";
import type { Node, Of, Statement } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";

interface Places {
  /** Where an empty statement starts that does nothing. */
  idle: Set<number>;
  /** Where a member of a class ends. */
  memberEnds: Set<number>;
  /** Where a list ends in which `...` spreads. In any other it gathers the rest, and no comma may follow. */
  spreadingEnds: Set<number>;
}

const isString = (statement: Statement): boolean =>
  statement.type === "ExpressionStatement" &&
  statement.expression.type === "Literal" &&
  typeof statement.expression.value === "string";

function addIdle(statements: readonly Statement[], idle: Set<number>): void {
  // Stryker mutates `{ ; }` and not `{}`.
  if (statements.every((each) => each.type === "EmptyStatement" || isString(each))) return;
  let isBeforeString = false;
  for (const statement of statements.toReversed()) {
    // After an empty statement, "use strict" is only a string.
    if (statement.type !== "EmptyStatement") isBeforeString = isString(statement);
    else if (!isBeforeString) idle.add(statement.start);
  }
}

function placesIn(program: Of<"Program">): Places {
  const places: Places = { idle: new Set(), memberEnds: new Set(), spreadingEnds: new Set() };
  const targets = new Set<Node | undefined>();
  walk(program, (node, ancestors) => {
    // An empty statement turns a namespace of types into an object.
    if (ancestors.at(-1)?.type === "NamespaceDeclaration") return undefined;
    switch (node.type) {
      case "Program":
      case "BlockStatement":
      case "StaticBlock":
        return addIdle(node.body, places.idle);
      case "SwitchCase":
        return addIdle(node.consequent, places.idle);
      case "MethodDefinition":
      case "PropertyDefinition":
        return places.memberEnds.add(node.end);
      case "AssignmentExpression":
      case "ForInStatement":
      case "ForOfStatement":
        return targets.add(node.left);
      case "Property":
        return targets.has(node) ? targets.add(node.value) : undefined;
      case "SpreadElement":
        return targets.has(node) ? targets.add(node.argument) : undefined;
      case "ArrayExpression":
      case "ObjectExpression":
        if (!targets.has(node)) return places.spreadingEnds.add(node.end);
        for (const each of "elements" in node ? node.elements : node.properties) targets.add(each);
        return undefined;
      case "CallExpression":
      case "NewExpression":
        return places.spreadingEnds.add(node.end);
      default:
        return undefined;
    }
  });
  return places;
}

/** A terminator is among them: that a statement ends counts, and how it is written does not. */
export function optionalTokens({ program, tokens }: Parsed): ReadonlySet<Token> {
  const { idle, memberEnds, spreadingEnds } = placesIn(program);
  const optional = new Set<Token>();
  /** For each open bracket, whether it holds a `...` or is a mapped type. A comma may be an error at its end. */
  const refusesComma: boolean[] = [];

  function isOptional({ kind, text, start }: Token, at: number): boolean {
    if (kind === "terminator") return text !== "," || !refusesComma.at(-1);
    if (kind === "jsx-text") return /^[ \t]*[\r\n][ \t\r\n]*$/.test(text);
    if (kind === "punctuator") return text === ";" && (idle.has(start) || memberEnds.has(tokens[at - 1]?.end ?? -1));
    if (kind !== "trailing-comma") return false;
    const close = tokens[at + 1] as Token;
    // Type arguments refuse the comma, and in a .mts file `<T,>() => {}` needs it.
    if (close.text === ">") return false;
    return !refusesComma.at(-1) || spreadingEnds.has(close.end) || (close.inType && close.text === "]");
  }

  for (const [at, token] of tokens.entries()) {
    if (isOptional(token, at)) optional.add(token);
    const { kind, text } = token;
    if (kind === "name" && text === "in" && token.inType && tokens[at - 2]?.text === "[")
      refusesComma.splice(-2, 1, true);
    if (kind !== "punctuator") continue;
    if (text === "(" || text === "[" || text === "{") refusesComma.push(false);
    else if (text === ")" || text === "]" || text === "}") refusesComma.pop();
    else if (text === "...") refusesComma.splice(-1, 1, true);
  }
  return optional;
}
