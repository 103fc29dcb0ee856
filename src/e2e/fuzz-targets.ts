// Every parser of ours, with a sound sample. `hasLine`: its error must name a line. `isJson`: damage its values too.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprintOf } from "../analysis/javascript/fingerprint/fingerprint.js";
import { referencesIn } from "../analysis/javascript/imports.js";
import { languageOf } from "../analysis/languages.js";
import { pythonImports } from "../analysis/python/imports.js";
import { assertionOrSpec } from "../assertions/from-spec.js";
import { path, reach } from "../assertions/json-path.js";
import { jsonSchema } from "../assertions/json-schema/assertion.js";
import { outputOf } from "../assertions/output/output.js";
import { staticCriteria } from "../assertions/pair/static-criteria.js";
import { fill } from "../assertions/placeholders.js";
import { pathGlob } from "../core/basics/glob.js";
import { sha256 } from "../core/basics/sha256.js";
import { createRedactor } from "../core/redaction/redact.js";
import { parseBaseline } from "../core/store/baseline.js";
import { parseCaseFile } from "../core/store/case-file.js";
import { parseHistory } from "../core/store/metric-history.js";
import { isIntact } from "../core/store/recording.js";
import { readClaudeEvents } from "../formats/agents/claude.js";
import { readCopilotEvents } from "../formats/agents/copilot.js";
import { readEvalMarkdown } from "../formats/agents/eval-markdown.js";
import { sectionsOf as configSections } from "../formats/config-sections.js";
import { decodeText } from "../formats/decode.js";
import { embeddedJson } from "../formats/embedded-json.js";
import { readJsonLines } from "../formats/json-lines.js";
import { readJsonc } from "../formats/jsonc.js";
import { sectionsOf, unfence } from "../formats/markdown.js";
import { readToolCalls } from "../formats/responses/tool-calls.js";
import { usageIn } from "../formats/responses/usage.js";
import { readReport } from "../formats/saved-report.js";
import { readTable } from "../formats/table/table.js";
import { readCobertura } from "../formats/tool-reports/cobertura.js";
import { readIstanbul } from "../formats/tool-reports/istanbul.js";
import { readLcov } from "../formats/tool-reports/lcov.js";
import { namedIn } from "../formats/tool-reports/msbuild.js";
import { mutationFacts, parseStrykerReport } from "../formats/tool-reports/stryker-report.js";
import { readTap } from "../formats/tool-reports/tap.js";
import { readTrx } from "../formats/tool-reports/trx.js";
import { readYaml } from "../formats/yaml/read.js";
import { readAnswer } from "../judges/answer.js";
import { commandWith } from "../tools/javascript/test-script.js";
import { REPO } from "./support/shared-data.js";

const fixture = (file) => readFileSync(join(REPO, "fixtures", file), "utf8");
const firstIn = (folder) => fixture(join(folder, readdirSync(join(REPO, "fixtures", folder))[0]));

const YAML = String.raw`%YAML 1.2
---
base: &a {x: [1, 'it''s', k: v], "y": !!str 2}
cases:
- id: 007 # note
  <<: *a
  ? key
  : - - "a\x41
        b"
  text: >2-
    one

     two
  more: plain
    text
...
`;
const CSV = '# note\nTitle,,\nid, input ,output\r\n1,"a ""b""\nc",d\n\n2, "e" ,\n';
const JAVASCRIPT = `import { test } from "node:test"; import a, { f } from "./a.js";
export function g<T>(n: number, [b = 1]: T[]) { if (n < 0) throw new Error(\`n \${n}\`); return /a[/]/g.test("x") ? <a b={n}>c</a> : n / 2; }
describe("a", () => { it.each([1])("b", async () => { try { await expect(f(1)).rejects.toBe(1); } catch {} }); }); // c`;
const PYTHON = `import pytest, os.path as p\nfrom .a import (f, g)\n@pytest.mark.skip("a")\ndef test_a(x=1, *b):
    """c"""\n    with pytest.raises(E) as e:\n        f(f"{x!r:>{b}}", [i for i in b if i])\n    assert g(lambda: 1) == 2, "d"
class TestB:\n    async def test_b(self):\n        try: await f()\n        except E: raise\n        match x:\n            case [1]: pass\n`;
const CSHARP = `using Xunit;\nnamespace A;\n#if B\npublic class C<T> : D {\n  [Theory, InlineData(1)] public async Task E(int n) {
    var s = $"{n:x} {{" + @"a""b" + 'c'; try { Assert.Equal(1, F<int>(n)); } catch { } s.Should().Be("""r""");\n  }
  int F<U>(int n) => n > 0 ? 1 : throw new X();\n}\n#endif\n`;

const ports = { sha256: (text) => String(text.length) };
const SCOPE = { ports, redactor: { text: (text) => text } };

/** As a test and as its source, through every static criterion and the profile. */
const analysed = (file) => (text) => {
  const pair = { source: `src/${file}`, tests: [`test/${file}`], read: () => text, resolve: () => [] };
  const language = languageOf(file);
  language.profile?.(text, file);
  return staticCriteria([]).flatMap((each) => (language.lacks?.includes(each.id) ? [] : each.check(pair, SCOPE)));
};

const isKnownColumn = (name) => ["id", "input", "output"].includes(name);
const asBytes = (text) => decodeText(Buffer.from(text, "latin1"));
const withLine = (read, sample) => ({ read, sample, hasLine: true });
const ofText = (read, sample) => ({ read, sample });
const ofJson = (read, sample) => ({
  read,
  sample: typeof sample === "string" ? sample : JSON.stringify(sample),
  isJson: true,
});
const ofValue = (read, sample) => ofJson((text) => read(readJsonc(text)), sample);

const at = (column) => ({ line: 1, column });
const MUTANT = {
  id: "1",
  mutatorName: "A",
  replacement: "-",
  status: "Killed",
  location: { start: at(2), end: at(3) },
};
const RESULT = { suite: "a", case: "b", assertion: "c", kind: "rule", status: "fail", hash: "d", score: 0.5 };
const CALL = { id: "1", type: "function", function: { name: "f", arguments: '{"a":1}' } };
const SCHEMA = {
  ...{ type: "object", required: ["a"], $defs: { n: { $anchor: "n", type: ["number"], multipleOf: 0.5 } } },
  properties: {
    a: { $ref: "#/$defs/n" },
    b: { items: { pattern: "^\\p{L}[a-z]$", format: "uri" }, uniqueItems: true },
  },
  ...{ anyOf: [{ not: { enum: [1] } }], unevaluatedProperties: false },
};
const redactor = createRedactor(() => [["A_KEY", "hunter2-x9"]]);

export const TARGETS = {
  YAML: withLine((text) => readYaml(text, { textKeys: ["id"] }), YAML),
  "a table": withLine((text) => readTable(text, { isKnownColumn }), CSV),
  "a table with any header": withLine(readTable, 'a;b\n1;"x;\n""y"\n2;3\n'),
  "JSON Lines": withLine(readJsonLines, '{"a":[1,null]},\n\n// note\n{"b":"x\\n"}\r\n[true]\n'),
  JSON: withLine(readJsonc, '{ // note\n "a": [1.5e3, -0, "x\\u0041",], /* b */\n "c": {"d": null}}\n'),
  "UTF-8": ofText(asBytes, Buffer.from("é\n😀\r\nplain text\n").toString("latin1")),
  "UTF-16": ofText(asBytes, Buffer.from("\ufeffé\n😀\r\nplain text\n", "utf16le").toString("latin1")),
  "an eval": ofText(
    (text) => readEvalMarkdown(text, new Map(), ["contains"]),
    fixture("evals/evals/plans-migration.eval.md"),
  ),
  Markdown: ofText(
    (text) => [sectionsOf(text, "B"), unfence(text)],
    "```md\n# A\n## B ##\nc\n~~~\n# d\n~~~\nE\n---\n```",
  ),
  "JSON in prose": ofText(embeddedJson, 'a { b {"c": ["}", 1]} d [1, {"e": "\\""}]'),
  "a judge's reply": ofText(
    (text) => readAnswer(text, [{ label: "a", text: "b" }]),
    '<think>{</think>\n```json\n{"reason": "a }", "lines": [1], "score": 4}\n```',
  ),
  "TOML and INI sections": ofText((text) => configSections(text, ["a"]), '[tool."a".b] # c\nd = [\n ["e"]\n]\n[a:f]\n'),
  LCOV: ofText(readLcov, "SF:a.js\nFNF:2\nFNH:1\nFN:1,f\nFNDA:1,f\nBRDA:1,0,1,-\nDA:1,5\nDA:2,0\nend_of_record\n"),
  Cobertura: ofText(
    readCobertura,
    '<?xml version="1.0"?><!-- a --><coverage><sources><source>/&#97;</source></sources><class filename="a&amp;b"><methods><method name="f"><line number="1" hits="1"/></method></methods><line number="1" hits="2" branch="true" condition-coverage="50% (1/2)"/></class></coverage>',
  ),
  TRX: ofText(
    readTrx,
    '<TestRun><UnitTestResult testId="1" testName="a&#x41;" outcome="Passed"/><UnitTest id="1"><TestMethod className="A.B, c" name="D(1)"/></UnitTest><![CDATA[<]]></TestRun>',
  ),
  MSBuild: ofText(namedIn, '<Project><Import Project="$(A)\\b.props"/><Compile Include="..\\*.cs;c.cs"/></Project>'),
  TAP: ofText(readTap, "TAP version 13\n# a\nok 1 - b # SKIP\nnot ok 2 c\n  ---\n  d: 1\n  ...\n1..2\n"),
  Istanbul: ofJson(readIstanbul, {
    "/a": { statementMap: { 0: { start: at(0) } }, s: { 0: 1 }, b: { 0: [1] }, f: { 0: 1 } },
  }),
  "a mutation report": ofJson(
    (text) => Object.values(parseStrykerReport(text).files).map((file) => mutationFacts(ports, file)),
    { schemaVersion: "2", files: { "a.js": { source: "a+b", mutants: [MUTANT] } } },
  ),
  "Claude Code's events": ofJson(readClaudeEvents, fixture("agents/claude-shell.jsonl")),
  "Copilot's events": ofJson((text) => readCopilotEvents(text, text), fixture("agents/copilot-patch.jsonl")),
  "tool calls and usage": ofValue((value) => [readToolCalls(value), usageIn(value)], {
    choices: [{ message: { role: "assistant", tool_calls: [CALL] } }],
    usage: { prompt_tokens: 1, completion_tokens: 2 },
  }),
  "a saved report": ofJson((text) => readReport(text, "a.json"), {
    ...{ formatVersion: 1, exitCode: 1, summary: { pass: 0, fail: 1, unevaluable: 0 }, notes: [], policy: {} },
    results: [{ ...RESULT, findings: [{ id: "e", message: "f", file: "g", line: 1 }] }],
    diff: [{ suite: "a", case: "b", assertion: "c", kind: "rule", change: "added", to: "fail", findings: [] }],
  }),
  "a baseline": ofJson(
    (text) => parseBaseline(text, "a", true),
    fixture("evals/.m2aitestkit/baselines/plans-migration.json"),
  ),
  "a recording": ofJson(
    (text) =>
      Object.entries(parseCaseFile(text, "a").slots).map(([slot, it]) => isIntact({ sha256 }, slot, it.recording)),
    firstIn("invoices/.m2aitestkit/recordings/invoices"),
  ),
  history: ofJson(
    (text) => parseHistory(text, "a", true),
    '{"formatVersion":1,"measure":"a","metric":"b","value":1}\n'.repeat(2),
  ),
  "a JSON Schema": ofValue(
    (schema) => jsonSchema(schema, { formats: true }).check(outputOf({ a: 1, b: ["éa"] })),
    SCHEMA,
  ),
  "an assertion as data": ofValue((spec) => assertionOrSpec(spec, "a"), {
    type: "any-of",
    assertions: [
      { type: "field-constraint", path: "a[0]", min: 1 },
      { type: "matches", pattern: "a+" },
    ],
  }),
  "a field's path": ofText((text) => reach({ a: [{ b: 1 }] }, path(text, "path")), 'a[*].b["c.d"][0]'),
  "a template": ofText((text) => fill(text, { input: { a: [1] } }), "b {{input.a[0]}} {{ input }}"),
  "a glob": ofText((text) => pathGlob(text)("src/a/b.test.ts"), "src/**/{a,b}?.*.[jt]s"),
  "a test script": ofText(
    (text) => commandWith(text, /^jest$/),
    "A='b c' tsc && cross-env D=1 jest --config \"e f\" | g",
  ),
  "text to redact": ofText(
    redactor.text,
    '{"a": "desk@example.test\\nhunter2-x9 \\u0041", "b": [4111111111111111, -1e3]}',
  ),
  "JavaScript and TypeScript": ofText(
    (text) => [analysed("a.tsx")(text), fingerprintOf(text, "a.tsx"), referencesIn(text)],
    JAVASCRIPT,
  ),
  Python: ofText((text) => [analysed("test_a.py")(text), pythonImports(text)], PYTHON),
  "C#": ofText(analysed("A.cs"), CSHARP),
};
