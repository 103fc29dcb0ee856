// Plants one fault at a time in the tests of a folder of checkouts, and counts those that are found.
// Tests are picked by a plain pattern, and not by the code that is measured. Arguments: FOLDER [EACH] [SEED]
import { parse } from "../analysis/javascript/syntax/parse.js";
import type { Node, Of } from "../analysis/javascript/syntax/tree.js";
import { walk } from "../analysis/javascript/syntax/walk.js";
import type { Span } from "../analysis/positions.js";
import type { PairFiles } from "../assertions/pair/static-criteria.js";
import { type Planted, plantAll, type Site } from "./static-planting.js";

interface Victim extends Site {
  statement: Node;
  call: Of<"CallExpression">;
  body: Of<"BlockStatement">;
  style: Style;
}

/** How each library spells the planted code. */
interface Style {
  sign: RegExp;
  equal(a: string, b: string): string;
  exists(a: string): string;
  rejects(a: string): string;
}

const methods = (sign: RegExp, on: string, [equal, ok, rejects]: string[]): Style => ({
  sign,
  equal: (a, b) => `${on}.${equal}(${a}, ${b});`,
  exists: (a) => `${on}.${ok}(${a});`,
  rejects: (a) => (rejects ? `${on}.${rejects}(${a});` : ""),
});
const expects = (sign: RegExp, [equal, exists, rejects]: string[]): Style => ({
  sign,
  equal: (a, b) => `expect(${a}).${equal}(${b});`,
  exists: (a) => `expect(${a}).${exists};`,
  rejects: (a) => `expect(${a}).${rejects};`,
});

const STYLES = [
  expects(/\bexpect\(.*\)\.to\./, ["to.equal", "to.exist", "to.be.rejected"]),
  expects(/\bexpect\(.*\)\.to[A-Z]/, ["toBe", "toBeDefined()", "rejects.toThrow()"]),
  methods(/\bt\.assert\./, "t.assert", ["strictEqual", "ok", "rejects"]),
  methods(/\bt\.(?:is|true)\(/, "t", ["is", "truthy", "throwsAsync"]),
  methods(/\bst\.\w*[eE]qual\(/, "st", ["equal", "ok"]),
  methods(/\bt\.\w*[eE]qual\(/, "t", ["equal", "ok"]),
  methods(/\bassert\.expect\(/, "assert", ["equal", "ok"]),
  methods(/\bassert\.\w+\(/, "assert", ["strictEqual", "ok", "rejects"]),
];

const TEST = /^(?:it|test|s?t\.test|QUnit\.test)$/;
const ASSERTS =
  /\bexpect|\bassert|\bassume\(|\bshould\b|\bs?t\.(?!end|after|test)\w+[(.]|\b(?:get|find)(?:All)?By|(?<![.\w])(?:\w*[eE]qual|ok|throws|rejects)\(/;

function victimsIn(pair: PairFiles, path: string): Victim[] {
  const text = pair.read(path);
  const parsed = parse(text, path);
  const slice = ({ start, end }: Span): string => text.slice(start, end);
  const victims: Victim[] = [];
  if (parsed.status !== "parsed") return [];
  walk(parsed.program, (statement) => {
    const call = statement.type === "ExpressionStatement" ? statement.expression : undefined;
    if (call?.type !== "CallExpression") return true;
    if (/^(?:x\w+|[\w.]+\.(?:skip|todo))$/.test(slice(call.callee))) return false;
    const fn = call.arguments.at(-1);
    const body = fn && "params" in fn && fn.body.type === "BlockStatement" ? fn.body : undefined;
    if (!TEST.test(slice(call.callee)) || call.arguments[0]?.type !== "Literal" || !body) return true;
    const style = STYLES.find(({ sign }) => sign.test(slice(body)));
    if (style && !/\.test\(\s*['"`]/.test(slice(body)))
      victims.push({ pair, path, text, offset: call.start, statement, call, body, style });
    return true;
  });
  return victims;
}

const put = ({ text }: Victim, { start, end }: Span, code: string): string =>
  text.slice(0, start) + code + text.slice(end);
const at = (offset: number): Span => ({ start: offset, end: offset });
const first = (v: Victim, code: string): string | undefined => (code ? put(v, at(v.body.start + 1), code) : undefined);
const instead = (v: Victim, code: string): string => put(v, v.body, `{${code}}`);

/**
 * Without each innermost statement that reads like an assertion. The checks that need no library go too: a statement
 * that uses `done`, a `throw` in the test's own function, and `@ts-expect-error`.
 */
function stripped(v: Victim): string {
  const spans: Span[] = [];
  const leave = (node: Node, ancestors: readonly Node[]): void => {
    if (node.type === "ThrowStatement" && !ancestors.some((each) => "params" in each)) {
      spans.splice(spans.findLastIndex(({ start }) => start < node.start) + 1, spans.length, node);
    }
    if (!/^(?:Expression|Return)Statement$|^VariableDeclaration$/.test(node.type)) return;
    let rest = v.text.slice(node.start, node.end);
    const inner = spans.filter(({ start }) => start >= node.start);
    for (const { start, end } of inner.toReversed())
      rest = rest.slice(0, start - node.start) + rest.slice(end - node.start);
    if (ASSERTS.test(rest) || /(?<![.\w])done\b/.test(rest))
      spans.splice(spans.length - inner.length, inner.length, node);
  };
  walk(v.body, () => true, leave);
  const text = spans.reduceRight((text, span) => put({ ...v, text }, span, ";"), v.text);
  const end = v.body.end + text.length - v.text.length;
  return put({ ...v, text }, { ...v.body, end }, text.slice(v.body.start, end).replaceAll("@ts-expect-error", ""));
}

const commentedOut = (v: Victim): string =>
  instead(v, `${v.text.slice(v.body.start + 1, v.body.end - 1).replace(/^/gm, "// ")}\n`);

function copied(v: Victim, title: string): string {
  const { statement, call, text } = v;
  const { start, end } = call.arguments[0] as Node;
  const copy = text.slice(statement.start, start) + (title || text.slice(start, end)) + text.slice(end, statement.end);
  return put(v, at(statement.end), `;\n${copy};`);
}

const calleeOf = ({ text, call }: Victim): string => text.slice(call.callee.start, call.callee.end);
const marked = (v: Victim, mark: string): string =>
  /t\.test$/.test(calleeOf(v)) && calleeOf(v) !== "QUnit.test"
    ? put(v, at((v.call.arguments[0] as Node).end), `, { ${mark}: true }`)
    : put(v, at(v.call.callee.end), `.${mark}`);
const RESULT = "const planted = compute(1);";

const FAULTS: Planted<Victim>[] = [
  ["every-test-asserts", "assertions stripped", stripped],
  ["every-test-asserts", "emptied", (v) => instead(v, "")],
  ["every-test-asserts", "body commented out", commentedOut],
  ["no-focused-tests", "focused", (v) => marked(v, "only")],
  ["no-skipped-tests", "skipped", (v) => marked(v, "skip")],
  ["no-duplicate-titles", "test repeated", (v) => copied(v, "")],
  ["no-unawaited-assertions", "rejection not awaited", (v) => first(v, v.style.rejects("compute(1)"))],
  ["every-assertion-can-fail", "constants compared", (v) => first(v, v.style.equal("1", "1"))],
  ["every-assertion-can-fail", "compared with itself", (v) => first(v, RESULT + v.style.equal("planted", "planted"))],
  ["assertion-strength", "only existence checked", (v) => instead(v, RESULT + v.style.exists("planted"))],
  [
    "no-conditional-assertions",
    "only in a catch",
    (v) =>
      instead(
        v,
        `${v.style.equal("compute(0)", "0")} try { compute(1); } catch (e) { ${v.style.equal("e.code", "1")} }`,
      ),
  ],
  ["no-sleeps", "sleep added", (v) => first(v, "await new Promise((resolve) => setTimeout(resolve, 500));")],
  ["test-diversity", "copied under a new title", (v) => copied(v, '"planted"')],
];

plantAll(victimsIn, FAULTS);
