// How the time of each reader grows from an input of 1 MB to one of 8.
import { languageOf } from "../analysis/languages.js";
import { createRedactor } from "../core/redaction/redact.js";
import { embeddedJson } from "../formats/embedded-json.js";
import { readJsonLines } from "../formats/json-lines.js";
import { readJsonc } from "../formats/jsonc.js";
import { readTable } from "../formats/table/table.js";
import { readCobertura } from "../formats/tool-reports/cobertura.js";
import { readLcov } from "../formats/tool-reports/lcov.js";
import { readYaml } from "../formats/yaml/read.js";

const criterionOn = (path: string) => (text: string) =>
  languageOf(path)?.inspector({ read: () => text, resolve: () => [] }, [])("every-test-asserts", {
    source: path,
    tests: [path],
  });

/** A reader, the nth piece of its input, and what goes before and after. */
const READERS: Record<string, [(text: string) => unknown, (n: number) => string, string?, string?]> = {
  JSON: [readJsonc, (n) => `{"id":"c${n}","input":[1,"a"]},`, "[", "]"],
  "JSON Lines": [readJsonLines, (n) => `{"id":"c${n}","input":[1,"a"]}\n`],
  YAML: [readYaml, (n) => `- id: c${n}\n  input: |\n    a\n`],
  CSV: [readTable, (n) => `c${n},"a ""b"""\n`, "id,input\n"],
  LCOV: [readLcov, (n) => `DA:${n + 1},1\n`, "SF:a\n", "end_of_record\n"],
  Cobertura: [
    readCobertura,
    (n) => `<line number="${n + 1}" hits="1"/>`,
    '<coverage><class filename="a">',
    "</class></coverage>",
  ],
  "JSON in prose": [embeddedJson, () => '{ ["a '],
  Redaction: [createRedactor(() => []).text, (n) => `a${n}@example.test sk-a.${n} \\n`],
  JavaScript: [criterionOn("a.test.js"), (n) => `test("t${n}", () => { expect(f(${n})).toBe(1); });\n`],
  Python: [criterionOn("test_a.py"), (n) => `def test_${n}():\n    assert f(${n}) == 1\n`],
  "C#": [
    criterionOn("ATests.cs"),
    (n) => `[Fact] public void T${n}() { Assert.Equal(1, F(${n})); }\n`,
    "class A {",
    "}",
  ],
};

console.log("| | 1 MB | 8 MB | Ratio |\n|---|---|---|---|");
for (const [name, [read, piece, before = "", after = ""]] of Object.entries(READERS)) {
  const [, small = 0, large = 0] = [1, 1, 8].map((megabytes) => {
    let text = before;
    for (let n = 0; text.length < megabytes * 1e6; n++) text += piece(n);
    const start = performance.now();
    read(text + after);
    return performance.now() - start;
  });
  console.log(`| ${name} | ${small.toFixed(0)} ms | ${large.toFixed(0)} ms | ${(large / small).toFixed(1)} |`);
}
