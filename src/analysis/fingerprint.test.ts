import assert from "node:assert/strict";
import { test } from "node:test";
import { csharpFingerprint } from "./csharp/fingerprint.js";
import { pythonFingerprint } from "./python/fingerprint.js";

const PYTHON = [
  [true, "def f(a):\n    return a\n", "\n# note\ndef f( a ):  # why\r\n\r\n\treturn a"],
  [true, "f(a, 'b')", 'f(\n    a,\n    "b",\n)'],
  [true, "x = [a]; y = (a, b); z = {a}", "x = [a,]; y = (a, b,); z = {a,}"],
  [true, "x = a + b", "x = a + \\\n  b"],
  [true, "a = 1\nb = 2  # pragma: no cover", "a = 1\n\n# note\nb = 2 # pragma: no cover\n"],
  [false, "x = (a)", "x = (a,)"],
  [false, "return (a)", "return (a,)"],
  [false, "x[a]", "x[a,]"],
  [false, "x = (lambda a, b: a)", "x = (lambda a, b: a,)"],
  [false, "if a:\n  b\n  c", "if a:\n  b\nc"],
  [false, "x = 'a b'", "x = 'a  b'"],
  [false, "f'{a=}'", "f'{a = }'"],
  [false, 'def f():\n  """a\n  b"""', 'def f():\n  """a\n\n  b"""'],
  [false, "a = 1", "a = 1  # pragma: no cover"],
  [false, "a = 1  # pragma: no mutate\nb = 2", "a = 1\n# pragma: no mutate\nb = 2"],
  [false, "f(1,\n  2)  # pragma: no mutate", "f(1, 2)  # pragma: no mutate"],
  [false, "# coding: latin-1\na", "\n\n# coding: latin-1\na"],
];
const CSHARP = [
  [true, "class A { int F() => 1; }", "// note\r\nclass A\r\n{\r\n  /* why */ int F( ) => 1;\r\n}\r\n"],
  [false, "var a = b >> 1;", "var a = b > > 1;"],
  [false, 'var a = $"{b} c";', 'var a = $"{b}  c";'],
  [false, "#if A\nint a;\n#endif", "#if B\nint a;\n#endif"],
  [false, "int a;", "// Stryker disable all\nint a;"],
];

for (const [fingerprintOf, rows] of [
  [pythonFingerprint, PYTHON],
  [csharpFingerprint, CSHARP],
]) {
  for (const [isSame, before, after] of rows) {
    test(`${JSON.stringify(after)} is ${isSame ? "the same as" : "not"} ${JSON.stringify(before)}`, () => {
      const [a, b] = [fingerprintOf(before), fingerprintOf(after)];
      assert.equal(a.text === b.text, isSame);
      if (isSame) assert.equal(a.spans.length, b.spans.length);
    });
  }
}

test("for a judge, the words of comments count and blank lines do not", () => {
  for (const [fingerprintOf, mark] of [
    [pythonFingerprint, "#"],
    [csharpFingerprint, "//"],
  ]) {
    const of = (text) => fingerprintOf(text, { comments: true }).text;
    assert.equal(of(`${mark} one\na`), of(`${mark}  one\n\na`));
    assert.notEqual(of(`${mark} one\na`), of(`${mark} two\na`));
  }
});

test("the stored forms stay as they are, and unreadable text has none", () => {
  assert.equal(
    pythonFingerprint("a('b',)").text,
    'name "a"\noperator "("\nstring "\\"b\\""\noperator ")"\nnewline ""\nend ""',
  );
  assert.equal(csharpFingerprint("a;").text, '["",false,"a"]\n["",false,";"]\n["",false,""]');
  assert.deepEqual([pythonFingerprint("a("), csharpFingerprint("a(")], [undefined, undefined]);
  assert.deepEqual([pythonFingerprint('"\uFFFD"'), csharpFingerprint('"\uFFFD"')], [undefined, undefined]);
});
