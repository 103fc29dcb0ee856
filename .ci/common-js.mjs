// Turns a chunk of esbuild's split ES output into CommonJS, so that one copy of the code serves `require`, `import`
// and the command. esbuild cannot split CommonJS, and tsup's own way also turns the import of a user's suite into a
// `require`. It relies on what check-imports.mjs and the style ensure: no cycle, and no export that changes.
import ts from "typescript";

const pairsOf = (elements, pair) =>
  `{${elements.map((each) => pair((each.propertyName ?? each.name).text, each.name.text))}}`;

/** A user's ES bundle has no `require` for Node's own modules. */
const loading = (name) =>
  `${name.startsWith("node:") ? `process.getBuiltinModule?.("${name}")??` : ""}require("${name}")`;

function required({ importClause, moduleSpecifier }) {
  const call = loading(moduleSpecifier.text);
  const { name, namedBindings } = importClause ?? {};
  if (namedBindings?.name)
    throw new Error(`\`import *\` of ${moduleSpecifier.text} would have no default. Name the imports.`);
  const names = namedBindings && pairsOf(namedBindings.elements, (a, b) => `${a}:${b}`);
  const targets = [name?.text, names].filter(Boolean);
  return targets.length === 0 ? `${call};` : `const ${targets.map((target) => `${target}=${call}`)};`;
}

function replacementOf(node) {
  if (ts.isExportDeclaration(node))
    return `module.exports=${pairsOf(node.exportClause.elements, (a, b) => `${b}:${a}`)};`;
  if (ts.isMetaProperty(node) && node.keywordToken === ts.SyntaxKind.ImportKeyword)
    return `({url:(${loading("node:url")}).pathToFileURL(typeof __filename<"u"?__filename:process.argv[1]).href})`;
  const isImport = ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword;
  if (isImport && ts.isStringLiteral(node.arguments[0]))
    return `Promise.resolve().then(()=>${loading(node.arguments[0].text)})`;
  return undefined;
}

export function asCommonJs(code) {
  const file = ts.createSourceFile("chunk.js", code.replace(/^#!.*/, ""), ts.ScriptTarget.Latest);
  let [imports, body, done] = ["", "", 0];
  function visit(node) {
    // An import may stand below the code that uses it.
    if (ts.isImportDeclaration(node)) imports += required(node);
    const replacement = ts.isImportDeclaration(node) ? "" : replacementOf(node);
    if (replacement === undefined) return ts.forEachChild(node, visit);
    body += file.text.slice(done, node.getStart(file)) + replacement;
    done = node.end;
  }
  visit(file);
  return `"use strict";${imports}\n${body}${file.text.slice(done)}`;
}
