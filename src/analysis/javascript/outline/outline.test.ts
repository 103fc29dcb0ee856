import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { outlineOf } from "../../languages.js";
import type { Outline } from "../../outline.js";
import type { Span } from "../../positions.js";

function outline(text: string, path = "a.ts"): Outline {
  const made = outlineOf(text, path);
  assert.ok(made, `cannot read ${text}`);
  return made;
}

const slices = (text: string, spans: readonly Span[]): string[] =>
  spans.map(({ start, end }) => text.slice(start, end));

/** All of an outline that does not depend on offsets. */
function whole(text: string, path?: string): unknown {
  const { functions, topLevel, ...rest } = outline(text, path);
  return {
    ...rest,
    functions: functions.map(({ name, text, mentions, tokens }) => [name, text, mentions, tokens.length]),
    topLevel: [topLevel.text, topLevel.tokens.length],
  };
}

/** What a test depends on if it loads the file, mentions `used`, and executes the functions of those names. */
function seenBy(used: string, text: string, path?: string): unknown {
  const { functions, declarations, effects, wiring } = outline(text, path);
  const executed = functions.filter(({ name }) => used.split(" ").includes(name));
  const mentions = new Set([...used.split(" "), ...[effects, ...executed].flatMap((code) => code.mentions)]);
  const reached = new Set<string>();
  for (const mention of mentions)
    for (const { name, text, mentions: more } of declarations) {
      if (!["*", name, `.${name}`, `${name}[]`].includes(mention)) continue;
      reached.add(`${name} ${text}`);
      for (const each of more) mentions.add(each);
    }
  return [effects.text, wiring, executed.map((each) => [each.name, each.text]), [...reached].sort()];
}

/** Splits a text with `«before¦after»` into its two versions. */
const versions = (edit: string): [string, string] => [
  edit.replace(/«(.*?)¦.*?»/gs, "$1"),
  edit.replace(/«.*?¦(.*?)»/gs, "$1"),
];

describe("functions", () => {
  for (const [text, names] of [
    ["export function a() { function inner() {} }\nconst b = () => 1, c = function d() {}", "a b c"],
    [
      "class A { constructor() {} get x() {} set x(v) {} static m() {} #p() {} f = () => 1 }",
      "A.constructor A.x.get A.x.set A.m A.#p A.f",
    ],
    [
      "const t = { a() {}, b: { c: () => 1 }, 'not a name': () => 2, [Symbol.iterator]() {} }",
      "t.a t.b.c t.member t.Symbol.iterator",
    ],
    ["app.get('/a', () => 1); app.get('/b', () => 2); load().then(() => 3)", "app.get app.get#2 then"],
    ["const f = memo(() => 1); export default () => 2", "f default"],
    ["exports.a = function () {}; module.exports.b = () => 1; A.prototype.m = function () {}", "a b A.m"],
    ["module.exports = { a() {}, get b() {} }", "a b.get"],
    ["module.exports = class App extends B { use() {} }", "App.use"],
    ["module.exports = function compose() {}", "compose"],
    ["(function (root, make) { make() })(this, function () { function a() {} return { b() {} } })", "a b"],
    ["(async () => { const a = () => 1 })(); (function () { function b() {} }).call(this)", "a b"],
    ["class A { @type(() => B) m() {} }", "A.m"],
    ["namespace N { export function a() {} }", "a"],
  ] as const)
    it(`names ${names}`, () =>
      assert.equal(
        outline(text)
          .functions.map(({ name }) => name)
          .join(" "),
        names,
      ));

  for (const [text, span, body] of [
    ["export async function f(a) { b }", "async function f(a) { b }", "{ b }"],
    ["export const f = (a) => (a as T);", "const f = (a) => (a as T);", "a"],
    ["class A { @log static m() { b } }", "@log static m() { b }", "{ b }"],
    ["run(1, () => 2)", "() => 2", "2"],
  ] as const)
    it(`spans ${span}`, () => {
      const [found] = outline(text).functions;
      assert.deepEqual(slices(text, [found?.span, found?.body] as Span[]), [span, body]);
    });

  for (const [code, mentions] of [
    ["let b = a; { const c = 1; } c(); try {} catch (e) { e }", "c"],
    ["if (a) { var v } v; g(); function g() {}", ""],
    ["t.x(); u['y'](); const { z } = w", ".x .y .z t u w z[]"],
    ["t[a](); g(u)", "g t t[] u u[]"],
    ["ns.g(); new ns.A(); const { b } = ns", ".A .b .g b[] ns"],
    ["t[a] = 1; exports[a] = 2", "exports t"],
    ["g(ns)", "* g ns ns[]"],
    ["ns[a]", "* ns ns[]"],
    ["const { ...rest } = ns", "* ns ns[]"],
    ["g(fs)", "fs fs[] g"],
    ["lib()", "lib module.exports"],
    ["return require('./b')", "* require"],
    ["(await import('./b')).g()", ".g"],
    ["import('./b').then(a)", "* .then"],
    ["const m = await import('./b'); a(m)", "*"],
    ["eval(a)", "* eval"],
  ] as const)
    it(`finds the mentions of ${code}`, () => {
      const head = "import * as ns from './a'; import * as fs from 'node:fs'; const lib = require('./lib');";
      assert.equal(
        outline(`${head} async function f(a) { ${code} }`).functions[0]?.mentions.toSorted().join(" "),
        mentions,
      );
    });
});

describe("an edit that changes nothing", () => {
  for (const [edit, path] of [
    ["function f(a«¦: number», b«¦?: T»)«¦: void» { let c«¦!: T»; g«¦<T>»(a«¦!», «b¦<T>b») }"],
    ["function f«¦<T>»(«¦this: T, »a) { return «a¦(a as T)».b + («1¦1 satisfies T») }"],
    ["const f = «a¦<T>(a: T): T» => ({ a }«¦ as T»)"],
    ["«¦export interface A { b(): 1 } type B = 1; declare const c: 1; namespace N { export type C = 1 }» g()"],
    ["«¦export function f(a: 1): 1;» export function f(a) { «¦type A = 1;» }"],
    [
      "«¦abstract »class A«¦<T> implements B, C» { «¦private readonly »a«¦?: T» = 1; «¦declare b: T; abstract c(): T; [k: string]: T; m(): T; public override »m() {} }",
    ],
    ["class A { constructor(«private¦public readonly» a) {} }"],
    [
      "«¦import type { A } from './a'; import { B } from './b'; export type { A };» import { c«¦, type D, E» } from './c'; c«¦<B, E>»()",
    ],
    ["«¦interface A {} export { A };» export const a«¦: A» = 1"],
    ["const a = { «'b'¦b»: «'x'¦\"x\"», c: «0XAB¦0xab»«¦,» }«¦;;» «¦// note\n// @ts-expect-error»\n"],
    ["export default make«¦<A>»({ «1¦'1'»: new B«¦()», c: «a?.b¦(a?.b as T)»?.c }); «¦interface A {}\n»"],
    ["«¦import type { A } from './a'; export { A };» export const b = 1"],
    ["const f = «a¦(a)» => «a && b¦(a && b)» || c"],
    ["const A = () => «<p>a b</p>¦(\n  <p>\n    a\n    b\n  </p>\n)»", "a.jsx"],
    [
      "<template><p/></template>\n<script setup lang='ts'>const a«¦: T» = g()</script>\n«¦<style>p { top: 0 }</style>»",
      "a.vue",
    ],
  ] as const)
    it(edit, () => assert.deepEqual(...(versions(edit).map((text) => whole(text, path)) as [unknown, unknown])));
});

describe("an edit that does not concern a test of f", () => {
  for (const edit of [
    "export function f() {} export function g() { «1¦other(2)» }",
    "export function f() {} «¦export const g = () => 1, h = 2 * 3, t = { a: [h, f] }; export class A { x = g() }»",
    "export function f() {} class E extends Error { «¦m() {}» }",
    "export function f() {} «¦enum E { A = 1 } export default { f }»",
    "function f() {} «¦function g() {}» module.exports = { f«¦, g, h() {}» }",
    "exports.f = function () {}; «¦exports.g = function () {}»",
    "Object.defineProperty(exports, '__esModule', { value: true }); function f() {} «¦function g() {} exports.g = g»",
    "import path from 'node:path'; export function f() { path.join() } export default «1¦2»",
    "function f(g) { return String(g) } function g() { «1¦2» }",
    "(function () { function f() {} «¦function g() {}» run(f) })()",
    "function f() {}\n«¦// Stryker disable all»\nfunction g() {}",
    "«¦// Stryker disable all»\nfunction g() {}\n«¦// Stryker restore all»\nfunction f() {}",
    "«¦/* c8 ignore start */»\nfunction g() {}\n«¦/* c8 ignore stop */»\nfunction f() {}",
  ])
    it(edit, () => assert.deepEqual(...(versions(edit).map((text) => seenBy("f", text)) as [unknown, unknown])));
});

describe("an edit that concerns a test of f", () => {
  for (const [edit, path] of [
    ["function f() { return «a + b¦(a + b)» * c }"],
    ["function f() { return «a?.b¦(a?.b)».c }"],
    ["function f() { return« ¦\n»a }"],
    ["function f() { g(«a, b¦(a, b)», c) }"],
    ["function f() { return [«a, ¦, a»,] }"],
    ["function f() { for («a;¦;a»;) {} }"],
    ["function f() { if (a)«¦;» b() }"],
    ["const f = () => «{}¦({})»"],
    ["const a = «1¦2», b = { a }; function f() { return b.a }"],
    ["«¦const Map = 1;» function f() { new Map() }"],
    ["function f(a = b) { var b } const b = «1¦2»"],
    ["function f() { switch (b) { case 1: let b } } const b = «1¦2»"],
    ["function f() { return g.length } function g(a«¦, b») {}"],
    ["function f() { return g } «¦async »function g() {}"],
    ["«¦export »function f() {} export {}"],
    ["function f() {} «¦const a = g()»"],
    ["function f() {} «¦const a = b; const b = 1»"],
    ["function f() {} «¦const a = 1n + 1»"],
    ["function f() {} const a = {}; «¦const b = { ...a }»"],
    ["function f() {} «¦class A extends B {}»"],
    ["function f() {} class A { «¦static a = g()» }"],
    ["function f() {} class A { «¦[g()]() {}» }"],
    ["function f() {} class A { «¦m(@inject a) {}» }"],
    ["function f() {} class A { @d m(a: «B¦C») {} }"],
    ["function f() {} @d class A { constructor(a: «B¦C») {} }"],
    ["function f() {} class A { @d(() => «1¦2») m() {} }"],
    ["function f() {} const a = 1; «¦const a = 2»"],
    ["export function f() {} «¦export { missing }»"],
    ["function f() { a } «const a = 1; f();¦f(); const a = 1;»"],
    ["function f() { new A() } class A { a = «1¦2» }"],
    ["function f() { class A { constructor(«¦private »a) {} } }"],
    ["function f() { E.B } enum E { «A, B¦B, A» }"],
    ["function f() {} namespace N { export const a = «1¦2» }"],
    ["import { «a¦b as a» } from './a'; function f() { a }"],
    ["«import './a'; import './b'¦import './b'; import './a'»; function f() {}"],
    ["«¦import { unused } from './a';» export function f() {}"],
    ["const { a } = require('./«a¦b»'); function f() { a }"],
    ["«const a = require('./a'); g()¦g(); const a = require('./a')»; function f() {}"],
    ["«exports.f = 1; module.exports = {}¦module.exports = {}; exports.f = 1»"],
    ["«exports.f = 1; exports.f = 2¦exports.f = 2; exports.f = 1»"],
    ["module.exports = { f() { return Object.keys(this) }«¦, g: 1» }"],
    ["(function () { function f() {} const a = «1¦2» })()"],
    ["«¦// Stryker disable all»\nfunction g() {}\nfunction f() {}"],
    ["«¦function g() {}» 'use strict'; function f() {}"],
    ["function f() { new Worker('(' + g + ')()') } function g() { «1¦2» }"],
    ["const code = (() => «1¦2»).toString()"],
    ["run((() => { «function f() {}¦» f() })(), (() => { «¦function f() {}» f() })())"],
    ["<style src='a.css' />\n<template>«a¦b»</template>\n<style></style>", "a.vue"],
    ["<svelte:head><style>«a¦b» {}</style></svelte:head>", "a.svelte"],
    ["function g() { «¦// Stryker disable all»\na()\n// Stryker restore all\n}\nfunction f() {}"],
    ["«¦// Stryker disable next-line all»\nexport function f() {}"],
    ["function f() {\n// Stryker disable next-line all\ng(a,« ¦\n»b) }"],
    ["«¦/* c8 ignore start */»\nfunction g() {}\nfunction f() {}"],
    ["«¦/* istanbul ignore next */»\nmodule.exports = { g() {},\nf() {} }"],
    ["function f() {}\n«¦/* istanbul ignore file */»"],
    ["«¦/** @jest-environment jsdom */»\nfunction f() {}"],
    ["<template><p>{{ «a¦b» }}</p></template><script>export default {}</script>", "a.vue"],
    ["<template><p>{{ a }}</p></template>\n<script setup>const a = «1¦2»</script>", "a.vue"],
    ["<script setup lang='ts'>interface P { a: «string¦boolean» } defineProps<P>()</script>", "a.vue"],
    ["<template><p/></template>\n<style module>.«a¦b» {}</style>", "a.vue"],
    ["<script>export let a = «1¦2»</script>", "a.svelte"],
    ["<script module>const a = «1¦2»</script>\n{a}", "a.svelte"],
  ] as const)
    it(edit, () =>
      assert.notDeepEqual(...(versions(edit).map((text) => seenBy("f", text, path)) as [unknown, unknown])),
    );
});

describe("the top level", () => {
  for (const edit of [
    "const a = 'x'; «¦import { b } from './b'; export function f() {} export const g = () => 1; const c = require('./c')»",
    "const a = { b: 'x', «¦f() {}» }; class A { c = 'y'; «¦m() {}» }",
    "module.exports = { a«¦, f» }; const a = 1; «¦function f() {}»",
    "run(require('./«a¦b»'), () => «1¦2»)",
  ])
    it(`stays the same after ${edit}`, () =>
      assert.deepEqual(...(versions(edit).map((text) => outline(text).topLevel.text) as [string, string])));

  it("has the tokens outside the functions", () => {
    const text = "import a from 'a';\nexport const b: T = [1, () => 2];\nfunction f() {}";
    assert.deepEqual(slices(text, outline(text).topLevel.tokens), ["b", "=", "[", "1", "]"]);
  });

  it("has no effects in a file of declarations", () =>
    assert.equal(outline("import a from 'a'; const { b } = require('./b'); export const c = 1").effects.text, ""));

  it("lists what is imported and exported", () => {
    const { imports, exports } = outline(
      "import a, { b as c, type D } from 'a'; export { e as f } from 'e'; export default c",
    );
    assert.deepEqual({ imports, exports }, { imports: ["b", "default", "e"], exports: ["default", "f"] });
  });

  it("does not mention all declarations for a module that only passes another on", () =>
    assert.ok(!outline("module.exports = require('./lib/app')", "index.js").effects.mentions.includes("*")));
});

describe("files", () => {
  it("keeps the texts whose hashes users have stored", () => {
    const text =
      "import { a as b } from './a'; export const c = [1, 'x']; export function f(d: T) { return (b + d) * c[0] } f(() => 1)";
    const { functions, declarations, effects, topLevel, wiring } = outline(text);
    assert.deepEqual(
      [...[...functions, ...declarations, effects, topLevel].map((code) => code.text), wiring],
      [
        "function f ( d ) { return b + d * c [ 0 ] }\nF.P.){RBB..)M..)))))",
        "=> 1\nA.)",
        "<function f 1>",
        'const c = [ 1 "x" ]\nV.A..))\nbefore 1',
        "import a",
        "export c",
        "export f",
        " f ( )\nEC.<arrow 0>))",
        'c = [ 1 "x" ]\nV.A..))\nf ( )\nEC.f))',
        'module\n"./a" a as b',
      ],
    );
  });

  it("keeps a component's offsets", () => {
    const text =
      '<template><my-list @a="go" /></template>\n<script setup lang="ts" generic="T extends A<B>">\nfunction go() {}\n</script>';
    const { functions, effects } = outline(text, "a.vue");
    assert.deepEqual(
      slices(
        text,
        functions.map(({ span }) => span),
      ),
      ["function go() {}"],
    );
    assert.ok(effects.mentions.includes("MyList") && effects.mentions.includes("go"));
  });

  for (const [text, path] of [
    ["function (", "a.js"],
    ["<script>function (</script>", "a.vue"],
    ["{}", "a.json"],
  ] as const)
    it(`gives nothing for ${path}`, () => assert.equal(outlineOf(text, path), undefined));
});
