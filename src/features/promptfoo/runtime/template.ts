// The common part of Nunjucks, in which promptfoo's prompts and values are written: `{{ }}`, comments, `if`, `for`,
// `set` and `raw`. Anything else is refused when the template is compiled, so that it is never rendered wrongly.
import { mapTexts } from "../../../assertions/json-path.js";
import { InputError } from "../../../core/basics/errors.js";
import { isRecord, parseJson } from "../../../core/basics/json.js";
import { asText, compileExpression, type Vars } from "./expression.js";

type Block = (vars: Vars) => string;

const TAG = /(\{%-?\s*raw\s*-?%\}.*?\{%-?\s*endraw\s*-?%\}|\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\})/s;

/** Gives a template's function, and the names that it reads. */
export function compileTemplate(source: string): { fill: Block; names: Set<string> } {
  const names = new Set<string>();
  // Texts and tags alternate, and a text comes first. A tag with a hyphen takes the white space beside it.
  const pieces = source.split(TAG).map((piece, at, all) => {
    if (at % 2 === 1) return piece;
    const rest = /-[}%#]\}$/.test(all[at - 1] ?? "") ? piece.trimStart() : piece;
    return /^\{[{%#]-/.test(all[at + 1] ?? "") ? rest.trimEnd() : rest;
  });
  const expression = (text: string) => compileExpression(text, names);

  function condition(text: string): Block {
    const [test, { block, end, rest }] = [expression(text), blockUntil("elif", "elseif", "else", "endif")];
    const otherwise = end === "endif" ? () => "" : end === "else" ? blockUntil("endif").block : condition(rest);
    return (vars) => (test(vars) ? block(vars) : otherwise(vars));
  }

  function loop(name: string, second: string | undefined, text: string): Block {
    const [list, { block, end }] = [expression(text), blockUntil("else", "endfor")];
    const otherwise = end === "else" ? blockUntil("endfor").block : () => "";
    return (vars) => {
      const value = list(vars) ?? [];
      const items = second && isRecord(value) ? Object.entries(value) : Array.from(value as unknown[][]);
      const { length } = items;
      const turns = items.map((item, index0) => {
        const loop = { index: index0 + 1, index0, first: index0 === 0, last: index0 === length - 1, length };
        return block({ ...vars, loop, ...(second ? { [name]: item[0], [second]: item[1] } : { [name]: item }) });
      });
      return length > 0 ? turns.join("") : otherwise(vars);
    };
  }

  function statement(word: string, rest: string): Block {
    if (word === "if") return condition(rest);
    const [, name, second, list] = (word === "for" && /^(\w+)(?:\s*,\s*(\w+))?\s+in\s(.*)/s.exec(rest)) || [];
    if (name && list) return loop(name, second, list);
    const [, target, assigned] = (word === "set" && /^(\w+)\s*=(.*)/s.exec(rest)) || [];
    if (!target || !assigned)
      throw new InputError(`the tag "${word}" is not in the part of Nunjucks that replaygate reads`);
    const value = expression(assigned);
    return (vars) => {
      vars[target] = value(vars);
      return "";
    };
  }

  function blockUntil(...ends: string[]): { block: Block; end: string; rest: string } {
    const parts: Block[] = [];
    const block: Block = (vars) => parts.map((part) => part(vars)).join("");
    for (;;) {
      const [text = "", tag] = pieces.splice(0, 2);
      parts.push(() => text);
      if (tag === undefined && ends.length > 0) throw new InputError(`a template has no "${ends.at(-1)}"`);
      if (tag === undefined) return { block, end: "", rest: "" };
      const inside = tag.replace(/^..-?\s*|-?..$/gs, "");
      const [, word = "", rest = ""] = /^(\w*)\s*(.*)/s.exec(inside) ?? [];
      if (tag[1] === "{") {
        const value = expression(inside);
        parts.push((vars) => asText(value(vars)));
      } else if (tag[1] === "#") continue;
      else if (ends.includes(word)) return { block, end: word, rest };
      else if (word === "raw") parts.push(() => tag.slice(tag.indexOf("%}") + 2, tag.lastIndexOf("{%")));
      else parts.push(statement(word, rest));
    }
  }

  return { fill: blockUntil().block, names };
}

/**
 * Fills in a Nunjucks template. `env` is the environment, unless the variables have one.
 *
 * @example render("Hello, {{ name | upper }}", { name: "Ann" })
 */
export const render = (template: string, vars: Vars): string =>
  compileTemplate(template).fill({ env: process.env, ...vars });

export const renderData = <T>(value: T, vars: Vars): T => mapTexts(value, (text) => render(text, vars)) as T;

/** Gives a case's variables as promptfoo hands them on: with no last line break, and with `{{other}}` filled in. */
export function resolveVars(given: unknown): Vars {
  const vars: Vars = { ...(given as Vars) };
  const texts = Object.keys(vars).filter((name) => typeof vars[name] === "string");
  for (const name of texts) vars[name] = (vars[name] as string).replace(/\n$/, "");
  for (let round = 0; round < 5; round++) {
    for (const name of texts)
      vars[name] = (vars[name] as string).replace(/\{\{\s*(\w+)\s*\}\}/, (tag, other) => String(vars[other] ?? tag));
  }
  return vars;
}

/** promptfoo sends a text as it is where a line has a tag that is not closed. */
const isUnclosed = (text: string): boolean =>
  /\{%[^%]*$|\{\{[^}]*$|\{#[^#]*$/m.test(text) && !/\{%\s*endraw/.test(text);

/** A variable is a template too, unless it names a variable that does not exist. */
function renderVar(value: unknown, vars: Vars): unknown {
  if (typeof value !== "string" || isUnclosed(value)) return value;
  const used = Array.from(value.matchAll(/\{(?:\{|%\s*if)\s*([A-Za-z_]\w*)/g), ([, name]) => name as string);
  return used.some((name) => name !== "env" && vars[name] === undefined) ? value : render(value, vars);
}

/** Throws if a prompt has a template that cannot be read, and otherwise gives the names that it reads. */
export function namesInPrompt(prompt: string): string[] {
  const names: string[] = [];
  const json = parseJson(prompt);
  if (json || !isUnclosed(prompt))
    mapTexts(json ? json.value : prompt, (text) => names.push(...compileTemplate(text).names));
  return names;
}

/** In a prompt that is JSON each text is filled in by itself, so that a quote in a variable cannot break it. */
export function renderPrompt(prompt: string, vars: Vars): string {
  const json = parseJson(prompt);
  if (json) return JSON.stringify(renderData(json.value, vars), null, 2);
  if (isUnclosed(prompt)) return prompt;
  return render(
    prompt,
    Object.fromEntries(Object.entries(vars).map(([name, value]) => [name, renderVar(value, vars)])),
  );
}
