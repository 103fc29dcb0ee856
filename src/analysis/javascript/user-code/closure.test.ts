import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { pathGlob } from "../../../core/basics/glob.js";
import { memoize } from "../../../core/basics/memo.js";
import { closureOf } from "./closure.js";
import { readModule } from "./module.js";
import { argumentSites } from "./sites.js";

/** The text for the evaluator "near" of the case "a". */
function textFor(files) {
  const find = (name) => (name.replace("./", "") in files ? name.replace("./", "") : undefined);
  const moduleAt = memoize((path) => readModule(path, files[path]));
  const named = (path) => Object.keys(files).filter(pathGlob(path));
  const sources = { moduleAt, imported: find, named, hash: (path) => files[path] };
  const modules = [moduleAt("s.ts")];
  const sites = argumentSites(modules, ["semantic"], "near", ["a"]);
  assert.ok(sites.length > 0);
  const { own, other } = closureOf(sources, sites, { modules, labels: ["a"], name: "near" });
  return JSON.stringify([own, other]);
}

/** In each row, a new word for USED must change the text, and one for IDLE must not. */
for (const [title, suite, others = {}] of [
  ["a literal", 'semantic("near", (o) => o === "USED", { threshold: IDLE }); semantic("far", () => IDLE)'],
  ["a constant", 'const ref = "USED", other = "IDLE"; semantic("near", (o) => o === ref)'],
  ["a function", 'function f(o) { return g(o) } const g = (o) => f(USED); const h = IDLE; semantic("near", f)'],
  ["a shadowed name", 'const x = IDLE; semantic("near", (x) => x + USED)'],
  ["a later assignment", 'let r; const s = []; r = s; s.push(USED); log(IDLE); semantic("near", () => r)'],
  ["a factory's argument", 'const mk = (t, r) => semantic("near", (o) => o === r, { t }); mk(IDLE, "USED")'],
  ["a factory that takes the name", 'const mk = (n, r) => semantic(n, () => r); mk("near", USED); mk("far", IDLE)'],
  ["an evaluator that a call makes", 'const like = (r) => (o) => o === r; semantic("near", like(USED)); like(IDLE)'],
  ["its own case", '[{ id: "a", x: [semantic("near", () => USED)] }, { id: "b", x: [semantic("near", () => IDLE)] }]'],
  [
    "a factory in each case",
    'const mk = (r) => semantic("near", () => r); [{ id: "a", x: [mk(USED)] }, { id: "b", x: [mk(IDLE)] }]',
  ],
  [
    "a mapped table",
    'const t = [{ id: "a", r: USED }, { id: "b", r: IDLE }]; t.map((c) => semantic("near", () => c.r))',
  ],
  ["a loop", 'for (const [id, r] of [["a", USED], ["b", IDLE]]) add(id, semantic("near", () => r))'],
  ["a keyed table", 'const t = { a: USED, b: IDLE }; Object.entries(t).map(([id, r]) => semantic("near", () => r))'],
  ["another case's key, by name", 'const t = { a: 1, b: USED }; semantic("near", (k) => t[k] + t.b)'],
  ["a whole table", 'const t = [["a", 1], ["b", USED]]; semantic("near", () => t.length); IDLE'],
  ["a renamed import", 'import { semantic as s } from "replaygate"; s("near", () => USED); t("near", IDLE)'],
  [
    "an imported function",
    'import { f } from "./m.ts"; semantic("near", f)',
    { "m.ts": 'export { g as f } from "./n.ts"', "n.ts": "const k = USED; export const g = () => k, h = IDLE;" },
  ],
  ["a required file", 'semantic("near", require("./m.js").f); IDLE', { "m.js": "exports.f = () => USED" }],
  [
    "a file that it reads",
    'semantic("near", () => { appendFile("n.txt"); read("r.txt") })',
    { "r.txt": "USED", "n.txt": "IDLE" },
  ],
  [
    "a file in a folder",
    'const d = join(here, "r"); semantic("near", () => read(join(d, "x.txt")))',
    { "r/x.txt": "USED", "r/y.txt": "IDLE" },
  ],
  ["its case's file", 'semantic("near", (id) => read("r/" + id + ".txt"))', { "r/a.txt": "USED", "r/b.txt": "IDLE" }],
  [
    "the files that a name may be",
    'semantic("near", (n) => read(join("r", n + ".txt")))',
    { "r/x.txt": "USED", "y.txt": "IDLE" },
  ],
  [
    "a table in JSON",
    'JSON.parse(read("t.json")).map((c) => semantic("near", () => c.r))',
    { "t.json": '[{ "id": "a", "r": "USED" }, { "id": "b", "r": "IDLE" }]' },
  ],
]) {
  test(`an evaluator rests on ${title}, and on no more`, () => {
    const withNew = (word) =>
      textFor(JSON.parse(JSON.stringify({ "s.ts": suite, ...others }).replaceAll(word, "OTHER")));
    assert.notEqual(withNew("USED"), withNew("nothing"));
    assert.equal(withNew("IDLE"), withNew("nothing"));
  });
}

const PLAIN = 'const r={k:`a\nb`};semantic("near",async o=>{return o.has(r.k,/x/i)?1:0})';

test("layout, comments, quotes and types do not count", () => {
  const typed = `type T = string;\r\nconst r: R = { "k": \`a\r\nb\`, } as const
    semantic<T>('near', async (o: T): Promise<number> => {
      // Close enough.
      return (o!.has(r.k, /x/i,)) ? 1 : 0;;
    });`;
  assert.equal(textFor({ "s.ts": typed }), textFor({ "s.ts": PLAIN }));
});

test("the text is frozen", () =>
  assert.equal(
    createHash("sha256")
      .update(textFor({ "s.ts": PLAIN }))
      .digest("hex")
      .slice(0, 16),
    "304ffbffdf5be605",
  ));
