// Sorts the top-level statements of a Python file into declarations, effects and imports.
//
// FROZEN: hashes of these texts are stored in users' repositories.
import type { Code, Declaration, Outline } from "../../outline.js";
import type { Span } from "../../positions.js";
import { around, below, calleeOf, is, isDocstring, ownCode, textOf } from "../syntax/nodes.js";
import type { Class, Node, Of } from "../syntax/tree.js";
import { hasDoctests, isTestPath } from "../test-code.js";
import { canonicalText } from "./canonical.js";
import { annotationsOf, isDunder } from "./import-time.js";
import { asModule, handed, nameBoundBy, namesBoundBy } from "./mentions.js";
import { bodyOf, functionsIn, type Readers } from "./readers.js";

const importsAmong = (nodes: readonly Node[]) => nodes.filter((node) => is(node, "Import", "ImportFrom"));

export function outlineStatements(readers: Readers): Omit<Outline, "functions" | "topLevel"> {
  const { file, words, time, mentionsIn, isPlain, typesOf, docstringOf, codeOf } = readers;
  const declarations: Declaration[] = [];
  const effects: Code[] = [];
  const wiring: string[] = [];
  const imports = new Set<string>();
  const exports = new Set<string>();
  const promised: string[] = [];
  const riskyTypes = new Map<string, Code>();

  // Each says how many imports and effects come before it, since any of those may need it.
  const placed = ({ text, mentions }: Code): Code => ({ text: `${wiring.length} ${effects.length}${text}`, mentions });
  const declare = (name: string, code: Code): void => void declarations.push({ name, ...placed(code) });
  const leadTo = (name: string, mentions: readonly string[]): void => declare(name, { text: "", mentions });

  /** Gives what of a statement runs at import, which is all but the bodies and types of its functions. */
  function skeletonOf(statement: Node, dropped: readonly Span[] = []): Code {
    const functions = functionsIn(statement).filter((def) => !dropped.includes(def));
    const hidden = functions.flatMap((def) => {
      const body = bodyOf(def);
      const afterDocstring = isDocstring(def.body[0]) ? (def.body[0] as Node).end : body.start;
      return isPlain(def) ? [body, ...typesOf(def)] : [{ start: afterDocstring, end: body.end }];
    });
    const { text, mentions } = codeOf(statement, [...hidden, ...dropped]);
    // A call of a generator runs none of its body.
    const kinds = functions.map((def) => Number(ownCode(def).some((node) => is(node, "Yield", "YieldFrom"))));
    return { text: `${text} ${kinds.join("")}`, mentions };
  }

  function declareSignatures(statement: Node): void {
    for (const def of functionsIn(statement).filter(isPlain)) {
      const docstring = def.body.slice(0, 1).filter(isDocstring);
      const end = docstring[0]?.end ?? bodyOf(def).start;
      const text = canonicalText(words.within({ start: def.start, end }));
      const code = { text, mentions: mentionsIn(annotationsOf(def)) };
      const isProperty = def.decorators.some((each) => /property$|^$/.test(time.originOf(each)));
      const owners = around(def).filter((node) => is(node, "ClassDef"));
      for (const { name } of isProperty ? owners : [def, ...owners]) declare(handed(name), code);
    }
  }

  function wire(statement: Of<"Import" | "ImportFrom">): void {
    const module = is(statement, "ImportFrom") ? statement.module : "";
    for (const alias of statement.aliases) {
      const [name, last] = [nameBoundBy(alias), alias.name.split(".").at(-1) as string];
      const isType = time.isTypeImport(module, alias.name);
      if (!isType) wiring.push(`${module} ${alias.name} ${name}`);
      if (name === "*") {
        effects.push(placed({ text: ` * ${module}`, mentions: ["__all__"] }));
        continue;
      }
      if (module && !isType) imports.add(alias.name);
      const code = placed({ text: isType ? ` ${alias.name}` : "", mentions: [`.${last}`] });
      // Two modules of one package, and two members of one module, can differ as much as two packages do.
      declarations.push({ name, ...code, from: isType ? undefined : `${module} ${alias.name}` });
      if (alias.as) for (const form of [handed, asModule]) leadTo(form(name), [form(last)]);
    }
  }

  /** A base class or a decorator gets to see the class's head and fields. Its plain methods wait to be called. */
  function addClassWithEffects(node: Class): void {
    const methods = node.body
      .filter((it) => is(it, "FunctionDef"))
      .filter((it) => time.isInert(it) && !isDunder(it.name));
    const { text, mentions } = skeletonOf(node, methods);
    const isRegistered =
      node.keywords.length > 0 || node.decorators.some((it) => time.originOf(calleeOf(it)) !== "dataclasses.dataclass");
    declare(node.name, skeletonOf(node));
    for (const method of methods) declare(method.name, skeletonOf(method));
    effects.push(placed({ text, mentions: isRegistered ? [...mentions, node.name, handed(node.name)] : mentions }));
  }

  function addInert(statement: Node, names: readonly string[]): void {
    const docstring = is(statement, "ClassDef") ? docstringOf(statement) : [];
    const code = skeletonOf(statement, [...docstring, ...(is(statement, "AnnAssign") ? typesOf(statement) : [])]);
    for (const name of names) {
      // A star import takes the names in `__all__`, and fails if one is missing.
      const listed = name === "__all__" ? below(statement).flatMap((node) => textOf(node) ?? []) : undefined;
      declare(name, listed ? { text: code.text, mentions: [] } : code);
      promised.push(...(listed ?? []));
      for (const node of docstring) for (const reader of ["__doc__", handed(name)]) declare(reader, codeOf(node));
    }
  }

  for (const statement of file.root.body) {
    if (time.isForTypeChecker(statement)) continue;
    const nodes = is(statement, "FunctionDef", "ClassDef") ? [statement] : [statement, ...ownCode(statement)];
    const aliases = importsAmong(nodes).flatMap((node) => node.aliases);
    // An annotation with no value binds nothing.
    const isBareType = is(statement, "AnnAssign") && !statement.value;
    const names = isBareType ? [] : [...nodes.flatMap(namesBoundBy), ...aliases.map(nameBoundBy)];
    for (const node of time.riskyTypesIn(statement)) riskyTypes.set(codeOf(node).text, codeOf(node));
    declareSignatures(statement);

    if (is(statement, "Import", "ImportFrom")) wire(statement);
    else if (isDocstring(statement) && statement === file.root.body[0]) declare("__doc__", codeOf(statement));
    else if (time.isInert(statement)) addInert(statement, names);
    else if (is(statement, "ClassDef")) addClassWithEffects(statement);
    else {
      const code = skeletonOf(statement);
      for (const node of importsAmong(nodes))
        if (is(node, "ImportFrom")) for (const { name } of node.aliases) imports.add(name);
      for (const name of names) leadTo(name, code.mentions);
      effects.push(placed(code));
    }
    time.pass(statement, names);
    for (const name of names) exports.add(name);
  }

  const hasStar = exports.delete("*");
  const names = [...exports].sort();
  if (promised.length > 0) declare("__all__", { text: `${promised.filter((it) => !exports.has(it))}`, mentions: [] });
  const [folder = "", stem = ""] = `/${file.path}`.replace(/\.py$/i, "").split("/").slice(-2);
  const members = names.flatMap((name) => [name, handed(name), asModule(name)]);
  const whole = { text: ` ${names}`, mentions: stem === "__init__" || hasStar ? ["*"] : [...members, "__doc__"] };
  // Every declaration of a test file counts as used, and this one would take all that the file imports for handed on.
  if (!isTestPath(file.path)) declare(asModule(stem === "__init__" ? folder : stem), whole);

  const encoding = words.pragmas.filter((pragma) => file.lineAt(pragma.start) <= 2 && /coding[:=]/.test(pragma.text));
  // The examples in docstrings may use any name. Nothing mentions this declaration, so it counts where all of the file
  // does, as when the file is run for its doctests.
  if (hasDoctests(file.text)) leadTo(":doctests", ["*"]);
  const all = [...effects, ...[...riskyTypes.keys()].sort().map((key) => riskyTypes.get(key) as Code)];
  return {
    declarations,
    effects: {
      text: [...encoding, ...all].map(({ text }) => text).join("\n"),
      mentions: [...new Set(all.flatMap(({ mentions }) => mentions))].sort(),
    },
    wiring: wiring.join("\n"),
    imports: [...imports].sort(),
    exports: names,
  };
}
