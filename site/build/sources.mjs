// The README and docs/, which are the one source of the site's text.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { escapeHtml } from "./html.mjs";
import { isOutside, linkTo, pageOf, targetOf } from "./links.mjs";
import { readMarkdown } from "./markdown.mjs";
import { SiteError } from "./site-error.mjs";

/** The link in the first cell of a row, where that leads to a page of the docs. */
function pageLink([cell]) {
  return cell.tokens.find(({ type, href }) => type === "link" && /^docs\/.*\.html$/.test(href));
}

export const isDocsTable = ({ type, rows }) => type === "table" && rows.length > 0 && rows.every(pageLink);

/** `linked` holds the other files that the text names, such as images. `docs` is in the order of the README's table. */
export function readSources(root) {
  const linked = new Map();

  function read(source) {
    const path = pageOf(source);
    const blocks = readMarkdown(source, readFileSync(join(root, source), "utf8"), (address) => {
      if (isOutside(address) || /^[#/]/.test(address)) return address;
      const { file, anchor } = targetOf(source, address);
      const isAsset = pageOf(file) === file && !file.startsWith("../");
      if (isAsset && statSync(join(root, file), { throwIfNoEntry: false })?.isFile())
        linked.set(file, readFileSync(join(root, file)));
      return isAsset || file.startsWith("../") ? address : `${linkTo(path, pageOf(file))}${anchor && `#${anchor}`}`;
    });
    if (blocks[0]?.depth !== 1) throw new SiteError(`${source} must start with its title, as in: # Title`);
    return { source, path, blocks, title: blocks[0].title };
  }

  const readme = read("README.md");
  const rows = readme.blocks.filter(isDocsTable).flatMap((table) => table.rows);
  if (rows.length === 0) throw new SiteError("README.md has no table whose first column links to the pages of docs/.");
  const listed = rows.map((row) => pageLink(row).href);
  const placeOf = ({ path }) => (listed.includes(path) ? listed.indexOf(path) : listed.length);
  const docs = readdirSync(join(root, "docs"), { recursive: true })
    // A skill is for agents, and starts with front matter.
    .filter((file) => file.endsWith(".md") && !file.endsWith("SKILL.md"))
    .sort()
    .map((file) => read(`docs/${file.replaceAll("\\", "/")}`))
    .sort((a, b) => placeOf(a) - placeOf(b))
    .map((doc) => ({
      ...doc,
      label: rows[placeOf(doc)]?.[0].html.replace(/<\/?a\b[^>]*>/g, "") ?? escapeHtml(doc.title),
    }));
  return { readme, docs, linked };
}
