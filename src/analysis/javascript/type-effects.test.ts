import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "./syntax/parse.js";
import { unstrippableSyntax, verbatimLinks } from "./type-effects.js";

const LINKS = [
  ['import { A, type B, c } from "a";', ["import a A,c"]],
  ['import { type A } from "a";', ["import a "]],
  ['import type { A } from "a"; export type { B } from "b";', []],
  ['export { type A } from "a";', ["export from a"]],
  ["interface A {} type B = 1; const c = 1; export { A, type B, c };", ["export A"]],
  ["interface A {} export default A;", ["export A"]],
];
for (const [text, expected] of LINKS)
  test(`what is kept of ${text}`, () => assert.deepEqual(verbatimLinks(parse(text, "a.ts")), expected));

const SYNTAX = [
  ["function f() { enum A {} }", ["EnumDeclaration"]],
  ["class A { constructor(readonly a) {} }", ["parameter property"]],
  ["namespace A { export const a = 1; }", ["namespace of values"]],
  ["module A { export type B = 1; }", ["module of types"]],
  ["const f = (a) => <string>a;", ["cast"]],
  ['import a = require("a"); export = a;', ["export =", "import ="]],
  ["class A { @watched a() {} }", ["decorator"]],
  ["declare enum A {} class B { constructor(a: A) { a as B; } }", []],
];
for (const [text, expected] of SYNTAX)
  test(`what Node refuses in ${text}`, () => assert.deepEqual(unstrippableSyntax(parse(text, "a.ts")), expected));
