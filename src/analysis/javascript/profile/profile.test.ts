import assert from "node:assert/strict";
import { test } from "node:test";
import { type Profile, profileLines } from "../../profile.js";
import { parse } from "../syntax/parse.js";
import { profileOf } from "./profile.js";

function profile(text: string): Profile {
  const parsed = parse(text, "a.tsx");
  assert.equal(parsed.status, "parsed");
  return profileOf(parsed, text, "a.tsx");
}

function table(title: string, read: (profile: Profile) => unknown, rows: [string, unknown][]): void {
  for (const [text, expected] of rows) test(`${title}: ${text}`, () => assert.deepEqual(read(profile(text)), expected));
}

table(
  "names, + where exported",
  ({ functions }) => functions.map((f) => `${f.exported ? "+" : ""}${f.name ?? "?"}`).join(" "),
  [
    ["export function a() { const b = () => [].map(() => 1) } function c() {}", "+a b ? c"],
    ["const a = () => {}, b = function () {}; export { a as z }", "+a b"],
    ["function a() {} export { a } from './b'; export type { a as b }", "a"],
    ["export default () => {}", "+default"],
    [
      "export class A { constructor() {} b() {} private c() {} #d() {} e = () => {} }",
      "+A.constructor +A.b A.c A.#d +A.e",
    ],
    ["class A { b() {} } export default new A()", "+A.b"],
    ["export const api = { a() {}, b: { c: () => {} } } as const", "+api.a +api.b.c"],
    ["export const A = memo(() => {}), b = list.map(() => {})", "+A ?"],
    ["function a() {} function b() {} module.exports = { a, c() {} }", "+a b +c"],
    ["exports.a = () => {}; module.exports.b = () => {}", "+a +b"],
    ["export function Q() {} Q.prototype.add = function () {}", "+Q +Q.add"],
    ["export function a(b: string): void; export function a(b) {}", "+a"],
  ],
);

table("complexity", ({ functions }) => functions.map((each) => each.complexity), [
  ["() => { if (a) {} else if (b) {} else {} }", [3]],
  ["() => { for (;;); for (a in b); for (a of b); while (a); do; while (a) }", [6]],
  ["() => { switch (a) { case 1: case 2: default: } try {} catch {} finally {} }", [4]],
  ["() => (a && b || c ? d ?? e : f)", [5]],
  ["() => { a ||= 1; a &&= 1; a ??= 1; a |= 1; a = [b = 1] }", [4]],
  ["(a = 1, { b = 2 }) => { [c = 1, { d = 2 }] = a?.b?.() }", [7]],
  ["() => a ? () => b || c || d : 0", [2, 3]],
  ["() => class { a = b || c; static { if (d); } [e || f] = 1 }", [2]],
  ["<T,>(a: T extends 1 ? 2 : 3, b?: 1) => 'a && b'", [1]],
]);

table("errors", ({ errors }) => errors.map((e) => `${e.how} ${e.class} ${e.function}${e.caught ? " caught" : ""}`), [
  ["function a() { [].map(() => { throw new errors.Bad() }) }", ["throw errors.Bad a"]],
  ["async function a() { throw TypeError('b') }", ["reject TypeError a"]],
  ["function a() { const e = new RangeError(); throw e }", ["throw RangeError a"]],
  ["try { throw new A() } catch (e) { throw e }", ["throw A undefined caught", "throw undefined undefined"]],
  ["try { function a() { throw makeError() } } catch {}", ["throw undefined a"]],
  ["const a = () => Promise.reject(new A())", ["reject A a"]],
  ["const a = (reject) => new Promise((_, no) => { no(new A()); reject(1) })", ["reject A a"]],
]);

table("boundaries", ({ boundaries }) => boundaries.map(({ kind, name }) => `${kind} ${name}`).join(", "), [
  ["import { rm as r } from 'node:fs/promises'; r(a)", "files fs.promises.rm"],
  ["import fs, { type Stats } from 'fs'; let a: Stats", ""],
  ["const { spawn } = require('child_process'); spawn(a)", "processes child_process.spawn"],
  ["const { default: get } = await import('axios'); get(a)", "network axios"],
  ["require('fs').rmSync(a)", "files fs.rmSync"],
  ["import 'dotenv/config'", "environment dotenv.config"],
  ["import * as c from 'crypto'; c.createHash(a); c.randomUUID()", "randomness crypto.randomUUID"],
  ["import { STATUS_CODES } from 'http'; STATUS_CODES[1]", ""],
  ["globalThis.fetch(a); Math.random(); Math.max(a)", "network fetch, randomness Math.random"],
  ["new Date(a); Date.parse(a); typeof fetch; a.fetch(); ({ fetch: 1 }); 'Date.now()'", ""],
  ["new Date(); Date.now(); setTimeout(a)", "clock Date, clock Date.now, clock setTimeout"],
  [
    "const { env } = process; env.A!.trim(); import.meta.env[a]",
    "environment process.env.A, environment import.meta.env.*",
  ],
  ["const { A } = process.env; A.trim()", "environment process.env"],
  ["(fetch, { Date }) => fetch(new Date())", ""],
  ["() => { fetch(); { var fetch } }", ""],
  ["{ let fetch } fetch()", "network fetch"],
  ["import fetch from './a'; fetch(); try {} catch (process) { process.exit() }", ""],
  ["var a = b, b = a; a()", ""],
]);

table("archetype and basis paths", ({ archetype, basisPaths }) => `${archetype} ${basisPaths}`, [
  ["", "types 0"],
  ["import { B } from 'b'; export type A = B; export {}", "types 0"],
  ["export * from './a'; import b from './b'; export { b }", "barrel 0"],
  ["'use strict'; const a = require('./a'); module.exports = { a, b: require('./b').b }", "barrel 0"],
  ["export const A = 1; export enum B { C }", "constants 0"],
  ["export const A = ({ b }) => <p>{b && Date.now()}</p>", "component 2"],
  ["export const a = process.env.A", "io 0"],
  ["export class A { b() {} c() { if (d); } }", "class 3"],
  ["import { a } from './a'; if (a) a()", "script 2"],
  ["const b = (c) => c ? 1 : 2; export const a = (c) => c.map((d) => b(d) || 0)", "pure-functions 3"],
]);

test("a long chain does not overflow the stack", () => {
  for (const link of [" || a", ".b()", ".b", "!", "(() => {})"])
    assert.ok(profile(`export const a = (() => {})${link.repeat(20_000)}`).basisPaths > 0);
});

test("the lines give each fact with its place, and say where a list is cut", () => {
  const facts = profile(`export async function load(a, b) {
    if (!a) throw new TypeError("a");
    await fetch(a);
    return fetch(b).then((c) => c);
  }
  function d() {}`);
  assert.deepEqual(profileLines(facts), [
    "Archetype: io",
    "Basis paths (tests to expect): 2",
    "Functions:",
    "  load, line 1: exported, async, 2 parameters, complexity 2",
    "  d, line 6: 0 parameters, complexity 1",
    "  1 anonymous function with no branch",
    "Errors:",
    "  load, line 2: rejects with TypeError",
    "Side effects:",
    "  network: fetch (lines 3, 4)",
  ]);
  assert.match(profileLines(facts, 1).join("\n"), /\n {2}and 1 more\n.*lines 3 and 1 more/s);
});
