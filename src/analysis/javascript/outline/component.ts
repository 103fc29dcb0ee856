// Splits a Vue or Svelte file into its scripts and its markup. Frozen: see ../../outline.ts.
import type { Span } from "../../positions.js";

export interface Component {
  /** The file's text with all but its scripts blanked out, so that offsets and lines stay true. */
  script: string;
  /** The extension that says how to parse it. */
  extension: string;
  /** The scripts that run for each instance. */
  instances: Span[];
  /** All else that counts: the template, custom blocks, the scripts' tags and CSS modules. */
  markup: string;
  tokens: Span[];
}

/** A script or a style counts as a block only at the start of a line or after another block. Any other is markup. */
const BLOCK =
  /<!--.*?(?:-->|$)|(?<=^\ufeff?|\n|<\/(?:template|script|style)>[ \t]*)(<(script|style)(?=[\s>])(?:"[^"]*"|'[^']*'|[^"'>])*(?<!\/)>)(.*?)<\/\2\s*>/gs;

export const isComponent = (path: string): boolean => /\.(?:vue|svelte)$/i.test(path);

const blanked = (text: string): string => text.replace(/[^\r\n]/g, " ");

export function componentOf(text: string, path: string): Component {
  const component: Component = { script: "", extension: ".js", instances: [], markup: "", tokens: [] };
  let done = 0;

  function addMarkup(end: number): void {
    const part = text.slice(done, end);
    if (part.trim() !== "") component.markup += `${part.trim().replace(/\r\n?/g, "\n")}\n`;
    for (const { 0: word, index } of part.matchAll(/[\w$]+|\S/g))
      component.tokens.push({ start: done + index, end: done + index + word.length });
  }

  for (const { 0: block, 1: tag = "", 2: name, 3: content = "", index } of text.matchAll(BLOCK)) {
    const language = /\slang=["']?(\w+)/.exec(tag)?.[1] ?? "js";
    const isScript =
      name === "script" && /^(?:[jt]sx?|typescript)$/.test(language) && !/\stype=["']?\w+\/(?!\w+script)/.test(tag);
    const isPlainStyle = name === "style" && !/\smodule\b/.test(tag) && !content.includes("v-bind(");
    if (!isScript && !isPlainStyle) continue;
    addMarkup(index);
    done = index + block.length;
    // A scoped style puts an attribute on each element.
    if (isScript || /\sscoped\b/.test(tag))
      component.markup += `${tag
        .replace(/\sgeneric=(?:"[^"]*"|'[^']*')/, "")
        .replaceAll("'", '"')
        .replace(/\s+/g, " ")}\n`;
    if (!isScript) continue;
    const start = index + tag.length;
    component.script += `${blanked(text.slice(component.script.length, start - 1))};${content}`;
    if (language.startsWith("t") && component.extension !== ".tsx")
      component.extension = language === "tsx" ? ".tsx" : ".ts";
    const isInstance = /\.vue$/i.test(path) ? /\ssetup\b/.test(tag) : !/\smodule\b|\scontext=/.test(tag);
    component.instances.push(isInstance ? { start, end: start + content.length } : { start, end: start });
  }
  addMarkup(text.length);
  return component;
}

/** Any word of a template may be a variable or a property. `my-list` may be `MyList`, and `v-focus` is `vFocus`. */
export function mentionsInMarkup(markup: string, moduleVariables: ReadonlySet<string>): string[] {
  const names = new Set<string>();
  const mentions: string[] = [];
  for (const { 0: word, index } of markup.matchAll(/[\p{ID_Continue}$]+/gu)) {
    names.add(word).add(word.replace(/^\$/, ""));
    if (moduleVariables.has(word) && markup[index + word.length] !== ".") mentions.push("*");
  }
  for (const [words] of markup.matchAll(/\b[a-z]\w*(?:-\w+)*/g)) {
    const camel = words.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    names.add(camel).add(camel.charAt(0).toUpperCase() + camel.slice(1));
  }
  for (const name of names) mentions.push(name, `.${name}`, `${name}[]`);
  return mentions;
}
