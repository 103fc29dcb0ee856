// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are programs
import assert from "node:assert/strict";
import { test } from "node:test";
import { fingerprintOf } from "./fingerprint.js";

const SAME = [
  ["a.js", "f( a,b )", "f(\r\n\ta,\r\n\tb,\r\n);\r\n"],
  ["a.js", "\ufeffa; b", "/** c */ a // d\nb /* e */"],
  ["a.js", String.raw`f('it\'s "a"\\')`, String.raw`f("it's \"a\"\\")`],
  ["a.js", "'use strict'; a", '"use strict"\na'],
  ["a.js", "{ [a] = b; } (c)(); function d() {}", "{ ;[a] = b }\n;(c)()\nfunction d() {};"],
  ["a.js", "class A { a = 1; b() {} }", "class A { a = 1\n b() {}; }"],
  ["a.js", "f(...a, [...b], { ...c })", "f(...a, [...b,], { ...c, },)"],
  ["a.js", "`a\n${ b }`", "`a\r\n${b}`"],
  ["a.ts", "interface A { a: 1; b: [...C] }", "interface A { a: 1,\n b: [...C,], }"],
  ["a.tsx", "<a b='c'>d e<f/></a>", '<a\n  b="c"\n>\n  d\n\n  e\n  <f />\n</a>'],
  ["a.js", "/* istanbul ignore next */ f(a, b)", "// c\n/* istanbul ignore next */\nf(a,\nb)"],
  ["a.ts", "a(b);\n// @ts-ignore\nf('c');\ng(d)", '// e\na(\nb)\n\n  // @ts-ignore\n  f("c") // h\n\ng(\nd)'],
  ["a.js", "a // eslint-disable-line", "a"],
  ["a.js", "n.toString(); this.stack", "n\n.toString()\nthis.stack"],
];

const DIFFERENT = [
  ["a.js", "() => { return a }", "() => { return /*\n*/ a }"],
  ["a.js", "a\n++\nb", "a++\nb"],
  ["a.js", "a;\n(b)", "a\n(b)"],
  ["a.js", "a+ +b", "a++\nb"],
  ["a.js", "a;/b/g", "a\n/b/g"],
  ["a.js", "[a,]", "[a,,]"],
  ["a.js", "[]", "[,]"],
  ["a.js", "if (a) b", "if (a); b"],
  ["a.js", "() => {}", "() => {;}"],
  ["a.js", "'use strict'; a", ";'use strict'; a"],
  ["a.js", "'use strict'; a", String.raw`'use\x20strict'; a`],
  ["a.js", "'use strict'; a", "`use strict`; a"],
  ["a.js", String.raw`'\x01'`, String.raw`'\1'`],
  ["a.js", "`a b`", "`a  b`"],
  ["a.js", "t`'`", "t`\\'`"],
  ["a.js", "(...a) => {}", "(...a,) => {}"],
  ["a.js", "[{ a: [...b] }] = c", "[{ a: [...b,] }] = c"],
  ["a.js", "for ({ ...a } of b);", "for ({ ...a, } of b);"],
  ["a.js", "await a", "await\na"],
  ["a.js", "if (a) let\nb", "if (a) let b"],
  ["a.ts", "a < b > c", "a < b >\nc"],
  ["a.ts", "type A = { [K in B]: 1 }", "type A = { [K in B]: 1, }"],
  ["a.ts", "class A { constructor(private a) {} }", "class A { constructor(private\na) {} }"],
  ["a.mts", "<T,>() => {}", "<T>() => {}"],
  ["a.tsx", "<a>b <c/></a>", "<a>b\n<c/></a>"],
  ["a.tsx", "<a> </a>", "<a>\n</a>"],
  ["a.tsx", "<a>b c</a>", "<a>b  c</a>"],
  ["a.tsx", "<a>&#32; b</a>", "<a>&#32;\nb</a>"],
  ["a.tsx", "<a>b\u00a0 c</a>", "<a>b\u00a0\nc</a>"],
  ["a.ts", "namespace A { interface B {} }", "namespace A { interface B {}; }"],
  ["a.tsx", "<a></a>", "<a>< /a>"],
  ["a.tsx", "<a b='\\n'/>", "<a b= '\\n'/>"],
  ["a.tsx", "<a></a>", "<a></**//a>"],
  ["a.tsx", "<a><b/></a>", "<a></**/b/></a>"],
  ["a.js", "// Stryker disable next-line all\nf(a, b)", "// Stryker disable next-line all\nf(a,\nb)"],
  ["a.js", "// Stryker disable next-line all\n(\na + b)", "// Stryker disable next-line all\n(\na +\nb)"],
  ["a.js", "/* c8 ignore next 3 */\na\nb\nc", "/* c8 ignore next 3 */\na\nb\n\nc"],
  ["a.js", "/* c8 ignore next */\na", "/* c8 ignore next */\n// b\na"],
  ["a.js", "a; b /* v8 ignore next */", "a;\nb /* v8 ignore next */"],
  ["a.js", "/* c8 ignore next */ a", "/*c8 ignore next*/ a"],
  ["a.js", "'/* c8 ignore next */'; a", "'/* c8 ignore next */';\na"],
  ["a.js", "a; /* istanbul ignore next */ b", "a /* istanbul ignore next */; b"],
  ["a.js", "/** @jest-environment jsdom */ a", "// b\n/** @jest-environment jsdom */ a"],
  ["a.js", "a(b)\n//# sourceMappingURL=a.map", "a( b)\n//# sourceMappingURL=a.map"],
  ["a.ts", "// @ts-ignore\n// a\nb", "// @ts-ignore\n/* a */\nb"],
  ["a.tsx", "<a>{/* @ts-ignore */}\n\n<b c/></a>", "<a>{/* @ts-ignore */}\n\n<b\nc/></a>"],
  ...["f.toString()", "String(f)", "`${f}`", "'' + f", "new Error().stack"].map((use) => [
    "a.js",
    `${use}; function f() {}`,
    `${use}; function f() { }`,
  ]),
  ...[
    "#!/bin/sh",
    "// Stryker disable all",
    "/* istanbul ignore file */",
    "/* v8 ignore start */",
    "/* node:coverage disable */",
    "// @ts-nocheck",
    '/// <reference types="a" />',
    "/** @jsxImportSource a */",
    "/**\n * A.\n * @vitest-environment jsdom\n */",
    "/** @flow */",
    "/* #__PURE__ */",
    '/* webpackChunkName: "a" */',
    "/* @vite-ignore */",
    "// replaygate-ignore a: b",
    "// @preval",
  ].map((directive) => ["a.js", "a()", `${directive}\na()`]),
];

const GOLDEN_FILE = [
  "#!/usr/bin/env node",
  "/** @jsx h */",
  "import a, { type B, } from './a' // one",
  "/* two",
  " * three */",
  "const c: B<1,> = [, 'd\\'\\n', `e${1.0}f`, `g`, /h/i,];;",
  "// @ts-ignore",
  "a(c) /* four */",
  "let",
  "v /* @__PURE__ */;",
  "<p q='r'>",
  "  s",
  "  t<u>&#32;</u>",
  "< /p>",
].join("\r\n");

const GOLDEN_TEXT = [
  '.tsx|comment head "#!/usr/bin/env node"|comment first "/** @jsx h */"',
  'code import|code a|code ,|code {|code type|code B|code }|code from|renamed-string ["A"]|end',
  "word one|word two|word three",
  "code const|code c|code :|type code B|type code <|type code 1|type code ,|type code >|code =|code [|code ,",
  'string "d\'\\\\n"|code ,|piece "`e${"|code 1.0|piece "}f`"|code ,|template "g"|code ,|regex /h/i|code ]|end',
  'line 0:0 comment attached "// @ts-ignore"|line 0:1 code a|line 0:1 code (|line 0:1 code c|line 0:1 code )|end',
  'line 0:1 comment plain "/* four */"|code let|break code v|end|comment loose "/* @__PURE__ */"',
  'code <|code p|code q|code =|attribute "r"|code >|jsx "s t"|code <|code u|code >|jsx-raw "&#32;"',
  "code <|code /|code u|code >|code <|gap code /|code p|code >|end",
].join("|");

function textOf(text, path = "a.js", options = {}) {
  const fingerprint = fingerprintOf(text, path, options);
  assert.ok(fingerprint, `unreadable: ${text}`);
  return fingerprint.text;
}

for (const [path, a, b] of SAME) {
  test(`cosmetic: ${JSON.stringify([a, b])}`, () => {
    assert.equal(textOf(a, path), textOf(b, path));
    assert.equal(fingerprintOf(a, path).spans.length, fingerprintOf(b, path).spans.length);
  });
}

for (const [path, a, b] of DIFFERENT)
  test(`not cosmetic: ${JSON.stringify([a, b])}`, () => assert.notEqual(textOf(a, path), textOf(b, path)));

test("another language, an unreadable file and a disputed space are in doubt", () => {
  for (const [text, path] of [
    ["a", "a.py"],
    ["a", "a.vue"],
    ["1", "a.json"],
    ["a b", "a.js"],
    ["a\u0085", "a.js"],
  ])
    assert.equal(fingerprintOf(text, path), undefined, path);
});

test("a file's ending counts, and its name does not", () => {
  assert.equal(textOf("a", "b/c.js"), textOf("a", "d.js"));
  assert.notEqual(textOf("a", "a.cjs"), textOf("a", "a.mjs"));
});

test("the spans are the significant tokens", () => {
  const text = ";f(a, <b>\n  c\n</b>,); // d\ne";
  const written = fingerprintOf(text, "a.jsx").spans.map(({ start, end }) => text.slice(start, end));
  assert.equal(written.join(" "), "f ( a , < b > c < / b > ) e");
});

test("with comments, their words and places count, and their layout does not", () => {
  const read = (text) => textOf(text, "a.js", { comments: true });
  const original = read("a; /* b c */ d");
  for (const text of ["a\r\n  /**\r\n   * b\r\n   * c\r\n   */\r\nd", "a // b\n// c\n;d"])
    assert.equal(read(text), original);
  for (const text of ["a; d", "a; /* b e */ d", "a; /* bc */ d", "a; d /* b c */"])
    assert.notEqual(read(text), original);
});

test("a stand-in takes the place of a value, and equals no real string", () => {
  const read = (text, from) => textOf(text, "a.js", { rename: (value) => (value === from ? "x" : undefined) });
  assert.equal(read("f('./a', `./a`, 'b')", "./a"), read('f("../a", `../a`, "b")', "../a"));
  for (const real of ["f('x')", `f('["x"]')`]) assert.notEqual(read("f('./a')", "./a"), read(real, "./a"));
  assert.notEqual(read("f(`./a${b}`)", "./a"), read("f(`../a${b}`)", "../a"));
});

// Stored hashes depend on every character here. If this fails, undo the change: never update the expected text.
test("the canonical form is what it has always been", () => {
  const rename = (value) => (value === "./a" ? "A" : undefined);
  assert.equal(textOf(GOLDEN_FILE, "a.tsx", { comments: true, rename }).replaceAll("\n", "|"), GOLDEN_TEXT);
  assert.equal(
    textOf("f.toString(); function f() {}\r\n").split("\n").at(-1),
    String.raw`layout "f.toString(); function f() {}\n"`,
  );
});
