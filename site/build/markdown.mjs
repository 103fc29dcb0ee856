// Markdown as GitHub reads it, block by block, so that a page can lay the blocks out.
import highlighter from "highlight.js/lib/common";
import { Marked, Renderer } from "marked";
import { each, escapeHtml, textOf } from "./html.mjs";
import { SiteError } from "./site-error.mjs";

const HARMLESS_TAG = /<!--[\s\S]*?-->|<\/?(?:br|details|summary|kbd|sub|sup) ?\/?>/g;
const REPORT_LINES = [
  [/^\s*(?:✗|- |BLOCKED)/, "bad"],
  [/^\s*(?:✓|\+ |PASSED)/, "good"],
];

function slugger() {
  const taken = new Set();
  return (text) => {
    const base = text
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    let slug = base;
    for (let repeat = 1; taken.has(slug); repeat++) slug = `${base}-${repeat}`;
    taken.add(slug);
    return slug;
  };
}

/** A block with no language is what the command printed. */
function highlight(text, language) {
  if (highlighter.getLanguage(language)) return highlighter.highlight(text, { language }).value;
  if (language) return escapeHtml(text);
  return each(text.split("\n"), (line) => {
    const tone = REPORT_LINES.find(([pattern]) => pattern.test(line))?.[1];
    return tone ? `<span class="${tone}">${escapeHtml(line)}</span>` : escapeHtml(line);
  });
}

/** Gives marked's top-level tokens, each with its `html`. A heading also has an `id` and a `title`. */
export function readMarkdown(file, text, addressOf) {
  const slugOf = slugger();
  const marked = new Marked({
    walkTokens(token) {
      if (token.type === "link" || token.type === "image") token.href = addressOf(token.href, token.type);
    },
    renderer: {
      heading(token) {
        const inner = this.parser.parseInline(token.tokens);
        token.title = textOf(inner);
        token.id = slugOf(token.title);
        const isPlain = token.depth === 1 || inner.includes("<a ");
        const content = isPlain ? inner : `<a class="anchor" href="#${token.id}">${inner}</a>`;
        return `<h${token.depth} id="${token.id}">${content}</h${token.depth}>\n`;
      },
      code: ({ text: code, lang = "" }) => `<pre tabindex="0"><code>${highlight(code, lang)}</code></pre>\n`,
      // A short flag or id would otherwise break at its hyphens.
      codespan: ({ text: code }) =>
        `<code${/^\S{1,26}(?: [A-Z]+)?$/.test(code) ? ' class="word"' : ""}>${escapeHtml(code)}</code>`,
      table(token) {
        const classes = token.header.length === 2 ? "table pairs" : "table";
        return `<div class="${classes}" tabindex="0">${Renderer.prototype.table.call(this, token)}</div>\n`;
      },
      html({ text: markup }) {
        const [tag] = /<[^>]*>?/.exec(markup.replace(HARMLESS_TAG, "")) ?? [];
        if (tag) throw new SiteError(`${file}: ${tag} is HTML. Write it as Markdown, or put it in backticks.`);
        return markup;
      },
    },
  });
  const tokens = marked.lexer(text).filter(({ type }) => type !== "space" && type !== "def");
  marked.walkTokens(tokens, marked.defaults.walkTokens);
  for (const token of tokens) {
    token.html = marked.parser([token]);
    for (const cell of token.rows?.flat() ?? []) cell.html = marked.parser([{ ...cell, type: "text" }]);
  }
  return tokens;
}

/** The blocks under each heading of at most this depth. */
export function sectionsOf(blocks, depth) {
  const sections = [];
  for (const block of blocks) {
    if (block.type === "heading" && block.depth <= depth) sections.push({ heading: block, blocks: [] });
    else sections.at(-1)?.blocks.push(block);
  }
  return sections;
}

export const htmlOf = (blocks) => each(blocks, ({ html }) => html);
