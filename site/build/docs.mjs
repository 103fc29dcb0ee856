import { each, escapeHtml, textOf } from "./html.mjs";
import { linkTo } from "./links.mjs";
import { htmlOf, sectionsOf } from "./markdown.mjs";

function outline(blocks) {
  const headings = blocks.filter(({ depth }) => depth === 2);
  if (headings.length < 2) return "";
  const links = each(headings, ({ id, title }) => `<a href="#${id}">${escapeHtml(title)}</a>`);
  return `<nav class="outline" aria-label="On this page"><p>On this page</p>${links}</nav>`;
}

export function docPage(doc, index, docs) {
  const { source, path, blocks, title } = doc;
  const to = (target) => escapeHtml(linkTo(path, target));
  const entry = (other) =>
    `<a href="${to(other.path)}"${other === doc ? ' aria-current="page"' : ""}>${other.label}</a>`;
  const turn = (other, rel, word) =>
    other ? `<a rel="${rel}" href="${to(other.path)}"><small>${word}</small>${other.label}</a>` : "";
  const body = `<div class="wrap docs">
<aside class="side">
<div role="search">
<input id="site-search" type="search" placeholder="Search the docs" aria-label="Search the docs" aria-keyshortcuts="/" autocomplete="off">
<p id="site-found-count" role="status"></p>
<div id="site-found" class="found"></div>
</div>
<details id="site-pages" open><summary>All pages</summary><nav aria-label="Docs">${each(docs, entry)}</nav></details>
</aside>
<main id="site-main" class="prose">
${htmlOf(blocks)}
<nav class="turn" aria-label="Previous and next">${turn(docs[index - 1], "prev", "Previous")}${turn(docs[index + 1], "next", "Next")}</nav>
</main>
${outline(blocks)}
</div>`;
  const description = textOf(blocks.find(({ type }) => type === "paragraph")?.html ?? title);
  return { source, path, title, description, tab: "Docs", body, script: "docs.js" };
}

/** A script and not JSON, since a page that is opened as a file cannot fetch. */
export function searchIndex(docs) {
  const entries = docs.flatMap(({ path, title, blocks }) =>
    sectionsOf(blocks, 6).map(({ heading, blocks: some }) => ({
      address: `${path}#${heading.id}`,
      title: heading.depth === 1 ? title : `${title} › ${heading.title}`,
      text: textOf(htmlOf(some)),
    })),
  );
  return `window.searchIndex = ${JSON.stringify(entries)};\n`;
}
