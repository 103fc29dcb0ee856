// No edit that changes behaviour is taken for cosmetic. Node and TypeScript are the judges of behaviour.
// FINGERPRINT_ROUNDS multiplies the number of edits, and FINGERPRINT_CORPUS names another folder of real sources.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createContext, Script } from "node:vm";
import ts from "typescript";
import { fingerprintOf } from "../../analysis/javascript/fingerprint/fingerprint.js";
import { seeded } from "../support/random.js";

const ROUNDS = Number(process.env.FINGERPRINT_ROUNDS ?? 1);

const INSERTS = [
  " ",
  " ",
  "\t",
  "\n",
  "\n",
  "\r\n",
  "\u2028",
  "\u00a0",
  ";",
  ";",
  ",",
  ",",
  "/**/",
  "/*\n*/",
  "// c\n",
  "//",
  "\\",
  "(",
  "+",
];
const SWAPS = [
  [/\s+/g, () => ""],
  [/\s+/g, () => "\n"],
  [/\s+/g, () => " "],
  [/[;,]/g, () => ""],
  [/;/g, () => "\n"],
  [/[;,]/g, (mark) => (mark === ";" ? "," : ";")],
  [/[)\]}>]/g, (close) => `,${close}`],
  [/\/\*.*?\*\/|\/\/[^\n]*\n/gs, () => ""],
  [
    /"[^"\n]*"|'[^'\n]*'/g,
    (string, random) =>
      random
        .pick(["'", '"', "`"])
        .repeat(2)
        .replace(/^./, (quote) => quote + string.slice(1, -1)),
  ],
  [/\\./g, (sequence) => sequence[1]],
  [
    /[ a'"]/g,
    (char, random) =>
      random.pick([`\\${char}`, `\\x${char.charCodeAt(0).toString(16)}`, `\\${char.charCodeAt(0).toString(8)}`]),
  ],
];

function editOnce(text, random) {
  const [pattern, change] = random.below(2) ? random.pick(SWAPS) : [/\b|(?=\W)/g, () => random.pick(INSERTS)];
  const match = random.pick([...text.matchAll(pattern)]);
  return match
    ? text.slice(0, match.index) + change(match[0], random) + text.slice(match.index + match[0].length)
    : text;
}

const edited = (text, random) =>
  Array.from({ length: 1 + random.below(2) }).reduce((sofar) => editOnce(sofar, random), text);

const withoutLayout = (text, { start, end }) => text.slice(start, end).replace(/[\s"'\\]/g, "");

/** Edits each text, and asks the oracle. `changed` counts, in a sample of the other edits, those that it notices. */
function check(samples, edits, random, behaviourOf) {
  const counts = { cosmetic: 0, notCosmetic: 0, changed: 0 };
  for (const [text, path] of samples) {
    const fingerprint = fingerprintOf(text, path);
    if (!fingerprint) continue;
    const behaviour = behaviourOf(text, path);
    for (let round = 0; round < edits; round++) {
      const after = edited(text, random);
      if (after === text) continue;
      const now = fingerprintOf(after, path);
      if (now?.text === fingerprint.text) {
        counts.cosmetic++;
        const story = `${path}\n${JSON.stringify(text)}\n${JSON.stringify(after)}`;
        assert.ok(behaviourOf(after, path) === behaviour, story);
        assert.deepEqual(
          now.spans.map((span) => withoutLayout(after, span)),
          fingerprint.spans.map((span) => withoutLayout(text, span)),
          story,
        );
      } else {
        counts.notCosmetic++;
        if (now && round % 4 === 0 && behaviourOf(after, path) !== behaviour) counts.changed++;
      }
    }
  }
  return counts;
}

function assertNotVacuous(t, counts, least) {
  t.diagnostic(JSON.stringify(counts));
  assert.ok(
    counts.cosmetic > least && counts.notCosmetic > least && counts.changed > least / 20,
    JSON.stringify(counts),
  );
}

/** `E` stands for an expression and `S` for a statement. */
function generate(random, grammar, symbol, depth) {
  const choices = grammar[symbol];
  const form = random.pick(depth > 0 ? choices : choices.filter((each) => !/\b[EST]\b/.test(each)));
  return form.replace(/\b[EST]\b/g, (inner) => generate(random, grammar, inner, depth - 1));
}

const programsOf = (random, grammar, count, path) =>
  Array.from({ length: count }, () => [
    random.pick(["", "", "'use strict';\n", '"use strict"\n']) +
      Array.from({ length: 1 + random.below(3) }, () => generate(random, grammar, "S", 2)).join(
        random.pick(["\n", ";\n"]),
      ),
    path,
  ]);

// biome-ignore-start lint/suspicious/noTemplateCurlyInString: the strings are programs
const JAVASCRIPT = {
  E: [
    ..."a;b;g;1;1.5;1 .a;'a b';\"it's\";'\\'a\\\\';'a\\\nb';/ a/g;/[/]'/;a++;--b;[];[,];[a,,];`a\n b`;this".split(";"),
    ..."E + +E;E - -E;a+ ++b;a++ + E;E / E /g;E < !--b;a-- > E;E ? .5 : E;(E, E);[E, E];[E, , ...[E],]".split(";"),
    ..."f(E);f(E, ...[E]);({ a: E, b, });`a${E} b`;tag`\\'a ${E}`;typeof E;a /* c */ * E;a // c\n + E;f?.(E)".split(
      ";",
    ),
    "(() => { S })()",
    "((c, ...d) => [c, d])(E)",
    "(function () { 'use strict'; return typeof this })()",
    "(function () { return E })()",
    "[...(function* () { yield E; yield\n a; yield* [b] })()]",
    "Object.keys(new class { a = E\n b; get\n c() {} static d; async\n e() {}; ['f']\n *g() {} })",
  ],
  S: [
    ..."a++|++b|a\n++\nb|;|f(a)|(f)(b)|[a, b] = [b, a]|[a, ...b] = [1, 2]|({ a, ...b } = { a })|/a/g.test(a)|`a`|-a".split(
      "|",
    ),
    ..."f(E)|f(E)|a = E|var c = E|return E|return\nE|throw E|{ S }|{ S\n S }|if (E) S|if (a) S\nelse S|if (b); S".split(
      "|",
    ),
    "for (var i = 0; i < 2; i++) S",
    "out: for (const c of [1, 2]) { for (const d of [1, 2]) { f(d); continue out } }",
    "do S\nwhile (0) f(b)",
    "switch (a) { case 2: S\n default: S }",
    "async\nfunction h() {}\nf(typeof h())",
    "{ let\nc = E; f(c) }",
    "if (a) let\nb = 1",
    "await\nf(a)",
    "undeclared = 1",
  ],
};

const TYPED = {
  T: "A|A[]|'a'|A<T>|A<T, T>|[T, ...A]|{ a: T; b?: T }|{ [K in A]: T }|(a: A, ...b: A) => T|keyof A|A extends B ? T : T".split(
    "|",
  ),
  E: [
    ..."a|'a'|a!|<a/>|<a b='c' d=\"e\n f\" />|<a>b c</a>|<a>\n  b\n  c\n</a>|<a> b&nbsp;\n&#32; c\u00a0 </a>|<>\n  <b/> <c/>\n</>".split(
      "|",
    ),
    ..."<a {...E}>b {E}\n  {E}\n</a>|<A<T> b={E}>{/* c */} d</A>|f<T>(E)|a < b > E|(E as T)|<A,>(a: T) => E|a ? (b): T => c : E".split(
      "|",
    ),
  ],
  S: [
    ..."a|!a|f(E)|let a: T = E|type A = T|declare const a: T|interface A { a: T, b(): T }|enum A { a, b = E }".split(
      "|",
    ),
    ..."abstract class A { private a?: T; static b = E; abstract c(): T; constructor(readonly d: T) {} }|namespace A { S }".split(
      "|",
    ),
    ..."import type { A } from 'a'|export type { A }|function f<const A>(a): asserts a is T;|using a = E|export default E".split(
      "|",
    ),
  ],
};
// biome-ignore-end lint/suspicious/noTemplateCurlyInString: the strings are programs

const PRELUDE = `var a = 2, b = 3, g = 5, async = 7, await = 8, let = 9, seen = [];
  var f = (...values) => { if (seen.push(values) > 200) throw "enough"; return f }, tag = (texts, c) => [texts.raw, c];
  delete globalThis.undeclared;
  // A function's text is a known limit.
  Function.prototype.toString = () => "function";
  var show = (value) => JSON.stringify(value, (_, each) =>
    Array.isArray(each) ? { ...each, length: each.length } :
    each instanceof Error ? each.name :
    each === globalThis || each instanceof RegExp || typeof each !== "object" ? typeof each + String(each) : each);`;

test("generated programs run alike after an edit that is taken for cosmetic", (t) => {
  const random = seeded(1);
  const context = createContext();
  const prelude = new Script(PRELUDE);
  function run(text) {
    prelude.runInContext(context);
    const body = `try { result = (function () {\n${text}\n})() } catch (error) { result = ["threw", error] }`;
    try {
      return new Script(`var result; ${body} show([result, a, b, seen])`).runInContext(context);
    } catch (error) {
      if (error.name !== "SyntaxError") throw error;
      return "a syntax error";
    }
  }
  // An edit can make a loop endless, so each round calls `f`, which throws in the end.
  const programs = programsOf(random, JAVASCRIPT, 500 * ROUNDS, "a.js")
    .map(([text, path]) => [text.replaceAll("i < 2", "f() && i < 2").replaceAll("while (0)", "while (!f())"), path])
    .filter(([text]) => run(text) !== "a syntax error");
  assertNotVacuous(t, check(programs, 12, random, run), 1000);
});

/** TypeScript's tree, less what prints nothing. JSX text is as its compiler emits it. */
function treeOf(text, path) {
  const file = ts.createSourceFile(path, text, {
    languageVersion: ts.ScriptTarget.Latest,
    jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
  });
  if (file.parseDiagnostics.length > 0) return "a syntax error";
  const parts = [];
  let hasJsxText = false;
  function visit(node) {
    hasJsxText ||= ts.isJsxElement(node) || ts.isJsxFragment(node);
    if (ts.isJsxText(node) || ts.isSemicolonClassElement(node)) return;
    parts.push("(", node.kind, node.operator, node.token, node.isTypeOnly, node.flags & ts.NodeFlags.BlockScoped);
    if (node !== file) parts.push(node.rawText?.replace(/\r\n?/g, "\n") ?? node.text?.replace(/\r\n?/g, "\n"));
    ts.forEachChild(node, visit, (list) => {
      for (const each of list) if (!ts.isEmptyStatement(each)) visit(each);
    });
    parts.push(")");
  }
  visit(file);
  if (!hasJsxText) return JSON.stringify(parts);
  const { outputText } = ts.transpileModule(text.replace(/\r\n?/g, "\n"), {
    fileName: path,
    compilerOptions: { jsx: "react", target: "esnext" },
  });
  return JSON.stringify(parts) + treeOf(outputText, "emitted.js");
}

test("generated TSX compiles alike after an edit that is taken for cosmetic", (t) => {
  const random = seeded(2);
  const programs = programsOf(random, TYPED, 130 * ROUNDS, "a.tsx").filter(
    ([text, path]) => treeOf(text, path) !== "a syntax error",
  );
  assertNotVacuous(t, check(programs, 10, random, treeOf), 200);
});

test("real sources have the same tree after an edit that is taken for cosmetic", (t) => {
  const random = seeded(3);
  const folder = process.env.FINGERPRINT_CORPUS ?? "src";
  const paths = readdirSync(folder, { recursive: true })
    .filter((path) => /\.[jt]sx?$/.test(path))
    .sort();
  const statements = Array.from({ length: 25 * ROUNDS }, () => random.pick(paths)).flatMap((path) => {
    const file = ts.createSourceFile(path, readFileSync(join(folder, path), "utf8"), ts.ScriptTarget.Latest);
    return file.statements
      .map((each) => [each.getFullText(file), path])
      .filter(([text]) => text.length < 3000)
      .slice(-8);
  });
  assertNotVacuous(t, check(statements, 8, random, treeOf), 150);
});
