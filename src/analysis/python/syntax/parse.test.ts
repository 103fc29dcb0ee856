import assert from "node:assert/strict";
import { test } from "node:test";
import { needsData, readJsonLines } from "../../../e2e/support/shared-data.js";
import { below } from "./nodes.js";
import { parsePython } from "./parse.js";

const parse = (text) => parsePython(text, "a.py");

function namesIn(text) {
  const parsed = parse(text);
  assert.equal(parsed.status, "parsed", `${text}: ${parsed.message}`);
  return below(parsed.root).flatMap((node) => (node.type === "Name" ? `${node.id}${parsed.lineAt(node.start)}` : []));
}

test("code is told from strings and comments, and each name has its line", () => {
  for (const [text, names] of [
    ["\uFEFFa\r\nb\rc\n\fd # e\u2028f", "a1 b2 c3 d4"],
    ["a = '\\'#' + b + r'\\'' + '''\nc\\'''' + d", "a1 b1 d2"],
    ['f"{a["k"]!r:>{b}} {{c}} \\N{DASH} {f"{d=}"}" rf"\\{e}"', "a1 b1 d1 e1"],
    ['f"""{\n a # }\n + (lambda: b)()\n}""" t"{c != d}"', "a2 b3 c4 d4"],
    ["a = b + \\\n c\nif d:\n\\\n\te\n\t# f\n\n\tg; h;", "a1 b1 c2 d3 e5 g8 h8"],
    [
      "match a, b:\n case [c, *_] | {'k': D(e=1)} if f: g\n case _: match(h)\nmatch[i]: j = case",
      "a1 b1 f2 g2 match3 h3 match4 i4 j4 case4",
    ],
    [
      "@a[0].b\nasync def f[T: c = d](e, /, g: h = i, *, k, **m) -> n:\n async with (o as p, q): await r",
      "a1 h2 i2 n2 o3 p3 q3 r3",
    ],
    ["with (a, b) as c: type = 1if d else 0x_f\ntype E[T] = f", "a1 b1 c1 type1 d1 f2"],
    ["try: a\nexcept* B as c: raise\nexcept D, E: pass", "a1 B2 D3 E3"],
    ["f(k=a, *b, **c)[d:e, ::-1, *g]", "f1 a1 b1 c1 d1 e1 g1"],
    ["[é async for a in b if (c := d)]", "é1 a1 b1 c1 d1"],
  ])
    assert.equal(namesIn(text).join(" "), names, text);
});

test("what Python refuses cannot be read, with its line and without its text", () => {
  for (const [text, line, message] of [
    ["a\nb = 'secret", 2, /string is not closed/],
    ["a\nb = (\n1,", 2, /bracket is not closed/],
    ["a = (1]", 1, /closes nothing that is open/],
    ["if a:\n        b\n\tc", 3, /tabs and spaces/],
    ["if a:\n  b\n c", 3, /matches no outer level/],
    ["a\n b", 2, /indented for no reason/],
    ["def f():\nsecret", 2, /indented block/],
    ["print 'secret'", 1, /end of the line/],
    ["f() = 1", 1, /cannot be assigned/],
    ["f(a=1, b)", 1, /follows a keyword/],
    ["a = 007", 1, /number is malformed/],
    ["f'{}'", 1, /empty field/],
    ["f'{a b}'", 1, /expected/],
    ["a = secret?", 1, /not allowed here/],
    ["a\0", 1, /null byte/],
  ]) {
    const read = parse(text);
    assert.deepEqual([read.status, read.line], ["unreadable", line], text);
    assert.match(read.message, message, text);
    assert.doesNotMatch(read.message, /secret/);
  }
});

test("deep nesting cannot be read, and overflows no stack", () => {
  const n = 5000;
  const blocks = Array.from({ length: 150 }, (_, depth) => `${" ".repeat(depth)}if a:`).join("\n");
  const repeated = ["(", "-", "not ", "lambda: ", "a if b else ", "a ** ", "a + ", "a.", "f'{", "f'{a:{", "lambda a="];
  for (const text of [...repeated.map((part) => `${part.repeat(n)}a`), `if a: b\n${"elif a: b\n".repeat(n)}`, blocks])
    assert.equal(parse(text).status, "unreadable", text.slice(0, 20));
  assert.equal(parse(`${"[".repeat(150)}a${"]".repeat(150)}`).status, "parsed");
});

test("every start and end of a file is read or refused", () => {
  const text = `@a\nclass B(c, k=1):\n  """d"""\n  def f(s, *a):\n    match s:\n      case {1: x}: return f'{x!r:{a}}' \\\n + b"\\x00"\n`;
  const statuses = new Set();
  for (let at = 0; at <= text.length; at++)
    for (const part of [text.slice(0, at), text.slice(at)]) statuses.add(parse(part).status);
  assert.deepEqual([...statuses].sort(), ["parsed", "unreadable"]);
});

test("of a model's raw tests, exactly those parse that CPython parses", needsData("codet-raw-tests"), () => {
  const rows = readJsonLines("codet-raw-tests", "codegen16b.jsonl");
  const read = rows.filter((row) => parse(row.test).status === "parsed");
  assert.equal(read.length, 92);
  assert.deepEqual(
    read,
    rows.filter((row) => row.parses_python311),
  );
});
