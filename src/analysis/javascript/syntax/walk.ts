// Going through a tree. A long chain of calls or operators is a deep tree, so nothing here recurses.
import type { Node, NodeType, Of } from "./tree.js";

const CHILDREN: { readonly [T in NodeType]: readonly (keyof Of<T>)[] } = {
  ArrayExpression: ["elements"],
  ArrayPattern: ["elements"],
  ArrowFunctionExpression: ["params", "body"],
  AssignmentExpression: ["left", "right"],
  AssignmentPattern: ["left", "right"],
  AwaitExpression: ["argument"],
  BinaryExpression: ["left", "right"],
  BlockStatement: ["body"],
  BreakStatement: [],
  CallExpression: ["callee", "arguments"],
  CatchClause: ["param", "body"],
  ClassDeclaration: ["decorators", "id", "superClass", "members"],
  ClassExpression: ["decorators", "id", "superClass", "members"],
  ConditionalExpression: ["test", "consequent", "alternate"],
  ContinueStatement: [],
  DebuggerStatement: [],
  DoWhileStatement: ["body", "test"],
  EmptyStatement: [],
  EnumDeclaration: ["id", "members"],
  EnumMember: ["key", "value"],
  ExportAllDeclaration: ["source"],
  ExportDefaultDeclaration: ["declaration"],
  ExportNamedDeclaration: ["declaration", "specifiers", "source"],
  ExportSpecifier: [],
  ExpressionStatement: ["expression"],
  ForInStatement: ["left", "right", "body"],
  ForOfStatement: ["left", "right", "body"],
  ForStatement: ["init", "test", "update", "body"],
  FunctionDeclaration: ["id", "params", "body"],
  FunctionExpression: ["id", "params", "body"],
  Identifier: [],
  IfStatement: ["test", "consequent", "alternate"],
  ImportAlias: ["id", "value"],
  ImportDeclaration: ["specifiers", "source"],
  ImportExpression: ["arguments"],
  ImportSpecifier: ["local"],
  JSXAttribute: ["value"],
  JSXElement: ["name", "attributes", "children"],
  JSXText: [],
  LabeledStatement: ["body"],
  Literal: [],
  LogicalExpression: ["left", "right"],
  MemberExpression: ["object", "property"],
  MetaProperty: [],
  MethodDefinition: ["decorators", "key", "value"],
  Name: [],
  NamespaceDeclaration: ["id", "body"],
  NewExpression: ["callee", "arguments"],
  ObjectExpression: ["properties"],
  ObjectPattern: ["properties"],
  Parameter: ["decorators", "pattern"],
  PatternProperty: ["key", "value"],
  Program: ["body"],
  Property: ["key", "value"],
  PropertyDefinition: ["decorators", "key", "value"],
  RegExpLiteral: [],
  RestElement: ["argument"],
  ReturnStatement: ["argument"],
  SequenceExpression: ["expressions"],
  SpreadElement: ["argument"],
  StaticBlock: ["body"],
  Super: [],
  SwitchCase: ["test", "consequent"],
  SwitchStatement: ["discriminant", "cases"],
  TaggedTemplateExpression: ["tag", "quasi"],
  TemplateLiteral: ["expressions"],
  ThisExpression: [],
  ThrowStatement: ["argument"],
  TryStatement: ["block", "handler", "finalizer"],
  TypeDeclaration: [],
  TypeWrapper: ["expression"],
  UnaryExpression: ["argument"],
  UpdateExpression: ["argument"],
  VariableDeclaration: ["declarations"],
  VariableDeclarator: ["id", "init"],
  WhileStatement: ["test", "body"],
  WithStatement: ["object", "body"],
  YieldExpression: ["argument"],
};

/** Puts a node's children on a stack, so that they come off in the order of the text. */
export function stackChildren(node: Node, stack: (Node | undefined)[]): void {
  const fields = node as unknown as Record<string, Node | (Node | undefined)[] | undefined>;
  const keys = CHILDREN[node.type];
  for (let key = keys.length - 1; key >= 0; key--) {
    const field = fields[keys[key] as string];
    if (Array.isArray(field)) {
      for (let at = field.length - 1; at >= 0; at--) if (field[at] !== undefined) stack.push(field[at]);
    } else if (field !== undefined) stack.push(field);
  }
}

/**
 * Visits `root` and all below it, in the order of the text. `ancestors` ends with the parent and changes as the walk
 * goes on, so copy it to keep it. Where `enter` gives `false`, the node's children and its `leave` are skipped.
 */
export function walk(
  root: Node,
  enter: (node: Node, ancestors: readonly Node[]) => unknown,
  leave?: (node: Node, ancestors: readonly Node[]) => void,
): void {
  const ancestors: Node[] = [];
  const pending: (Node | undefined)[] = [root];
  while (pending.length > 0) {
    const node = pending.pop();
    if (node === undefined) {
      const finished = ancestors.pop() as Node;
      leave?.(finished, ancestors);
    } else if (enter(node, ancestors) !== false) {
      ancestors.push(node);
      pending.push(undefined);
      stackChildren(node, pending);
    }
  }
}
