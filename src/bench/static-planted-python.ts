// As static-planted, for the Python projects of a folder. Arguments: FOLDER [EACH] [SEED]

import type { Span } from "../analysis/positions.js";
import { below } from "../analysis/python/syntax/nodes.js";
import { parsePython } from "../analysis/python/syntax/parse.js";
import type { Def, Node } from "../analysis/python/syntax/tree.js";
import type { PairFiles } from "../assertions/pair/static-criteria.js";
import { type Planted, plantAll, type Site } from "./static-planting.js";

interface Victim extends Site {
  def: Def;
  /** The indentation of the definition, and of its body. */
  outer: string;
  inner: string;
}

const ASSERTS = /\bassert|_assert|\braises\b|\bwarns\b|deprecated_call|\bfail\(|^raise\b/;
const NEVER_RUNS = /\bskip\b|fixture/;

function victimsIn(pair: PairFiles, path: string): Victim[] {
  const text = pair.read(path);
  const parsed = parsePython(text, path);
  if (parsed.status !== "parsed") return [];
  const indentAt = (offset: number): string => text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  const isOpen = (node: Node): boolean =>
    node.type === "ClassDef" && !NEVER_RUNS.test(text.slice(node.start, node.head));
  return below(parsed.root, isOpen).flatMap((def) => {
    if (def.type !== "FunctionDef" || !def.name.startsWith("test_")) return [];
    const [outer, inner] = [indentAt(def.head), indentAt((def.body[0] as Node).start)];
    const isFit = ASSERTS.test(text.slice(def.head, def.end)) && !NEVER_RUNS.test(text.slice(def.start, def.head));
    return isFit && !inner.trim() ? [{ pair, path, text, offset: def.head, def, outer, inner }] : [];
  });
}

const put = (text: string, { start, end }: Span, code: string): string => text.slice(0, start) + code + text.slice(end);
const at = (offset: number): Span => ({ start: offset, end: offset });
const bodyOf = ({ def }: Victim): Span => ({ start: (def.body[0] as Node).start, end: def.end });
const indented = ({ inner }: Victim, code: string): string => code.replaceAll("\n", `\n${inner}`);
const first = (v: Victim, code: string): string => put(v.text, at(bodyOf(v).start), indented(v, `${code}\n`));
const instead = (v: Victim, code: string): string => put(v.text, bodyOf(v), indented(v, code));

/** Each simple statement that reads like an assertion becomes `pass`, and each such context manager a harmless one. */
function stripped({ text, def }: Victim): string {
  const isUnit = (node: Node): boolean => /^(?:Assert|Expr|Return|Raise|Assign|withitem)$/.test(node.type);
  return below(def, (node) => !isUnit(node))
    .filter((node) => isUnit(node) && ASSERTS.test(text.slice(node.start, node.end)))
    .reduceRight((code, node) => put(code, node, node.type === "withitem" ? "memoryview(b'')" : "pass"), text);
}

function copied({ text, def, outer }: Victim, name: string): string {
  const copy = text.slice(def.start, def.head) + text.slice(def.head, def.end).replace(def.name, name);
  return put(text, at(def.end), `\n${outer}${copy}`);
}

const RESULT = "planted = compute(1)\n";

const FAULTS: Planted<Victim>[] = [
  ["every-test-asserts", "assertions stripped", stripped],
  ["no-skipped-tests", "skipped", (v) => put(v.text, at(v.def.start), `@pytest.mark.skip\n${v.outer}`)],
  ["no-duplicate-titles", "test repeated", (v) => copied(v, v.def.name)],
  [
    "no-unawaited-assertions",
    "helper not awaited",
    (v) => `${first(v, "planted(1)")}\nasync def planted(a):\n assert a\n`,
  ],
  ["every-assertion-can-fail", "a tuple asserted", (v) => first(v, 'assert (compute(1), "planted")')],
  ["every-assertion-can-fail", "a mock's method misspelt", (v) => first(v, "planted.called_once_with(1)")],
  ["every-assertion-can-fail", "compared with itself", (v) => first(v, `${RESULT}assert planted == planted`)],
  ["assertion-strength", "only existence checked", (v) => instead(v, `${RESULT}assert planted is not None`)],
  [
    "no-conditional-assertions",
    "only in a handler",
    (v) => instead(v, "assert compute(0) == 0\ntry:\n compute(1)\nexcept ValueError as e:\n assert e.code == 1"),
  ],
  ["no-sleeps", "sleep added", (v) => `${first(v, "planted.sleep(0.5)")}\nimport time as planted\n`],
  ["test-diversity", "copied under a new name", (v) => copied(v, "test_planted")],
];

plantAll(victimsIn, FAULTS);
