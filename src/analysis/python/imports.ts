// What a Python file imports. It errs on the side of too much, as a missed import would leave a wrong recording valid.
import { stringValue, type Token, tokenize } from "./syntax/tokens.js";

export interface PythonImport {
  /** Dotted, without its leading dots. Empty in `from . import a`. */
  module: string;
  /** The number of leading dots. */
  level: number;
  /** What `from` takes out of the module: each may be a submodule, or `*`. Empty for the other forms. */
  names: string[];
}

export const isPython = (path: string): boolean => /\.py$/i.test(path);

const DOTTED = /^(\.*)((?:[_\p{XID_Start}]\p{XID_Continue}*(?:\.|$))*)$/u;
const LOADERS = /^(?:import_module|__import__|importorskip|run_module)$/;

function named(dotted: string | undefined, names: string[] = []): PythonImport[] {
  const [all, dots = "", module = ""] = DOTTED.exec(dotted ?? "") ?? [];
  return all ? [{ module, level: dots.length, names }] : [];
}

/** The items of the list that starts at `from`, each without its `as`. */
function listAt(tokens: readonly Token[], from: number): string[] {
  const items = [""];
  for (let at = tokens[from]?.text === "(" ? from + 1 : from; at < tokens.length; at++) {
    const { kind, text } = tokens[at] as Token;
    if (text === "as") at++;
    else if (text === ",") items.push("");
    else if (text === "import" || text === "from" || (kind !== "name" && text !== "." && text !== "*")) break;
    else items[items.length - 1] += text;
  }
  return items.filter(Boolean);
}

function statementAt(tokens: readonly Token[], at: number): PythonImport[] {
  let from = at - 1;
  const isPart = (token: Token | undefined): boolean =>
    token?.kind === "name" ? token.text !== "from" && token.text !== "import" : /^\.+$/.test(token?.text ?? "");
  while (isPart(tokens[from])) from--;
  const items = listAt(tokens, at + 1);
  if (tokens[from]?.text !== "from") return items.flatMap((item) => named(item));
  const parts = tokens.slice(from + 1, at).map(({ text }) => text);
  return named(parts.join(""), items);
}

/** The string that is the first argument, also under the keyword `name`. */
function loadedAt(tokens: readonly Token[], at: number): PythonImport[] {
  const [first, second, third] = tokens.slice(at + 2, at + 5);
  const [name, after] = second?.text === "=" ? [third, at + 5] : [first, at + 3];
  const found = name?.kind === "string" ? named(stringValue(name)) : [];
  // A relative name starts from the package that is given next, which is mostly the file's own.
  const base = tokens.slice(after + 1, after + 4).find(({ kind }) => kind === "string");
  const [outer] = base ? named(stringValue(base)) : [];
  const absolute = found.flatMap(({ module, level }) => {
    const parts = outer && level > 0 ? outer.module.split(".") : [];
    return parts.length > 0
      ? named([...parts.slice(0, parts.length - level + 1), module].filter(Boolean).join("."))
      : [];
  });
  return [...found, ...absolute];
}

function importsIn(tokens: readonly Token[]): PythonImport[] {
  let isInPlugins = false;
  return tokens.flatMap((token, at) => {
    const { kind, text, fields } = token;
    if (fields) return fields.flatMap(importsIn);
    if (kind === "newline" || text === "pytest_plugins") isInPlugins = kind === "name";
    if (kind === "string" && isInPlugins)
      return (stringValue(token) ?? "").split(",").flatMap((name) => named(name.trim()));
    if (kind !== "name") return [];
    if (text === "import") return statementAt(tokens, at);
    return LOADERS.test(text) && tokens[at + 1]?.text === "(" ? loadedAt(tokens, at) : [];
  });
}

/**
 * Every import at any depth, in the order of the text: the statements, `importlib.import_module("a")` and its like, and
 * `pytest_plugins`. It also answers for a file that does not parse.
 */
export function pythonImports(text: string): PythonImport[] {
  const { tokens, failure } = tokenize(text);
  // An open string or bracket may have swallowed what follows it.
  const lines = failure ? text.split(/[\r\n]/).filter((line) => /import|pytest_plugins/.test(line)) : [];
  const all = [tokens, ...lines.map((line) => tokenize(line.trim()).tokens)].flatMap(importsIn);
  return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
}
