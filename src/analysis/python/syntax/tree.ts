// The syntax tree. Its types have the names that CPython's `ast` gives them, so that the two can be compared.
import type { Span } from "../../positions.js";

export interface Alias {
  name: string;
  as: string | undefined;
}

type Comprehended = { elements: Node[]; generators: Of<"comprehension">[] };
type Branching = { test: Node; body: Node[]; orelse: Node[] };
/** A definition starts at its first decorator, and `head` is where its keyword stands. */
type Definition = { name: string; head: number; decorators: Node[]; body: Node[] };

export interface Shapes {
  Name: { id: string };
  /** `undefined` for `...`, bytes, and a number that JavaScript cannot hold. */
  Constant: { value: string | number | boolean | null | undefined };
  JoinedStr: { values: Node[] };
  Attribute: { value: Node; attr: string };
  Subscript: { value: Node; slice: Node };
  Slice: { parts: Node[] };
  Call: { func: Node; args: Node[]; keywords: Of<"keyword">[] };
  /** `**value` has no name. */
  keyword: { name: string | undefined; value: Node };
  Starred: { value: Node };
  Await: { value: Node };
  Yield: { value: Node | undefined };
  YieldFrom: { value: Node };
  UnaryOp: { op: string; operand: Node };
  BinOp: { left: Node; op: string; right: Node };
  BoolOp: { op: string; values: Node[] };
  Compare: { left: Node; ops: string[]; comparators: Node[] };
  IfExp: { body: Node; test: Node; orelse: Node };
  Lambda: { params: Of<"arg">[]; body: Node };
  NamedExpr: { target: Node; value: Node };
  Tuple: { elements: Node[] };
  List: { elements: Node[] };
  Set: { elements: Node[] };
  /** Keys and values alike. */
  Dict: { elements: Node[] };
  ListComp: Comprehended;
  SetComp: Comprehended;
  DictComp: Comprehended;
  GeneratorExp: Comprehended;
  comprehension: { target: Node; iter: Node; ifs: Node[] };
  arg: { name: string; stars: string; annotation: Node | undefined; default: Node | undefined };

  Module: { body: Node[] };
  Expr: { value: Node };
  Assign: { targets: Node[]; value: Node };
  AugAssign: { target: Node; value: Node };
  AnnAssign: { target: Node; annotation: Node; value: Node | undefined };
  TypeAlias: { value: Node };
  Return: { value: Node | undefined };
  Raise: { error: Node | undefined; cause: Node | undefined };
  Assert: { test: Node; message: Node | undefined };
  Delete: { targets: Node[] };
  Pass: object;
  Break: object;
  Continue: object;
  Global: { names: string[] };
  Nonlocal: { names: string[] };
  Import: { aliases: Alias[] };
  /** `module` has its leading dots. */
  ImportFrom: { module: string; aliases: Alias[] };
  If: Branching;
  While: Branching;
  For: { target: Node; iter: Node; body: Node[]; orelse: Node[] };
  With: { items: Of<"withitem">[]; body: Node[] };
  withitem: { context: Node; target: Node | undefined };
  Try: { body: Node[]; handlers: Of<"ExceptHandler">[]; orelse: Node[]; finalbody: Node[] };
  ExceptHandler: { caught: Node | undefined; name: string | undefined; body: Node[] };
  Match: { subject: Node; cases: Of<"match_case">[] };
  /** Of the pattern, only whether it is a bare name or `_` is kept. */
  match_case: { isDefault: boolean; guard: Node | undefined; body: Node[] };
  FunctionDef: Definition & { isAsync: boolean; params: Of<"arg">[]; returns: Node | undefined };
  ClassDef: Definition & { bases: Node[]; keywords: Of<"keyword">[] };
}

export type Type = keyof Shapes;

interface Links extends Span {
  parent: Node | undefined;
  /** In the order of the text. */
  children: Node[];
  /** Of the tree below it. The parser bounds it, so a walk may recurse. */
  height: number;
}

export type Of<T extends Type> = { [K in T]: { type: K } & Links & Shapes[K] }[T];
export type Node = Of<Type>;
export type Call = Of<"Call">;
export type Def = Of<"FunctionDef">;
export type Class = Of<"ClassDef">;
