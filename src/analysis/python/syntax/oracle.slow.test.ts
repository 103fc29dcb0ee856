// The parser against CPython's own, on the standard library of the `python3` at hand.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { below } from "./nodes.js";
import { parsePython } from "./parse.js";

// ORACLE_PYTHON names another interpreter, ORACLE_FOLDER other files, and ORACLE_EVERY=1 takes them all.
const { ORACLE_PYTHON = "python3", ORACLE_FOLDER = "", ORACLE_EVERY = "12" } = process.env;

/** For each file, its comments and the type and lines of each node. What an f-string holds has lines from 3.12 on. */
const ORACLE = `
import ast, io, json, pathlib, sys, sysconfig, tokenize, warnings
warnings.simplefilter("ignore")
RENAMED = {"AsyncFunctionDef": "FunctionDef", "AsyncFor": "For", "AsyncWith": "With", "TryStar": "Try", "TemplateStr": "JoinedStr"}
def rows(node):
    kind = type(node).__name__
    kind = RENAMED.get(kind, kind)
    if kind == "JoinedStr":
        yield f"{kind} {node.lineno}-{node.end_lineno}"
        if sys.version_info >= (3, 12): yield from fields(node)
        return
    if isinstance(node, (ast.stmt, ast.expr, ast.excepthandler, ast.keyword)):
        yield f"{kind} {node.lineno}-{node.end_lineno}"
    for name, value in ast.iter_fields(node):
        if name in ("pattern", "type_params") or (kind, name) == ("TypeAlias", "name"): continue
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST): yield from rows(child)
def fields(node):
    for part in getattr(node, "values", []):
        if hasattr(part, "format_spec"):
            yield from rows(part.value)
            yield from fields(part.format_spec)
paths = sorted(pathlib.Path(sys.argv[1] or sysconfig.get_path("stdlib")).rglob("*.py"))
for path in [each for each in paths if "site-packages" not in each.parts][::int(sys.argv[2])]:
    try: text = path.read_bytes().decode("utf-8-sig")
    except (OSError, UnicodeError): continue
    try:
        nodes = sorted(rows(ast.parse(text)))
        tokens = tokenize.generate_tokens(io.StringIO(text, None).readline)
        comments = [each.string for each in tokens if each.type == tokenize.COMMENT]
    except SyntaxError: nodes = comments = None
    print(json.dumps([str(path), sys.version_info >= (3, 12), nodes, comments]))
`;

const UNPLACED = /^(?:arg|comprehension|withitem|match_case)$/;

test("each node and comment of the standard library is where CPython has it", (t) => {
  const output = execFileSync(ORACLE_PYTHON, ["-I", "-c", ORACLE, ORACLE_FOLDER, ORACLE_EVERY], { maxBuffer: 2 ** 29 });
  const rows = output.toString().trim().split("\n");
  const differing = [];
  let compared = 0;
  for (const row of rows) {
    const [path, hasFields, nodes, comments] = JSON.parse(row);
    const parsed = parsePython(readFileSync(path, "utf8"), path);
    if (parsed.status !== "parsed" || !nodes) {
      if (nodes || parsed.status === "parsed") differing.push(`${path}:${parsed.line} ${parsed.message ?? "is read"}`);
      continue;
    }
    const ours = below(parsed.root, ({ type }) => hasFields || type !== "JoinedStr")
      .filter(({ type }) => !UNPLACED.test(type))
      .map(({ type, start, head = start, end }) => `${type} ${parsed.lineAt(head)}-${parsed.lineAt(end - 1)}`)
      .sort();
    const [expected, actual] = [
      [...nodes, ...comments],
      [...ours, ...parsed.comments.map(({ start, end }) => parsed.text.slice(start, end))],
    ];
    const at = [...expected, undefined].findIndex((each, index) => each !== actual[index]);
    if (at >= 0) differing.push(`${path}: ${actual[at]} for ${expected[at]}`);
    compared += nodes.length;
  }
  t.diagnostic(`${rows.length} files, ${compared} nodes`);
  assert.deepEqual(differing, []);
  assert.ok(compared > 10_000, `only ${compared} nodes`);
});
