// The syntax tree. Names follow ESTree, with these differences:
// - An Identifier is always a variable. A property's name, a key and a lower-case JSX tag are a Name.
// - A pattern always declares. The target of `[a, b = 1] = c` stays an expression.
// - Parentheses, optional chains and JSX braces have no node of their own, and types have none at all.

import type { Span } from "../../positions.js";

interface Callable {
  async: boolean;
  params: Parameter[];
}

interface FunctionFields extends Callable {
  id: Of<"Identifier"> | undefined;
  generator: boolean;
  body: Of<"BlockStatement">;
}

interface ClassFields {
  decorators: Expression[];
  id: Of<"Identifier"> | undefined;
  superClass: Expression | undefined;
  /** Without overloads, abstract methods and index signatures. */
  members: Of<"MethodDefinition" | "PropertyDefinition" | "StaticBlock">[];
}

export interface Keyed {
  key: Of<"Name"> | Expression;
  computed: boolean;
}

interface MemberFields extends Keyed {
  decorators: Expression[];
  /** Such as `static`, `private` and `accessor`. */
  modifiers: string[];
}

interface LoopOverFields {
  left: Of<"VariableDeclaration"> | Expression;
  right: Expression;
  await: boolean;
  body: Statement;
}

interface Expressions {
  Identifier: { name: string };
  Literal: { value: string | number | bigint | boolean | null };
  RegExpLiteral: { pattern: string; flags: string };
  /** `quasis` are the texts around the expressions, with escapes resolved. */
  TemplateLiteral: { quasis: string[]; expressions: Expression[] };
  TaggedTemplateExpression: { tag: Expression; quasi: Of<"TemplateLiteral"> };
  ThisExpression: unknown;
  Super: unknown;
  /** `import.meta` or `new.target`. */
  MetaProperty: { name: string };
  /** A hole is `undefined`. */
  ArrayExpression: { elements: (Argument | undefined)[] };
  ObjectExpression: { properties: Of<"Property" | "SpreadElement">[] };
  /** A method's function starts at its parameters. */
  FunctionExpression: FunctionFields;
  ArrowFunctionExpression: Callable & { body: Of<"BlockStatement"> | Expression };
  ClassExpression: ClassFields;
  MemberExpression: { object: Expression; property: Of<"Name"> | Expression; computed: boolean; optional: boolean };
  CallExpression: { callee: Expression; arguments: Argument[]; optional: boolean; hasTypeArguments: boolean };
  NewExpression: { callee: Expression; arguments: Argument[] };
  ImportExpression: { arguments: Argument[] };
  UnaryExpression: { operator: string; argument: Expression };
  UpdateExpression: { operator: string; prefix: boolean; argument: Expression };
  AwaitExpression: { argument: Expression };
  YieldExpression: { delegate: boolean; argument: Expression | undefined };
  /** `left` is a Name only in `#field in object`. */
  BinaryExpression: { operator: string; left: Of<"Name"> | Expression; right: Expression };
  LogicalExpression: { operator: string; left: Expression; right: Expression };
  AssignmentExpression: { operator: string; left: Expression; right: Expression };
  ConditionalExpression: { test: Expression; consequent: Expression; alternate: Expression };
  SequenceExpression: { expressions: Expression[] };
  /** `x as T`, `x satisfies T`, `x!`, `<T>x` and `x<T>`. */
  TypeWrapper: { operator: "as" | "satisfies" | "!" | "cast" | "instantiation"; expression: Expression };
  /** A fragment has no name. */
  JSXElement: {
    name: Of<"Name"> | Expression | undefined;
    attributes: Of<"JSXAttribute" | "SpreadElement">[];
    children: (Of<"JSXText"> | Argument)[];
  };
}

interface Statements {
  ExpressionStatement: { expression: Expression };
  BlockStatement: { body: Statement[] };
  EmptyStatement: unknown;
  DebuggerStatement: unknown;
  /** `kind` is `var`, `let`, `const`, `using` or `await using`. */
  VariableDeclaration: { kind: string; declarations: Of<"VariableDeclarator">[] };
  FunctionDeclaration: FunctionFields;
  ClassDeclaration: ClassFields;
  IfStatement: { test: Expression; consequent: Statement; alternate: Statement | undefined };
  SwitchStatement: { discriminant: Expression; cases: Of<"SwitchCase">[] };
  ForStatement: {
    init: Of<"VariableDeclaration"> | Expression | undefined;
    test: Expression | undefined;
    update: Expression | undefined;
    body: Statement;
  };
  ForInStatement: LoopOverFields;
  ForOfStatement: LoopOverFields;
  WhileStatement: { test: Expression; body: Statement };
  DoWhileStatement: { body: Statement; test: Expression };
  WithStatement: { object: Expression; body: Statement };
  ReturnStatement: { argument: Expression | undefined };
  ThrowStatement: { argument: Expression };
  BreakStatement: { label: string | undefined };
  ContinueStatement: { label: string | undefined };
  LabeledStatement: { label: string; body: Statement };
  TryStatement: {
    block: Of<"BlockStatement">;
    handler: Of<"CatchClause"> | undefined;
    finalizer: Of<"BlockStatement"> | undefined;
  };
  /** Also `import a = require("a")`, whose one specifier imports `*`. */
  ImportDeclaration: { typeOnly: boolean; specifiers: Of<"ImportSpecifier">[]; source: StringLiteral };
  /** `import a = b.c`. */
  ImportAlias: { id: Of<"Identifier">; value: Expression };
  ExportNamedDeclaration: {
    typeOnly: boolean;
    declaration: Statement | undefined;
    specifiers: Of<"ExportSpecifier">[];
    source: StringLiteral | undefined;
  };
  ExportAllDeclaration: { typeOnly: boolean; exported: string | undefined; source: StringLiteral };
  /** Also `export = a`. */
  ExportDefaultDeclaration: { declaration: Statement | Expression };
  EnumDeclaration: { id: Of<"Identifier">; members: Of<"EnumMember">[] };
  /** Of `namespace a.b`, the id is `a`. */
  NamespaceDeclaration: { id: Of<"Identifier">; body: Of<"BlockStatement"> };
  /** What leaves no code: an interface, a type alias, an overload, or anything after `declare`. */
  TypeDeclaration: unknown;
}

interface Parts {
  Program: { body: Statement[] };
  /** A private name keeps its `#`. */
  Name: { name: string };
  SpreadElement: { argument: Expression };
  Property: Keyed & { kind: "init" | "method" | "get" | "set"; shorthand: boolean; value: Expression };
  MethodDefinition: MemberFields & { kind: "constructor" | "method" | "get" | "set"; value: Of<"FunctionExpression"> };
  PropertyDefinition: MemberFields & { value: Expression | undefined };
  StaticBlock: { body: Statement[] };
  /** With `modifiers` it is a parameter property. A `this` parameter is left out. */
  Parameter: { decorators: Expression[]; modifiers: string[]; pattern: Pattern };
  ArrayPattern: { elements: (Pattern | undefined)[] };
  ObjectPattern: { properties: Of<"PatternProperty" | "RestElement">[] };
  PatternProperty: Keyed & { value: Pattern };
  AssignmentPattern: { left: Pattern; right: Expression };
  RestElement: { argument: Pattern };
  VariableDeclarator: { id: Pattern; hasType: boolean; init: Expression | undefined };
  SwitchCase: { test: Expression | undefined; consequent: Statement[] };
  CatchClause: { param: Pattern | undefined; body: Of<"BlockStatement"> };
  /** `imported` is a name, `default` or `*`. `typeOnly` also holds under `import type`. */
  ImportSpecifier: { typeOnly: boolean; imported: string; local: Of<"Identifier"> };
  ExportSpecifier: { typeOnly: boolean; local: string; exported: string };
  EnumMember: Keyed & { value: Expression | undefined };
  JSXAttribute: { name: string; value: Expression | undefined };
  /** As written, with its white space and entities. */
  JSXText: { value: string };
}

type Fields = Expressions & Statements & Parts;
export type NodeType = keyof Fields;

/** The nodes of the given types, as in `Of<"CallExpression" | "NewExpression">`. */
export type Of<T extends NodeType> = { [K in T]: { type: K } & Span & Fields[K] }[T];

export type Node = Of<NodeType>;
export type Expression = Of<keyof Expressions>;
export type Statement = Of<keyof Statements>;
export type Pattern = Of<"Identifier" | "ArrayPattern" | "ObjectPattern" | "AssignmentPattern" | "RestElement">;
export type Parameter = Of<"Parameter">;
export type Argument = Expression | Of<"SpreadElement">;
export type StringLiteral = Of<"Literal"> & { value: string };
export type FunctionNode = Of<"FunctionDeclaration" | "FunctionExpression" | "ArrowFunctionExpression">;
