import assert from "node:assert/strict";
import { test } from "node:test";
import { seeded } from "../../../e2e/support/random.js";
import { positionsIn } from "../../positions.js";
import { parse } from "./parse.js";
import { stackChildren, walk } from "./walk.js";

function parsed(text, path = "a.ts") {
  const result = parse(text, path);
  assert.equal(result.status, "parsed", `${result.line}:${result.column}: ${result.message}`);
  return result;
}

function shape(node) {
  if (node.type === "Identifier") return node.name;
  if (node.type === "Name") return `.${node.name}`;
  const stack = [];
  stackChildren(node, stack);
  const children = stack.reverse().map(shape).join(" ");
  if (node.type === "ExpressionStatement" || node.type === "Parameter") return children;
  const label = node.operator ?? node.type.replace(/Expression$|Statement$|Declaration$/, "");
  return children === "" ? label : `${label}(${children})`;
}

const SHAPES = [
  ["js", "a + b * c ** d ** e - f", "-(+(a *(b **(c **(d e)))) f)"],
  ["js", "a\n(b)\nc\n++d", "Call(a b); c; ++(d)"],
  ["js", "return\na", "Return; a"],
  ["js", "return /*\u2028*/ a", "Return; a"],
  ["js", "a / b / c; if (a) /b/c", "/(/(a b) c); If(a RegExpLiteral)"],
  ["js", "{} /[/]/; x = {} / a / b", "Block; RegExpLiteral; =(x /(/(Object a) b))"],
  ["js", "a`\x24{`\x24{b}`}}\x24{{}}`", "TaggedTemplate(a TemplateLiteral(TemplateLiteral(b) Object))"],
  ["js", "a < b > (c)", ">(<(a b) c)"],
  ["ts", "a < b > (c)", "Call(a c)"],
  ["ts", "a < b > c; a < b >= c; a < b >> c", ">(<(a b) c); >=(<(a b) c); <(a >>(b c))"],
  ["ts", "f<<T>() => A<B<T>>>(); f<T>; a?.<T>()", "Call(f); instantiation(f); Call(a)"],
  ["js", "x ? a ? (b) : c => d : e", "Conditional(x Conditional(a b ArrowFunction(c d)) e)"],
  ["ts", "a ? (b) : c => d", "Conditional(a b ArrowFunction(c d))"],
  ["ts", "a ? (b): c => d : e", "Conditional(a ArrowFunction(b d) e)"],
  [
    "js",
    "async\nfunction f() {}\nasync (a)\nasync a => await a",
    "async; Function(f Block); Call(async a); ArrowFunction(a Await(a))",
  ],
  ["js", "function* f() { yield\n/a/; yield /a/ }", "Function(f Block(Yield RegExpLiteral Yield(RegExpLiteral)))"],
  ["js", "function f() { yield /a/ b; await (a) }", "Function(f Block(/(/(yield a) b) Call(await a)))"],
  ["js", "new a.b(c).d; new new a()()", "Member(New(Member(a .b) c) .d); New(New(a))"],
  ["js", "a?.5:b?.[c]", "Conditional(a Literal Member(b c))"],
  [
    "js",
    "({ a = 1, get, get b() {} } = c)",
    "=(Object(Property(.a =(a Literal)) Property(.get get) Property(.b Function(Block))) c)",
  ],
  [
    "js",
    "let [, a = b, ...c] = d",
    "Variable(VariableDeclarator(ArrayPattern(AssignmentPattern(a b) RestElement(c)) d))",
  ],
  [
    "js",
    "for (using of a); for (var a = b in c);",
    "ForOf(using a Empty); ForIn(Variable(VariableDeclarator(a b)) c Empty)",
  ],
  ["js", "await using a = b; using\nc", "Variable(VariableDeclarator(a b)); using; c"],
  ["js", "a: do break a; while (b) c", "Labeled(DoWhile(Break b)); c"],
  [
    "js",
    "class A { static\na\nasync\nb() {} static { #c in d } }",
    "Class(A PropertyDefinition(.a) PropertyDefinition(.async) MethodDefinition(.b Function(Block)) StaticBlock(in(.#c d)))",
  ],
  ["js", "\ufeff#!/bin/node\n\\u0061 + 𠮷", "+(a 𠮷)"],
  [
    "js",
    "<a b='\\' {...C}>it's // {d}<E.f g-h=<></> /></a> / 2",
    "/(JSXElement(.a JSXAttribute(Literal) SpreadElement(C) JSXText d JSXElement(Member(E .f) JSXAttribute(JSXElement))) Literal)",
  ],
  [
    "js",
    "import type { A } from 'a'; function f<T: A>(a: ?T): T {}",
    "Import(ImportSpecifier(A) Literal); Function(f a Block)",
  ],
  ["ts", "<T>a! as B satisfies C; <T>(a) => b", "satisfies(as(cast(!(a)))); ArrowFunction(a b)"],
  ["tsx", "<T,>(a) => <A<T>>(b)</A>", "ArrowFunction(a JSXElement(A JSXText))"],
  ["ts", "type\na\ndeclare\nb\nnamespace\nc\nd\n!e", "type; a; declare; b; namespace; c; d; !(e)"],
  ["ts", "const enum A { b = c } namespace D.E { f }", "Enum(A EnumMember(.b c)); Namespace(D Block(f))"],
  [
    "ts",
    "@a export abstract class B<in T> extends C<T> implements D { @e [f]?: T; abstract g(): void; constructor(@h private i) {} }",
    "ExportNamed(Class(a B C PropertyDefinition(e f) MethodDefinition(.constructor Function(h i Block))))",
  ],
  [
    "ts",
    "import a = require('a'); import b = a.b; export = b",
    "Import(ImportSpecifier(a) Literal); ImportAlias(b Member(a .b)); ExportDefault(b)",
  ],
  ["ts", "export * as a from 'a' with { type: 'json' }", "ExportAll(Literal)"],
  [
    "ts",
    "type A<T> = T extends [a?: infer U extends `\x24{B}`, ...c: D[]] ? { -readonly [K in U as K]+?: new () => K } : typeof import('a').b\n[c]",
    "Type; Array(c)",
  ],
  ["ts", "declare module 'a' { global { function f(this: A): asserts this is B } }", "Type"],
];

for (const [extension, text, expected] of SHAPES) {
  test(`${extension}: ${JSON.stringify(text)}`, () =>
    assert.equal(parsed(text, `a.${extension}`).program.body.map(shape).join("; "), expected));
}

const MARKS = [
  ["a\nb;;", "a END b END ;"],
  ["for (;;) { a }", "for ( ; ; ) { a END }"],
  ["f(a,); [a,]; [a,,]; [,]", "f ( a TRAILING ) END [ a TRAILING ] END [ a , , ] END [ , ] END"],
  ["let a: { b, c }", "let a : _{ _b _END _c _END _} END"],
  ["a<b>\n[c]; a<b>[c]", "a _< _b _> [ c ] END a < b > [ c ] END"],
  ["a >>>= b", "a >>>= b END"],
];

for (const [text, expected] of MARKS) {
  test(`the tokens of ${JSON.stringify(text)}`, () => {
    const labels = { terminator: "END", "trailing-comma": "TRAILING" };
    const marks = parsed(text).tokens.map((token) => (token.inType ? "_" : "") + (labels[token.kind] ?? token.text));
    assert.equal(marks.join(" "), expected);
  });
}

const VALUES = [
  [String.raw`'\x41\u0042\u{1F600}\101\0\n\q\''`, "AB😀A\0\nq'"],
  ['"a\\\r\nb\u2028"', "ab\u2028"],
  ["1_0.5e1", 105],
  ["017", 15],
  ["089", 89],
  ["0xFn", 15n],
];

for (const [text, value] of VALUES) {
  test(`the value of ${JSON.stringify(text)}`, () =>
    assert.equal(parsed(text).program.body[0].expression.value, value));
}

test("imports give their names and say which are types", () => {
  const { body } = parsed(
    "import type, { type a, type as b, type c as d, 'e f' as g } from 'a'; import type * as h from 'a'",
  ).program;
  assert.deepEqual(
    body.flatMap((node) => node.specifiers).map((each) => `${each.imported} ${each.local.name} ${each.typeOnly}`),
    ["default type false", "a a true", "type b false", "c d true", "e f g false", "* h true"],
  );
});

const FAILURES = [
  ["a\n'secret\nb", 2, "a string is not closed"],
  ["a\r\n`secret\n", 2, "a template is not closed"],
  ["a\u2028/* secret", 2, "a comment is not closed"],
  ["a = /secret\n/", 1, "a regular expression is not closed"],
  ["1secret", 1, "a number is malformed"],
  ["a secret", 1, 'expected ";"'],
  ["f(() => {\na\n\n", 2, 'expected "}"'],
  ["throw\na", 2, "expected an expression on the line before"],
  ["a\n=> b", 2, "expected an expression"],
  ["a <!--b", 1, "HTML comments are not supported"],
  ["<a>\n</secret>", 2, "a JSX closing tag does not match"],
];

for (const [text, line, message] of FAILURES) {
  test(`${JSON.stringify(text)} is unreadable`, () => {
    const result = parse(text, "a.js");
    assert.deepEqual([result.status, result.line, result.message], ["unreadable", line, message]);
  });
}

test("positions count from 1, after any line end", () => {
  const positions = [0, 2, 3, 5, 7, 8].map(positionsIn("a\r\nb\rc\u2029d"));
  assert.equal(positions.map(({ line, column }) => `${line}:${column}`).join(" "), "1:1 1:3 2:1 3:1 4:1 4:2");
});

test("a walk can skip a node, and leaves the others in order", () => {
  const events = [];
  const enter = (node, ancestors) => {
    events.push(`${node.type}@${ancestors.length}`);
    return node.type !== "ArrayExpression";
  };
  walk(parsed("f([a])").program.body[0].expression, enter, (node) => events.push(`/${node.type}`));
  assert.equal(events.join(" "), "CallExpression@0 Identifier@1 /Identifier ArrayExpression@1 /CallExpression");
});

const NESTING =
  "(|[|{|({a:|(a=|async(a=|f(|f(()=>{|a=>|a=|a?b:|a?(b):c=>|a**|!|new |<T>|<a>|<a b={|`\x24{|a<|if(a)|a:|class extends |@|@(|class a{a(){|({a(){|function f(a=|#a in ";

test("deep nesting is a failure and not a crash", () => {
  const pieces = NESTING.split("|");
  const types = ["(", "[", "{a:", "A<", "()=>", "(a:", "<T extends ", "{a(a:"].map(
    (piece) => `let a: ${piece.repeat(20_000)}`,
  );
  for (const text of [...pieces.map((piece) => piece.repeat(20_000)), ...types, `let ${"[{a:".repeat(20_000)}`]) {
    for (const path of ["a.js", "a.ts"]) assert.equal(parse(text, path).status, "unreadable", text.slice(0, 30));
  }
});

test("nested guesses do not multiply", () => {
  for (const [open, close] of [
    ["(", ")"],
    ["(a = ", ")"],
    ["async (a = ", ")"],
    ["f<T>(", ")"],
    ["<T>(a = ", ")"],
    ["a ? (b) : c => ", ""],
    ["a < (", ")"],
    ["(a = (b = ", ") => b)"],
  ]) {
    parsed(`${open.repeat(60)}a${close.repeat(60)}`);
  }
  assert.equal(
    parse(`${"(a = ".repeat(100)}[${"1,".repeat(20_000)}]${")".repeat(100)}`, "a.ts").message,
    "the code is too ambiguous",
  );
});

test("long chains are read and walked", () => {
  for (const text of [
    `a${" + a".repeat(30_000)}`,
    `a${".then(a)".repeat(30_000)}`,
    `${"if (a) b; else ".repeat(30_000)}c`,
  ]) {
    let count = 0;
    walk(parsed(text).program, () => count++);
    assert.ok(count > 60_000);
  }
});

test("damaged text is unreadable, or is read with nothing lost", () => {
  const random = seeded(5);
  const piece = () => {
    const text = random.pick(SHAPES)[1];
    const from = random.below(text.length);
    return text.slice(from, from + random.below(6));
  };
  let readable = 0;
  for (let round = 0; round < 20_000; round++) {
    let [extension, text] = random.pick(SHAPES);
    for (let edits = random.below(3); edits >= 0; edits--) {
      const at = random.below(text.length);
      text = text.slice(0, at) + piece() + text.slice(at + random.below(4));
    }
    const result = parse(text, `a.${extension}`);
    if (result.status === "unreadable") {
      assert.ok(result.message !== "" && result.offset >= 0 && result.offset <= text.length, text);
      continue;
    }
    readable++;
    let end = 0;
    for (const span of [...result.tokens, ...result.comments].sort((a, b) => a.start - b.start || a.end - b.end)) {
      assert.ok(span.start >= end && text.slice(end, span.start).trim() === "", text);
      assert.ok(span.kind !== "invalid" && span.kind !== "end", text);
      end = span.end;
    }
    assert.equal(text.slice(end).trim(), "", text);
    walk(result.program, (node, ancestors) => {
      const parent = ancestors.at(-1) ?? node;
      assert.ok(parent.start <= node.start && node.start <= node.end && node.end <= parent.end, text);
    });
  }
  assert.ok(readable > 1000);
});
